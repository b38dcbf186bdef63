"""Runs Foothill side by side with PyTorch, NumPy, JAX, numexpr, numba, SLEEF and libmvec."""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import asdict
from itertools import product
from pathlib import Path

from . import chart, report
from .results import Timing

# Huge pages for malloc too, so that JAX's own buffers are like everyone else's.
HUGE_PAGES = "glibc.malloc.hugetlb=1"
# A compiled program allocates its results, so for those malloc must keep all that is freed.
KEEPING = "glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x400000000:glibc.malloc.arena_max=1"
TUNABLES = {"operators": HUGE_PAGES, "programs": f"{HUGE_PAGES}:{KEEPING}"}


def _measure(library: Path, threads: int, only: str, suite: str) -> tuple[str, list[Timing]]:
    """In a process of its own, since JAX takes its thread count from the cores it may use."""
    cores = sorted(os.sched_getaffinity(0))[:threads]
    environment = os.environ | {"GLIBC_TUNABLES": TUNABLES[suite], "JAX_PLATFORMS": "cpu"}
    environment["PYTHONPATH"] = str(library.parents[1] / "python")
    command = ["taskset", "--cpu-list", ",".join(map(str, cores)), sys.executable]
    command += ["-m", "bench.worker", str(library), str(threads), only, suite]
    setup, timings = "", []
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as worker:
        for row in map(json.loads, worker.stdout or ()):
            if "setup" in row:
                setup = row["setup"]
                continue
            timings.append(Timing(**row))
            if row["group"] == "Foothill":
                print(f"{row['case']}: {row['size']} elements on {threads}", file=sys.stderr)
    if worker.returncode != 0:
        sys.exit(f"the benchmark failed with threads = {threads}")
    return setup, timings


def main() -> None:
    parser = argparse.ArgumentParser(prog="build.sh --bench", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--only", default="", help="only the cases whose name has this text, or one of A|B"
    )
    cores = len(os.sched_getaffinity(0))
    parser.add_argument(
        "--threads", type=int, nargs="+", default=[1, 2][:cores], choices=range(1, cores + 1)
    )
    arguments = parser.parse_args()

    setup, timings = "", []
    has_package = (arguments.build / "python" / "foothill").is_dir()
    for threads, suite in product(arguments.threads, TUNABLES if has_package else ["operators"]):
        library = arguments.build / "lib64" / "libfoothill_bench.so"
        setup, measured = _measure(library, threads, arguments.only, suite)
        timings += measured
    if not timings:
        sys.exit(f"--only must be part of the name of a case, but is {arguments.only!r}")

    tables = (
        report.targets_table,
        report.programs_table,
        report.functions_table,
        report.arrays_table,
        report.layers_table,
    )
    text = "\n".join([f"{setup}\n", *filter(None, (table(timings) for table in tables))])
    folder = arguments.build / "bench"
    (folder / "results.md").write_text(f"{text}\n{report.peers_table(timings)}", encoding="utf-8")
    (folder / "results.json").write_text(json.dumps(list(map(asdict, timings)), indent=1))
    for each in chart.CHARTS:
        chart.draw(each, timings, folder)
    print(f"\n{text}\nThe tables, every time and the charts are in {folder}")


if __name__ == "__main__":
    main()
