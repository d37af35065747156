"""Three loops in D minor: a slow tune for the shore, a drone for indoors, and the hunt."""

import numpy as np

from sounds import METAL, knock, swell
from synth import arrange, clock, echo, hiss, save, struck

PIANO = [(1, 1, 1.1), (1.003, 0.5, 1.3), (2, 0.35, 0.6), (3, 0.14, 0.3), (4.02, 0.05, 0.2)]
BEAT = 0.8
CHORDS = [(50, 57, 65), (46, 53, 62), (43, 58, 62), (45, 52, 61), (50, 57, 65), (45, 55, 64)]
TUNE = [(0, 69), (2, 74), (3, 76), (4, 77), (6, 74), (9, 70), (11, 69), (12, 67), (15, 74), (17, 70), (18, 69),
        (21, 73), (23, 76), (24, 74), (27, 69), (29, 65), (30, 64), (33, 67)]


def pitch(note):
    return 440 * 2 ** ((note - 69) / 12)


def pad(note, seconds):
    phase = 2 * np.pi * pitch(note) * clock(seconds)
    return sum(np.sin(phase * n * detune) / n**1.6 for n in (1, 2, 3, 4) for detune in (0.997, 1.003)) * swell(seconds)


def build():
    notes = [(beat * BEAT, struck(pitch(note), 3.5, PIANO)) for beat, note in TUNE]
    for bar, chord in enumerate(CHORDS):
        notes += [((bar * 6 + n) * BEAT, struck(pitch(note), 3.5, PIANO) * 0.45) for n, note in enumerate(chord)]
        notes += [((bar * 6 - 1) * BEAT, pad(note, 8 * BEAT) * 0.1) for note in chord]
    save("music/shore", echo(arrange(36 * BEAT, notes), 0.9, 0.9), 0.6, 5000)

    notes = [(n * 4, pad(note, 9)) for n, note in enumerate((38, 45, 39, 44))] + [(3, pad(69, 7) * 0.12), (10, pad(70, 7) * 0.12)]
    save("music/below", echo(arrange(16, notes), 1.2, 1) + hiss(1, 16, 60, 200) * 0.2, 0.4, 3000)

    notes = [(n * 0.4 + late, knock(2, 40, 140, 0.06) * gain) for n in range(16) for late, gain in ((0, 1.6), (0.14, 0.8))]
    notes += [(n * 0.8 + 0.4, struck(310 + n % 3 * 19, 0.5, METAL)) for n in range(8)]
    notes += [(n * 1.6, pad(note, 3.2) * 0.25) for n, low in enumerate((62, 63, 62, 68)) for note in (low, low + 1, 38)]
    save("music/hunt", echo(arrange(6.4, notes), 0.3, 0.5), 0.55, 5000)
