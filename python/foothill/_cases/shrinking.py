"""The smallest shapes that can be found with which a case still fails in the same way."""

import time
from collections.abc import Iterable
from dataclasses import replace

from .child import Child
from .resizing import Axis, axes_of, can_resize, resized
from .results import Fault, Result

SHRINKABLE = (Fault.MISMATCH, Fault.CHECKER, Fault.CRASH, Fault.TIMEOUT)
SECONDS = 20  # No new attempt starts after this.
LADDER = {2**power + step for power in range(1, 28) for step in (-1, 0, 1)}


def _symptom(result: Result) -> tuple[Fault | None, str]:
    return result.fault, result.reports[0].name if result.fault == Fault.CHECKER else ""


def shrink(child: Child, failure: Result, edges: Iterable[int] = ()) -> Result | None:
    """`edges` are more sizes that are worth trying. None if nothing smaller fails."""
    if failure.fault not in SHRINKABLE or not can_resize(failure.case):
        return None
    deadline, best = time.monotonic() + SECONDS, failure
    ladder = sorted(LADDER.union(edges))

    def shrink_axis(axis: Axis) -> None:
        """Failures come and go with the size, so it climbs from 1 before it halves the gap."""
        nonlocal best
        case, passing, failing = best.case, 0, axis[1]
        while failing - passing > 1 and time.monotonic() < deadline:
            size = next((n for n in ladder if passing < n < failing), (passing + failing) // 2)
            result = child.run(resized(case, {axis: size}))
            if _symptom(result) == _symptom(failure):
                best, failing = result, size
            else:
                passing = size

    before = None
    while before is not best:  # One axis may let another shrink further.
        before = best
        for axis in sorted({a for x in best.case.tensors for a in axes_of(x.shape)}):
            shrink_axis(axis)
    if best is failure:
        return None
    return replace(best, case=replace(best.case, name=f"{failure.case.name}, shrunk"))
