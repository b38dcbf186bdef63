"""How the time and memory of the array operators grow from 10 million elements to 100 million."""

import math
import multiprocessing
import re
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import foothill as fh

SIZES = (10**7, 10**8)
JOBS: dict[str, Callable[[Any], Any]] = {
    "sum, all": fh.sum,
    "sum, first axis": lambda x: fh.sum(x, 0),
    "argmax, last axis": lambda x: fh.argmax(x, 1),
    "variance, first axis": lambda x: fh.var(x, 0),
    "cumsum, all": fh.cumsum,
    "sort, all": lambda x: fh.sort(x.ravel()),
    "top 16, all": lambda x: fh.topk(x.ravel(), 16),
    "transpose": lambda x: fh.permute(x, (1, 0)),
    "cat, last axis": lambda x: fh.concat((x, x), 1),
    "take, last axis": lambda x: fh.take(x, fh.randperm(len(x), seed=1), 1),
    "normal": lambda x: fh.normal(seed=1, out=x),
    "softmax, last axis": fh.softmax,
    "split, pieces of 100": lambda x: fh.split(x.ravel(), range(100, x.size, 100)),
    "einsum, three operands": lambda x: fh.einsum("ij,kl,jk->il", x[:8], x[:, :8], x),
    "mean of uint8": fh.mean,
    "median of uint8": fh.median,
    "unique of uint8": lambda x: fh.unique(x, return_counts=True),
    "add to a row of float16": lambda x: fh.index_put(x, [[3]], x[:1].copy(), True, out=x),
}


def _bytes(field: str) -> int:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) * 1024


def _measure(name: str, size: int) -> tuple[float, float]:
    """Nanoseconds, and bytes at the peak beyond the input, for each element."""
    shape, dtype = (math.isqrt(size),) * 2, name.partition(" of ")[2]
    if dtype == "uint8":
        x = fh.randint(0, 256, shape=shape, dtype=dtype, seed=0)
    else:
        x = fh.uniform(shape=shape, dtype=dtype if dtype == "float16" else "float32", seed=0)
    before = _bytes("VmRSS")
    JOBS[name](x)
    peak = _bytes("VmHWM") - before
    return min(
        timeit.repeat(lambda: JOBS[name](x), number=1, repeat=3)
    ) * 1e9 / x.size, peak / x.size


def main() -> None:
    print("| For each element | ns, 10M | ns, 100M | Bytes, 10M | Bytes, 100M |")
    print("| --- | --- | --- | --- | --- |")
    # A new process each time, since the library keeps freed memory.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in JOBS:
            times, peaks = zip(*(pool.apply(_measure, (name, size)) for size in SIZES), strict=True)
            cells = [*(f"{time:.2f}" for time in times), *(f"{peak:.1f}" for peak in peaks)]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
