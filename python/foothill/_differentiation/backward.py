"""Goes through a graph from its results, and adds the steps of each derivative to it.

The backward pass computes again what it needs of the forward one, so only the sources are kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from .. import _dtypes
from .. import _operators as ops
from .._declarations import OPERATORS
from .._dtypes import WIDENED
from .._graph import ABSENT, LIST, Graph, Leaf, Shape, Step
from .._symbols import ArraySymbol, NumberSymbol
from .._trace import ArrayValue, NumberValue, Trace
from . import arrays, elementwise
from .elementwise import conjugate

PARTS = {"complex64": "float32", "complex128": "float64"}


def nodes_with_gradients(graph: Graph, needed: Sequence[bool]) -> set[int]:
    """`needed` says which of the sources require one."""
    found: set[int] = set()
    for index, node in enumerate(graph.nodes):
        if isinstance(node, Leaf):
            if needed[node.source]:
                found.add(index)
        elif node.is_detached or (node.dtype and _dtypes.kind_of(node.dtype) < _dtypes.FLOAT):
            continue
        elif found.intersection(node.arguments):
            found.add(index)
    return found


@dataclass(frozen=True)
class BackwardPass:
    graph: Graph | None  # Of the forward pass's sources, then the results' gradients.
    computed: tuple[int, ...]  # The sources whose gradients are its results.
    zeros: tuple[int, ...]  # Those on which the results depend only by steps.
    numbers: tuple[tuple[int, Any], ...]  # The sources that it holds for only at these values.


def _wide(dtype: str) -> str:
    """As in the library, a step on halves works in a dtype in which a number keeps its range."""
    return WIDENED.get(dtype, dtype)


def _as(x: Any, dtype: str) -> Any:
    if x.value.kind == _dtypes.COMPLEX > _dtypes.kind_of(dtype):
        x = ops.real(x)
    return x.to(dtype)


def _fitted(gradient: Any, shape: Shape) -> Any:
    """Summed over the axes along which an operand of `shape` was broadcast, or spread to it."""
    while len(gradient.value.shape) < len(shape):
        gradient = arrays.step("Unsqueeze", gradient, 0)
    more = len(gradient.value.shape) - len(shape)
    sizes = zip(gradient.value.shape, (*[1] * more, *shape), strict=True)
    if axes := [axis for axis, (own, wanted) in enumerate(sizes) if wanted == 1 != own]:
        gradient = arrays.step("ReduceSum", gradient, axes, True, None)
    for _ in range(more):
        gradient = arrays.step("Select", gradient, 0, 0)
    if gradient.value.shape == shape:
        return gradient
    return arrays.step("Expand", gradient, list(shape))


class _Differentiator:
    def __init__(self, graph: Graph, sources: Sequence[Any], trace: Trace) -> None:
        self.graph, self.sources, self.trace = graph, sources, trace
        self.shapes = graph.shapes(sources)
        self.gradients: dict[int, Any] = {}  # None stands for zeros.
        trace.nodes += (replace(x, ban=None) if isinstance(x, Step) else x for x in graph.nodes)

    def symbol(self, index: int) -> ArraySymbol:
        dtype = self.graph.nodes[index].dtype or ""
        return ArraySymbol(self.trace, ArrayValue(index, dtype, self.shapes[index]))

    def add(self, index: int, gradient: Any) -> None:
        if gradient is not None:
            gradient = _as(gradient, _wide(self.graph.nodes[index].dtype or ""))
            gradient = _fitted(gradient, self.shapes[index])
        if (known := self.gradients.get(index)) is not None:
            gradient = known if gradient is None else known + gradient
        self.gradients[index] = gradient

    def through(self, index: int, step: Step, wanted: set[int]) -> None:
        operands = step.arguments
        if isinstance(first := self.graph.nodes[operands[0]], Step) and first.name == LIST:
            operands = first.arguments
        gradient, found = self.gradients[index], (None,) * len(operands)
        is_analytic = step.name in elementwise.ANALYTIC
        if gradient is not None:
            rule = (elementwise.ANALYTIC | elementwise.OTHERS | arrays.RULES)[step.name]
            given = rule(
                conjugate(gradient) if is_analytic else gradient, *self._values(index, step)
            )
            found = given if isinstance(given, tuple) else (given,)
        for operand, part in zip(operands, found, strict=False):
            if operand in wanted:
                own = part() if callable(part) else part
                self.add(operand, conjugate(own) if is_analytic and own is not None else own)

    def _values(self, index: int, step: Step) -> list[Any]:
        """The result and the arguments, as a rule takes them."""
        op, dtype = OPERATORS.get(step.name), _wide(step.dtype)
        if op is not None and op.result == "complex":
            dtype = PARTS[dtype]
        elif step.name == "Cast" or op is None or op.result == "real":
            dtype = _wide(self.graph.nodes[step.arguments[0]].dtype or step.dtype)
        values, nodes = [], []
        for place, argument in enumerate(step.arguments):
            role = op.parameters[place].role if op else "Tensor" if place == 0 else ""
            keeps = place in elementwise.TAKING_NUMBERS.get(step.name, ())
            value = self._argument(
                argument, dtype if role == "Tensor" else None, keeps_number=keeps
            )
            values.append(value)
            nodes.append(value.value.node if isinstance(value, ArraySymbol) else argument)
        result = self.symbol(index)
        if step.dtype in WIDENED and op is not None and step.name != "Cast":
            again = self.trace.add(Step(step.name, tuple(nodes), _wide(step.dtype)))
            result = ArraySymbol(
                self.trace, ArrayValue(again, _wide(step.dtype), self.shapes[index])
            )
        return [_as(result, _wide(step.dtype)), *values]

    def _argument(self, index: int, dtype: str | None, *, keeps_number: bool = False) -> Any:
        """`dtype` is that of an operand. Without one, a number is an attribute."""
        if index in self.shapes:
            return _as(self.symbol(index), dtype) if dtype else self.symbol(index)
        if index == ABSENT:
            return None
        if isinstance(node := self.graph.nodes[index], Step):
            return [self._argument(item, None) for item in node.arguments]
        number = NumberValue(node.source, self.sources[node.source])
        if dtype is None or keeps_number:
            symbol = NumberSymbol(self.trace, number)
            return symbol if dtype else symbol.concrete()
        leaf = self.trace.number(number, node.name, dtype, as_tensor=True)
        return ArraySymbol(self.trace, ArrayValue(leaf, dtype, ()))


def backward_pass(
    graph: Graph, sources: Sequence[Any], wanted: set[int], gradients: Sequence[Any]
) -> BackwardPass:
    """`wanted` are the nodes with gradients. That of a result may be None."""
    trace = Trace([*sources, *gradients])
    with trace.recording():
        state = _Differentiator(graph, sources, trace)
        for place, (result, gradient) in enumerate(zip(graph.results, gradients, strict=True)):
            if gradient is not None and result in wanted:
                state.add(result, ArraySymbol(trace, trace.array(len(sources) + place)))
        found: dict[int, Any] = {}
        for index, node in reversed(list(enumerate(graph.nodes))):
            if index not in state.gradients:
                continue
            if isinstance(node, Step):
                state.through(index, node, wanted)
            else:  # An array has one leaf.
                own = state.gradients[index]
                found[node.source] = own if own is None else _as(own, node.dtype or "")
    results = {source: x.value for source, x in found.items() if x is not None}
    made = trace.finish(list(results.values()), gives_tuple=True) if results else None
    zeros = tuple(found.keys() - results.keys())
    return BackwardPass(made, tuple(results), zeros, tuple(trace.numbers_read.items()))
