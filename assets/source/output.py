"""Where generated files go."""

from pathlib import Path

GAME = Path(__file__).resolve().parent.parent / "demo"


def place(name):
    """The path of a file of the game, whose folder is made if need be."""
    path = GAME / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
