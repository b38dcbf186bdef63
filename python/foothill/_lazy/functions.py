"""The array functions that take a Dask array."""

from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from .. import _array_functions as fh
from .. import _arrays
from .. import _operators as ops
from .._forms.deferred import REDUCTIONS, Reduction
from .._forms.views import axis_of
from .._front import Arguments, ArrayFunction, Keywords
from .._numbers import as_size, is_set
from . import reductions
from .reductions import converted
from .scans import scan
from .tasks import refuse_out, require_sizes

SCANS = ("cumprod", "cumsum")


def _reduce(of: Reduction, x: Any) -> Any:
    name = of.function.__name__
    if name == "count_nonzero":
        return fh.sum(ops.astype(x, "bool"), **of.options)
    dtype = of.result_dtype(x.dtype.name, x.shape)
    if of.options.get("dtype") is not None:
        x = reductions.taken_as(x, name, dtype)
    parameter = of.order if name == "vector_norm" else of.correction
    return reductions.reduced(of.name, x, of.axis, dtype, parameter, keepdims=of.keepdims)


def _scan(of: Reduction, x: Any) -> Any:
    """The carry passes from block to block in double precision."""
    name, axis = of.name, of.options.get("axis")
    dtype = of.result_dtype(x.dtype.name, x.shape)
    if x.ndim != 1 and (axis is None or x.ndim == 0):
        require_sizes(name, x)
        x = x.ravel()
    wide = converted(converted(x, dtype), reductions.widest(dtype))
    how = {key: bool(of.options.get(key)) for key in ("exclusive", "reverse")}
    return converted(scan(name, wide, axis_of(axis or 0, x.ndim, name), **how), dtype)


def _top_places(k: int, largest: bool, block: Any, axis: int) -> Any:
    return fh.topk(block, min(k, block.shape[axis]), axis, largest).indices


def _topk(x: Any, k: Any, axis: Any = -1, largest: Any = True, sorted: Any = True) -> Any:
    count, axis = as_size(k, "topk: `k`"), axis_of(axis, x.ndim, "topk")
    require_sizes("topk", x, axis)
    line = _arrays.stand_in(x.dtype, (0, x.shape[axis]))
    model = fh.topk(line, count, 1, largest, sorted)  # It refuses what any call would.
    pick = partial(_top_places, count, is_set(largest, "topk: `largest`"))
    best = partial(reductions.best_records, pick)
    parts = reductions.with_places(pick, x, axis, count)
    found = reductions.tree(parts, (axis,), best, best, size=count)
    return type(model)(found["value"], found["index"])


def call(function: ArrayFunction, args: Arguments, kwargs: Keywords) -> Any:
    """None for a function that is not lazy."""
    name = function.__name__
    if name not in (*REDUCTIONS, *SCANS, "count_nonzero", "topk"):
        return None
    options = function.named(args, kwargs, is_torch=False)
    refuse_out(name, options.pop("out", None))
    x = options.pop("x")
    _arrays.adopt(x._meta, f"{name}: each block of a Dask array")  # Refuses masked blocks now.
    x = x if x.dtype.isnative else ops.astype(x, x.dtype.name)
    if name == "topk":
        return _topk(x, **options)
    if x.size == 0:
        return da.asarray(np.asarray(function(np.empty(x.shape, x.dtype), **options)))
    return (_scan if name in SCANS else _reduce)(Reduction(function, options, is_torch=False), x)
