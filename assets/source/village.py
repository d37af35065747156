"""Saltmarrow: a street, the square with the sexton's house, and the churchyard."""

import numpy as np

from brushes import Level
from furniture import barrel, bracket, candles, crate, hanging, headstone, lamp_post, page, table, tomb
from landing import MOONLIGHT
from masonry import arch, house, lancet, low_wall, panel, roof, steps, surround, upper_floor

# Where each front stands, which way it faces, and the arguments of `house`.
HOUSES = [
    (-3, -2.5, 90, 5, "plaster", 7, 1), (-3.5, -7, 90, 4, "ochre", 6.5, -1), (-3, -11.5, 90, 5, "plaster", 7.5, 1, True, 6),
    (3, -2, -90, 4, "ochre", 6.5, 1), (3.5, -6.5, -90, 5, "plaster", 7.5, -1), (3, -11.5, -90, 5, "ochre", 7, 1, False, 6),
    (9, -16.5, -90, 5, "plaster", 7, 1), (9.5, -21, -90, 4, "ochre", 6.5, 1, True), (9, -25.5, -90, 5, "plaster", 7.5, -1),
    (-9, -16, 90, 4, "ochre", 6.5, 1), (-9, -26, 90, 4, "plaster", 6.5, -1),
]


def street(level):
    level.box("skip", (-10, 10), (-1, 0), (-28, -14), top="cobble")
    level.box("skip", (-4, 4), (-1, 0), (-14, 4), top="cobble")
    for x, z, yaw, *kind in HOUSES:
        with level.at(x, 0, z, yaw):
            house(level, *kind)
    with level.at(0, 0, 0, 180):
        arch(level, "ashlar", 1.25, 2, 1.25, 6, (-4, 0))
        surround(level, 1.25, 2, 1.25, (0, 0.25))
        level.box("clip", (-2, 2), (0, 4), (-5, -4))
        for side in (-1, 1):
            level.box("ashlar", (side * 1.25, side * 4), (0, 6), (-4, 0), back="skip")
    for x, z, yaw in ((3.5, -6.5, -90), (-3, -13.25, 90), (9, -24, -90)):
        with level.at(x, 0, z, yaw):
            bracket(level, 1.95)
    for x, z in ((-2.9, -8.4), (-2.95, -5.6), (8.3, -14.8), (7.4, -14.6), (-8.2, -27.2)):
        barrel(level, x, z)
    for x, z, yaw, y in ((2.8, -4.7, 10, 0), (-7.9, -14.8, 5, 0), (-7, -14.7, 25, 0), (-7.5, -14.7, 50, 0.75)):
        crate(level, x, z, yaw, y)
    with level.at(0, 0, -9.5):
        level.box("timber", (-2.6, 2.6), (4.3, 4.36), (0.1, 0.16))
        hanging(level, "net", (-2, 0.6), (2.7, 4.3))
    for side in (-1, 1):
        with level.at(side * 5.5, 0, -14, 180):
            panel(level, "window", 0, 1.5, (3, 4.125))
            hanging(level, "net", (-1, 1), (0.4, 2.2))


def well(level):
    level.column("flags", 0, 0, [(0, 2), (0.125, 2)])
    for yaw in range(0, 360, 45):
        with level.at(0, 0, 0, yaw):
            level.hull("rubble_wet", [(side * r * np.tan(np.pi / 8), y, r) for side in (-1, 1) for r in (0.7, 1) for y in (0, 1)], top="limestone")
    level.column("iron", 0, 0, [(0.125, 0.8), (0.2, 0.8)])
    level.column("clip", 0, 0, [(0, 1.05), (3, 1.05)])
    for x in (-0.95, 0.8):
        level.box("timber", (x, x + 0.15), (1, 2.6), (-0.08, 0.08))
    level.box("timber", (-1.1, 1.1), (1.9, 2.05), (-0.07, 0.07))
    level.box("hand", (-0.015, 0.015), (0.2, 1.9), (-0.015, 0.015))
    with level.at(0, 0, 0, 90):
        roof(level, 0.6, 2.45, 2.9, (-1.25, 1.25))


def home(level):
    """The one house that can be entered."""
    for xs, ys in (((-3, -0.625), (0, 2.5)), ((0.625, 3), (0, 2.5)), ((-0.625, 0.625), (2.125, 2.5))):
        level.box("rubble_wet", xs, ys, (-0.5, 0), back="plaster")
    level.box("skip", (-3, 3), (-0.5, 0.0625), (-6.5, -0.25), top="deck", front="timber")
    level.box("skip", (-3.5, -3), (0, 2.5), (-6.5, -0.5), right="plaster")
    level.box("skip", (3, 3.5), (0, 2.5), (-6.5, -0.5), left="plaster")
    level.box("skip", (-3, 3), (0, 2.5), (-6.5, -6), front="plaster")
    upper_floor(level, 3, 6.5, "plaster", 7.5)
    for z in (-1.75, -3.25, -4.75):
        level.box("timber", (-3, 3), (2.3, 2.5), (z - 0.1, z + 0.1))
    with level.entity("func_wall", name="home_door", prefab="home_door"):
        level.box("timber", (-0.625, 0.625), (0.0625, 2.125), (-0.25, -0.1875), front="door_red", back="door_red")
    panel(level, "window", -1.75, 1.25, (1, 2))
    with level.at(1.25, 0, 0):
        bracket(level, 1.95)
    for xs, ys in (((-1, -0.5), (0, 1.125)), ((0.5, 1), (0, 1.125)), ((-1, 1), (1.125, 2.5))):
        level.box("rubble", xs, ys, (-6, -5.375))
    level.box("iron", (-0.5, 0.5), (0, 1.125), (-6, -5.9))
    level.box("timber", (-1.125, 1.125), (1.25, 1.375), (-5.4, -5.125))
    candles(level, -0.7, 1.375, -5.22, 90, 3)
    with level.at(-1.6, 0.0625, -3.2, 80):
        table(level)
        page(level, 0, 0.8, 0.15, 12)
        candles(level, 0.5, 0.8, -0.2)
    with level.at(-0.7, 0.0625, -4.2, 30):
        table(level, 0.22, 0.22, 0.45)
    level.box("timber", (2, 3), (0, 0.35), (-5.75, -4))
    level.box("wool", (2.05, 3), (0.35, 0.5), (-5.3, -4.05))
    level.box("hand", (2.2, 2.85), (0.35, 0.55), (-5.7, -5.35))
    level.box("planks", (2, 3), (0, 0.95), (-5.875, -5.75))
    with level.at(3, 0, -4.6, -90):
        panel(level, "drawing", 0, 0.625, (1.1, 1.725), -0.04)
    candles(level, 2.5, 1.0625, -3.3, 110, 3)
    barrel(level, 2.5, -3.3, 0.0625)
    crate(level, -2.4, -1.1, 8)


def churchyard(level):
    with level.at(0, 0, -26):
        steps(level, "flags", 1.5, 4)
    level.box("skip", (-1.5, 1.5), (0, 1), (-42, -28), top="flags")
    rng = np.random.default_rng(1)
    for side in (-1, 1):
        level.box("skip", (side * 1.5, side * 10), (0, 1), (-42, -28), top="mud")
        low_wall(level, (side * 2, side * 10), (-28.5, -28), (0, 1.75))
        low_wall(level, (side * 9.5, side * 10), (-42, -28.5), (1, 2.25))
        low_wall(level, (side * 5, side * 10), (-42, -41.5), (1, 2.25))
        level.box("ashlar", (side * 1.5, side * 2.125), (0, 3), (-28.625, -27.875))
        for x in (3, 5, 7.5):
            for z in (-31, -34.5, -38):
                if (side * x, z) != (7.5, -34.5):
                    dx, dz, yaw, pitch, roll = rng.normal(0, (0.25, 0.3, 10, 7, 6))
                    with level.at(side * x + dx, 1, z + dz, yaw, pitch, roll):
                        headstone(level, rng.random() < 0.3)
                    level.point("reeds", (side * x + 0.6, 1, z + dz + 0.2))
    with level.at(0, 1, -28.25):
        surround(level, 1.5, 2, 1.25, (-0.25, 0.25))
    with level.at(7.5, 1, -35):
        headstone(level)
        level.box("limestone", (-0.45, 0.45), (0, 0.125), (0.1, 1.8))
        candles(level, 0.25, 0.125, 0.4, 170, 4.5)
    with level.at(-4.2, 1, -40, 85):
        tomb(level)
    for x, z in ((-6.3, -32.6), (6, -39.5), (12, -33), (-12.5, -37), (-8, -44)):
        level.point("tree", (x, 0.9, z))


def chapel_front(level):
    level.prism("ashlar", [(-5, 2), (5, 2), (5, 6), (0, 10), (-5, 6)], (-2, 0), back="skip")
    level.box("ashlar_wet", (-5, 5), (0, 2), (-2, 0), back="skip")
    roof(level, 5, 6, 10, (-2, 0.5))
    surround(level, 1.125, 2.125, 1.25, (0, 0.5), 0.4)
    panel(level, "portal", 0, 2.25, (0, 3.375))
    lancet(level, "glass_saint", 1.75, (4.5, 7.75))
    level.column("ashlar", 6.5, -2.5, [(0, 2.83), (12, 2.83)], 4, back="skip")
    level.column("slate", 6.5, -2.5, [(12, 3.3), (17, 0.05)], 4)
    for side in (-1, 1):
        level.hull("ashlar", [(side * x, y, z) for x in (3, 3.75) for y, z in ((0, 0), (0, 1), (3.5, 1), (5.5, 0))])
        with level.at(side * 2.1, 0, 0):
            bracket(level, 2.4)


def build():
    level = Level(_max_edge=0.75, **MOONLIGHT)
    street(level)
    with level.at(0.5, 0, -20.5):
        well(level)
    with level.at(-9, 0, -21, 90):
        home(level)
    with level.at(-2.2, 0, -26.6, 60):
        lamp_post(level)
    churchyard(level)
    with level.at(0, 1, -42):
        chapel_front(level)
    for x, y, z in ((0, 0.6, -12), (-4, 0.6, -22), (5, 0.6, -24), (-4, 1.6, -34), (4, 1.6, -36)):
        level.point("mist", (x, y, z))
    for x, z in ((-2.8, -0.6), (2.7, -8.8), (-2.7, -9.4), (2.7, -13.8), (1.8, -19.9), (-5, -27.7), (4, -27.7), (8.6, -19), (-8.6, -24)):
        level.point("reeds", (x, 0, z))
    level.save("village")
