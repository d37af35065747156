"""Maud, the drowned sexton and the man he was: skinned, on one skeleton."""

from numpy import cos, sin

from gltf import Model

SIDES = (("l", -0.23), ("r", 0.23))


def person(face, coat, skirt, reach, hem):
    joints = {"hips": (None, (0, 0.95, 0)), "chest": ("hips", (0, 1.15, 0)), "head": ("chest", (0, 1.46, 0))}
    for side, x in SIDES:
        joints |= {
            "arm_" + side: ("chest", (x, 1.37, 0)),
            "forearm_" + side: ("arm_" + side, (x, 1.08, 0)),
            "hand_" + side: ("forearm_" + side, (x, 1.08 - reach, 0)),
            "thigh_" + side: ("hips", (x * 0.45, 0.9, 0)),
            "shin_" + side: ("thigh_" + side, (x * 0.45, 0.48, 0)),
        }
    model = Model(joints)
    skull = [(1.72, 0.03), (1.69, 0.08), (1.63, 0.098), (1.56, 0.095), (1.5, 0.075), (1.46, 0.04)]
    model.loft(face, [(y, r, r * 1.1, -0.02, "head") for y, r in skull], 10)
    model.loft(coat, [(1.48, 0.06, 0.06, 0, "chest head"), (1.41, 0.21, 0.12, 0, "chest"), (1.25, 0.2, 0.15, 0, "chest"),
                      (1.04, 0.17, 0.13, 0, "chest hips"), (0.88, 0.23, 0.18, 0, "hips"), (0.62, 0.27, 0.23, 0, "hips")], 12, ragged=0.04)
    model.loft("timber", [(1.07, 0.18, 0.145, 0, "chest hips"), (1.01, 0.19, 0.15, 0, "hips")], 12)
    model.loft(skirt, [(0.8, 0.21, 0.17, 0, "hips"), (hem, 0.29, 0.26, 0, "hips")], 14, ragged=hem * 0.6)
    for side, x in SIDES:
        arm, forearm, hand, thigh, shin = (f"{part}_{side}" for part in ("arm", "forearm", "hand", "thigh", "shin"))
        wrist, tube = 1.08 - reach, lambda *rings: [(y, r, r, 0, bones) for y, r, bones in rings]
        model.loft(coat, tube((1.42, 0.02, arm), (1.35, 0.07, arm), (1.08, 0.058, f"{arm} {forearm}"), (wrist, 0.062, forearm)), 6, (x, 0, 0))
        model.loft("hand", tube((wrist + 0.02, 0.025, forearm), (wrist - 0.05, 0.042, hand), (wrist - reach * 0.5, 0.025, hand)), 8, (x, 0, 0), ragged=reach * 0.2)
        model.loft("wool", tube((0.9, 0.09, thigh), (0.48, 0.065, f"{thigh} {shin}"), (0.06, 0.05, shin)), 6, (x * 0.45, 0, 0))
        model.box("timber", (x * 0.45 - 0.055, 0, -0.17), (x * 0.45 + 0.055, 0.08, 0.06), shin)
    return model


def maud():
    model = person("maud", "oilskin", "wool", 0.26, 0.1)
    hood = [(1.78, 0.01, 0.02, 0.02), (1.74, 0.1, 0.15, -0.01), (1.63, 0.135, 0.16, 0), (1.5, 0.125, 0.14, 0), (1.43, 0.1, 0.11, 0)]
    model.loft("oilskin", [(*ring, "head") for ring in hood], 8, arc=(-132, 132))
    model.loft("oilskin", [(*ring, "head") for ring in (hood[0], hood[1], (1.7, 0.115, 0.165, -0.01))], 4, arc=(130, 230))
    model.loft("oilskin", [(1.47, 0.09, 0.09, 0, "chest"), (1.41, 0.27, 0.16, 0, "chest"), (1.2, 0.33, 0.2, 0, "chest")], 12)
    model.loft("iron", [(y, r, r, 0, "hand_l") for y, r in ((0.74, 0.008), (0.64, 0.01), (0.58, 0.1))], 4, (-0.23, 0, 0), (45, 405))
    model.box("lamp", (-0.295, 0.4, -0.065), (-0.165, 0.58, 0.065), "hand_l")

    def stand(t):
        return {"chest": (-5 + sin(2 * t) * 1.5,), "head": (3, sin(t) * 12), "arm_l": (25, 0, -12), "forearm_l": (80,),
                "hand_l": (-100 + sin(2 * t) * 6, 0, 0), "arm_r": (4, 0, 6), "forearm_r": (18,)}

    model.clip("idle", 6, stand)
    model.clip("talk", 3, lambda t: stand(t) | {"head": (3 + sin(3 * t) * 4, sin(t) * 5, 4), "arm_r": (15 + sin(t) * 8, -20, 10),
                                                "forearm_r": (60 + sin(2 * t) * 18,), "hand_r": (sin(2 * t) * 15,)})
    model.save("maud")


def hat(model):
    model.loft("felt", [(y, r, r * 1.1, -0.02, "head") for y, r in ((1.79, 0.01), (1.77, 0.08), (1.68, 0.11), (1.665, 0.19))], 10)


def father():
    model = person("father", "wool", "wool", 0.28, 0.35)
    hat(model)
    model.clip("idle", 5, lambda t: {"chest": (-3 + sin(t),), "head": (-4, sin(t) * 5, 4), "arm_l": (5, 0, -6), "arm_r": (5, 0, 6),
                                     "forearm_l": (15,), "forearm_r": (15,)})
    model.save("father")


def sexton():
    model = person("sexton", "shroud", "shroud", 0.42, 0.35)
    hat(model)
    model.loft("mud", [(1.47, 0.09, 0.09, 0, "chest"), (1.41, 0.27, 0.16, 0, "chest"), (1.0, 0.3, 0.22, 0, "chest")], 16, arc=(-150, 150), ragged=0.25)

    def stride(t, swing, stoop, arms):
        pose = {"hips": (0, sin(t) * 6, sin(t) * 4), "chest": (-stoop, 0, 5), "head": (stoop, sin(t) * 14, -16)}
        for side, sign in (("l", 1), ("r", -1)):
            pose |= {"thigh_" + side: (sign * sin(t) * swing + 5,), "shin_" + side: (-max(0, sign * cos(t)) * swing * 1.4 - 5,),
                     "arm_" + side: (arms - sign * sin(t) * 12, 0, -sign * 8), "forearm_" + side: (15,), "hand_" + side: (-25,)}
        return pose

    model.clip("idle", 4, lambda t: stride(t, 0, 20, 20))
    model.clip("walk", 1.7, lambda t: stride(t, 22, 24, 28))
    model.clip("run", 0.8, lambda t: stride(t, 38, 30, 100))
    model.save("sexton")


def build():
    maud()
    sexton()
    father()
