"""What FOOTHILL_CHECK=1 costs. It is read once, so processes with and without it take turns."""

import multiprocessing
import os
import statistics
import sys
from pathlib import Path

from .native import Native
from .report import table
from .results import size_label
from .sweep import nanoseconds

SIZES = (8, 1 << 16, 1 << 20, 1 << 24)
OPERATORS = ("Add", "Polar", "ReduceSum")
TURNS = 7


def _measure(build: Path, checks: str) -> dict[tuple[str, int], float]:
    os.environ["FOOTHILL_CHECK"] = checks
    native = Native(build / "lib64/libfoothill_bench.so", 1)
    return {
        (name, size): nanoseconds(native, name, size, [lambda: None])[0]
        for name in OPERATORS
        for size in SIZES
    }


def main(build: str) -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        turns = [[pool.apply(_measure, (Path(build), on)) for on in "01"] for _ in range(TURNS)]

    def cell(case: tuple[str, int]) -> str:
        return f"{statistics.median(on[case] / off[case] for off, on in turns):.2f}"

    rows = [[name, *(cell((name, size)) for size in SIZES)] for name in OPERATORS]
    print(table(["Time, checked over unchecked", *map(size_label, SIZES)], rows), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
