"""Small things made of brushes, so that they are baked and cast shadows."""

WARM, COLD = "255 186 116", "130 175 255"


def lantern(level, x, y, z, brightness=200, metres=7):
    with level.entity("func_detail_illusionary", _shadow=0), level.at(x, y, z):
        level.box("lamp", (-0.11, 0.11), (-0.15, 0.15), (-0.11, 0.11))
    level.column("iron", x, z, [(y + 0.15, 0.2), (y + 0.33, 0.02)], 4)
    level.point("halo", (x, y, z))
    level.light((x, y - 0.3, z), brightness, metres, WARM)


def bracket(level, y=2.5):
    """A lantern on an arm, out from a wall."""
    level.box("iron", (-0.03, 0.03), (y + 0.31, y + 0.37), (0, 0.85))
    lantern(level, 0, y, 0.75)


def lamp_post(level):
    level.box("pile", (-0.08, 0.08), (0, 3), (-0.08, 0.08))
    bracket(level, 2.45)


def candles(level, x, y, z, brightness=150, metres=4):
    level.point("candle", (x, y, z))
    level.point("flame", (x, y + 0.22, z))
    level.point("glimmer", (x, y + 0.3, z))
    level.light((x, y + 0.5, z), brightness, metres, WARM)


def barrel(level, x, z, y=0):
    level.column("barrel", x, z, [(y, 0.32), (y + 0.5, 0.4), (y + 1, 0.32)], top="planks")


def crate(level, x, z, yaw, y=0, half=0.375):
    with level.at(x, y, z, yaw):
        level.box("deck", (-half, half), (0, 2 * half), (-half, half))
        for a in (-half, half):
            for b in (-half, half):
                level.box("timber", (a - 0.05, a + 0.05), (0, 2 * half + 0.02), (b - 0.05, b + 0.05))


def table(level, half=0.875, deep=0.5, high=0.8):
    level.box("deck", (-half, half), (high - 0.08, high), (-deep, deep))
    for x in (-half + 0.1, half - 0.2):
        for z in (-deep + 0.05, deep - 0.15):
            level.box("timber", (x, x + 0.1), (0, high - 0.08), (z, z + 0.1))


def pew(level):
    level.box("deck", (-0.9, 0.9), (0.42, 0.5), (-0.25, 0.2))
    level.box("deck", (-0.9, 0.9), (0.55, 0.95), (0.2, 0.26))
    for x in (-1, 0.9):
        level.hull("timber", [(x + dx, y, z) for dx in (0, 0.1) for y, z in ((0, -0.3), (0.6, -0.3), (1.1, 0.15), (1.1, 0.3), (0, 0.3))])


def headstone(level, cross=False):
    if cross:
        level.box("limestone", (-0.1, 0.1), (-0.2, 1.6), (-0.08, 0.08))
        level.box("limestone", (-0.42, 0.42), (1.05, 1.25), (-0.07, 0.07))
    else:
        outline = [(side * x, y) for side in (-1, 1) for x, y in ((0.36, -0.1), (0.36, 0.9), (0.16, 1.12))]
        level.prism("limestone", outline, (-0.07, 0.07), front="epitaph")


def tomb(level):
    level.box("ashlar_wet", (-0.5, 0.5), (0, 0.75), (-1, 1))
    level.box("limestone", (-0.625, 0.625), (0.75, 0.875), (-1.125, 1.125))


def page(level, x, y, z, yaw=0):
    with level.at(x, y, z, yaw):
        level.box("hand", (-0.16, 0.16), (0, 0.03), (-0.21, 0.21), top="page")


def hanging(level, texture, xs, ys, z=0.125):
    """A net or a banner, seen from both sides."""
    level.box("skip", xs, ys, (z, z + 0.02), front=texture, back=texture)
    level.box("timber", (xs[0] - 0.1, xs[1] + 0.1), (ys[1], ys[1] + 0.06), (z - 0.03, z + 0.04))
