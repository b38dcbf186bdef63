"""Progress on stderr: a bar on a terminal, and otherwise a line now and then."""

import os
import sys
import time
from contextlib import suppress
from typing import Self

REDRAW_SECONDS = 0.1
LOG_SECONDS = 10.0
BAR_WIDTH = 30


class Progress:
    def __init__(self, label: str, total: int) -> None:
        self._label, self._total, self._done = label, total, 0
        self._start = time.monotonic()
        self._is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._interval = REDRAW_SECONDS if self._is_terminal else LOG_SECONDS
        self._due = self._start + self._interval
        self._has_drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_drawn:
            self._write("\r\x1b[K")

    def advance(self, amount: int) -> None:
        self._done += amount
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + self._interval
        share = self._done / self._total
        figures = f"{share:4.0%}, {(now - self._start) * (1 / share - 1):.0f} s left"
        if not self._is_terminal:
            self._write(f"{self._label}: {figures.strip()}\n")
            return
        room = _columns() - 1  # A line that wraps cannot be drawn over.
        width = max(min(BAR_WIDTH, room - len(self._label) - len(figures) - 4), 0)
        bar = ("#" * round(share * width)).ljust(width, "-")
        self._has_drawn = True
        self._write("\r" + f"{self._label} [{bar}] {figures}"[:room] + "\x1b[K")

    def _write(self, text: str) -> None:
        with suppress(OSError):  # The work is worth more than its display.
            print(text, end="", file=sys.stderr, flush=True)


def _columns() -> int:
    with suppress(OSError):
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    return 80
