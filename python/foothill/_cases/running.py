"""Runs cases one after another, with their sweeps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import resizing, tiling
from .child import Child
from .model import Case
from .results import Fault, Result
from .shrinking import shrink
from .tiling import Tiling


@dataclass(frozen=True)
class Sweep:
    base: Case
    tiling: Tiling
    results: dict[int, Result]  # By length.


def _sweep(child: Child, family: resizing.Family) -> Sweep:
    found = tiling.measure(child, family)
    lengths, results = tiling.lengths(family, found), {}
    for length in lengths:
        results[length] = child.run(family.at(length))
        if results[length].fault == Fault.TIMEOUT:  # Each further one might take as long.
            break
    if first := next((x for x in results.values() if x.status == "failed"), None):
        first.shrunk = shrink(child, first, lengths)
    return Sweep(family.base, found, results)


def run(child: Child, cases: Sequence[Case], *, sweeps: bool) -> Iterator[Result | Sweep]:
    swept: set[str] = set()
    for case in cases:
        result = child.run(case)
        if sweeps:
            result.shrunk = shrink(child, result)
        yield result
        has_run = result.fault in (None, Fault.MISMATCH, Fault.CHECKER)
        if sweeps and has_run and resizing.can_resize(case):
            family = resizing.family_of(case)
            if family.identity not in swept:
                swept.add(family.identity)
                yield _sweep(child, family)
