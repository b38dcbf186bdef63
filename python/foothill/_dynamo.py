"""Keeps `torch.compile` from tracing the package's own Python code, which takes it seconds."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar

Method = TypeVar("Method", bound=Callable[..., Any])


def not_compiled(method: Method) -> Method:
    disabled: list[Callable[..., Any]] = []

    @functools.wraps(method)
    def wrapper(*args: Any) -> Any:
        if "torch._dynamo" not in sys.modules:  # Importing it would take as long.
            return method(*args)
        if not disabled:
            disabled.append(sys.modules["torch"].compiler.disable(method))
        return disabled[0](*args)

    return wrapper  # type: ignore[return-value]
