"""Every function of the package is traced once for each signature. `fuse` does so for users'."""

import enum
import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

import numpy as np

from . import _arrays, _native
from ._declarations import OPERATORS
from ._dynamo import not_compiled
from ._errors import explained, show
from ._graph import Graph
from ._symbols import ArraySymbol, NumberSymbol, concrete, is_traced, store, value_of
from ._trace import ArrayValue, NumberValue, Trace

Formula = TypeVar("Formula", bound=Callable[..., Any])
Arguments = tuple[Any, ...]
Keywords = dict[str, Any]


def _with_out(signature: inspect.Signature) -> inspect.Signature:
    out = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
    bare = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "out"]
    return inspect.Signature(sorted([*bare, out], key=lambda p: p.kind))


def _split(values: Sequence[Any], args: Arguments, kwargs: Keywords) -> tuple[Arguments, Keywords]:
    return tuple(values[: len(args)]), dict(zip(kwargs, values[len(args) :], strict=True))


class Function(_native.Dispatcher):
    """One of the package's own."""

    __name__: str
    __qualname__: str
    __wrapped__: Callable[..., Any]
    _is_fused = False

    def __init__(self, formula: Callable[..., Any]) -> None:
        super().__init__()
        self.__name__ = self.__qualname__ = type(formula).__name__
        functools.update_wrapper(self, formula, updated=())
        self.__signature__ = _with_out(inspect.signature(formula))
        parameters = self.__signature__.parameters.values()
        self._positional = [p.name for p in parameters if p.kind < p.VAR_POSITIONAL]
        self._attributes = {
            parameter.name
            for op in OPERATORS.values()
            if op.function == self.__name__ and not self._is_fused
            for parameter in op.parameters
            if parameter.role not in ("Tensor", "Condition")
        } | {p.name for p in parameters if isinstance(p.default, bool)}

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self  # Defined so that `help` and `inspect` see a function.

    def __repr__(self) -> str:
        return f"<function foothill.{self.__name__}>"

    def __reduce__(self) -> Any:
        return self.__qualname__

    def _names(self, args: Arguments, kwargs: Keywords) -> list[str]:
        positional = [*self._positional, *(f"args[{i}]" for i in range(len(args)))]
        return [*positional[: len(args)], *kwargs]

    def _is_numpy_attribute(self, name: str, value: Any) -> bool:
        """An attribute is a number, even if it is given as one of NumPy's scalars."""
        return isinstance(value, np.generic) and name in self._attributes

    @not_compiled
    def _trace(self, args: Arguments, kwargs: Keywords) -> Graph | None:
        given = [*args, *kwargs.values()]
        if any(map(self._is_numpy_attribute, self._names(args, kwargs), given)):
            return None
        trace = Trace(given, is_fused=self._is_fused)
        symbols = list(given)
        for source, value in enumerate(given):
            if _arrays.is_array(value) or isinstance(value, np.generic):
                symbols[source] = ArraySymbol(trace, trace.array(source))
            elif _arrays.is_number(value) and not isinstance(value, bool):
                symbols[source] = NumberSymbol(trace, NumberValue(source, value))
        args, kwargs = _split(symbols, args, kwargs)
        with trace.recording():
            returned = self.__wrapped__(*args, **kwargs)
            several = isinstance(returned, tuple | list)
            results = [self._result(x, trace) for x in (returned if several else [returned])]
        if not results:
            raise TypeError(f"{self.__name__}: its result must have an array, but is empty")
        return trace.finish(results, gives_tuple=several)

    def _result(self, returned: Any, trace: Trace) -> ArrayValue:
        subject = f"{self.__name__}: its result"
        value = value_of(concrete(returned), subject)
        if isinstance(value, NumberValue):
            make = sys.modules["torch"].tensor if trace.is_torch else np.array
            value = value_of(make(value.value), subject)
        assert isinstance(value, ArrayValue)
        return value

    @not_compiled
    def _convert(self, args: Arguments, kwargs: Keywords) -> Any:
        out = kwargs.pop("out", None)
        given = [*args, *kwargs.values()]
        if is_traced([*given, out]):
            return store(self.__wrapped__(*args, **kwargs), out)
        values = self._adopt(self._names(args, kwargs), list(map(concrete, given)))
        result = self._call(*_split(values, args, kwargs), out)
        foreign = next(filter(_arrays.is_foreign, given), None)
        if foreign is None or out is not None:
            return result
        if any(_arrays.is_tensor(value) or _arrays.is_dask(value) for value in values):
            return result
        if isinstance(result, tuple):
            return tuple(_arrays.like_foreign(array, foreign) for array in result)
        return _arrays.like_foreign(result, foreign)

    def _adopt(self, names: Sequence[str], given: Sequence[Any]) -> list[Any]:
        tensors = list(filter(_arrays.is_tensor, given))
        return [
            value.item()
            if self._is_numpy_attribute(name, value)
            else _arrays.adopt(value, f"{self.__name__}: `{name}`", tensors)
            for name, value in zip(names, given, strict=True)
        ]

    def _call(self, args: Arguments, kwargs: Keywords, out: Any) -> Any:
        values = [*args, *kwargs.values()]
        is_lazy = any(map(_arrays.is_dask, values))
        if is_lazy:
            from . import _dask

            args, kwargs = _split(_dask.stand_ins(values, out, self.__name__), args, kwargs)
        with ExitStack() as stack:
            if any(map(_arrays.wants_gradient, values)):
                stack.enter_context(sys.modules["torch"].no_grad())
            graph = self._graph_for(args, kwargs)
        sources = [*values, *graph.captured]
        op = OPERATORS.get(graph.nodes[-1].name) if not self._is_fused else None
        with explained(self.__name__, op):
            try:
                if is_lazy:
                    return _dask.lazily(graph, sources, self.__name__)
                return self._run(graph, sources, out)
            except _native.Refusal:
                # With these shapes and numbers, the call that is at fault raises a better error.
                self._trace(args, kwargs)
                raise

    def _run(self, graph: Graph, sources: Sequence[Any], out: Any) -> Any:
        subject = f"{self.__name__}: `out`"
        if any(map(_arrays.wants_gradient, sources)):
            if out is not None:
                raise ValueError(f"{subject} must be None, since an input requires a gradient")
            from . import _autograd

            return _autograd.with_gradient(graph, sources)
        if out is None:
            return graph.run(sources)
        outs = out if isinstance(out, tuple | list) and out else (out,)
        with ExitStack() as stack:
            graph.run(sources, [stack.enter_context(_arrays.writable(x, subject)) for x in outs])
        return tuple(outs) if graph.gives_tuple else outs[0]


class Fused(Function):
    """A user's function."""

    _is_fused = True

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is not None:
            raise TypeError(
                f"{self.__name__} must not be a method, since changes of `self` would go unseen; "
                "fuse a function or a staticmethod, and pass what it needs"
            )
        return self

    def _adopt(self, names: Sequence[str], given: Sequence[Any]) -> list[Any]:
        for name, value in zip(names, given, strict=True):
            if isinstance(value, enum.Enum) or (callable(value) and not isinstance(value, type)):
                raise TypeError(
                    f"{self.__name__}: `{name}` must be an array, a number, a string, a dtype or "
                    f"None, but is {show(value)}"
                )
        return super()._adopt(names, given)

    def __repr__(self) -> str:
        return f"<fused function {self.__qualname__}>"

    def __reduce__(self) -> Any:
        found: Any = sys.modules.get(self.__module__)
        for name in self.__qualname__.split("."):
            found = getattr(found, name, None)
        if found is self:
            if self.__module__ != "__main__":
                return self.__qualname__
            # Another process may have another __main__, so cloudpickle must see a plain function,
            # to send its code. pickle must still be able to find that function by its name.
            self.__wrapped__.__qualname__ = f"{self.__qualname__}.__wrapped__"
        return fuse, (self.__wrapped__,)


def operator_function(formula: Formula) -> Formula:
    """`formula` is never given `out`, which it may declare for type checkers."""
    function = Function(formula)
    function.__module__ = "foothill"
    return function  # type: ignore[return-value]


def fuse(function: Callable[..., Any]) -> Callable[..., Any]:
    """Makes an element-wise function of arrays run as one pass over memory.

    The function may use Python's operators, Foothill's functions and NumPy's ufuncs, and returns an
    array or a tuple of them. It is traced once for each combination of dtypes, so it cannot branch
    on an array's values, and it reads outside variables only then. The result also takes `out=`.
    """
    if not callable(function):
        raise TypeError(f"fuse: `function` must be callable, but is {show(function)}")
    if isinstance(function, Function):
        return function
    if "out" in inspect.signature(function).parameters:
        raise TypeError("fuse: `function` must have no parameter `out`, which the result adds")
    return Fused(function)


fuse.__module__ = "foothill"
