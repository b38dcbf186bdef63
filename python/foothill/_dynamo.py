"""Keeps `torch.compile` from tracing the package's own Python code, which takes it seconds."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from . import _native

Method = TypeVar("Method", bound=Callable[..., Any])


def _is_watching() -> bool:
    if "torch._dynamo" not in sys.modules:  # Importing it would take as long.
        return False
    # Dynamo must not get as far as tracing the extension's function, at which it would warn.
    return sys.modules["torch"].compiler.is_dynamo_compiling() or _native.frames_are_hooked()


def not_compiled(method: Method) -> Method:
    disabled: list[Callable[..., Any]] = []

    @functools.wraps(method)
    def wrapper(*args: Any) -> Any:
        if not _is_watching():
            return method(*args)
        if not disabled:
            disabled.append(sys.modules["torch"].compiler.disable(method))
        return disabled[0](*args)

    return wrapper  # type: ignore[return-value]
