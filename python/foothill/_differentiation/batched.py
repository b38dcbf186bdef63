"""Runs a backward pass on gradients that PyTorch is mapping over a batch, as a vectorised Jacobian
does. The library cannot read those, so PyTorch takes the steps that depend on them, all linear.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from .. import _dtypes
from .._graph import ABSENT, LIST, Graph, Leaf, Step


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


def _is_array(node: Leaf | Step) -> bool:
    return node.as_tensor if isinstance(node, Leaf) else node.name != LIST


def run(
    graph: Graph, sources: Sequence[Any], batched: set[int], plainly: Callable[[Graph], Any]
) -> tuple[Any, ...]:
    """`batched` are among the sources. `plainly` runs a part of the graph that needs none."""
    nodes, mapped = graph.nodes, set[int]()
    for index, node in enumerate(nodes):
        if (
            node.source in batched
            if isinstance(node, Leaf)
            else mapped.intersection(node.arguments)
        ):
            mapped.add(index)
    steps = {i: step for i in sorted(mapped) if isinstance(step := nodes[i], Step)}
    operands = {i for step in steps.values() for i in step.arguments} - mapped - {ABSENT}
    arrays = [i for i in operands if _is_array(nodes[i])]
    values = dict(
        zip(arrays, plainly(graph.only(arrays, gives_tuple=True)) if arrays else (), strict=True)
    )

    def value_of(index: int) -> Any:
        if index in values or index == ABSENT:
            return values.get(index)
        node = nodes[index]
        return sources[node.source] if isinstance(node, Leaf) else [*map(value_of, node.arguments)]

    for index, step in steps.items():
        result = LINEAR[step.name](*map(value_of, step.arguments))
        values[index] = result.to(_dtypes.in_torch(step.dtype))
    return tuple(map(value_of, graph.results))
