"""Textures that are fitted to one face: doors, windows, glass, carvings and papers."""

import numpy as np

from paint import Stencil, blur, grid, mix, noise, pebbles, relief, rgb, rough, save, shade, step
from textures import X, Y, metal, wood, wrack

IRON = metal(80, "2e2e30", "5c3c28")


def door(seed, dark, light, double=False):
    iron = Stencil(96, 96)
    for y in (22, 74):
        iron.rectangle((0, y, 95 if double else 72, y + 3))
        for x in (10, 62) if double else ():
            iron.arc((x, y - 9, x + 22, y + 12), 0, 360, width=2)
    for x in (36, 51) if double else (74,):
        iron.ellipse((x, 50, x + 9, 56), width=2)
    image = relief(mix(wrack(wood(seed, dark, light, 8 if double else 6), seed), IRON, iron.mask), iron.mask, 0.5)
    return shade(image, np.where(double & (abs(X - 48) < 1), 0.2, 1))


def window(glass):
    panes = (abs(abs(X - 48) - 12) < 10) & (abs(Y % 30 - 18) < 12) & (Y < 90)
    shutters = shade(wood(83, "42585a", "5a706c"), np.where(Y % 10 < 3, 0.55, 1))
    return relief(mix(mix("5c5242", shutters, abs(X - 48) > 27), glass, panes), -1.0 * panes, 0.3)[::2, ::2]


def stained(figure):
    """A pointed window of leaded shards. `figure` is pairs of a mask and a colour."""
    edge, own = pebbles(84, 14, 8)
    image = np.array([rgb(code) for code in ("24488c", "2c6c9c", "1c3468", "3c8c94")])[(own * 4).astype(int)]
    lead = step(edge, 0.6, 0.1) * 0.8
    half = 46 * np.sqrt(np.clip(1 - (np.clip(30 - Y, 0, 30) / 30) ** 1.5, 0, 1))
    border = (abs(X - 48) > half - 9) | (Y > 91)
    for mask, colour in figure + [(border * 1.0, mix("a83028", "d8a040", own > 0.6))]:
        image, lead = mix(image, colour, mask), np.maximum(lead * (1 - mask * 0.5), step(abs(blur(mask, 0.8) - 0.5), 0.3, 0.15))
    return mix(shade(image, 0.85 + own * 0.3 + rough(85) * 0.08), "0c0c10", lead), abs(X - 48) < half


def saint():
    halo, robe, face, bell = (Stencil(96, 96) for _ in range(4))
    halo.ellipse((30, 13, 66, 33))
    robe.polygon([(40, 30), (56, 30), (68, 40), (64, 60), (70, 80), (26, 80), (32, 60), (28, 40)])
    face.ellipse((39, 18, 57, 31))
    bell.polygon([(48, 41), (55, 44), (57, 53), (63, 58), (33, 58), (39, 53), (41, 44)])
    waves = (Y > 76 + 2 * np.sin(X / 4)) * 1.0
    return [(halo.mask, "f0c050"), (robe.mask, "a83838"), (face.mask, "f0dcc0"), (bell.mask, "f8d878"), (waves, "58b8b0")]


def carved(base, draw):
    cut = Stencil(96, 96)
    draw(cut)
    return relief(shade(base, (1 + rough(86) * 0.09) * (1 - cut.mask * 0.45)), -cut.mask, 0.4)


def writing(pen, top, bottom, spacing, width):
    rng = np.random.default_rng(top)
    for y in range(top, bottom, spacing):
        for x in range(16, 76, 10):
            pen.line((x, y, x + rng.integers(4, 9), y + rng.integers(0, 2)), width=width)


def epitaph(pen):
    pen.line((48, 8, 48, 36), width=7)
    pen.line((32, 17, 64, 17), width=4)
    writing(pen, 46, 76, 9, 3)


def bell_seal(pen):
    pen.rectangle((3, 3, 92, 92), width=3)
    pen.ellipse((10, 10, 85, 85), width=3)
    pen.polygon([(48, 24), (58, 30), (61, 54), (70, 64), (26, 64), (35, 54), (38, 30)])
    pen.ellipse((43, 65, 53, 74))


def drawing():
    """In crayon: a tall man, a small girl, and the bell crossed out."""
    dark, red = Stencil(96, 96), Stencil(96, 96)
    for x, top in ((22, 22), (44, 52)):
        dark.ellipse((x - 7, top, x + 7, top + 14), width=2)
        dark.line([(x, top + 14), (x, 76), (x - 7, 88), (x, 76), (x + 7, 88)], width=2)
        dark.line((x - 12, top + 26, x + 12, top + 20), width=2)
    dark.line([(58, 44), (64, 18), (72, 12), (80, 18), (86, 44), (58, 44)], width=3)
    red.line((56, 10, 90, 48), width=4)
    red.line((88, 10, 56, 50), width=4)
    return mix(mix(shade("d0c4a0", 1 + rough(87) * 0.06), "303858", dark.mask), "b03028", red.mask)


def build():
    put = lambda name, *image: save("textures/" + name, *image)
    put("door", door(81, "4c5a58", "6c766a"))
    put("door_red", door(88, "783428", "944c38"))
    put("portal", door(82, "5c4028", "80603c", True))
    put("window", window(mix("0c1014", "38464e", step(noise(89, 7), 0, 1.5))))
    put("window_lit", window(mix("c87828", "ffd880", step(noise(89, 9), -1.5, 1.5))))
    put("glass_saint", *stained(saint()))
    put("glass", *stained([((abs(X - 48) / 22 + abs(Y % 28 - 14) / 9 < 1) * (Y > 24) * 1.0, "b8d0b0")]))
    put("epitaph", wrack(carved("a09e92", epitaph), 90))
    put("seal", carved("c0a060", bell_seal))
    put("page", carved("e0d4b0", lambda pen: writing(pen, 14, 86, 8, 2))[::2, ::2])
    put("drawing", drawing())
    bands = (abs(abs(X - 48) - 43) < 5) | (abs(abs(Y - 48) - 43) < 5)
    chest = mix(wood(91, "7c5c38", "a07c50", 6), carved("c0a060", bell_seal), np.hypot(X - 48, Y - 48) < 33)
    put("chest", relief(mix(chest, IRON * 1.4, bands), bands * 1.0, 0.5))
    hoops = abs(abs(abs(Y - 48) - 27) - 11) < 3
    put("barrel", relief(mix(wood(92, "68543c", "8c7454", 12), IRON, hoops), hoops * 1.0, 0.4))
    put("bars", shade(IRON, np.where(X % 12 < 6, 1.7, 1)), (abs(X % 12 - 6) < 1.6) | (abs(Y % 48 - 20) < 2))
    sag = Y + noise(93, 8) * 2
    put("net", shade("80785c", 1 + rough(94) * 0.2), (((X + sag) % 8 < 1.4) | ((X - sag) % 8 < 1.4)) & (Y < 78 + noise(95, 5, 40) * 9))
    banner = mix(shade("7c2828", 1 + noise(96, 3, 40) * 0.2), "c09c50", (abs(abs(X - 48) - 36) < 3) | ((abs(X - 48) < 5) & (abs(Y - 36) < 22)) | ((abs(Y - 28) < 2) & (abs(X - 48) < 22)))
    put("banner", banner, Y < 82 + noise(97, 2, 40) * 6)
    x, y = grid(16, 16)
    put("lamp", mix(mix("fff4c0", "e08828", step(np.hypot(x - 8, y - 9), 1, 8)), "201810", (abs(x - 8) > 6.6) | (abs(y - 8) > 6.6)))
    put("lamp_cold", mix("d0e0f0", "7890b0", step(np.hypot(x - 8, y - 8), 2, 11)))
