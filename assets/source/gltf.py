"""A small modeller that writes GLB files. Models face -Z, and use the images of the game's textures folder."""

import json
import struct

import numpy as np

from output import place

GLOWING = {"lamp"}


def quaternion(x=0, y=0, z=0):
    """From degrees about Z, then X, then Y."""
    (sx, sy, sz), (cx, cy, cz) = (f(np.radians([x, y, z]) / 2) for f in (np.sin, np.cos))
    return [sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz, cx * cy * sz - sx * sy * cz, cx * cy * cz + sx * sy * sz]


class Model:
    def __init__(self, joints=None):
        """`joints` maps each name to its parent's and its place at rest, parents first."""
        self.joints, self.parts, self.clips = joints or {}, {}, {}

    def sheet(self, texture, rows, bones=None):
        """Quads between rows of points, with the whole texture over them. `bones` has each row's joints."""
        rows = np.array(rows, float)
        vertices, indices = self.parts.setdefault(texture, ([], []))
        normals = np.cross(np.gradient(rows, axis=0), np.gradient(rows, axis=1)) + [0, 1e-9, 0]
        normals /= np.linalg.norm(normals, axis=2, keepdims=True)
        fall = np.cumsum([0, *np.linalg.norm(np.diff(rows, axis=0), axis=2).mean(1)])
        first, wide = len(vertices), rows.shape[1]
        for r, c in np.ndindex(rows.shape[:2]):
            vertices.append((rows[r, c], normals[r, c], (c / (wide - 1), fall[r] / fall[-1]), bones and bones[r].split()))
            if r and c:
                at = first + r * wide + c
                indices += [at - wide - 1, at - 1, at, at - wide - 1, at, at - wide]

    def loft(self, texture, rings, sides=8, at=(0, 0, 0), arc=(0, 360), ragged=0):
        """A tube through level rings from the top down, each (y, half width, half depth, z, joints).

        The arc starts at the back, so the texture's middle is at the front. `ragged` tears the last ring.
        """
        turns = np.radians(np.linspace(*arc, sides + 1))
        rings = [(*ring, *(ring[1], 0, "")[len(ring) - 2 :]) for ring in rings]
        rows = np.array([[(np.sin(t) * wide, y, z + np.cos(t) * deep) for t in turns] for y, wide, deep, z, _ in rings]) + at
        rows[-1, 1::2, 1] += ragged
        self.sheet(texture, rows, [ring[4] for ring in rings])

    def box(self, texture, low, high, joint=""):
        (x0, y0, z0), (x1, y1, z1) = low, high
        around = [(x0, z1), (x1, z1), (x1, z0), (x0, z0), (x0, z1)]
        faces = [[[(x, y, z) for x, z in around[n : n + 2]] for y in (y1, y0)] for n in range(4)]
        faces += [[[(x0, y, z), (x1, y, z)] for z in order] for y, order in ((y1, (z0, z1)), (y0, (z1, z0)))]
        for face in faces:
            self.sheet(texture, face, [joint] * 2)

    def clip(self, name, seconds, pose):
        """`pose` takes a phase from 0 to 2 pi, and gives joints' turns in degrees."""
        phases = np.linspace(0, 2 * np.pi, 13)
        self.clips[name] = phases / (2 * np.pi) * seconds, [pose(phase) for phase in phases]

    def save(self, name):
        self.data, self.file = b"", {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0}
        self.add("nodes", name=name, mesh=self.add("meshes", primitives=[self.primitive(texture) for texture in self.parts]))
        if self.joints:
            self.skeleton()
        self.add("buffers", byteLength=len(self.data))
        text = json.dumps(self.file, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        place(f"models/{name}.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, len(chunks) + 12) + chunks)

    def add(self, table, **entry):
        self.file.setdefault(table, []).append(entry)
        return len(self.file[table]) - 1

    def accessor(self, values, kind="<f4"):
        values = np.round(values, 5).astype(kind).reshape(len(values), -1)
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=values.nbytes)
        self.data += values.tobytes() + bytes(-values.nbytes % 4)
        shape = {1: "SCALAR", 16: "MAT4"}.get(values.shape[1], f"VEC{values.shape[1]}")
        return self.add("accessors", bufferView=view, componentType={"<f4": 5126, "<u2": 5123}[kind], count=len(values),
                        type=shape, min=values.min(0).tolist(), max=values.max(0).tolist())

    def primitive(self, texture):
        vertices, indices = self.parts[texture]
        points, normals, uvs, bones = zip(*vertices)
        attributes = {"POSITION": self.accessor(points), "NORMAL": self.accessor(normals), "TEXCOORD_0": self.accessor(uvs)}
        if self.joints:
            numbers = list(self.joints).index
            attributes["JOINTS_0"] = self.accessor([([*map(numbers, own)] + [0] * 3)[:4] for own in bones], "<u2")
            attributes["WEIGHTS_0"] = self.accessor([([1 / len(own)] * len(own) + [0] * 3)[:4] for own in bones])
        image = {"index": self.add("textures", source=self.add("images", uri=f"../textures/{texture}.png"))}
        glow = {"emissiveTexture": image, "emissiveFactor": [1, 1, 1]} if texture in GLOWING else {}
        material = self.add("materials", name=texture, doubleSided=True, pbrMetallicRoughness={"baseColorTexture": image}, **glow)
        return {"attributes": attributes, "indices": self.accessor(indices, "<u2"), "material": material}

    def skeleton(self):
        nodes, binds = {}, []
        for name, (parent, rest) in self.joints.items():
            offset = np.subtract(rest, self.joints[parent][1] if parent else 0)
            nodes[name] = self.add("nodes", name=name, translation=offset.round(5).tolist())
            siblings = self.file["nodes"][nodes[parent]].setdefault("children", []) if parent else self.file["scenes"][0]["nodes"]
            siblings.append(nodes[name])
            binds.append(np.eye(4))
            binds[-1][3, :3] = np.negative(rest)
        self.file["nodes"][0]["skin"] = self.add("skins", joints=list(nodes.values()), inverseBindMatrices=self.accessor(binds))
        for name, (times, poses) in self.clips.items():
            times = self.accessor(times)
            samplers = [{"input": times, "output": self.accessor([quaternion(*pose.get(joint, ())) for pose in poses])} for joint in nodes]
            channels = [{"sampler": n, "target": {"node": node, "path": "rotation"}} for n, node in enumerate(nodes.values())]
            self.add("animations", name=name, samplers=samplers, channels=channels)
