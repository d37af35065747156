"""Effects and ambient loops."""

import numpy as np

from synth import arrange, band, clock, echo, hiss, save, struck, sweep

BELL = [(0.5, 0.7, 3), (1, 1, 2.2), (1.004, 0.5, 2.2), (1.19, 0.8, 1.5), (1.5, 0.35, 1), (2, 0.9, 1.1), (2.66, 0.4, 0.4), (4.1, 0.3, 0.2)]
METAL = [(1, 1, 0.09), (1.47, 0.7, 0.07), (2.09, 0.5, 0.05)]


def knock(seed, low, high, life):
    return hiss(seed, life * 6, low, high) * np.exp(-clock(life * 6) / life)


def swell(seconds):
    return np.sin(np.pi * clock(seconds) / seconds) ** 2


def rasp(seed, seconds, start, end, low, high):
    """A train of clicks through a resonance: a hinge or a throat."""
    hertz = np.linspace(start, end, len(clock(seconds))) * (1 + hiss(seed, seconds, 1, 14) * 0.07)
    voice = band(sweep(hertz) % (2 * np.pi) - np.pi, low, high)
    return voice / voice.std() * swell(seconds) ** 0.5


def drip(hertz):
    t = clock(0.12)
    return np.sin(sweep(hertz * (1 + t * 7))) * np.exp(-t * 45)


def build():
    put = lambda name, *rest: save("sounds/" + name, *rest)
    put("step", arrange(0.3, [(0, knock(1, 60, 350, 0.03)), (0.04, knock(2, 900, 2800, 0.035) * 0.2)]), 0.4)
    put("take", arrange(0.6, [(n * 0.07, struck(hertz, 0.4, METAL)) for n, hertz in enumerate((1500, 1900, 1700))]), 0.4)
    put("click", knock(3, 1200, 4000, 0.008), 0.4)
    put("page", hiss(4, 0.35, 1200, 4000) * swell(0.35) * hiss(5, 0.35, 5, 40), 0.3)
    put("locked", arrange(0.6, [(at, knock(6, 100, 900, 0.025)) for at in (0, 0.13, 0.3)] + [(0.13, struck(600, 0.3, METAL))]), 0.6)
    put("creak", echo(arrange(1.6, [(0, rasp(7, 1.1, 45, 130, 600, 1100)), (1.05, knock(8, 50, 250, 0.06) * 2)]), 0.15, 0.4), 0.55)
    put("chain", arrange(1.4, [(0, hiss(9, 1.2, 40, 200) * swell(1.2) * 0.5)] + [(n / 11, struck(700 + n * 37 % 200, 0.2, METAL)) for n in range(12)]), 0.6)
    put("thud", echo(arrange(1.2, [(0, knock(10, 40, 220, 0.08))]), 0.25, 0.7), 0.6, 4000)
    put("bell", struck(220, 6, BELL), 0.5, 6000)
    put("buoy", arrange(7, [(0, struck(440, 3, BELL)), (1.3, struck(440, 3, BELL) * 0.5)]), 0.5, 5000)
    put("crow", arrange(1.0, [(at, rasp(11, 0.26, 330, 240, 900, 1900)) for at in (0, 0.4)]), 0.6)
    put("sea", hiss(12, 7, 70, 500) * (0.4 + swell(7)) + hiss(13, 7, 700, 2000) * np.roll(swell(7), 9000) ** 3 * 0.4, 0.6, 5000)
    put("drips", echo(arrange(5, [(at, drip(hertz)) for at, hertz in ((0, 800), (1.1, 1100), (1.5, 700), (3.2, 950))]), 0.4, 0.9), 0.5, 6000)
    put("sigh", echo(arrange(2.2, [(0, hiss(14, 1.2, 900, 1500) * swell(1.2)), (0.4, hiss(15, 1.2, 400, 650) * swell(1.2))]), 0.3, 0.8), 0.45, 6000)
    put("breath", echo(arrange(3.6, [(0, hiss(16, 1.1, 500, 1200) * swell(1.1) * 0.4), (1.4, rasp(17, 1.8, 58, 41, 150, 600))]), 0.3, 0.6), 0.55, 4000)
    put("wail", echo(arrange(2.4, [(0, rasp(18, 1.6, 190, 95, 350, 1100) + rasp(19, 1.6, 268, 130, 500, 1400))]), 0.35, 0.9), 0.55, 6000)
    put("splash", arrange(1.3, [(0, knock(20, 250, 2200, 0.2)), (0.05, drip(180) * 5), (0.5, drip(600))]), 0.7, 8000)
