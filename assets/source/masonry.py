"""Pieces of buildings. Each stands on the origin of the level's present space, with its front toward +Z."""

from furniture import WARM

# Half of a pointed arch, as shares of its half width and its rise.
CURVE = [(1, 0), (0.88, 0.42), (0.55, 0.76), (0, 1)]


def arch(level, texture, half, spring, rise, top, zs):
    """The wall above a pointed opening."""
    for side in (-1, 1):
        for (x0, y0), (x1, y1) in zip(CURVE, CURVE[1:]):
            a, b = side * half * x0, side * half * x1
            level.prism(texture, [(a, spring + rise * y0), (b, spring + rise * y1), (b, top), (a, top)], zs)


def surround(level, half, spring, rise, zs, wide=0.3):
    """Dressed stone round a pointed opening."""
    for side in (-1, 1):
        level.box("ashlar_wet", (side * half, side * (half + wide)), (0, spring), zs)
        for pair in zip(CURVE, CURVE[1:]):
            level.prism("limestone", [(side * (half + out) * x, spring + (rise + out) * y) for x, y in pair for out in (0, wide)], zs)


def steps(level, texture, half, count, rise=0.25, tread=0.5):
    """Going up toward -Z, or down with a negative rise."""
    for n in range(count):
        level.box(texture, (-half, half), (min(0, count * rise) - 0.5, (n + 1) * rise), (-n * tread, -(n + 1) * tread), bottom="skip")


def panel(level, texture, x, wide, ys, z=0, edge="timber"):
    """A door, window or picture on a wall."""
    level.box(edge, (x - wide / 2, x + wide / 2), ys, (z, z + 0.0625), front=texture)


def roof(level, half, eaves, ridge, zs):
    slope = (ridge - eaves) / half
    for side in (-1, 1):
        outline = [(0, ridge), (side * (half + 0.375), eaves - 0.375 * slope)]
        level.prism("slate", outline + [(x, y + 0.25) for x, y in outline], zs, front="timber", back="timber")


def upper_floor(level, half, deep, wall, ridge, lit=False):
    """A timbered storey that juts over the street, under a gable."""
    level.box(wall, (-half, half), (2.5, 4.5), (-deep, 0.5), bottom="planks", back="skip")
    level.prism("planks", [(-half, 4.5), (half, 4.5), (0, ridge)], (-deep, 0.5), back="skip")
    for y in (2.375, 4.375):
        level.box("timber", (-half, half), (y, y + 0.25), (0.375, 0.625))
    for side in (-1, 1):
        x = side * (half - 0.25)
        level.box("timber", (x, side * half), (2.625, 4.375), (0.5, 0.5625))
        level.prism("timber", [(x, 3.75), (x, 4), (x - side, 2.625), (x - side * 0.8, 2.625)], (0.5, 0.5625))
        level.hull("timber", [(x + dx, y, z) for dx in (-0.0625, 0.0625) for y, z in ((1.875, 0), (2.5, 0), (2.5, 0.375))])
    panel(level, "window_lit" if lit else "window", 0, 1.5, (3, 4.125), 0.5)
    roof(level, half, 4.5, ridge, (-deep, 0.875))
    level.box("rubble", (half - 1.5, half - 0.75), (5, ridge + 0.5), (-2, -1.25))
    if lit:
        level.light((0, 3.4, 1.4), 70, 4, WARM)


def house(level, wide, wall="plaster", ridge=7, door=1, lit=False, deep=4):
    """`door` is the side that its door is on, -1 or 1."""
    half = wide / 2
    level.box("rubble_wet", (-half, half), (0, 2), (-deep, 0), bottom="skip", back="skip")
    level.box("rubble", (-half, half), (2, 2.5), (-deep, 0), back="skip")
    x = door * (half - 1.25)
    panel(level, "door", x, 1, (0, 2))
    level.box("limestone", (x - 0.75, x + 0.75), (2, 2.25), (0, 0.125))
    panel(level, "window", -x, 1.25, (1, 2))
    level.box("limestone", (-x - 0.75, -x + 0.75), (0.875, 1), (0, 0.1875))
    upper_floor(level, half, deep, wall, ridge, lit)


def low_wall(level, xs, zs, ys=(0, 1)):
    """With a coping, and no way over it."""
    level.box("rubble_wet", xs, ys, zs, bottom="skip")
    wider = lambda pair: (min(pair) - 0.0625, max(pair) + 0.0625)
    level.box("limestone", wider(xs), (ys[1], ys[1] + 0.125), wider(zs))
    level.box("clip", xs, (ys[1], ys[1] + 3), zs)


def lancet(level, texture, wide, ys):
    """A stained window, which glows, over a sill."""
    level.box("skip", (-wide / 2, wide / 2), ys, (0, 0.0625), front=texture)
    level.box("limestone", (-wide / 2 - 0.125, wide / 2 + 0.125), (ys[0] - 0.1875, ys[0]), (0, 0.25))
