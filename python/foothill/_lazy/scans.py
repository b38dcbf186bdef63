"""Running sums and products of Dask arrays. Each block goes on from the last value before it."""

from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph

from .. import _array_functions as fh
from .tasks import Task


def _scanned(name: str, axis: int, step: int, block: Any, carry: Any) -> Any:
    """With the carry before the block's own values, in the order of the scan."""
    lines = np.moveaxis(block, axis, -1)[..., ::step]
    if carry is None:
        carry = np.full((*lines.shape[:-1], 1), name == "cumprod", block.dtype)
    return getattr(fh, name)(np.concatenate([carry, lines], -1), -1, block.dtype)


def _carry(scanned: Any) -> Any:
    return scanned[..., -1:].copy()  # A view would keep the block in memory.


def _own_part(axis: int, step: int, exclusive: bool, scanned: Any) -> Any:
    own = scanned[..., :-1] if exclusive else scanned[..., 1:]
    return np.moveaxis(own[..., ::step], -1, axis)


def scan(name: str, x: Any, axis: int, *, exclusive: bool, reverse: bool) -> Any:
    """In the dtype of `x`."""
    step = -1 if reverse else 1
    task, finish = (
        Task(partial(_scanned, name, axis, step)),
        partial(_own_part, axis, step, exclusive),
    )
    key = f"{name}-{tokenize(x, task, finish)}"
    layer: dict[Any, Any] = {}
    for place in np.ndindex(x.numblocks):
        before = (*place[:axis], place[axis] - step, *place[axis + 1 :])
        carry = (f"carry-{key}", *before) if 0 <= before[axis] < x.numblocks[axis] else None
        scanned = (f"scanned-{key}", *place)
        layer[scanned] = task, (x.name, *place), carry
        layer[f"carry-{key}", *place] = _carry, scanned
        layer[key, *place] = finish, scanned
    return da.Array(HighLevelGraph.from_collections(key, layer, [x]), key, x.chunks, meta=x._meta)
