"""The sky box: a moon behind torn cloud, which sinks into the colour of the fog well above the horizon."""

import numpy as np

from paint import grid, mix, rough, save, step

SIDE = 128
FOG = "505c68"  # As in the outdoor scenes.
MOON = np.array([0.4, 0.44, -0.8])


def build():
    u, v = (axis / SIDE * 2 - 1 for axis in grid(SIDE, SIDE))
    one, clouds, cross = np.ones_like(u), rough(1, 11, (256, 256)), np.zeros((3 * SIDE, 4 * SIDE, 3))
    faces = {(0, 1): (-one, -v, -u), (1, 1): (u, -v, -one), (2, 1): (one, -v, u), (3, 1): (-u, -v, one),
             (1, 0): (u, one, -v), (1, 2): (u, -one, v)}
    for (column, row), ray in faces.items():
        x, y, z = ray = np.array(ray) / np.linalg.norm(ray, axis=0)
        cloud = clouds[tuple((axis / (abs(y) + 0.25) * scale).astype(int) % 256 for axis, scale in ((z, 90), (x, 55)))]
        from_moon = np.linalg.norm(ray - (MOON / np.linalg.norm(MOON))[:, None, None], axis=0)
        image = mix(mix("4c5866", "98a4ac", step(from_moon, 0.6, 0) ** 2), "e8ecdc", step(from_moon, 0.058, 0.046))
        image = mix(image, "252c3a", step(cloud, -0.9, 1.3) * (0.25 + step(from_moon, 0.04, 0.3) * 0.65))
        cross[row * SIDE :][:SIDE, column * SIDE :][:, :SIDE] = mix(FOG, image, step(y, 0.05, 0.36))
    save("art/sky", cross, colours=96)
