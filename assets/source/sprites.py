"""Sprites and inventory icons. Sheets have their frames side by side; their tables are in art/*.toml."""

import numpy as np

from paint import Stencil, blur, grid, mix, noise, relief, rough, save, shade, step


def flame(frame):
    x, y = grid(16, 24)
    lean = np.sin(frame * np.pi / 2 + y / 5) * (24 - y) / 16
    heat = 1 - np.hypot((x - 8 - lean) / (1 + y / 5.5), (y - 15) / np.where(y < 15, 13 + frame % 2 * 2, 7))
    return mix(mix("000000", "e06818", step(heat, 0, 0.3)), "fff4c8", step(heat, 0.3, 0.7))


def ghost(frame):
    """One of the drowned, in a shawl, fading toward the ground."""
    body, (x, y) = Stencil(40, 96), grid(40, 96)
    body.ellipse((13, 3, 27, 21))
    body.polygon([(15, 16), (25, 16), (32, 25), (34, 52), (30, 54), (34, 95), (6, 95), (10, 54), (6, 52), (8, 25)])
    hollow = Stencil(40, 96)
    for box in ((16, 10, 18, 13), (22, 10, 24, 13), (19, 16, 21, 19)):
        hollow.ellipse(box)
    hollow.line([(11, 28), (13, 44), (20, 48), (27, 44), (29, 28)], 150)
    hollow.line([(13, 21), (20, 33), (27, 21)], 150)
    streams = np.roll(noise(4, 0.9, 7, (40, 96)), frame * 16, 0)
    return shade("7c9c9c", blur(body.mask, 0.9).clip(0) * (1 - hollow.mask) * step(y, 96, 30) * (0.8 + streams * step(y, 10, 60) * 0.22))


def crow(frame):
    bird = Stencil(24, 24)
    bird.polygon([(1, 19), (8, 11), (15, 9), (17, 14), (12, 19)])
    x, y = [(16, 7), (18, 12), (15, 6)][frame]
    bird.ellipse((x - 3, y - 2, x + 2, y + 4))
    bird.polygon([(x + 2, y - 1), (x + 6, y + 1 - frame), (x + 2, y + 2)])
    bird.line([(10, 23), (11, 18), (13, 23)])
    return bird.mask


def tree():
    rng, twigs = np.random.default_rng(11), Stencil(160, 160)

    def grow(x, y, angle, length, width):
        for _ in range(3):
            angle += rng.normal(0.03, 0.17)
            end = x + np.sin(angle) * length / 3, y - np.cos(angle) * length / 3
            twigs.line((x, y, *end), width=max(1, round(width)))
            x, y = end
        if width > 2 and rng.random() < 0.4:
            twigs.line((x, y, x, y + rng.uniform(6, 20)))
        for side in (-1, 1) if length > 8 else ():
            grow(x, y, angle + side * rng.uniform(0.25, 0.7), length * rng.uniform(0.62, 0.8), width * 0.63)

    grow(76, 162, -0.1, 46, 10)
    return relief(shade("443c34", 1 + noise(12, 0.7, 4, (160, 160)) * 0.2), twigs.mask, 0.3), twigs.mask


def reeds():
    rng, blades = np.random.default_rng(13), Stencil(48, 40)
    for _ in range(22):
        root, lean, top = rng.normal(24, 4), rng.normal(0, 7), rng.uniform(0, 24)
        blades.line([(root, 40), (root + lean * 0.4, 18 + top / 2), (root + lean, top)])
    return mix("9c9468", "38442c", grid(48, 40)[1] / 40), blades.mask


def icon(name, colour, *strokes):
    pen = Stencil(32, 32)
    for shape, box, width in strokes:
        getattr(pen, shape)(box, width=width)
    save("art/" + name, relief(shade(colour, 1 + rough(14, 2, (32, 32)) * 0.1), pen.mask, 0.4), pen.mask)


def build():
    save("art/flame", np.hstack([flame(frame) for frame in range(4)]))
    save("art/ghost", np.hstack([ghost(frame) for frame in range(6)]))
    crows = np.hstack([crow(frame) for frame in range(3)])
    save("art/crow", relief(shade("24262e", crows), crows, 0.6), crows)
    save("art/tree", *tree())
    save("art/reeds", *reeds())
    x, y = grid(48, 48)
    glow = step(np.hypot(x - 24, y - 24), 24, 0) ** 2.4
    save("art/glow", shade("ffffff", glow))
    x, y = grid(168, 48)
    save("art/mist", shade("ffffff", step(np.hypot(x / 3.5 - 24, y - 24), 24, 4) * (0.7 + noise(15, 12, 3, (168, 48)) * 0.2).clip(0)))
    x, y = grid(32, 96)
    save("art/shaft", shade("ffffff", step(abs(x - 16), 9 + y / 14, 2) * step(y, 96, 10) * (0.8 + noise(16, 1, 60, (32, 96)) * 0.15)))
    x, y = grid(24, 32)
    paper = np.hypot((x - 12) / 11, (y - 17) / 13)
    lantern = shade(mix("ffe8a0", "d04820", paper**2), np.where(y % 4 < 1, 0.8, 1))
    save("lanterns/lantern", mix(lantern, "302018", abs(y - 17) > 11), (paper < 1) | ((abs(x - 12) < 5) & (y > 3)))
    key = ("ellipse", (3, 3, 14, 14), 3), ("line", (12, 12, 27, 27), 3), ("line", (26, 26, 21, 31), 2), ("line", (22, 22, 18, 26), 2)
    for name, colour in (("gate_key", "8c7868"), ("chapel_key", "d8b058"), ("tower_key", "78b098")):
        icon(name, colour, *key)
    icon("torch", "a8b0b4", ("line", (5, 27, 20, 12), 6), ("line", (19, 13, 26, 6), 11))
    icon("tongue", "b08c4c", ("ellipse", (2, 2, 9, 9), 2), ("line", (8, 8, 28, 28), 3), ("ellipse", (17, 17, 28, 28), 6))
