"""Plays the game to both endings, and writes assets/playthroughs. Usage: record.py PATH/TO/wobble"""

import subprocess
import sys

from output import GAME
from walker import Walker


def to_the_chapel(wren, *answers):
    wren.tick(60)
    wren.walk((-0.3, 4.2))
    wren.use(-1.35, 3, 45)
    wren.talk(*answers)
    wren.walk((0, 1), (0, -8.6))
    wren.use(0, -10, 100)
    wren.walk((0, -13.5))
    wren.walk((0, -15), (-7.6, -21))
    wren.use(-9, -21, 80)
    wren.walk((-10.6, -21), (-11.6, -20.5))
    wren.use(-12.2, -19.4)
    wren.talk()
    wren.walk((-10.6, -21), (-7.5, -21), (0, -25), (0, -32.8), (7, -32.8))
    wren.walk((7.3, -33.5))
    wren.use(7.5, -34.8)
    wren.talk(1)
    wren.expect("has(chapel_key)")
    wren.walk((7, -32.8), (0, -32.8), (0, -40.6))
    wren.use(0, -42, 90)


def push(wren, chest, axis, goal):
    """Steps behind a chest, and leans on it until it is at `goal` along X or Z."""
    where = lambda: {name: float(wren.ask(f"get {chest}.{name}")) for name in "xz"}
    start = where()
    way = 1 if goal > start[axis] else -1
    wren.walk(tuple((start | {axis: start[axis] - way * 1.0}).values()))
    wren.face(*(start | {axis: start[axis] + way * 20}).values())
    for _ in range(100):
        if (goal - where()[axis]) * way < 0.15:
            return wren.tick(20)
        wren.tick(6, "forward")
    raise RuntimeError(f"{chest} is stuck at {where()}")


def pay_the_tithes(wren):
    wren.walk((0, -8.5))
    push(wren, "low_chest", "z", -14.5)
    wren.walk((0.7, -13.4))
    push(wren, "low_chest", "x", -1.5)
    wren.walk((2, -9.5), (4, -6.6), (4.1, -4.7), (5.2, -4.4), (5.4, -8.5))
    push(wren, "high_chest", "x", 2.9)
    wren.walk((4.1, -9), (3.1, -8.9))
    push(wren, "high_chest", "x", 1.5)
    wren.walk((2.5, -9))
    push(wren, "high_chest", "z", -14.5)
    wren.walk((0, -12.8), (-2.5, -13.2), (-5, -14))
    wren.tick(60)
    wren.expect("weighed")
    wren.walk((-10, -14))


def fetch_the_tongue(wren):
    """Waits unlit for the sexton to pass, and follows his round back to the stair."""
    wren.press("flashlight")
    wren.walk((0, -6), (0, -10.5))
    wren.use(-0.45, -11.8)
    wren.talk()
    wren.use(0.5, -11.9)
    wren.expect("has(tower_key)")
    wren.walk((-2.8, -9.2), (-3, -15), (0, -15), (0, -21))
    wren.press("flashlight")
    wren.walk((0, -26.2))
    wren.use(0, -27.4)
    wren.talk()
    wren.press("flashlight", 480)
    wren.walk((0, -18), (9, -18), (9, -6), (0, -6), (0, 0), run=True)
    wren.press("flashlight")
    wren.use(0, 1.2, 60)
    wren.expect("has(tongue) and exists(grate)")
    if "WHERE IS IT" in wren.heard:
        raise RuntimeError("the sexton caught her")


def high_ground(wren):
    to_the_chapel(wren, 1, 1, 1, 1, 1)
    pay_the_tithes(wren)
    fetch_the_tongue(wren)
    wren.walk((-2.5, -13.2), (2.5, -13.2), (5, -14))
    wren.use(6, -14, 90)
    wren.walk((0, 0.8))
    wren.use(0, -0.75)
    wren.talk(1)
    wren.tick(750)
    wren.talk(2)
    wren.tick(480)
    wren.expect("rang")


def slack_water(wren):
    to_the_chapel(wren, 2, 2, 3)
    pay_the_tithes(wren)
    fetch_the_tongue(wren)
    wren.walk((-2.5, -13.2), (0, -13), (0, -1.3), run=True)
    wren.use(0, 0, 90)
    wren.walk((0, -25), (-2.5, -20.5), (0, -14), (0, 5), run=True)
    wren.walk((0, 2))
    wren.use(-1.35, 3, 45)
    wren.talk(1, 1)
    wren.tick(850)
    wren.expect("drowned_tongue")


if __name__ == "__main__":
    program = sys.argv[1]
    for route in (high_ground, slack_water):
        walker, path = Walker(program, GAME), GAME.parent / "playthroughs" / route.__name__
        route(walker)
        script = "\n".join(walker.commands) + "\n"
        path.with_suffix(".txt").write_text(script, newline="\n")
        subprocess.run([program, "repl", GAME, "--record", path.with_suffix(".replay")], input=script, text=True, check=True)
