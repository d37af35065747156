"""Writes TrenchBroom maps (Valve 220). Levels are described as the game sees them: in metres, with +Y up."""

from contextlib import contextmanager
from itertools import combinations, product

import numpy as np
from PIL import Image

from output import GAME, place

UNITS = 32  # Map units in a metre.
TEXELS = 48  # Texels in a metre.
# These cover a face once, where the others tile.
FITTED = set("door door_red portal window window_lit glass glass_saint epitaph seal page drawing banner lamp lamp_cold net chest".split())
DIRECTIONS = {"top": (0, 1, 0), "bottom": (0, -1, 0), "front": (0, 0, 1), "back": (0, 0, -1), "right": (1, 0, 0), "left": (-1, 0, 0)}


def text(*numbers):
    return " ".join(f"{round(float(number), 3) + 0:g}" for number in numbers)


def to_map(vector, scale=UNITS):
    return text(vector[0] * scale, -vector[2] * scale, vector[1] * scale)


def turning(yaw, pitch, roll):
    (sy, sp, sr), (cy, cp, cr) = (f(np.radians([yaw, pitch, roll])) for f in (np.sin, np.cos))
    return np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]]) @ [[1, 0, 0], [0, cp, -sp], [0, sp, cp]] @ [[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]]


def faces_of(points):
    """The convex hull: for each face, its normal, three corners in clockwise order, and all its corners."""
    triples = points[list(combinations(range(len(points)), 3))]
    normals = np.cross(triples[:, 0] - triples[:, 1], triples[:, 2] - triples[:, 1])
    areas, faces = np.linalg.norm(normals, axis=1), {}
    for n in np.argsort(-areas.round(6), kind="stable")[: np.count_nonzero(areas > 1e-7)]:
        heights = (points - triples[n, 0]) @ normals[n] / areas[n]
        for sign in (1, -1):
            if (heights * sign).max() < 1e-6:
                on = np.abs(heights) < 1e-6
                faces.setdefault(on.tobytes(), (normals[n] / areas[n] * sign, triples[n][::sign], points[on]))
    return faces.values()


def mapping(texture, normal, corners, frame):
    if abs(normal[1]) > 0.95:
        across, down = frame[:, 0], frame[:, 2]
    else:
        across = np.cross((0, 1, 0), normal) / np.hypot(normal[0], normal[2])
        down = np.cross(across, normal)
    axes, scales = [], []
    size = Image.open(GAME / f"textures/{texture}.png").size if texture in FITTED else (0, 0)
    for axis, texels in zip((across, down), size):
        along = corners @ axis
        density = texels / np.ptp(along) if texels else TEXELS
        axes.append(f"[ {to_map(axis, 1)} {text(-along.min() * density if texels else 0)} ]")
        scales.append(f"{UNITS / density:.6g}")
    return " ".join([texture, *axes, "0", *scales])


class Level:
    def __init__(self, **world):
        self.brushes, self.frame, self.origin = [], np.eye(3), np.zeros(3)
        self.entities = [({"classname": "worldspawn", "mapversion": 220, **world}, self.brushes)]

    @contextmanager
    def at(self, x, y, z, yaw=0, pitch=0, roll=0):
        """Builds in a space that is moved and turned."""
        before = self.frame, self.origin
        self.frame, self.origin = self.frame @ turning(yaw, pitch, roll), self.origin + self.frame @ (x, y, z)
        yield
        self.frame, self.origin = before

    @contextmanager
    def entity(self, classname, **keys):
        """Gathers brushes into an entity. Two underscores in a key stand for a dot."""
        world, self.brushes = self.brushes, []
        self.entities.append(({"classname": classname, **keys}, self.brushes))
        yield
        self.brushes = world

    def point(self, classname, position, yaw=None, **keys):
        angle = {} if yaw is None else {"angle": (yaw + 90) % 360}
        self.entities.append(({"classname": classname, "origin": to_map(self.origin + self.frame @ position), **angle, **keys}, []))

    def light(self, position, brightness, metres, colour):
        self.point("light", position, light=brightness, wait=text(brightness / metres / UNITS), _color=colour)

    def hull(self, texture, points, **sides):
        """A convex brush. `sides` gives other textures to the faces toward `top`, `front` and so on."""
        lines = []
        for normal, three, corners in faces_of(np.array(points, float) @ self.frame.T + self.origin):
            name = next((name for side, name in sides.items() if self.frame @ DIRECTIONS[side] @ normal > 0.9), texture)
            lines.append(" ".join(f"( {to_map(corner)} )" for corner in three) + " " + mapping(name, normal, corners, self.frame))
        self.brushes.append("{\n" + "\n".join(lines) + "\n}\n")

    def box(self, texture, xs, ys, zs, **sides):
        self.hull(texture, list(product(xs, ys, zs)), **sides)

    def prism(self, texture, outline, zs, **sides):
        """A convex outline in X and Y, drawn out along Z."""
        self.hull(texture, [(x, y, z) for x, y in outline for z in zs], **sides)

    def column(self, texture, x, z, rings, corners=8, **sides):
        """Stacked drums through rings of (y, radius)."""
        turns = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        for pair in zip(rings, rings[1:]):
            if pair[0][0] != pair[1][0]:
                self.hull(texture, [(x + np.sin(t) * r, y, z + np.cos(t) * r) for y, r in pair for t in turns], **sides)

    def save(self, name):
        blocks = ("{\n" + "".join(f'"{key.replace("__", ".")}" "{value}"\n' for key, value in keys.items()) + "".join(brushes) + "}\n"
                  for keys, brushes in self.entities)
        place(name + ".map").write_text("// Game: Wobble\n// Format: Valve\n" + "".join(blocks), newline="\n")
