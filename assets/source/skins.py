"""The characters' faces and clothes, and their portraits."""

import numpy as np

from paint import grid, mix, noise, relief, rough, save, shade, step

X, Y = grid(128, 64)
SIZE = (128, 64)


def spot(across, down, wide, tall):
    """A soft spot on both sides of the face, which is the middle of a strip that goes round the head."""
    return np.exp(-(((abs(X - 64) - across) / wide) ** 2 + ((Y - down) / tall) ** 2))


def face(skin, hair, drowned=False, beard=False):
    height = spot(0, 34, 2.6, 7) + spot(0, 38, 4, 2) * 0.6 + spot(12, 36, 6, 4) * 0.6 + spot(8, 22, 8, 2) * 0.5
    height += spot(0, 55, 6, 4) * 0.6 - spot(9, 28, 5.5, 3.5) - spot(13, 46, 4, 6) * 0.5
    height -= (spot(0, 15, 14, 0.7) + spot(0, 18, 12, 0.7) + spot(8, 44, 0.9, 5) + spot(10, 33, 4, 0.7)) * 0.22
    image = relief(shade(skin, 0.9 + height * 0.28 + rough(1, 3, SIZE) * (0.08 if drowned else 0.025)), height, 0.55)
    image = mix(image, "40282a", step(spot(2.4, 40, 1.4, 0.9), 0.2, 0.8))
    if drowned:
        image = mix(image, "080c0c", step(spot(9, 28, 6, 5) + spot(0, 51, 5, 7) + spot(9, 36, 1.2, 9) * 0.5, 0.25, 0.55))
        image = mix(image, "e0fff0", step(spot(9, 28, 1.6, 1.4), 0.3, 0.6))
    else:
        image = mix(image, "30242a", step(spot(9, 27.5, 5, 1.9), 0.3, 0.6))
        image = mix(image, "c8c4b8", step(spot(9, 28.5, 4, 1.2), 0.35, 0.6))
        image = mix(image, "1c2830", step(spot(8.6, 28.2, 1.8, 1.8), 0.3, 0.6))
        image = mix(image, "6c6864", step(spot(9.5, 23, 6, 1.1), 0.3, 0.8))
        image = mix(mix(image, "94605a", spot(0, 47.5, 6.5, 2.2)), "402426", step(spot(0, 47, 7, 0.8), 0.2, 0.7))
    strands = noise(2, 0.6, 12, SIZE)
    if beard:
        chin = step(Y + abs(X - 64) * 0.35 + strands, 43, 46) * step(spot(0, 47.5, 6, 1.6), 0.6, 0.3)
        image = mix(image, shade(hair, 1 + strands * 0.25), np.maximum(chin, step(spot(9.5, 23, 7, 1.6), 0.3, 0.7)))
    return mix(image, shade(hair, 1 + strands * 0.2), step(np.hypot((X - 64) / 24, (Y - 42) / 33) + strands * 0.04, 0.95, 1.03))


def cloth(seed, colour, stain):
    folds = noise(seed, 1.8, 16, (64, 64))
    return mix(shade(colour, 1 + folds * 0.17 + rough(seed, 2, (64, 64)) * 0.05), stain, step(rough(seed + 1, 6, (64, 64)), 0.2, 1.6) * 0.7)


def portrait(head, hood, hat=False):
    x, y = grid(64, 64)
    oval = np.hypot((x - 32) / (17 - step(y, 36, 58) * 5), (y - 33) / 23)
    features = head[np.clip((y - 9) * 1.3, 0, 63).astype(int), np.clip(64 + (x - 32) * 1.45, 0, 127).astype(int)]
    cowl = np.hypot((x - 32) / 26, (y - 35) / 33)
    image = mix(mix("38444e", "141a20", y / 64), shade(hood, 0.3 + step(oval, 1.05, 1.3) * 0.6), (cowl < (0.7 if hat else 1)) | (y > 54 + abs(x - 32) / 6))
    image = mix(image, shade(features, 1.15 - oval**3 * 0.55), step(oval, 1.03, 0.97))
    if hat:
        image = mix(image, hood * 0.6, (np.hypot((x - 32) / 30, (y - 16) / 4) < 1) | (np.hypot((x - 32) / 18, (y - 12) / 14) < 1) & (y < 16))
    return image * mix("b0c0d8", "ffe0b0", x / 64) / 215


def build():
    maud, oilskin = face("b09480", "908c88"), cloth(3, "887848", "443e2c")
    save("textures/maud", maud, colours=64)
    save("textures/sexton", face("a4b8a8", "28342a", True))
    save("textures/oilskin", oilskin)
    save("textures/wool", cloth(5, "4c5464", "34383c"))
    save("textures/felt", cloth(11, "30302e", "242824")[:24, :24])
    save("textures/shroud", cloth(7, "74807c", "34482c"))
    save("textures/hand", cloth(9, "a89884", "848070")[:16, :16])
    father = face("b49078", "483428", beard=True)
    save("textures/father", father, colours=64)
    save("art/father", portrait(father, cloth(5, "4c5464", "34383c"), hat=True), colours=96)
    save("art/maud", portrait(maud, oilskin), colours=96)
