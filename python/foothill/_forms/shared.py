"""What the two forms of a function have in common."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _array_operators as core
from .. import _arrays
from .. import _operators as ops
from .._composites import positive
from .._compute import Request, followed, run
from .._dtypes import COMPLEX, FLOAT, INTEGER, kind_of, name_of
from .._errors import show
from .._numbers import as_integers, as_number, as_size, is_set
from .._typing import Axes, DTypeLike, Operand
from . import indexing
from .views import array_of, as_one_row, axes_of, axis_of, permuted, positions, sliced

MOST_BINS = 1 << 53
FLATTENED = 1000  # UniqueConsecutive's `dim` for no axis.


def named(name: str, function: Callable[..., Any], text: str) -> Callable[..., Any]:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = text
    return function


def spread_factor(name: str, count: int, correction: float) -> float:
    """What turns a `var` or `std` without a correction into one with it."""
    factor = count / (count - correction) if count > correction else math.inf
    return factor if name == "var" else math.sqrt(factor)


def rescaled_spread(
    function: Callable[..., Any], x: Any, axis: Any, correction: Any, keepdims: Any, out: Any
) -> Any:
    """`var` or `std`, for any real `correction`."""
    name = function.__name__
    array, less = array_of(x, name), as_number(correction, f"{name}: `correction`", FLOAT)
    count = math.prod(array.shape[i] for i in axes_of(axis, array.ndim, name)) if array.ndim else 1
    # The operator takes each part of a complex value on its own, as PyTorch does.
    joins_parts = kind_of(name_of(array.dtype)) == COMPLEX and not _arrays.is_tensor(array)
    if float(less).is_integer() and not (joins_parts and less >= count):
        return function(array, axis, correction=int(less), keepdims=keepdims, out=out)
    biased = run(function(array, axis, correction=0, keepdims=keepdims))
    return ops.multiply(biased, spread_factor(name, count, less), out=out)


def is_right(side: Any, right: Any) -> bool:
    if side not in (None, "left", "right") or (side == "left" and right):
        rule = "be 'right' or None, since `right` is set" if right else "be 'left' or 'right'"
        raise ValueError(f"searchsorted: `side` must {rule}, but is {show(side)}")
    return side == "right" or is_set(right, "searchsorted: `right`")


def tile(x: Operand, repeats: Axes, *, out: Any = None) -> Any:
    """`x` as a whole, `repeats` times along each of its last axes. Further counts add axes."""
    array, counts = array_of(x, "tile"), as_integers(repeats, "tile: each item of `repeats`")
    request = core.tile(array, [1] * (array.ndim - len(counts)) + counts, out=out)
    return followed(request, kept_as_array)


def kept_as_array(result: Any) -> Any:
    """For a function of NumPy that only moves values: its result of rank 0 is no scalar."""
    return np.asarray(result) if isinstance(result, np.generic) else result


def _source_places(mode: str, size: int, before: int, after: int) -> Any:
    places = np.arange(-before, size + after)
    if mode == "edge":
        return places.clip(0, size - 1)
    period = {"wrap": size, "symmetric": 2 * size, "reflect": max(2 * size - 2, 1)}[mode]
    places %= period
    return np.where(places < size, places, period - places - (mode == "symmetric"))


def padded_with_itself(x: Any, widths: Sequence[Sequence[int]], mode: str, out: Any) -> Any:
    """`widths` has a pair for each axis, and `mode` is one of NumPy's."""
    for axis, (before, after) in enumerate(widths):
        if min(before, after) < 0 or (x.shape[axis] == 0 and before + after > 0):
            raise ValueError(
                f"pad: `widths` must be 0 or more in this mode, and 0 for an empty axis, but has "
                f"{[before, after]} for one of size {x.shape[axis]}"
            )
        if before + after > 0:
            x = run(core.take(x, _source_places(mode, x.shape[axis], before, after), axis))
    return positive(x, out=out)


def first_places(inverse: Any, count: int) -> Any:
    """Where each of 0 to `count - 1` first occurs, in row-major order."""
    flat = inverse.reshape(-1)
    places = positions(len(flat), flat)
    return run(indexing.scatter(places[:count], 0, flat, places, "amin", include_self=False))


def unique_slices(x: Any, axis: Any) -> tuple[Any, Any, Any, Any]:
    """The distinct slices in order, their first places, the inverse, and their counts.

    Each slice is a row of ranks. Neighbouring columns are joined into one until one is left.
    """
    axis = axis_of(axis, x.ndim, "unique")
    length = x.shape[axis]
    rows = permuted(x, [axis, *(i for i in range(x.ndim) if i != axis)])
    rows = rows.reshape((length, math.prod(rows.shape[1:])))
    values, ranks = run(unique(rows, True))
    # NaNs are level in the order, but keep their rows apart.
    is_nan = ops.isnan(rows)
    apart = ops.where(run(core.any(is_nan, 1)), ops.add(positions(length, x), 1), 0)
    ranks = run(core.concat([ops.where(is_nan, len(values), ranks), apart[:, None]], 1))
    while ranks.shape[1] > 1 and length > 0:
        ranks = run(core.pad(ranks, (0, ranks.shape[1] % 2)))
        joined = ops.add(ranks[:, 1::2], ranks[:, ::2], alpha=int(run(core.amax(ranks))) + 1)
        ranks = run(unique(joined, True))[1]
    _, inverse, counts = run(unique(sliced(ranks, 1, 0, 1).reshape(-1), True, True))
    firsts = first_places(inverse, len(counts))
    return run(core.take(x, firsts, axis)), firsts, inverse, counts


def chosen(results: Sequence[Any], flags: dict[str, Any]) -> Any:
    """The first of `unique`'s results, and those of the others that the flags ask for."""
    wanted = [True, *(is_set(flag, f"unique: `{name}`") for name, flag in flags.items())]
    kept = tuple(result for result, flag in zip(results, wanted, strict=True) if flag)
    return kept if len(kept) > 1 else kept[0]


def array_equal(x1: Operand, x2: Operand, equal_nan: bool = False, *, out: Any = None) -> Any:
    """Whether the two have the same shape and equal values, as a bool. NaN equals nothing, unless
    `equal_nan` is set."""
    request = core.array_equal(x1, x2, out=out)
    if is_set(equal_nan, "array_equal: `equal_nan`"):
        a, b = array_of(x1, "array_equal", "x1"), array_of(x2, "array_equal", "x2")
        if tuple(a.shape) == tuple(b.shape):
            same = ops.logical_or(ops.equal(a, b), ops.logical_and(ops.isnan(a), ops.isnan(b)))
            request = core.all(same, out=out)
    return followed(request, bool) if out is None else request


def columns(rows: Any) -> tuple[Any, ...]:
    return (rows.reshape(-1),) if rows.shape[1] == 1 else tuple(rows.T)


def cumsum(
    x: Operand,
    axis: int | None = None,
    dtype: DTypeLike = None,
    *,
    exclusive: bool = False,
    reverse: bool = False,
    out: Any = None,
) -> Any:
    """The running sum along `axis`, or in row-major order, of the values as `dtype`.

    If `exclusive`, it leaves out each value's own term. If `reverse`, it runs from the end.
    """
    if axis is None:
        x, axis = as_one_row(x, False, "cumsum")
    if not (exclusive or reverse):
        return Request("Cumsum", x, axis, dtype, out=out)
    if dtype is None:
        return Request("CumsumV2", x, axis, exclusive, reverse, out=out)
    values = ops.astype(x, dtype)
    request = Request("CumsumV2", values, axis, exclusive, reverse)
    is_reusable = _arrays.is_array(values) and not _arrays.wants_gradient(values)
    if not is_reusable or name_of(values.dtype) == "bool":
        return ops.astype(run(request), dtype, out=out)
    request.out = values
    return run(request) if out is None else ops.astype(run(request), dtype, out=out)


def bincount(x: Operand, weights: Operand | None = None, minlength: int = 0) -> Any:
    """How often each whole number from 0 on occurs in `x`, or the sum of its `weights`."""
    bins = array_of(x, "bincount")
    least = as_size(minlength, "bincount: `minlength`")
    is_valid = bins.ndim == 1 and kind_of(name_of(bins.dtype)) <= INTEGER
    ends = (int(run(core.amin(bins))), int(run(core.amax(bins)))) if is_valid and len(bins) else ()
    for end in ends:
        if not 0 <= end < MOST_BINS:
            raise ValueError(f"bincount: `x` must have values in [0, 2^53), but has {end}")
    needed = ends[1] + 1 if ends else 0
    is_empty = is_valid and not ends and weights is not None
    if is_empty and array_of(weights, "bincount", "weights").shape == (0,):
        weights = None  # Both references then give integers.
    return run(Request("Bincount", x, weights, max(least, needed)))


def _wanted_runs(function: str, inverse: Any, counts: Any) -> tuple[Any, ...]:
    flags = {"return_inverse": inverse, "return_counts": counts}
    return True, *(is_set(flag, f"{function}: `{name}`") or None for name, flag in flags.items())


def unique(x: Operand, return_inverse: bool = False, return_counts: bool = False) -> Any:
    """The distinct values in order. Each NaN is distinct.

    On request also, for each element, the index of its value, and how often each value occurs.
    """
    wanted = _wanted_runs("unique", return_inverse, return_counts)
    return Request("Unique2", x, True, return_inverse, return_counts, wanted=wanted)


def unique_consecutive(
    x: Operand, return_inverse: bool = False, return_counts: bool = False, axis: int | None = None
) -> Any:
    """The first of each run of equal elements, or of equal slices along `axis`.

    On request also, for each of those, the index of its run, and the runs' lengths.
    """
    if axis == FLATTENED:
        raise ValueError(f"unique_consecutive: `axis` must be an axis of `x`, but is {axis}")
    wanted = _wanted_runs("unique_consecutive", return_inverse, return_counts)
    dim = FLATTENED if axis is None else axis
    return Request("UniqueConsecutive", x, return_inverse, return_counts, dim, wanted=wanted)
