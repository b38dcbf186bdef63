"""Times the contenders of one case in turns, so that a noisy moment hits them all."""

import resource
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
PAUSE_SECONDS = 0.02


@dataclass(frozen=True)
class Contender:
    group: str
    name: str
    job: Job
    result: Callable[[], Array] | None = None  # If it does not write the case's output.
    calls: int = 1  # That one run of the job makes.
    before: Job | None = None  # Runs before each job, and is not timed.
    first_seconds: float | None = None  # Of its first call, with all that it prepares.


@dataclass(frozen=True)
class Case:
    name: str
    out: Array
    contenders: list[Contender]  # Foothill's first.
    tolerance: float


def _sample(array: Array) -> Array:
    return array.reshape(-1)[:: array.size // MOST_VERIFIED | 1].astype(np.complex128)


def _outcome(case: Case, contender: Contender) -> Array:
    contender.job()
    return _sample(contender.result() if contender.result else case.out)


def verify(case: Case) -> None:
    """Fails unless all contenders compute the same thing."""
    expected = _outcome(case, case.contenders[0])
    tolerance = 0.02 if case.out.itemsize == 2 else case.tolerance
    for contender in case.contenders[1:]:
        if contender.group == "stream":
            continue
        case.out[...] = 0
        if not np.allclose(
            _outcome(case, contender), expected, tolerance, tolerance, equal_nan=True
        ):
            raise RuntimeError(f"{case.name}: {contender.group} {contender.name} disagrees")


def _seconds_per_run(contender: Contender, duration: float) -> float:
    job, before = contender.job, contender.before
    runs = 0
    start = time.perf_counter()
    while True:
        if before is not None:
            paused = time.perf_counter()
            before()
            start += time.perf_counter() - paused
        job()
        runs += 1
        if (elapsed := time.perf_counter() - start) >= duration:
            return elapsed / runs


def require_no_page_faults(case: Case) -> None:
    """Runs each contender until it reuses its memory, and fails if one never does."""

    def faults(contender: Contender) -> int:
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        contender.job()
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    for contender in case.contenders:
        if not any(all(faults(contender) == 0 for _ in range(5)) for _ in range(50)):
            raise RuntimeError(f"{case.name}: {contender.group} keeps getting page faults")


def _wait_until_idle() -> None:
    """Idle threads would slow whoever runs next. OpenBLAS's spin for about a tenth of a second."""
    for _ in range(50):
        before = time.process_time()
        time.sleep(PAUSE_SECONDS)
        if time.process_time() - before < PAUSE_SECONDS / 2:
            return


def measure(case: Case, threads: int) -> list[float]:
    """The median seconds per call of each contender."""
    samples: list[list[float]] = [[] for _ in case.contenders]
    for _ in range(ROUNDS):
        for contender, times in zip(case.contenders, samples, strict=True):
            if len(times) >= FEW_ROUNDS and min(times) > LONG_SECONDS:
                continue
            if threads > 1:
                _wait_until_idle()
            if not times or times[-1] * contender.calls < BATCH_SECONDS:
                _seconds_per_run(contender, WARM_UP_SECONDS)
            times.append(_seconds_per_run(contender, BATCH_SECONDS) / contender.calls)
    return [statistics.median(times) for times in samples]
