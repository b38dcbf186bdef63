"""Foothill's time for each element at small and middle sizes, where threads and streaming start."""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from .native import Argument, Native
from .report import table
from .results import size_label

SIZES = tuple(base << shift for shift in range(13) for base in (1024, 1536))[:-1]
SHOWN = SIZES[::4]
MIDDLE = SIZES.index(1 << 20)
ROUNDS = 9
BATCH_ELEMENTS = 1 << 23


def _floats(native: Native, *shape: int) -> Argument:
    return native.uniform(shape, np.float32, -1, 1)


def _pairs(native: Native, size: int) -> Argument:
    return native.zeros((size,), np.complex64)


CALLS: dict[str, Callable[[Native, int], tuple[Argument, ...]]] = {
    "Add": lambda n, size: (_floats(n, size), _floats(n, size), 1.0, _floats(n, size)),
    "Real": lambda n, size: (_pairs(n, size), _floats(n, size)),
    "Acos": lambda n, size: (_floats(n, size), _floats(n, size)),
    "Polar": lambda n, size: (_floats(n, size), _floats(n, size), _pairs(n, size)),
    "LinalgCross": lambda n, size: (
        *(_floats(n, size // 3, 3) for _ in range(2)),
        1,
        _floats(n, size // 3, 3),
    ),
    "ReduceSum": lambda n, size: (_floats(n, size), (0,), 1, 0, _floats(n, 1)),
}


def nanoseconds(
    native: Native, name: str, size: int, states: Sequence[Callable[[], object]]
) -> list[float]:
    """The median for one call, after each of `states` in turn."""
    calls = max(BATCH_ELEMENTS // max(size, 4096), 4)
    job = native.operator(name, *CALLS[name](native, size), times=calls)
    samples: list[list[float]] = [[] for _ in states]
    for _ in range(ROUNDS):
        for enter, times in zip(states, samples, strict=True):
            enter()
            job()
            start = time.perf_counter()
            job()
            times.append((time.perf_counter() - start) * 1e9 / calls)
    native.release()
    return [statistics.median(times) for times in samples]


def _worst(ratios: list[float], sizes: tuple[int, ...]) -> str:
    ratio, size = max(zip(ratios, sizes, strict=False))
    return f"{ratio:.2f} at {size_label(size)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--all", action="store_true", help="show every size")
    arguments = parser.parse_args()
    native = Native(arguments.build / "lib64/libfoothill_bench.so", 1)
    shown = SIZES if arguments.all else SHOWN
    rows = []
    for name in CALLS:
        states = [lambda: native.use_threads(1), lambda: native.use_threads(2)]
        both = [[t / size for t in nanoseconds(native, name, size, states)] for size in SIZES]
        for threads in (1, 2):
            own = [times[threads - 1] for times in both]
            steps = [later / earlier for earlier, later in pairwise(own)]
            against_one = _worst([two / one for one, two in both], SIZES) if threads == 2 else ""
            cells = [f"{own[SIZES.index(size)]:.3f}" for size in shown]
            cells += [
                _worst(steps[:MIDDLE], SIZES[1:]),
                _worst(steps[MIDDLE:], SIZES[MIDDLE + 1 :]),
            ]
            rows.append([name, str(threads), *cells, against_one])
    header = [
        "ns",
        "Threads",
        *map(size_label, shown),
        "Step, to 1M",
        "Step, beyond",
        "Over 1 thread",
    ]
    print(table(header, rows), end="")


if __name__ == "__main__":
    main()
