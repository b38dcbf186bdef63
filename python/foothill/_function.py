"""Every element-wise function of the package is traced once for each signature."""

import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

import numpy as np

from . import _arrays, _native, _upcalls
from ._aliases import aliases_of, renamed
from ._apply import array_symbol
from ._declarations import OPERATORS
from ._dynamo import not_compiled
from ._errors import explained
from ._front import Arguments, Front, Keywords, bare_signature
from ._graph import Graph
from ._symbols import ArraySymbol, NumberSymbol, is_traced
from ._trace import NumberValue, Trace

Formula = TypeVar("Formula", bound=Callable[..., Any])


def signature_with_out(code: Callable[..., Any]) -> inspect.Signature:
    out = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
    bare = [p for p in bare_signature(code).parameters.values() if p.name != "out"]
    return inspect.Signature(sorted([*bare, out], key=lambda p: p.kind))


def _split(values: Sequence[Any], args: Arguments, kwargs: Keywords) -> tuple[Arguments, Keywords]:
    return tuple(values[: len(args)]), dict(zip(kwargs, values[len(args) :], strict=True))


class Function(Front):
    """`formula` runs only on symbols."""

    __wrapped__: Callable[..., Any]
    _is_fused = False
    with_one_operand: Callable[[Any], Any] | None = None  # Another function that has its name.

    def __init__(self, formula: Callable[..., Any]) -> None:
        super().__init__()
        self.__name__ = self.__qualname__ = type(formula).__name__
        functools.update_wrapper(self, formula, updated=())
        self.__signature__ = signature_with_out(formula)
        self._aliases = aliases_of(formula)
        parameters = self.__signature__.parameters.values()
        self._positional = [p.name for p in parameters if p.kind < p.VAR_POSITIONAL]
        self._attributes = {
            parameter.name
            for op in OPERATORS.values()
            if op.function == self.__name__ and not self._is_fused
            for parameter in op.parameters
            if parameter.role not in ("Tensor", "Condition")
        } | {p.name for p in parameters if isinstance(p.default, bool)}

    def expand(self, args: Sequence[Any], kwargs: Keywords) -> Any:
        """Adds its steps to the current trace."""
        return self.__wrapped__(*args, **renamed(self.__name__, kwargs, self._aliases))

    def _names(self, args: Arguments, kwargs: Keywords) -> list[str]:
        positional = [*self._positional, *(f"args[{i}]" for i in range(len(args)))]
        return [*positional[: len(args)], *kwargs]

    def _is_typed_attribute(self, name: str, value: Any) -> bool:
        """An attribute is a number, even if it is given as one of NumPy's scalars or an enum."""
        if name not in self._attributes or _arrays.is_number(value):
            return False
        return isinstance(value, np.generic | int | float)

    def _is_another_function(self, args: Arguments, kwargs: Keywords) -> bool:
        if self.with_one_operand is None:
            return False
        return [name for name in self._names(args, kwargs) if name != "out"] == self._positional[:1]

    def _check_order(self, args: Arguments, *, is_torch: bool) -> None:
        if self.__name__ == "cross" and len(args) > 2 and not is_torch:
            raise TypeError(
                "cross: `axis` must be given by name, since NumPy's third parameter is the axis of "
                f"`a` alone, but there are {len(args)} positional arguments"
            )

    @not_compiled
    def _trace(self, args: Arguments, kwargs: Keywords) -> Graph | None:
        given = [*args, *kwargs.values()]
        if any(map(self._is_typed_attribute, self._names(args, kwargs), given)):
            return None
        if self._is_another_function(args, kwargs):
            return None
        trace = Trace(given)
        self._check_order(args, is_torch=trace.is_torch)
        symbols = list(given)
        for source, value in enumerate(given):
            if _arrays.is_array(value) or isinstance(value, np.generic):
                symbols[source] = ArraySymbol(trace, trace.array(source))
            elif _arrays.is_number(value) and not isinstance(value, bool):
                symbols[source] = NumberSymbol(trace, NumberValue(source, value))
        args, kwargs = _split(symbols, args, kwargs)
        with trace.recording():
            returned = self.expand(args, kwargs)
            several = isinstance(returned, tuple)
            parts = returned if several else [returned]
            results = [array_symbol(x, self.__name__).value for x in parts]
        return trace.finish(results, gives_tuple=several)

    @not_compiled
    def _convert(self, args: Arguments, kwargs: Keywords) -> Any:
        out = kwargs.pop("out", None)
        given = [*args, *kwargs.values()]
        if is_traced(given):
            return self.expand(args, kwargs)
        if self.with_one_operand and self._is_another_function(args, kwargs) and out is None:
            return self.with_one_operand(*given)
        for stand_in in filter(_arrays.is_stand_in, (*given, out)):
            self._check_order(args, is_torch=stand_in.is_torch)
            if self._attributes:
                plain = list(map(self._plain_attribute, self._names(args, kwargs), given))
                args, kwargs = _split(plain, args, kwargs)
            return stand_in.record(self, args, kwargs, out)
        names = self._names(args, kwargs)
        values = self._adopt(names, given)
        result = self._call(*_split(values, args, kwargs), out)
        is_numpy = not any(_arrays.is_tensor(x) or _arrays.is_dask(x) for x in values)
        return self._like_given(result, given) if is_numpy and out is None else result

    def _plain_attribute(self, name: str, value: Any) -> Any:
        return _arrays.plain_number(value) if self._is_typed_attribute(name, value) else value

    def _adopt(self, names: Sequence[str], given: Sequence[Any]) -> list[Any]:
        tensors = list(filter(_arrays.is_tensor, given))
        return [
            _arrays.adopt(self._plain_attribute(name, value), f"{self.__name__}: `{name}`", tensors)
            for name, value in zip(names, given, strict=True)
        ]

    def _graph(self, args: Arguments, kwargs: Keywords) -> Graph:
        """For adopted arguments, of which none is lazy."""
        if self._is_another_function(args, kwargs):
            raise TypeError(f"{self.__name__}: `out` must be None, since there is one operand")
        with ExitStack() as stack:
            if any(map(_arrays.wants_gradient, (*args, *kwargs.values()))):
                stack.enter_context(sys.modules["torch"].no_grad())
            return self._graph_for(args, kwargs)

    def result_dtype(self, *args: Any) -> str:
        values = self._adopt(self._names(args, {}), args)
        described = (
            _arrays.stand_in(x.dtype, x.ndim * (1,)) if _arrays.is_dask(x) else x for x in values
        )
        graph = self._graph(tuple(described), {})
        return graph.nodes[graph.results[0]].dtype or ""

    def _call(self, args: Arguments, kwargs: Keywords, out: Any) -> Any:
        values = [*args, *kwargs.values()]
        is_lazy = any(map(_arrays.is_dask, values))
        if is_lazy:
            args, kwargs = _split(_upcalls.dask_stand_ins(values, out, self.__name__), args, kwargs)
        graph = self._graph(args, kwargs)
        sources = [*values, *graph.constants]
        op = OPERATORS.get(graph.nodes[-1].name) if not self._is_fused else None
        with explained(self.__name__, op):
            try:
                if is_lazy:
                    return _upcalls.graph_on_dask(graph, sources, self.__name__)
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
            return _upcalls.graph_with_gradient(graph, sources)
        if out is None:
            return graph.run(sources)
        outs = out if isinstance(out, tuple | list) and out else (out,)
        with ExitStack() as stack:
            graph.run(sources, [stack.enter_context(_arrays.writable(x, subject)) for x in outs])
        return tuple(outs) if graph.gives_tuple else outs[0]


def operator_function(formula: Formula) -> Formula:
    """`formula` is never given `out`, which it may declare for type checkers."""
    function = Function(formula)
    function.__module__ = "foothill"
    return function  # type: ignore[return-value]
