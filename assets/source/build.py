"""Rebuilds the generated files of assets/demo: all of them, or those of the jobs that are named."""

import importlib
import sys

JOBS = "textures pictures skins sprites sky sounds music props characters landing village chapel crypt belfry".split()

if __name__ == "__main__":
    for job in sys.argv[1:] or JOBS:
        importlib.import_module(job).build()
