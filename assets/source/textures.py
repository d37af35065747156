"""Surfaces that tile: stone, wood, metal, mud and water."""

import numpy as np

from paint import SIDE, blur, courses, grid, mix, noise, pebbles, relief, rough, save, shade, step

X, Y = grid()


def stone(seed, pattern, dark, light, joint="2b2a26", bevel=2.5, moss=0.5):
    edge, own = pattern
    edge = edge + noise(seed, 1.2) * 0.4
    image = shade(mix(dark, light, own), 1 + rough(seed + 1) * 0.1)
    image = relief(image, step(edge, 0, bevel) + rough(seed + 2, 3) * 0.13, 0.45)
    image = mix(joint, image, step(edge, 0.1, 1.2))
    image = mix(image, "46502f", step(rough(seed + 3, 8) - edge * 0.12, 0.2, 1.4) * moss)
    return shade(image, 1 - step(noise(seed + 4, 1.5, 14), 0.4, 2) * 0.25)


def wrack(image, seed):
    """Weed and barnacles toward the bottom, where the sea stays longest."""
    depth = Y / SIDE + noise(seed, 1.2, 14) * 0.11 + noise(seed + 1, 6) * 0.06
    weed = shade("364128", 1 + noise(seed + 2, 0.6, 3) * 0.28)
    image = mix(image, weed, step(depth, 0.5, 0.85) * 0.85)
    return mix(image, "aaa892", step(noise(seed + 3, 0.6) + noise(seed + 4, 4) * 0.7, 2.2, 2.7) * step(Y, 35, 60) * 0.8)


def wood(seed, dark, light, boards=8):
    wide = SIDE / boards
    own = np.random.default_rng(seed).random(boards)[(X // wide).astype(int)]
    image = shade(mix(dark, light, own), 1 + noise(seed, 0.5, 9) * 0.13 + rough(seed + 1) * 0.07)
    if boards == 1:
        return image
    image = shade(image, np.where(X % wide < 1, 0.35, np.where(X % wide < 2, 1.15, 1)))
    return mix(image, "251c17", ((Y + np.floor(own * 3)) % 48 < 1.5) & (abs(abs(X % wide - wide / 2) - 2.5) < 0.6))


def plaster(seed, colour):
    peeled = step(rough(seed, 8), 1.0, 1.15)
    image = shade(colour, 1 + rough(seed + 1) * 0.06 - step(noise(seed + 2, 1.5, 18), 0, 2) * 0.28)
    image = mix(image, "606648", step(rough(seed + 3, 9), 0.2, 2) * 0.6)
    return relief(mix(image, stone(seed, courses(seed, 16, 6), "5e4438", "80604a", bevel=1), peeled), -peeled, 0.35)


def slate():
    edge, own = courses(30, 8, 8, 0.1)
    image = shade(mix("4a505a", "727880", own), (0.5 + step(Y % 12, 0, 7) * 0.55) * (1 + rough(31) * 0.08))
    return mix(shade(image, 0.55 + 0.45 * step(edge, 0, 1.2)), "666c3e", step(rough(32, 7), 0.6, 1.6) * 0.7)


def tiles():
    across, down = (X + Y) % 48, (X - Y) % 48
    edge = np.minimum(np.minimum(across % 24, -across % 24), np.minimum(down % 24, -down % 24)) * 0.8 + 0.3
    image = stone(40, (edge, ((across < 24) ^ (down < 24)) * 1.0), "5c4a44", "a29c88", bevel=1.2, moss=0.3)
    return mix(image, "514c3e", step(rough(41, 10), 0.3, 1.5) * 0.75)


def bones():
    """Skulls in rows, between courses of long bones laid end on."""
    x, y = (X + Y // 48 * 8) % 16 - 8, Y % 48 - 10 + noise(50, 5) * 0.8
    dome = np.maximum(1 - (x / 7) ** 2 - (y / 7) ** 2, 0.6 - (x / 5) ** 2 - ((y - 6) / 5) ** 2).clip(0) ** 0.5
    holes = (np.hypot(abs(x) - 2.9, y - 1.2) < 2.1) | ((abs(x) < 1) & (abs(y - 4.6) < 1.2)) | ((y > 7) & (X % 2 < 1))
    edge, own = pebbles(51, 16, 12)
    height = np.where(Y % 48 < 21, dome * ~holes, step(edge, 0.2, 2) * (0.4 + own * 0.4))
    return relief(shade(mix("17130f", "b4a684", height), 1 + rough(52) * 0.13), height, 0.3)


def metal(seed, base, stain):
    return relief(mix(base, stain, step(rough(seed) + noise(seed + 1, 1, 10) * 0.6, -0.4, 1.5)), rough(seed + 2, 2), 0.08)


def build():
    rubble = stone(1, pebbles(1, 8, 5), "67675f", "9a9484")
    ashlar = stone(2, courses(2, 6, 3), "7e7c72", "a39e8e", moss=0.4)
    ripples = np.abs(noise(60, 6, 1.6) + noise(61, 2, 0.8) * 0.4)
    mud = relief(shade("5e5848", 1 + rough(62) * 0.13), rough(63, 4), 0.2)
    surfaces = {
        "rubble": rubble,
        "rubble_wet": wrack(rubble, 3),
        "ashlar": ashlar,
        "ashlar_wet": wrack(ashlar, 4),
        "cobble": mix(stone(5, pebbles(5, 10, 8), "65676a", "96928a", "38372e", 3), mud, step(rough(6, 9), 0.7, 1.4)),
        "flags": stone(7, courses(7, 4, 3), "6a6a64", "8e8a7e"),
        "limestone": mix(relief(shade("989486", 1 + rough(8) * 0.08), rough(9, 3), 0.1), "5c6444", step(rough(10), 0.5, 2)),
        "mud": mix(mud, shade("465232", 1 + noise(64, 0.6) * 0.22), step(rough(65, 8), 0, 0.8)),
        "plaster": plaster(11, "b4ae9a"),
        "ochre": plaster(15, "a88e68"),
        "planks": wood(20, "625442", "8c7c64"),
        "deck": wood(21, "6c6454", "988c76").transpose(1, 0, 2),
        "tarred": wood(22, "5c6e70", "909888").transpose(1, 0, 2),
        "timber": wood(23, "4a3c30", "54463a", 1),
        "pile": wrack(wood(24, "5a4e40", "5a4e40", 1), 25),
        "slate": slate(),
        "tiles": tiles(),
        "bones": bones(),
        "iron": metal(70, "3c3e42", "68442c"),
        "bronze": metal(71, "887048", "4c6c60"),
        "brass": metal(72, "f0cc70", "b88c40"),
        "star_water": mix("34464c", "7c9094", blur(step(ripples, 0.3, 0), 0.5) * step(noise(66, 8), -1.5, 1.5)),
    }
    for name, image in surfaces.items():
        save("textures/" + name, image)
