"""The chapel: a nave and two aisles, with the weighing stones before the altar."""

from brushes import Level
from furniture import COLD, bracket, candles, crate, hanging, page, pew, table, tomb
from masonry import arch, lancet, panel, steps, surround

DARKNESS = dict(_max_edge=0.75, _minlight=19, _minlight_color="150 185 255", _sunlight2=0)


def shell(level):
    level.box("tiles", (-3, 3), (-1, 0), (-21, 0))
    for zs in ((0, 1), (-22, -21)):
        level.box("ashlar_wet", (-7, 7), (0, 2), zs)
        level.box("ashlar", (-7, 7), (2, 10), zs)
    for side in (-1, 1):
        level.box("flags", (side * 3, side * 6), (-1, 0), (-21, 0))
        level.box("planks", (side * 3.25, side * 7), (5, 5.5), (-21, 0))
        level.prism("planks", [(side * 3.5, 6), (side * 3.5, 7), (0, 9), (0, 10)], (-21, 0))
        for zs in ((-21, -15), (-13, 0)):
            level.box("ashlar_wet", (side * 6, side * 7), (0, 2), zs)
            level.box("plaster", (side * 6, side * 7), (2, 5), zs)
        with level.at(side * 6, 0, -14, -side * 90):
            arch(level, "plaster", 1, 1.75, 1, 5, (-1, 0))
            surround(level, 1, 1.75, 1, (0, 0.1875))


def arcade(level, side):
    for z in (-2, -6, -10, -14, -18):
        with level.at(side * 3.25, 0, z, -side * 90):
            arch(level, "ashlar", 1.75, 3, 1.625, 6.5, (-0.25, 0.25))
    for z in (0, -4, -8, -12, -16, -20):
        level.column("ashlar_wet", side * 3.25, z, [(0, 0.52), (0.375, 0.52), (0.375, 0.36), (2, 0.36)])
        level.column("ashlar", side * 3.25, z, [(2, 0.36), (2.625, 0.36)])
        level.column("limestone", side * 3.25, z, [(2.625, 0.36), (3, 0.58)])
        level.box("ashlar", (side * 3, side * 3.5), (3, 6.5), (z + 0.25, z - (1 if z == -20 else 0.25)))
        level.box("timber", (0, side * 3), (6, 6.25), (z - 0.125, z + 0.125))
        level.prism("timber", [(side * 3, 4.75), (side * 3, 5), (side * 1.75, 6), (side * 2, 6)], (z - 0.09, z + 0.09))
    for z in (-2.5, -6, -10, -18):
        with level.at(side * 6, 0, z, -side * 90):
            lancet(level, "glass", 1.125, (2.25, 4.625))
            level.light((0, 2.9, 1.2), 115 if side > 0 else 70, 6.5, COLD)
    for z in (-8, -16):
        with level.at(side * 2.2, 0, z):
            hanging(level, "banner", (-0.5, 0.5), (3.5, 5.94), 0)


def sanctuary(level):
    steps(level, "limestone", 2.75, 2)
    level.box("flags", (-2.75, 2.75), (0, 0.5), (-4, -1))
    with level.at(0, 0.5, -2.75, 90):
        tomb(level)
    hanging(level, "banner", (-0.4, 0.4), (0.6, 1.32), -2.1)
    for x in (-0.85, 0.85):
        candles(level, x, 1.375, -2.5, 140, 5)
    for x in (-2.2, 2.2):
        level.column("iron", x, -1.5, [(0.5, 0.22), (0.65, 0.04), (1.7, 0.04), (1.78, 0.16)], 5)
        candles(level, x, 1.78, -1.5, 130, 5.5)
    with level.at(0, 0, -4):
        lancet(level, "glass_saint", 2.75, (2.25, 7.25))
    level.light((0, 4.5, -2), 130, 11, COLD)


def puzzle(level):
    """Two stones to weigh down, and a scaffold with the second chest on it."""
    for x in (-1.5, 1.5):
        level.box("limestone", (x - 0.75, x + 0.75), (-0.25, 0), (-15.25, -13.75), top="seal")
    level.box("deck", (3.75, 6), (1.125, 1.25), (-11.5, -7.5))
    for z in (-11.4, -7.7):
        level.box("timber", (3.8, 3.95), (0, 1.125), (z, z + 0.15))
    level.box("planks", (3.85, 6), (0, 1.125), (-11.3, -7.6))
    with level.at(5.25, 0, -5):
        steps(level, "planks", 0.75, 5)
    candles(level, 5.7, 1.25, -11.2, 150, 4.5)
    with level.at(-1.9, 0, -12, 20):
        table(level, 0.35, 0.3, 1.05)
        page(level, -0.08, 1.05, 0)
        candles(level, 0.22, 1.05, -0.15, 120, 4)
    level.box("hand", (-2.52, -2.48), (1, 6), (-16.02, -15.98))
    level.column("door_red", -2.5, -16, [(1.1, 0.05), (1.7, 0.05)], 5)


def exits(level):
    with level.at(0, 0, 0, 180):
        surround(level, 1.125, 2.125, 1.25, (0, 0.25))
        panel(level, "portal", 0, 2.25, (0, 3.375))
        with level.at(2, 0, 0):
            bracket(level, 2.2)
    with level.at(6, 0, -14, -90):
        level.box("flags", (-1, 1), (-1, 0), (-1, 0))
        level.box("ashlar", (-1, 1), (0, 3), (-1, -0.25), front="door")
    with level.at(-6, 0, -14, 90):
        level.box("flags", (-1, 1), (-1, 0), (-1, 0))
        with level.at(0, 0, -1):
            steps(level, "flags", 1, 8, -0.25)
        for xs, ys, zs in (((-2, -1), (-3, 3), (-5, -1)), ((1, 2), (-3, 3), (-5, -1)), ((-2, 2), (2.75, 3), (-5, -1)), ((-2, 2), (-3, 3), (-6, -5))):
            level.box("rubble_wet", xs, ys, zs)
        level.light((0, 0.3, -3), 110, 5, "110 255 190")
        with level.entity("func_wall", name="grate", prefab="grate"):
            level.box("skip", (-1, 1), (0, 2.75), (-0.3125, -0.25), front="bars", back="bars")


def build():
    level = Level(**DARKNESS)
    shell(level)
    for side in (-1, 1):
        arcade(level, side)
    with level.at(0, 0, -17):
        sanctuary(level)
    puzzle(level)
    exits(level)
    for x, z, yaw in ((-1.85, -3, 0), (1.85, -3, -4), (-1.85, -4.9, 7), (1.9, -5, 0), (-1.9, -6.6, -10), (1.85, -6.6, 5), (-5.4, -3, 80)):
        with level.at(x, 0, z, yaw):
            pew(level)
    for x, z in ((-5.2, -8), (-5.2, -19), (5.2, -19)):
        with level.at(x, 0, z):
            tomb(level)
    candles(level, -5, 0.875, -8.6)
    crate(level, 5.3, -0.8, 12)
    level.save("chapel")
