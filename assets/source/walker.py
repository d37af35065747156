"""Plays through `wobble repl` with a player's buttons, and keeps the commands that it took."""

import math
import re
import subprocess


class Walker:
    def __init__(self, program, game):
        pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.repl = subprocess.Popen([program, "repl", game], text=True, encoding="utf-8", bufsize=1, **pipes)
        self.commands, self.heard = [], ""

    def ask(self, command):
        """The reply, whose end is marked by that of `hash`."""
        self.repl.stdin.write(command + "\nhash\n")
        reply = ""
        while not re.fullmatch(r"[0-9a-f]{16}\n", line := self.repl.stdout.readline()):
            if not line:
                raise RuntimeError("wobble stopped: " + reply)
            reply += line
        return reply

    def do(self, command):
        reply = self.ask(command)
        if "error:" not in reply:
            self.commands.append(command)
            self.heard += reply
        return reply

    def tick(self, count, *buttons):
        return self.do(" ".join(["tick", str(count), *buttons]))

    def expect(self, condition):
        if self.ask("get " + condition).strip() != "true":
            raise RuntimeError(f"not so at {self.place()}: {condition}\n{self.heard[-600:]}")

    def place(self):
        """X, Z and the yaw in degrees."""
        transform = re.search(r"^transform = (.*)", self.ask("inspect player"), re.M)[1]
        x, _, z, _, sine, _, cosine = map(float, re.findall(r"-?[\d.]+", transform)[:7])
        return x, z, math.degrees(2 * math.atan2(sine, cosine))

    def bearing(self, x, z):
        """The metres to a point, and the ticks of turning left that would face it."""
        here_x, here_z, yaw = self.place()
        angle = (math.degrees(math.atan2(here_x - x, here_z - z)) - yaw + 180) % 360 - 180
        return math.hypot(x - here_x, z - here_z), round(angle / 2)

    def face(self, x, z):
        if turn := self.bearing(x, z)[1]:
            self.tick(abs(turn), "turn_left" if turn > 0 else "turn_right")

    def walk(self, *points, run=False):
        """Through each point, and no farther than a change of scene."""
        for point in points:
            for _ in range(60):
                metres = self.bearing(*point)[0]
                if metres < 0.15:
                    break
                self.face(*point)
                ticks = min(max(round(metres * (13 if run else 22)), 2), 40)
                if ".toml]" in self.tick(ticks, "forward", *["run"] * run):
                    return self.tick(30)
            else:
                raise RuntimeError(f"stuck at {self.place()} on the way to {point}\n{self.heard[-600:]}")

    def press(self, button, then=10):
        self.tick(1, button)
        self.tick(then)

    def use(self, x, z, then=10):
        self.face(x, z)
        self.tick(2)
        self.press("use", then)

    def talk(self, *choices):
        """Reads a conversation to its end, taking these choices."""
        choices = list(choices)
        while "no dialogue" not in (reply := self.do("choose")):
            if "error:" in reply:
                self.do(f"choose {choices.pop(0)}")
            self.tick(45)
        if choices:
            raise RuntimeError(f"the conversation ended before {choices}\n{self.heard[-600:]}")
