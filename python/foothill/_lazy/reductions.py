"""Reductions of Dask arrays, on Dask's trees."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from .. import _array_functions as fh
from .. import _dtypes
from .. import _operators as ops
from . import partials
from .partials import Axes, records
from .tasks import Task, meta_of, require_sizes

TOTALS = ("nansum", "prod", "sum")


def widest(dtype: str) -> str:
    """Of the same kind."""
    own = _dtypes.in_numpy(dtype).kind
    return {"b": "int64", "i": "int64", "u": "uint64", "c": "complex128"}.get(own, "float64")


def converted(x: Any, dtype: str) -> Any:
    return x if x.dtype.name == dtype else ops.astype(x, dtype)


def taken_as(x: Any, name: str, dtype: str) -> Any:
    """The values as a function counts them if it is given `dtype`."""
    is_whole = _dtypes.kind_of(dtype) < _dtypes.FLOAT
    return x if name == "vector_norm" or (name == "mean" and is_whole) else converted(x, dtype)


def _partial_dtype(function: Callable[..., Any], x: Any, axes: Axes) -> Any:
    return function(np.ones((1,) * x.ndim, x.dtype), axes).dtype


def _unless_empty(
    function: Callable[..., Any], most: int, block: Any, axis: Axes, keepdims: bool
) -> Any:
    """A block with no values has no partial result, so none needs an identity."""
    if block.size > 0:
        return function(block, axis)
    shape = [min(size, most) if i in axis else size for i, size in enumerate(block.shape)]
    return np.empty(shape, _partial_dtype(function, block, axis))


def _ending(function: Callable[..., Any], block: Any, axis: Axes, keepdims: bool) -> Any:
    return function(block, axis)


def tree(
    x: Any, axes: Axes, first: Callable[..., Any], joining: Callable[..., Any], size: int = 1
) -> Any:
    """`first` reduces a block, and `joining` some partial results, to `size` along each axis."""
    dtype = _partial_dtype(first, x, axes)
    return da.reduction(
        x,
        Task(partial(_unless_empty, first, size)),
        Task(partial(_ending, joining)),
        axes,
        keepdims=True,
        dtype=dtype,
        combine=Task(partial(_unless_empty, joining, size)),
        name="reduction",
        output_size=size,
        meta=meta_of(x.ndim, dtype),
    )


def _plain(name: str, options: dict[str, Any], block: Any, axes: Axes) -> Any:
    block = converted(block, "float64") if name == "logsumexp" else block
    return getattr(fh, name)(block, axis=axes, keepdims=True, **options)


def _finished(function: Callable[..., Any], parts: Any, dtype: Any) -> Any:
    return parts.map_blocks(Task(function), meta=meta_of(parts.ndim, dtype))


def _sum(name: str, x: Any, axes: Axes) -> Any:
    if all(len(x.chunks[i]) == 1 and x.shape[i] > 0 for i in axes):  # There is nothing to join.
        dtype = "complex128" if x.dtype.kind == "c" else "float64"
        whole = Task(partial(_plain, name, {"dtype": dtype}, axes=axes))
        chunks = [(1,) if i in axes else own for i, own in enumerate(x.chunks)]
        return x.map_blocks(whole, chunks=chunks, meta=meta_of(x.ndim, dtype))
    first = partial(partials.sums_of, "nansum" if name == "nansum" else "sum")
    sums = tree(x, axes, first, partials.joined_sums)
    return _finished(partial(partials.quotient, name == "mean"), sums, sums.dtype["total"])


def _unscaled(products: Any) -> Any:
    return partials.scaled(products["value"], products["exponent"])


def _spread(name: str, x: Any, axes: Axes, correction: float) -> Any:
    whole = tree(
        x, axes, partial(partials.spreads_of, name), partial(partials.joined_spreads, name)
    )
    factor = ops.divide(4 * whole["count"], ops.maximum(whole["count"] - correction, 0))
    return ops.multiply(whole["spread"], factor if name == "var" else ops.sqrt(factor))


def with_places(function: Callable[..., Any], x: Any, axis: int, most: int) -> Any:
    """Records of a value and its index along `axis`. `function` picks up to `most` from a block."""
    starts = np.cumsum((0, *x.chunks[axis][:-1]))
    offsets = da.from_array(starts, chunks=1)
    sizes = tuple(min(size, most) for size in x.chunks[axis])
    meta = records(value=x._meta, index=np.int64(0))
    task, axes = Task(partial(_picked, function, axis)), tuple(range(x.ndim))
    return da.blockwise(
        task,
        axes,
        x,
        axes,
        offsets,
        (axis,),
        adjust_chunks={axis: sizes},
        align_arrays=False,
        token="places",
        meta=meta,
    )


def _picked(function: Callable[..., Any], axis: int, block: Any, offset: Any) -> Any:
    places = function(block, axis) if block.shape[axis] else np.empty(block.shape, np.int64)
    return records(value=np.take_along_axis(block, places, axis), index=places + offset[0])


def best_records(function: Callable[..., Any], parts: Any, axes: Axes) -> Any:
    return np.take_along_axis(parts, function(parts["value"], axes[0]), axes[0])


def _place_of_extreme(name: str, x: Any, axes: Axes) -> Any:
    require_sizes(name, x, *axes)
    if len(axes) > 1:
        return _place_of_extreme(name, x.ravel(), (0,))[(None,) * (x.ndim - 1)]
    find = partial(getattr(fh, name), keepdims=True)
    best = partial(best_records, find)
    return tree(with_places(find, x, axes[0], 1), axes, best, best)["index"]


def _normalised(name: str, x: Any, axes: Axes, dtype: str) -> Any:
    if all(len(x.chunks[axis]) == 1 for axis in axes):
        meta = meta_of(x.ndim, dtype)
        return converted(x, dtype).map_blocks(Task(getattr(fh, name)), axes[0], meta=meta)
    shifted = ops.subtract(converted(x, "float64"), _kept("amax", x, axes))
    result = ops.subtract(shifted, _kept("logsumexp", shifted, axes))
    return converted(ops.exp(result) if name == "softmax" else result, dtype)


def _kept(name: str, x: Any, axes: Axes, parameter: Any = None) -> Any:
    """With the axes kept, and in any dtype that holds the result."""
    if name in ("argmax", "argmin"):
        return _place_of_extreme(name, x, axes)
    if name in ("std", "var"):
        return _spread(name, x, axes, parameter)
    if name == "prod" and x.dtype.kind not in "biu":
        products = tree(x, axes, partials.products_of, partials.joined_products)
        return _finished(_unscaled, products, products.dtype["value"])
    if name == "mean" or (name in TOTALS and x.dtype.kind not in "biu"):
        return _sum(name, x, axes)
    options: dict[str, Any] = {"dtype": widest(x.dtype.name)} if name in TOTALS else {}
    if name == "vector_norm":
        options = {"ord": parameter, "dtype": "float64"}
    first = partial(_plain, name, options)
    is_count = name == "vector_norm" and parameter == 0
    return tree(x, axes, first, partial(_plain, "sum", {}) if is_count else first)


def reduced(
    name: str, x: Any, axis: Sequence[int] | None, dtype: str, parameter: Any, *, keepdims: bool
) -> Any:
    """`dtype` is the result's, and `parameter` a norm's order or a variance's correction."""
    if x.ndim == 0 or axis == []:
        return reduced(name, x[..., None], [-1], dtype, parameter, keepdims=True)[..., 0]
    axes = tuple(range(x.ndim)) if axis is None else tuple(sorted(i % x.ndim for i in axis))
    if name in ("log_softmax", "softmax"):
        return _normalised(name, x, axes, dtype)
    result = converted(_kept(name, x, axes, parameter), dtype)
    dropping = tuple(0 if i in axes else slice(None) for i in range(x.ndim))
    return result if keepdims else result[dropping]
