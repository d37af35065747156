"""The top of the tower, open to the sky, with the roofs of the village in the fog below."""

from brushes import Level
from furniture import bracket, crate
from landing import MOONLIGHT
from masonry import arch, roof


def build():
    level = Level(_max_edge=0.75, **MOONLIGHT)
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
    for yaw in (90, -90):
        with level.at(0, 0, 0, yaw), level.at(0, 0, -3.5):
            bracket(level, 2.3)
    level.box("iron", (-2.75, -1.75), (0, 0.0625), (2, 3), top="door")
    crate(level, 2.8, -2.8, 10)
    for x, z, yaw in ((-7, -14, 70), (0, -19, 100), (8, -15, 20), (-15, -5, 0), (15, -3, 10), (4, 16, 60), (-9, 13, 30)):
        with level.at(x, -9, z, yaw):
            level.prism("plaster", [(-2, 3), (2, 3), (2, 4), (0, 6.5), (-2, 4)], (-2.5, 2.5), bottom="skip")
            roof(level, 2, 4, 6.5, (-3, 3))
            level.point("mist", (0, 4, 4))
    level.save("belfry")
