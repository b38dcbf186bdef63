"""Lets a signal unwind the stack, so that temporary files go, before it ends the process."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def ending_cleanly() -> Iterator[None]:
    received: list[int] = []

    def unwind(number: int, _frame: object) -> None:
        if not received:  # A second one must not cut the clean-up short.
            received.append(number)
            raise KeyboardInterrupt

    may_handle = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, unwind)
        for number in ENDING
        if may_handle and signal.getsignal(number) != signal.SIG_IGN  # As under nohup.
    }
    try:
        yield
    finally:
        if received:  # A shell leaves its loop only if the command died of the signal.
            signal.signal(received[0], signal.SIG_DFL)
            signal.raise_signal(received[0])
        for number, handler in previous.items():
            signal.signal(number, handler)
