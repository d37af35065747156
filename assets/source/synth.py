"""Making sound with arrays."""

import wave

import numpy as np

from output import place

RATE = 11025


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def band(signal, low, high):
    """Keeps the frequencies between two soft edges. The signal is taken as a loop."""
    hertz = np.fft.rfftfreq(len(signal), 1 / RATE) + 1e-6
    return np.fft.irfft(np.fft.rfft(signal) / (1 + (low / hertz) ** 4) / (1 + (hertz / high) ** 4), len(signal))


def hiss(seed, seconds, low, high):
    signal = band(np.random.default_rng(seed).normal(size=len(clock(seconds))), low, high)
    return signal / signal.std()


def sweep(hertz):
    """The phase of a tone whose frequency is given for each sample."""
    return 2 * np.pi * np.cumsum(hertz) / RATE


def struck(hertz, seconds, partials):
    """Partials are (ratio, strength, seconds to die away)."""
    t = clock(seconds)
    tone = sum(gain * np.sin(2 * np.pi * hertz * ratio * t) * np.exp(-t / life) for ratio, gain, life in partials)
    return tone * np.minimum(t * 400, 1) * np.minimum((seconds - t) * 4 / seconds, 1)


def arrange(seconds, events):
    """Mixes (start, signal) pairs. What passes the end comes round to the start, so that loops have no seam."""
    track = np.zeros(len(clock(seconds)))
    for start, signal in events:
        np.add.at(track, (round(start * RATE) + np.arange(len(signal))) % len(track), signal)
    return track


def echo(signal, life, wet):
    seconds = len(signal) / RATE
    room = hiss(0, seconds, 80, 1800) * np.exp(-clock(seconds) / life)
    return signal + wet * np.fft.irfft(np.fft.rfft(signal) * np.fft.rfft(room / np.linalg.norm(room)), len(signal))


def save(name, signal, peak=0.8, rate=RATE):
    """Writes a 16-bit WAV. Dull sounds take a lower rate, to stay small."""
    count = round(len(signal) * rate / RATE)
    signal = np.fft.irfft(np.fft.rfft(signal)[: count // 2 + 1], count)
    with wave.open(str(place(name + ".wav")), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((signal / np.abs(signal).max() * peak * 32767).astype("<i2").tobytes())
