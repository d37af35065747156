"""The top of the tower, open to the sky, with the roofs of the village in the fog below."""

import math

from brushes import Level
from furniture import WARM, bracket, crate
from landing import MOONLIGHT
from masonry import arch, panel, roof


def below(level):
    """A street that leads away from the tower, and the lights that will walk along it."""
    level.box("skip", (-5, 5), (-0.5, 0), (-36, -10), top="cobble")
    streets = [(side * (5.5 + n % 2), -14 - n * 5, -side * 90) for side in (-1, 1) for n in range(4)]
    for n, (x, z, yaw) in enumerate(streets + [(-15, -5, 0), (15, -3, 10), (4, 16, 180), (-9, 13, 150)]):
        with level.at(x, 0, z, yaw):
            level.prism("plaster", [(-2, 0), (2, 0), (2, 3), (0, 5.5), (-2, 3)], (-2.5, 2.5), bottom="skip")
            roof(level, 2, 3, 5.5, (-3, 3))
            panel(level, "window" if n % 3 else "window_lit", 0, 1.25, (2.5, 3.5), 2.5)
    for z in (-16, -24):
        level.light((0, 2, z), 110, 8, WARM)
    for n in range(26):
        level.point("soul", (math.sin(n * 2.4) * 2.2, 1.2, -12 - n * 0.8))


def build():
    level = Level(_max_edge=1.5, **MOONLIGHT)
    level.box("deck", (-4, 4), (-0.5, 0), (-4, 4), bottom="skip")
    level.box("planks", (-4, 4), (5.5, 6), (-4, 4), top="skip")
    for yaw in (0, 90, 180, 270):
        with level.at(0, 0, 0, yaw):
            level.box("ashlar", (-4, -3.25), (0, 5.5), (-4, -3.25))
            level.box("ashlar", (-0.25, 0.25), (0, 5.5), (-4, -3.5))
            level.box("ashlar", (-3.25, 3.25), (0, 0.75), (-4, -3.5), top="limestone")
            level.box("clip", (-3.25, 3.25), (0.75, 5), (-4, -3.5))
            for x in (-1.75, 1.75):
                with level.at(x, 0, 0):
                    arch(level, "ashlar", 1.5, 3, 1.75, 5.5, (-4, -3.5))
    for x in (-1.2, 0.95):
        for foot in (-1.3, 1.3):
            level.hull("timber", [(x + dx, y, z + dz - 0.75) for dx in (0, 0.25) for dz in (-0.125, 0.125) for y, z in ((0, foot), (3, 0))])
        level.box("timber", (x - 0.03, x + 0.28), (0.9, 1.1), (-1.8, 0.3))
    with level.at(3.5, 0, 0, -90):
        bracket(level, 2.3)
    level.box("iron", (-2.75, -1.75), (0, 0.0625), (2, 3), top="door")
    crate(level, 2.8, -2.8, 10)
    with level.at(0, -8, 0):
        below(level)
    level.save("belfry")
