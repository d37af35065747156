"""Painting with arrays. An image is floats from 0 to 255, and a mask floats from 0 to 1. Noise and patterns tile."""

import numpy as np
from PIL import Image, ImageDraw

from output import place

SIDE = 96  # Texels along two metres of wall.


def rgb(code):
    return np.array(list(bytes.fromhex(code)), float)


def grid(width=SIDE, height=SIDE):
    return np.meshgrid(np.arange(width) + 0.5, np.arange(height) + 0.5)


def blur(field, across, down=None):
    rows, columns = np.fft.fftfreq(field.shape[0])[:, None], np.fft.fftfreq(field.shape[1])
    kernel = np.exp(-2 * np.pi**2 * ((columns * across) ** 2 + (rows * (down or across)) ** 2))
    return np.fft.ifft2(np.fft.fft2(field) * kernel).real


def noise(seed, across, down=None, size=(SIDE, SIDE)):
    """Blobs of that many texels, with a mean of 0 and a deviation of 1."""
    field = blur(np.random.default_rng(seed).normal(size=size[::-1]), across, down)
    return (field - field.mean()) / field.std()


def rough(seed, scale=6, size=(SIDE, SIDE)):
    return sum(noise(seed + 100 * n, scale / 2.2**n, size=size) * 0.7**n for n in range(4)) / 1.35


def step(field, start, end):
    return np.clip((field - start) / (end - start), 0, 1)


def mix(under, over, mask):
    under, over = (rgb(layer) if isinstance(layer, str) else layer for layer in (under, over))
    return under + (over - under) * np.asarray(mask, float)[..., None]


def shade(image, factor):
    return (rgb(image) if isinstance(image, str) else image) * factor[..., None]


def relief(image, height, strength=1.0):
    """Lights a height field from the upper left."""
    slope = np.roll(height, -1, 0) - np.roll(height, 1, 0) + (np.roll(height, -1, 1) - np.roll(height, 1, 1)) / 2
    return shade(image, np.clip(1 + slope * strength, 0.35, 1.6))


def courses(seed, rows, columns, stagger=0.25):
    """Rows of blocks: each texel's distance from a joint, and its block's own number from 0 to 1."""
    rng, (x, y) = np.random.default_rng(seed), grid()
    tall, wide = SIDE / rows, SIDE / columns
    row = (y // tall).astype(int)
    x = (x + (row / 2 + rng.uniform(-stagger, stagger, rows)[row]) * wide) % SIDE
    edge = np.minimum(np.minimum(x % wide, -x % wide), np.minimum(y % tall, -y % tall))
    return edge, rng.random((rows, columns))[row, (x // wide).astype(int)]


def pebbles(seed, rows, columns):
    """Like `courses`, for stones of any shape."""
    rng, (x, y) = np.random.default_rng(seed), grid()
    cells = [(c + r / 2 + rng.uniform(-0.33, 0.33), r + rng.uniform(-0.22, 0.22)) for r in range(rows) for c in range(columns)]
    around = lambda offset, count: np.abs((offset + count / 2) % count - count / 2) ** 3
    far = np.array([(around(x / SIDE * columns - c, columns) + around(y / SIDE * rows - r, rows)) ** (1 / 3) for c, r in cells])
    first, second = np.sort(far, 0)[:2]
    return (second - first) * SIDE / rows / 2, rng.random(len(cells))[far.argmin(0)]


class Stencil(ImageDraw.ImageDraw):
    """A mask to draw on with Pillow's calls, whose ink is 255 unless given. A shape without a `width` is filled."""

    def __init__(self, width, height):
        self.sheet = Image.new("L", (width, height))
        super().__init__(self.sheet)
        self.ink = 255

    def polygon(self, corners):
        super().polygon(corners, 255)

    def ellipse(self, box, width=None):
        super().ellipse(box, **({"outline": 255, "width": width} if width else {"fill": 255}))

    def rectangle(self, box, width=None):
        super().rectangle(box, **({"outline": 255, "width": width} if width else {"fill": 255}))

    @property
    def mask(self):
        return np.asarray(self.sheet) / 255


def save(name, image, alpha=None, colours=48):
    """Writes a PNG with a small palette, as the console's textures had."""
    picture = Image.fromarray(np.clip(image, 0, 255).astype(np.uint8)).quantize(colours, dither=Image.Dither.NONE)
    if alpha is None:
        return picture.save(place(name + ".png"), optimize=True)
    cut = Image.fromarray(np.where(alpha > 0.5, np.asarray(picture), colours).astype(np.uint8))
    cut.putpalette((picture.getpalette() + [0] * 768)[: 3 * colours] + [0, 0, 0])
    cut.save(place(name + ".png"), transparency=colours)
