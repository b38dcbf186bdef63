"""Runs a backward pass on gradients that PyTorch is mapping over a batch, as a vectorised Jacobian
does. The library cannot read those, so PyTorch takes the steps that depend on them, all linear.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from .. import _dtypes
from .._graph import ABSENT, LIST, Graph, Leaf


def _embed(x: Any, axis: int, start: Any, end: Any, step: Any, size: int) -> Any:
    places = torch.arange(size)[list(range(size)[start:end:step])]
    shape = list(x.shape)
    shape[axis] = size
    return x.new_zeros(shape).index_add(axis, places, x)


def _cross(a: Any, b: Any, axis: int) -> Any:
    shape = torch.broadcast_shapes(a.shape, b.shape)
    return torch.linalg.cross(a.expand(shape), b.expand(shape), dim=axis)


LINEAR: dict[str, Callable[..., Any]] = {
    "Add": lambda a, b, _: a + b,
    "Cast": lambda x, _: x,
    "Complex": lambda re, im: re + 1j * im,
    "Conj": lambda z: z.conj(),
    "Div": lambda a, b: a / b,
    "Embed": _embed,
    "Expand": lambda x, shape: x.expand(shape),
    "Imag": lambda z: z.imag,
    "LinalgCross": _cross,
    "Mul": lambda a, b: a * b,
    "Neg": lambda x: -x,
    "Real": lambda z: z.real,
    "ReduceSum": lambda x, axes, keepdims, _: x.sum(axes, keepdim=keepdims),
    "SWhere": lambda mask, a, b: torch.where(mask.bool(), a, b),
    "Select": lambda x, axis, index: x.select(axis, index),
    "Slice": lambda x, axis, *bounds: x.index_select(
        axis, torch.tensor(range(x.shape[axis])[slice(*bounds)], dtype=torch.long)
    ),
    "Sub": lambda a, b, _: a - b,
    "Unsqueeze": lambda x, axis: x.unsqueeze(axis),
}


def run(
    graph: Graph, sources: Sequence[Any], batched: set[int], plainly: Callable[[Graph], Any]
) -> tuple[Any, ...]:
    """`batched` are among the sources. `plainly` runs a part of the graph that needs none."""
    values: dict[int, Any] = {}

    def value_of(index: int) -> Any:
        if index in values or index == ABSENT:
            return values.get(index)
        node = graph.nodes[index]
        if isinstance(node, Leaf) and not node.as_tensor:
            return sources[node.source]
        if not isinstance(node, Leaf) and node.name == LIST:
            return list(map(value_of, node.arguments))
        return plainly(graph.only([index]))

    for index, node in enumerate(graph.nodes):
        if isinstance(node, Leaf):
            if node.source in batched:
                values[index] = sources[node.source]
        elif values.keys() & node.arguments:
            result = LINEAR[node.name](*map(value_of, node.arguments))
            values[index] = result.to(_dtypes.in_torch(node.dtype))
    return tuple(map(value_of, graph.results))
