"""Threads, the engine and profiles."""

import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Literal

from . import _native
from ._declarations import ARRAY_OPERATORS, OPERATORS
from ._errors import explained, show

__all__ = ["engine", "get_num_threads", "info", "profile", "set_num_threads"]

MAX_THREADS = 1024
IS_RECORDING = ContextVar("foothill.is_recording", default=False)  # In a fused function.


def threads_are_chosen() -> bool:
    return bool(os.environ.get("FOOTHILL_THREADS"))


def check_environment() -> None:
    with explained("foothill"):
        _native.start()


def start() -> None:
    _native.choose_engine(None)  # Python caches the look-up only of a variable that is set.
    with suppress(ValueError):  # As in C, it is the calls that fail.
        check_environment()
    # This is how Dask, joblib and torchrun tell each of their processes its share of the cores.
    share = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if not threads_are_chosen() and share.isdecimal() and 0 < int(share) < get_num_threads():
        set_num_threads(int(share))


def set_num_threads(count: int) -> None:
    """Sets the most threads that one call may use, from 1 to 1024, for the whole process."""
    if isinstance(count, bool) or not hasattr(count, "__index__"):
        raise TypeError(f"set_num_threads: `count` must be an integer, but is {show(count)}")
    if not 1 <= operator.index(count) <= MAX_THREADS:
        raise ValueError(
            f"set_num_threads: `count` must be from 1 to {MAX_THREADS}, but is {show(count)}"
        )
    _native.set_num_threads(operator.index(count))


def get_num_threads() -> int:
    """The most threads that one call may use."""
    return _native.num_threads()


def current_engine() -> str:
    return _native.ENGINE.get() or _native.engine()


@contextmanager
def engine(name: Literal["cpu", "aicore"]) -> Iterator[None]:
    """Within the block, this thread or task runs operators on the engine `name`.

    "aicore" runs their Ascend C kernels on the model of the AI Core. What has none runs on "cpu".
    """
    if not isinstance(name, str):
        raise TypeError(f"engine: `name` must be a string, but is {show(name)}")
    if IS_RECORDING.get():
        raise TypeError("engine: the block must be around a fused function's call, not inside it")
    with explained("engine", engine="name"):
        _native.check_engine(name.encode("unicode_escape").decode())
    token = _native.choose_engine(name)
    try:
        yield
    finally:
        _native.ENGINE.reset(token)


@contextmanager
def profile(path: str | os.PathLike[str]) -> Iterator[None]:
    """Writes what all threads do within the block to `path`, as a trace that Perfetto opens.

    A summary goes to stderr. One profile runs at a time.
    """
    encoded = os.fsencode(path)
    if not encoded or b"\0" in encoded:
        raise ValueError(f"profile: `path` must name a file, but is {show(path)}")
    with explained("profile"):
        _native.start_profile(encoded)
    try:
        yield
    finally:
        with explained("profile"):
            _native.stop_profile()


def info() -> dict[str, str | int]:
    """The version, and the settings that a call made now would have."""
    check_environment()
    return {
        "version": _native.version(),
        "engine": current_engine(),
        "threads": get_num_threads(),
        "simd": _native.simd_target(),
        "soc": _native.soc_name(),
        "operators": len(OPERATORS) + len(ARRAY_OPERATORS),
    }
