"""Measures every case on one thread count, and prints a line of JSON for each contender."""

import importlib.util
import json
import sys
from pathlib import Path

import jax
import numexpr
import numpy as np
import torch

from . import array_cases, core_cases, elementwise_cases, fused_cases, timing
from .native import Native


def main(library: str, threads: str, only: str, suite: str) -> None:
    torch.set_num_threads(int(threads))
    native = Native(Path(library), int(threads))
    numexpr.set_num_threads(int(threads))
    peers = {"PyTorch": torch, "NumPy": np, "JAX": jax, "numexpr": numexpr}
    versions = ", ".join(f"{name} {module.__version__}" for name, module in peers.items())
    print(json.dumps({"setup": f"{native.simd_target()}; {versions}"}))
    modules = [core_cases, elementwise_cases, fused_cases, array_cases]
    if importlib.util.find_spec("foothill"):  # A build of some operators lacks the package.
        modules += [
            importlib.import_module(f".{x}_cases", __package__) for x in ("python", "layer")
        ]
    recipes = (recipe for module in modules for recipe in module.recipes())
    if suite == "programs":
        recipes = importlib.import_module(".program_cases", __package__).recipes(native.threads)
    for recipe in recipes:
        chosen = any(text in recipe.name.lower() for text in only.lower().split("|"))
        if not chosen or not all(map(native.has, recipe.operators.split())):
            continue
        for size in recipe.sizes:
            case = recipe.case(native, size)
            timing.verify(case)
            if suite == "programs":
                timing.require_no_page_faults(case)
            times = timing.measure(case, native.threads)
            for contender, seconds in zip(case.contenders, times, strict=True):
                row = {"case": case.name, "size": size, "threads": native.threads}
                row |= {"group": contender.group, "name": contender.name, "seconds": seconds}
                print(json.dumps(row | {"first_seconds": contender.first_seconds}), flush=True)
            del case
            native.release()


if __name__ == "__main__":
    main(*sys.argv[1:])
