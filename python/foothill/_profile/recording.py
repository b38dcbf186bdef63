"""Runs a case in this process, and gives its launches."""

import math
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .._cases import Case, Suite, prepare
from .._errors import show
from .._kit.launches import Detail, KernelError, KernelWarning, recording
from .._support.errors import CommandError, refusals_reported
from .._support.signals import ENDING
from .launch import Launch


def largest_case(suite: Suite) -> Case:
    def elements(case: Case) -> int:
        outputs = [x.shape for items in case.outputs.values() for x in items if x.shape is not None]
        return sum(map(math.prod, [*(x.shape for x in case.tensors), *outputs]))

    return max(suite.cases, key=elements)


@contextmanager
def _ending_at_once() -> Iterator[None]:
    """Python's signal handlers wait for a kernel to return, which it may never do."""
    may_handle = threading.current_thread() is threading.main_thread()
    handled = [number for number in ENDING if may_handle and callable(signal.getsignal(number))]
    previous = {number: signal.signal(number, signal.SIG_DFL) for number in handled}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def launches_of(suite: Suite, case: Case) -> list[Launch]:
    call = prepare(suite, case)
    with (
        refusals_reported(),
        recording(Detail.TIMELINE) as records,
        warnings.catch_warnings(action="ignore", category=KernelWarning),
        suppress(KernelError),  # The records have the reports.
        _ending_at_once(),
    ):
        call()
    if not records:
        raise CommandError(
            f"the case must launch a kernel, but {show(case.name)} of {suite.target.name} does not"
        )
    return list(map(Launch, records))
