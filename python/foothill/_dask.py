"""Runs a graph lazily, on each block of Dask arrays."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import dask.array as da
import numpy as np

from . import _arrays, _dtypes, _native, _settings
from ._declarations import OPERATORS
from ._graph import Graph, Leaf, Step


@dataclass(frozen=True)
class BlockTask:
    """It carries the graph, not the user's function, so a worker needs only Foothill."""

    graph: Graph
    sources: tuple[Any, ...]  # None for the arrays.
    places: tuple[int, ...]  # Of the blocks among them.
    engine: str | None

    def __call__(self, *blocks: Any) -> Any:
        sources = list(self.sources)
        for place, block in zip(self.places, blocks, strict=True):
            sources[place] = _arrays.adopt(block, "a block of a Dask array", among_tensors=False)
        token = _native.ENGINE.set(self.engine)
        if not _settings.threads_are_chosen():  # Dask already has a task on every core.
            _native.override_num_threads(1)
        try:
            return self.graph.run(sources)
        finally:
            _native.override_num_threads(0)
            _native.ENGINE.reset(token)


def _known_shape(array: Any) -> tuple[int, ...]:
    return tuple(1 if math.isnan(size) else size for size in array.shape)


def stand_ins(values: Sequence[Any], out: Any, function: str) -> list[Any]:
    """What the function is traced with: the whole arrays' shapes, and no data."""
    if out is not None:
        raise TypeError(f"{function}: `out` must be None, since the result is a lazy Dask array")
    if any(map(_arrays.is_tensor, values)):
        raise TypeError(f"{function}: Dask arrays must not be mixed with PyTorch's tensors")
    return [
        _arrays.stand_in(value.dtype, _known_shape(value)) if _arrays.is_dask(value) else value
        for value in values
    ]


def _array_places(graph: Graph, sources: Sequence[Any]) -> tuple[int, ...]:
    places = (node.source for node in graph.nodes if isinstance(node, Leaf))
    return tuple(sorted({place for place in places if _arrays.is_array(sources[place])}))


def _shape_of(graph: Graph, sources: Sequence[Any]) -> tuple[int, ...]:
    shapes = [_known_shape(sources[place]) for place in _array_places(graph, sources)]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(str(list(shape)) for shape in shapes)
        raise _native.Refusal(f"the shapes {listed} must broadcast") from None


def _whole_axis(graph: Graph, sources: Sequence[Any]) -> int | None:
    """The axis that the last step works along, counted from the end."""
    step = graph.nodes[-1]
    if not isinstance(step, Step):
        return None
    names = [parameter.name for parameter in OPERATORS[step.name].parameters]
    if "axis" not in names:
        return None
    leaf = graph.nodes[step.arguments[names.index("axis")]]
    assert isinstance(leaf, Leaf)
    axis = int(sources[leaf.source])
    return axis - len(_shape_of(graph.only(step.arguments[:1]), sources)) if axis >= 0 else axis


def _in_one_pass(graph: Graph, sources: Sequence[Any], function: str) -> list[Any]:
    """For results of one shape."""
    places = _array_places(graph, sources)
    arrays = [da.asarray(sources[place]) for place in places]
    used = {node.source for node in graph.nodes if isinstance(node, Leaf)} - set(places)
    constants = tuple(value if place in used else None for place, value in enumerate(sources))
    task = BlockTask(graph, constants, places, _native.ENGINE.get())

    # A run on empty arrays refuses now what would otherwise fail on every worker.
    axis = _whole_axis(graph, sources)
    samples = []
    for i, array in enumerate(arrays):
        shape = [0] * array.ndim
        if axis is not None and -array.ndim <= axis < 0:
            arrays[i] = array.rechunk({array.ndim + axis: -1})
            shape[axis] = _known_shape(array)[axis]
        samples.append(_arrays.stand_in(array.dtype, (*shape,)))
    if axis is not None:
        task(*samples)

    rank = max((array.ndim for array in arrays), default=0)
    metas = [
        np.empty((0,) * rank, _dtypes.in_numpy(graph.nodes[i].dtype or "")) for i in graph.results
    ]
    indexed = [x for array in arrays for x in (array, tuple(range(rank - array.ndim, rank)))]
    blocks = da.blockwise(task, tuple(range(rank)), *indexed, token=function, meta=metas[0])
    if not graph.gives_tuple:
        return [blocks]
    return [blocks.map_blocks(operator.getitem, i, meta=meta) for i, meta in enumerate(metas)]


def lazily(graph: Graph, sources: Sequence[Any], function: str) -> Any:
    if graph.needs_shapes and any(math.isnan(x.size) for x in sources if _arrays.is_dask(x)):
        raise ValueError(
            f"{function} uses a shape, so its arrays must have known sizes; call "
            "compute_chunk_sizes() on them"
        )
    graph = replace(graph, captured=(), guard=None)
    by_shape: dict[tuple[int, ...], list[int]] = {}
    for node in dict.fromkeys(graph.results):
        by_shape.setdefault(_shape_of(graph.only([node]), sources), []).append(node)
    arrays: dict[int, Any] = {}
    for nodes in by_shape.values():
        part = graph.only(nodes, gives_tuple=len(nodes) > 1)
        arrays |= zip(nodes, _in_one_pass(part, sources, function), strict=True)
    results = tuple(arrays[node] for node in graph.results)
    return results if graph.gives_tuple else results[0]
