"""Records what a function does to stand-ins for its arguments."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _arrays, _dtypes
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

_current: ContextVar["Trace | None"] = ContextVar("foothill.trace", default=None)


class Trace:
    def __init__(self, arguments: Sequence[Any], *, is_fused: bool) -> None:
        self._tensors = list(filter(_arrays.is_tensor, arguments))
        self.is_torch = bool(self._tensors)
        self.is_fused = is_fused
        self.needs_values = False
        self.needs_shapes = False
        self.nodes: list[Leaf | Step] = []
        self._sources = list(arguments)
        self._argument_count = len(arguments)
        self._captured: dict[int, ArrayValue] = {}
        self._facts: list[tuple[Callable[[], object], object]] = []

    @staticmethod
    def current() -> "Trace | None":
        return _current.get()

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            with ExitStack() as stack:
                if self.is_torch and self.is_fused:
                    from ._torch_tracing import watched

                    stack.enter_context(watched())
                yield
        finally:
            _current.reset(token)

    def add(self, node: Leaf | Step) -> int:
        if isinstance(node, Step) and self.is_torch and self.is_fused:
            node = replace(node, is_detached=not sys.modules["torch"].is_grad_enabled())
        self.nodes.append(node)
        return len(self.nodes) - 1

    def array(self, source: int) -> ArrayValue:
        array = self._sources[source]
        dtype = _dtypes.name_of(array.dtype)
        return ArrayValue(self.add(Leaf("", source, dtype, as_tensor=True)), dtype, (*array.shape,))

    def number(self, number: NumberValue, name: str, dtype: str | None, *, as_tensor: bool) -> int:
        source = self._keep(number.value) if number.source is None else number.source
        return self.add(Leaf(name, source, dtype, as_tensor))

    def capture(self, value: Any, subject: str) -> Value:
        """Something that the function uses, but was not given."""
        given, value = value, _arrays.adopt(value, subject, self._tensors)
        if _arrays.is_number(value):
            return NumberValue(None, value)
        if not _arrays.is_array(value):
            raise TypeError(f"{subject} must be an array or a number, but is {value!r}")
        if _arrays.is_dask(value) or (_arrays.is_tensor(value) and not self.is_torch):
            raise TypeError(
                f"{subject} is a {type(value).__name__} from outside the fused function, which "
                "must be one of its arguments instead"
            )
        is_copy = (
            isinstance(given, np.ndarray) and given.size and not np.may_share_memory(given, value)
        )
        if is_copy or (_arrays.is_tensor(given) and given is not value):
            raise TypeError(
                f"{subject} is from outside the fused function and cannot be kept by reference, so "
                "it must be an argument instead"
            )
        if getattr(value, "grad_fn", None) is not None:
            raise TypeError(
                f"{subject} is from outside the fused function and has a `grad_fn`, so later calls "
                "would reuse its value and its gradient; it must be an argument instead"
            )
        if id(value) not in self._captured:
            self._captured[id(value)] = self.array(self._keep(value))
            self._depend_on(lambda: (value.dtype, value.shape))
        return self._captured[id(value)]

    def default_dtype(self) -> str:
        """PyTorch's."""
        return _dtypes.name_of(self._depend_on(sys.modules["torch"].get_default_dtype))

    def finish(self, results: Sequence[ArrayValue], *, gives_tuple: bool) -> Graph:
        facts = self._facts
        whole = Graph(
            tuple(self.nodes),
            (),
            self.is_torch,
            captured=tuple(self._sources[self._argument_count :]),
            needs_values=self.needs_values,
            needs_shapes=self.needs_shapes,
            guard=(lambda: all(ask() == answer for ask, answer in facts)) if facts else None,
        )
        return whole.only([result.node for result in results], gives_tuple=gives_tuple)

    def _keep(self, value: Any) -> int:
        self._sources.append(value)
        return len(self._sources) - 1

    def _depend_on(self, ask: Callable[[], object]) -> object:
        self._facts.append((ask, answer := ask()))
        return answer
