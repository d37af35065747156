"""The crypt: vaulted bays of three metres, in a ring that lets the player go round the sexton."""

from brushes import Level
from chapel import DARKNESS
from furniture import COLD, candles, page, tomb
from masonry import arch, steps

# S is the stair, T the shrine, o the foot of the well, c a bay with candles and t one with a tomb.
PLAN = """
#########
###tTt###
###...###
####.####
#c.....c#
#.#...#.#
#.#.o.#.#
#.#...#.#
#c.....c#
####.####
####S####
#########
""".split()
SIDES = {0: (0, -1), 90: (-1, 0), 180: (0, 1), 270: (1, 0)}


def bay(level, column, row):
    kind, walls = PLAN[row][column], []
    level.box("flags", (-1.5, 1.5), (-1, 0), (-1.5, 1.5))
    if kind != "o":
        level.box("rubble", (-1.5, 1.5), (3.25, 4), (-1.5, 1.5))
    for yaw, (across, down) in SIDES.items():
        with level.at(0, 0, 0, yaw):
            is_wall = PLAN[row + down][column + across] == "#"
            if is_wall or yaw < 180:  # Two bays share the arch between them.
                arch(level, "ashlar", 1.125, 1.75, 1.125, 3.25, (-1.75, -1.25))
            if is_wall:
                walls.append(yaw)
                level.box("rubble" if kind == "S" else "bones", (-1.5, 1.5), (0, 3.25), (-2, -1.5))
                level.box("rubble_wet", (-1.125, 1.125), (0, 0.75), (-1.5, -1.125), top="limestone")
            if kind == "o":
                level.box("rubble", (-1.5, 1.5), (3.25, 6), (-1.5, -0.75))
    if kind in "cS":
        with level.at(0, 0, 0, walls[0]):
            candles(level, 0.4, 0.75, -1.22, 170, 5)
    if kind in "to":
        with level.at(0, 0, 0, 0 if kind == "t" else 90):
            tomb(level)
    if kind == "o":
        level.box("lamp_cold", (-1, 1), (6, 6.5), (-1, 1))
        level.light((0, 3, 0), 200, 7.5, COLD)
        page(level, -0.45, 0.875, 0.2, -15)
    if kind == "T":
        level.column("limestone", 0, -0.4, [(0, 0.5), (0.2, 0.28), (0.7, 0.28), (0.9, 0.45)])
        for x in (-0.7, 0.7):
            candles(level, x, 0.75, -1.22, 150, 6)
    if kind == "S":
        with level.at(0, 0, 0.25, 180):
            steps(level, "flags", 1.125, 4, tread=0.28)
            level.box("timber", (-0.625, 0.625), (1, 2.875), (-1.25, -1.125), front="door")


def pier(level):
    level.box("ashlar_wet", (-0.375, 0.375), (0, 1.625), (-0.375, 0.375))
    level.box("limestone", (-0.4375, 0.4375), (1.625, 1.75), (-0.4375, 0.4375))
    level.box("ashlar", (-0.375, 0.375), (1.75, 3.25), (-0.375, 0.375))


def build():
    level = Level(**DARKNESS)
    for row, line in enumerate(PLAN):
        for column, kind in enumerate(line):
            if kind != "#":
                with level.at((column - 4) * 3, 0, (row - 10) * 3):
                    bay(level, column, row)
            if {near for above in PLAN[row : row + 2] for near in above[column : column + 2]} != {"#"}:
                with level.at((column - 3.5) * 3, 0, (row - 9.5) * 3):
                    pier(level)
    level.save("crypt")
