"""Models that move, or that stand in more than one level."""

import numpy as np

from gltf import Model


def boat():
    model, along = Model(), np.linspace(-1, 1, 9)
    beam, sheer = 0.8 * (1 - np.abs(along) ** 2.6) + 0.02, 0.6 + 0.3 * along**2
    strake = lambda out, up: [(b * out, s * up, z * (1.8 + 0.4 * up)) for z, b, s in zip(along, beam, sheer)]
    for side in (-1, 1):
        model.sheet("tarred", [strake(side * out, up) for out, up in ((1, 1), (0.9, 0.55), (0.6, 0.22), (0, 0.15))])
        model.sheet("deck", [strake(side * out, up) for out, up in ((0.92, 1), (0.82, 0.6), (0.55, 0.32), (0, 0.28))])
        model.sheet("timber", [strake(side * out, up) for out, up in ((0.9, 1.02), (1.05, 1.04), (1.04, 0.92))])
    for z, half in ((-1, 0.64), (0, 0.75), (1, 0.64)):
        model.box("planks", (-half, 0.46, z - 0.13), (half, 0.5, z + 0.13))
    model.box("planks", (0.3, 0.5, -1.4), (0.35, 0.55, 1.5))
    model.save("boat")


def build():
    boat()
    key = Model()
    turns = np.linspace(0, 2 * np.pi, 9)
    key.sheet("brass", [[(np.sin(t) * r, y, 0.12 + np.cos(t) * r) for t in turns] for r, y in ((0.035, 0), (0.05, 0.03), (0.07, 0))])
    key.box("brass", (-0.012, 0, -0.16), (0.012, 0.025, 0.07))
    for z in (-0.16, -0.11):
        key.box("brass", (0, 0, z), (0.07, 0.025, z + 0.03))
    key.save("key")

    tongue = Model()
    tongue.loft("brass", [(0.62, 0.01), (0.6, 0.05), (0.54, 0.025), (0.26, 0.035), (0.2, 0.09), (0.12, 0.09), (0.07, 0.03), (0, 0.03)])
    tongue.save("tongue")

    bell = Model()
    bell.loft("bronze", [(-0.1, 0.02), (-0.14, 0.25), (-0.26, 0.35), (-0.6, 0.4), (-0.85, 0.5), (-1.03, 0.66), (-1.1, 0.67)], 14)
    for y, radius in ((-0.3, 0.365), (-0.88, 0.535)):
        bell.loft("brass", [(y, radius), (y - 0.03, radius + 0.015)], 14)
    bell.box("timber", (-0.95, -0.12, -0.13), (0.95, 0.16, 0.13))
    bell.save("bell")

    chest = Model()
    chest.box("chest", (-0.45, 0, -0.45), (0.45, 0.85, 0.45))
    chest.save("chest")

    candle = Model()
    for x, z, tall in ((0, 0, 0.24), (0.08, 0.04, 0.13), (-0.06, 0.06, 0.08)):
        candle.loft("hand", [(tall, 0.001), (tall, 0.028), (0.02, 0.03), (0, 0.05)], 5, (x, 0, z))
    candle.save("candle")
