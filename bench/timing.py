"""Times the contenders of one case in turns, so that a noisy moment hits them all."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .native import Array, Job

ROUNDS = 7
FEW_ROUNDS = 3  # For a contender whose single run takes LONG_SECONDS.
LONG_SECONDS = 0.04
BATCH_SECONDS = 0.006
WARM_UP_SECONDS = 0.002
MOST_VERIFIED = 1 << 17
# OpenMP's idle threads spin for some milliseconds, which would slow whoever runs next.
PAUSE_SECONDS = 0.02


@dataclass(frozen=True)
class Contender:
    group: str
    name: str
    job: Job
    result: Callable[[], Array] | None = None  # If it does not write the case's output.
    calls: int = 1  # That one run of the job makes.


@dataclass(frozen=True)
class Case:
    name: str
    out: Array
    contenders: list[Contender]  # Foothill's first.


def _sample(array: Array) -> Array:
    return array.reshape(-1)[:: array.size // MOST_VERIFIED | 1].astype(np.complex128)


def verify(case: Case) -> None:
    """Fails unless all contenders compute the same thing."""
    case.contenders[0].job()
    expected = _sample(case.out)
    tolerance = 0.02 if case.out.itemsize == 2 else 1e-5
    for contender in case.contenders[1:]:
        if contender.group == "stream":
            continue
        case.out[...] = 0
        contender.job()
        got = _sample(contender.result() if contender.result else case.out)
        if not np.allclose(got, expected, tolerance, tolerance, equal_nan=True):
            raise RuntimeError(f"{case.name}: {contender.group} {contender.name} disagrees")


def _seconds_per_run(job: Job, duration: float) -> float:
    runs = 0
    start = time.perf_counter()
    while True:
        job()
        runs += 1
        if (elapsed := time.perf_counter() - start) >= duration:
            return elapsed / runs


def measure(case: Case, threads: int) -> list[float]:
    """The median seconds per call of each contender."""
    samples: list[list[float]] = [[] for _ in case.contenders]
    for _ in range(ROUNDS):
        for contender, times in zip(case.contenders, samples, strict=True):
            if len(times) >= FEW_ROUNDS and min(times) > LONG_SECONDS:
                continue
            if threads > 1:
                time.sleep(PAUSE_SECONDS)
            if not times or times[-1] * contender.calls < BATCH_SECONDS:
                _seconds_per_run(contender.job, WARM_UP_SECONDS)
            times.append(_seconds_per_run(contender.job, BATCH_SECONDS) / contender.calls)
    return [statistics.median(times) for times in samples]
