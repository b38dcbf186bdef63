"""Runs a graph lazily, on each block of Dask arrays."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import dask.array as da
import numpy as np

from .. import _arrays, _dtypes
from .._graph import ABSENT, LIST, Graph, Leaf, Shape, Step
from . import steps
from .tasks import Task, meta_of, refuse_out, require_sizes


@dataclass(frozen=True)
class BlockTask:
    """It carries the graph, not the user's function, so a worker needs only Foothill."""

    function: str
    graph: Graph
    constants: tuple[Any, ...]  # The sources, with None for the arrays.
    arrays: tuple[tuple[int, str], ...]  # The place among them, and the dtype, of each block.

    def __call__(self, *blocks: Any) -> Any:
        sources = list(self.constants)
        for (place, dtype), block in zip(self.arrays, blocks, strict=True):
            sources[place] = self._adopt(block, dtype)
        return self.graph.run(sources)

    def _adopt(self, block: Any, dtype: str) -> Any:
        subject = f"{self.function}: each block of a Dask array"
        if _arrays.is_number(block):
            return np.asarray(block, _dtypes.in_numpy(dtype))
        block = np.asarray(_arrays.adopt(block, subject))
        if block.dtype.name != dtype:
            raise TypeError(f"{subject} must have its dtype, {dtype}, but one has {block.dtype}")
        return block


def _has_unknown_size(value: Any) -> bool:
    return _arrays.is_dask(value) and any(map(math.isnan, value.shape))


def stand_ins(values: Sequence[Any], out: Any, function: str) -> list[Any]:
    """What the function is traced with: the whole arrays' shapes, and no data."""
    refuse_out(function, out)
    if any(map(_arrays.is_tensor, values)):
        raise TypeError(f"{function}: Dask arrays must not be mixed with PyTorch's tensors")
    for value in filter(_arrays.is_dask, values):  # Refuses masked blocks now.
        _arrays.adopt(value._meta, f"{function}: each block of a Dask array")
    return _described(values)


def _described(values: Sequence[Any]) -> list[Any]:
    """An unknown size fits any known one, or else it is 3, as `cross` and indices may need."""
    arrays = list(filter(_arrays.is_array, values))
    known: dict[int, int] = {}  # By the axis, from the end.
    for array in arrays:
        sizes = enumerate(reversed(array.shape))
        known |= {i: size for i, size in sizes if not math.isnan(size) and size != 1}

    def shape(x: Any) -> Shape:
        sizes = enumerate(reversed(x.shape))
        return tuple(known.get(i, 3) if math.isnan(size) else size for i, size in sizes)[::-1]

    return [_arrays.stand_in(x.dtype, shape(x)) if _arrays.is_dask(x) else x for x in values]


def _places(graph: Graph) -> list[int]:
    return sorted({node.source for node in graph.nodes if isinstance(node, Leaf)})


def _in_one_pass(graph: Graph, sources: Sequence[Any], rank: int, function: str) -> list[Any]:
    """For results of one shape."""
    used = _places(graph)
    arrays = {i: da.asarray(sources[i]) for i in used if _arrays.is_array(sources[i])}
    task = BlockTask(
        function,
        graph,
        tuple(x if i in used and i not in arrays else None for i, x in enumerate(sources)),
        tuple((i, array.dtype.name) for i, array in arrays.items()),
    )
    metas = [meta_of(rank, graph.nodes[i].dtype) for i in graph.results]
    indexed = []
    for array in arrays.values():
        if array.ndim > rank:  # The one element of masked_fill's value.
            array = array.reshape(())
        indexed += [array, tuple(range(rank - array.ndim, rank))]
    blocks = da.blockwise(Task(task), tuple(range(rank)), *indexed, token=function, meta=metas[0])
    if not graph.gives_tuple:
        return [blocks]
    return [blocks.map_blocks(operator.getitem, i, meta=meta) for i, meta in enumerate(metas)]


def _elementwise(graph: Graph, sources: Sequence[Any], function: str) -> Any:
    # Sizes that are unknown are equal only if they are from the same arrays.
    groups: dict[tuple[Shape, Shape], list[int]] = {}
    shapes = graph.shapes(_described(sources))  # It refuses now what would fail on the workers.
    for node in dict.fromkeys(graph.results):
        shape = shapes[node]
        unknown = tuple(i for i in _places(graph.only([node])) if _has_unknown_size(sources[i]))
        groups.setdefault((shape, unknown), []).append(node)
    arrays: dict[int, Any] = {}
    for (shape, _), nodes in groups.items():
        part = graph.only(nodes, gives_tuple=len(nodes) > 1)
        arrays |= zip(nodes, _in_one_pass(part, sources, len(shape), function), strict=True)
    results = tuple(arrays[node] for node in graph.results)
    return results if graph.gives_tuple else results[0]


def lazily(graph: Graph, sources: Sequence[Any], function: str) -> Any:
    """Each step that is not element-wise becomes a source of those after it."""
    sources = list(sources)
    if graph.needs_shapes:
        for source in filter(_arrays.is_dask, sources):
            require_sizes(function, source)
    graph.shapes(_described(sources))
    graph = replace(graph, constants=(), guard=None)

    def argument(index: int) -> Any:
        if index == ABSENT:
            return None
        node = graph.nodes[index]
        if isinstance(node, Step) and node.name == LIST:
            return list(map(argument, node.arguments))
        if isinstance(node, Step):
            return _elementwise(graph.only([index]), sources, function)
        return da.asarray(sources[node.source]) if node.as_tensor else sources[node.source]

    for index, step in enumerate(graph.nodes):
        if isinstance(step, Step) and not step.is_elementwise and step.name != LIST:
            sources.append(steps.apply(step, *map(argument, step.arguments)))
            leaf = Leaf("", len(sources) - 1, step.dtype, as_tensor=True)
            graph = replace(graph, nodes=(*graph.nodes[:index], leaf, *graph.nodes[index + 1 :]))
    return _elementwise(graph.only(graph.results, gives_tuple=graph.gives_tuple), sources, function)
