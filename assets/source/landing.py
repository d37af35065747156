"""The jetty and the sea gate. It is the title's backdrop and the first thing baked, so it is kept small."""

from brushes import Level
from furniture import barrel, bracket, crate, hanging, lamp_post
from masonry import arch, panel, roof, steps, surround

MOONLIGHT = dict(_minlight=26, _minlight_color="170 195 255", _sunlight=62, _sunlight_color="190 210 255",
                 _sun_mangle="215 -48 0", _sunlight2=70, _sunlight2_color="175 200 235")


def jetty(level):
    level.box("deck", (-1, 1), (-0.125, 0), (-4, 9), bottom="skip")
    level.box("deck", (-3, -1), (-0.125, 0), (0, 4), bottom="skip")
    for n, (x, z) in enumerate([(1.125, z) for z in (8, 5, 2, -1, -3.5)] + [(-1.125, 8), (-1.125, 4.25), (-1.125, -3), (-3, 4), (-3, 0)]):
        with level.at(x, 0, z, n * 40, n % 3 * 3 - 3):
            level.column("pile", 0, 0, [(-1, 0.15), (0.7 + n % 3 * 0.15, 0.13)], 5, top="deck")
    level.box("timber", (1.08, 1.16), (0.5, 0.6), (-3.5, 2))
    for xs, zs in (((1, 2), (-4, 10)), ((-2, -1), (4, 10)), ((-4, -1), (-4, 0)), ((-4, -3), (0, 5)), ((-3, 1), (9, 10)), ((-3, -1), (4, 5))):
        level.box("clip", xs, (0, 3), zs)
    with level.at(-2.75, 0, 1.75, 90):
        lamp_post(level)
    barrel(level, -2.4, 0.55)
    crate(level, -2.45, 3.4, 15, half=0.3)


def sea_wall(level):
    level.box("ashlar_wet", (-5, 5), (-1, 0), (-9, -4), top="cobble", bottom="skip")
    with level.at(0, 0, -7):
        steps(level, "flags", 2, 4)
    for side in (-1, 1):
        level.box("clip", (side, side * 6), (0, 3), (-4, -3))
        level.box("clip", (side * 5, side * 6), (0, 3), (-9, -4))
        level.box("rubble_wet", (side * 3, side * 18), (-1, 2), (-10, -9), back="skip", bottom="skip")
        level.box("rubble", (side * 3, side * 18), (2, 3), (-10, -9), back="skip")
        for x in (6, 10, 14):
            level.hull("ashlar_wet", [(side * x + dx, y, z) for dx in (-0.5, 0.5) for y, z in ((-1, -9), (-1, -7.5), (2, -8.5), (3, -9))])
        level.column("rubble", side * 18, -8.5, [(-1, 2.6), (4.5, 2.1)], 6, bottom="skip", top="skip")
        level.column("slate", side * 18, -8.5, [(4.5, 2.5), (7, 0.05)], 6)
        level.box("ashlar", (side * 1.25, side * 3), (-1, 6), (-14, -9), back="skip", bottom="skip")
        with level.at(side * 2.25, 1, -9):
            bracket(level, 2.25)
    with level.at(0, 1, -9):
        level.box("cobble", (-1.25, 1.25), (-1, 0), (-5, 0), bottom="skip")
        level.box("clip", (-1.25, 1.25), (0, 4), (-6, -5))
        arch(level, "ashlar", 1.25, 2, 1.25, 5, (-5, 0))
        surround(level, 1.25, 2, 1.25, (0, 0.25))
        level.prism("rubble", [(-3, 5), (3, 5), (0, 7.5)], (-5, 0), back="skip")
        roof(level, 3, 5, 7.5, (-5, 0.5))
        panel(level, "window", 0, 1.25, (4.5, 5.75))
        with level.entity("func_wall", name="sea_gate", prefab="sea_gate"):
            level.box("skip", (-1.25, 1.25), (0, 3.25), (-0.5625, -0.5), front="bars", back="bars")
    barrel(level, 3.4, -8.3)
    barrel(level, 4.2, -8)
    crate(level, -3.6, -8.1, 20)
    with level.at(0, 0, -9):
        hanging(level, "net", (3.2, 5.2), (0.8, 2.7))


def skyline(level):
    for x, z, ridge, texture in ((-6.5, -12, 7.5, "window_lit"), (-12, -13, 6.5, "window"), (6.5, -13, 7, "window"), (12, -12, 7.5, "window")):
        with level.at(x, 0, z):
            level.prism("plaster", [(-2, 2), (2, 2), (2, 5), (0, ridge), (-2, 5)], (-3, 0), back="skip", bottom="skip")
            roof(level, 2, 5, ridge, (-3, 0.375))
            panel(level, texture, 0, 1.25, (4.25, 5.25))
    level.column("ashlar", 4.5, -18, [(5, 2.1), (11, 2.1)], 4, back="skip", bottom="skip")
    level.column("slate", 4.5, -18, [(11, 2.5), (16, 0.05)], 4)
    panel(level, "window", 4.5, 1, (8.5, 10.5), -16.5)


def build():
    level = Level(_max_edge=1.5, **MOONLIGHT)
    level.box("skip", (-20, 20), (-1.5, -1), (-9, 18), top="*water")
    jetty(level)
    sea_wall(level)
    with level.entity("func_wall", _bake=0, _shadow=0):  # Too deep in the fog to be worth baking.
        skyline(level)
    for x, z in ((4, 1), (5.5, -2), (-6, -2), (-7, 3), (8, -6), (-8, -6.5), (7, 6)):
        with level.at(x, -1, z, x * 50, x, z * 2):
            level.column("pile", 0, 0, [(-0.2, 0.14), (1.7, 0.1)], 4)
        level.point("reeds", (x + 0.4, -1, z + 0.3))
    for x, z in ((-6, -3), (5, -2), (0, -5), (-9, 5), (9, 4)):
        level.point("mist", (x, -0.1, z))
    level.save("landing")
