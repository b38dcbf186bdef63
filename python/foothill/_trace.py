"""Records what a function does to symbols for its arguments."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from . import _arrays, _dtypes
from ._errors import show
from ._graph import Graph, Leaf, Step
from ._typing import Number


@dataclass(frozen=True)
class ArrayValue:
    node: int
    dtype: str
    shape: tuple[int, ...]

    @property
    def kind(self) -> int:
        return _dtypes.kind_of(self.dtype)


@dataclass(frozen=True)
class NumberValue:
    source: int | None  # None for a constant.
    value: Number  # In this call.

    @property
    def kind(self) -> int:
        return _dtypes.kind_of_number(self.value)


Value = ArrayValue | NumberValue

_current: ContextVar["Trace"] = ContextVar("foothill.trace")


class Trace:
    def __init__(self, arguments: Sequence[Any]) -> None:
        self.is_torch = any(map(_arrays.is_tensor, arguments))
        self.is_detached = False  # Whether the next steps pass no gradient.
        self.numbers_read: dict[int, Number] = {}  # By source. It holds only for those values.
        self.needs_shapes = False
        self.nodes: list[Leaf | Step] = []
        self._sources = list(arguments)
        self._argument_count = len(arguments)
        self._default_dtype: object = None

    @staticmethod
    def current() -> "Trace":
        return _current.get()

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def add(self, node: Leaf | Step) -> int:
        if isinstance(node, Step) and self.is_detached:
            node = replace(node, is_detached=True)
        self.nodes.append(node)
        return len(self.nodes) - 1

    def array(self, source: int) -> ArrayValue:
        array = self._sources[source]
        dtype = _dtypes.name_of(array.dtype)
        return ArrayValue(self.add(Leaf("", source, dtype, as_tensor=True)), dtype, (*array.shape,))

    def number(self, number: NumberValue, name: str, dtype: str | None, *, as_tensor: bool) -> int:
        source = self._keep(number.value) if number.source is None else number.source
        return self.add(Leaf(name, source, dtype, as_tensor))

    def constant(self, value: Any, subject: str) -> NumberValue:
        if not _arrays.is_number(value):
            raise TypeError(f"{subject} must be an array or a number, but is {show(value)}")
        return NumberValue(None, value)

    def default_dtype(self) -> str:
        """PyTorch's."""
        self._default_dtype = sys.modules["torch"].get_default_dtype()
        return _dtypes.name_of(self._default_dtype)

    def finish(self, results: Sequence[ArrayValue], *, gives_tuple: bool) -> Graph:
        default = self._default_dtype
        whole = Graph(
            tuple(self.nodes),
            (),
            self.is_torch,
            constants=tuple(self._sources[self._argument_count :]),
            needs_values=bool(self.numbers_read),
            needs_shapes=self.needs_shapes,
            guard=(lambda: sys.modules["torch"].get_default_dtype() == default)
            if default
            else None,
        )
        return whole.only([result.node for result in results], gives_tuple=gives_tuple)

    def _keep(self, value: Number) -> int:
        self._sources.append(value)
        return len(self._sources) - 1
