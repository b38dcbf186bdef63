"""The steps of a graph that are not element-wise, on Dask arrays."""

from typing import Any

import dask.array as da

from .. import _operators as ops
from .._declarations import ARRAY_OPERATORS
from .._graph import Step
from . import reductions
from .tasks import Task, meta_of, require_sizes


def _cross(a: Any, b: Any, axis: int, dtype: str) -> Any:
    """It needs all three components in each block."""
    axis -= a.ndim if axis >= 0 else 0
    rank, indexed = max(a.ndim, b.ndim), []
    for array in (a, b):
        if -array.ndim <= axis:
            require_sizes("cross", array, axis)
            array = array.rechunk({array.ndim + axis: -1})
        indexed += [array, tuple(range(rank - array.ndim, rank))]
    meta = meta_of(rank, dtype)
    return da.blockwise(
        Task(ops.cross), tuple(range(rank)), *indexed, token="cross", meta=meta, axis=axis
    )


def _along(x: Any, axis: int, item: Any) -> Any:
    require_sizes("an index", x, axis)
    if isinstance(item, slice) and not range(x.shape[axis])[item]:
        item = slice(0, 0)  # Dask wraps a start that lies before the axis.
    return x[(*[slice(None)] * (axis % x.ndim), item)]


def apply(step: Step, x: Any, *others: Any) -> Any:
    if step.name == "LinalgCross":
        return _cross(x, others[0], others[1], step.dtype)
    if step.name in ("Select", "Slice"):
        return _along(x, others[0], others[1] if step.name == "Select" else slice(*others[1:]))
    if step.name == "Unsqueeze":
        return x[(*[slice(None)] * (others[0] % (x.ndim + 1)), None)]
    if step.name == "Stack":
        for part in x:
            require_sizes("stack", part)
        return da.stack(x, others[0])
    op = ARRAY_OPERATORS[step.name]
    given = {p.c_name: value for p, value in zip(op.parameters[1:], others, strict=True)}
    axis = given.get("dim")
    if given.get("dtype") is not None:
        x = reductions.taken_as(x, op.function, step.dtype)
    return reductions.reduced(
        op.function,
        x,
        [axis] if isinstance(axis, int) else axis,
        step.dtype,
        given.get("ord", given.get("correction")),
        keepdims=given.get("keepDim", False),
    )
