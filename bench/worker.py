"""Measures every case on one thread count, and prints a line of JSON for each contender."""

import json
import sys
from pathlib import Path

import jax
import numpy as np
import torch

from . import cases, timing
from .native import Native


def main(library: str, threads: str, only: str) -> None:
    torch.set_num_threads(int(threads))
    native = Native(Path(library), int(threads))
    versions = f"PyTorch {torch.__version__}, NumPy {np.__version__}, JAX {jax.__version__}"
    print(json.dumps({"setup": f"{native.simd_target()}; {versions}"}))
    for recipe in cases.recipes():
        if only.lower() not in recipe.name.lower() or not native.has(recipe.operator):
            continue
        for size in recipe.sizes:
            case = recipe.case(native, size)
            timing.verify(case)
            for contender, seconds in zip(case.contenders, timing.measure(case), strict=True):
                row = {"case": case.name, "size": size, "threads": native.threads}
                row |= {"group": contender.group, "name": contender.name, "seconds": seconds}
                print(json.dumps(row), flush=True)
            del case
            native.release()


if __name__ == "__main__":
    main(*sys.argv[1:])
