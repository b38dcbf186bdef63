"""The functions on indices and shapes whose arguments choose among several operators."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _arrays, _dtypes, _native
from .._array_operators import amin
from .._array_operators import sum as total
from .._compute import Request, as_array, followed, run
from .._errors import show
from .._numbers import as_integer, as_integers, is_list
from .._operator import SCATTER_REDUCTIONS
from .._typing import Axes, Operand

OTHER_NAMES = {"add": "sum", "multiply": "prod"}
WHOLE_AXIS = np.empty(0, np.float32)  # No index has this dtype.
MOST_PIECES = 1 << 20
MOST_REPEATS = 1 << 56


def _subscripts(function: str, x: Any, indices: Any) -> tuple[list[Any], bool]:
    """`indices` as the library reads them, and whether there is a mask among them."""
    if not isinstance(indices, list | tuple):
        raise TypeError(
            f"{function}: `indices` must be a tuple with an item per axis, but is {show(indices)}"
        )
    subscripts, has_masks = [], False
    for item in indices:
        if item is None:
            subscripts.append(WHOLE_AXIS)
            continue
        array = as_array(item, f"{function}: `indices`")
        is_mask = _dtypes.name_of(array.dtype) == "bool" and array.shape != (0,)
        has_masks |= is_mask
        if 0 in array.shape and not is_mask:
            # In a floating dtype, or in that of `x`, the library might take it for a whole axis.
            own = _dtypes.name_of(as_array(x, f"{function}: `x`").dtype)
            dtype = "int32" if own == "int64" else "int64"
            subscripts.append(_native.empty(dtype, tuple(array.shape), _arrays.is_tensor(array)))
        else:
            subscripts.append(item)
    return subscripts, has_masks


def index(x: Operand, indices: Sequence[Operand | None], *, out: Any = None) -> Any:
    """`x[indices]`, where each item of `indices` stands for the next axes of `x`.

    Integers take one axis, a mask of bools as many as it has, and None leaves one whole.
    """
    subscripts, has_masks = _subscripts("index", x, indices)
    if has_masks and out is not None:  # Only the result can tell what shape `out` must have.
        x, subscripts = run(Request("Index", x, subscripts)), []
    return Request("Index", x, subscripts, out=out)


def index_put(
    x: Operand,
    indices: Sequence[Operand | None],
    values: Operand,
    accumulate: bool = False,
    *,
    out: Any = None,
) -> Any:
    """`x` with `values` written or added to `x[indices]`, where `indices` is as for `index`."""
    subscripts, _ = _subscripts("index_put", x, indices)
    return Request("IndexPutImpl", x, subscripts, values, accumulate, False, out=out)


def masked_select(x: Operand, mask: Operand) -> Any:
    """The elements of `x` where `mask` is true, in row-major order. The two broadcast."""
    return Request("MaskedSelect", x, mask)


def scatter(
    x: Operand,
    axis: int,
    index: Operand,
    src: Operand,
    reduce: str | None = None,
    *,
    include_self: bool = True,
    out: Any = None,
) -> Any:
    """`x` with each element of `src` at its `index` along `axis`, and its own place elsewhere.

    It overwrites, unless `reduce` is "sum", "prod", "amax", "amin" or "mean". Without
    `include_self`, the value of an element that is reached is then left out.
    """
    reduce = OTHER_NAMES.get(reduce, reduce) if isinstance(reduce, str) else reduce
    if not isinstance(reduce, str | None) or reduce not in SCATTER_REDUCTIONS:
        choices = ", ".join(map(repr, SCATTER_REDUCTIONS))
        raise ValueError(f"scatter: `reduce` must be one of {choices}, but is {show(reduce)}")
    if reduce is None:
        return Request("Scatter", x, axis, index, src, 0, out=out)
    code = SCATTER_REDUCTIONS.index(reduce)
    return Request("ScatterReduce", x, axis, index, src, code, include_self, out=out)


def repeat_interleave(
    x: Operand, repeats: Operand, axis: int | None = None, *, out: Any = None
) -> Any:
    """Each slice along `axis`, or each element in row-major order, as often as `repeats` says.

    That is one count, or one for each.
    """
    suffix, axes = ("", ()) if axis is None else ("WithDim", (axis,))
    counts = as_array(repeats, "repeat_interleave: `repeats`")
    if counts.ndim < 2 and math.prod(counts.shape) == 1:
        count = as_integer(counts.item(), "repeat_interleave: `repeats`")
        return Request(f"RepeatInterleaveInt{suffix}", x, count, *axes, 0, out=out)
    dtype, has_counts = _dtypes.name_of(counts.dtype), 0 not in counts.shape
    if has_counts and (least := run(amin(counts)).item()) < 0:
        raise ValueError(f"repeat_interleave: `repeats` must be 0 or more, but has {least}")
    if has_counts and _dtypes.kind_of(dtype) != _dtypes.INTEGER:
        raise TypeError(f"repeat_interleave: `repeats` must have an integer dtype, but has {dtype}")
    if (roughly := float(run(total(counts, dtype="float64")))) > MOST_REPEATS:
        raise ValueError(
            f"repeat_interleave: `repeats` must add up to 2^56 or less, but gives {roughly:g}"
        )
    size = int(run(total(counts)))
    return run(Request(f"RepeatInterleave{suffix}", x, repeats, *axes, size, out=out))


def split(x: Operand, sizes: Axes, axis: int = 0) -> Any:
    """Copies of the pieces of `x` along `axis`, whose lengths are `sizes`.

    One number is the length of each piece but the last.
    """
    lengths = as_integers(sizes, "split: each item of `sizes`")
    if is_list(sizes):
        count = len(lengths)
        pieces = Request("SplitWithSize", x, lengths, axis, wanted=(True,) * count)
    else:
        shape, axis = as_array(x, "split: `x`").shape, as_integer(axis, "split: `axis`")
        length = shape[axis] if -len(shape) <= axis < len(shape) else 0
        count = -(-length // lengths[0]) if length and lengths[0] > 0 else 1
        if count > MOST_PIECES:
            raise ValueError(f"split: `sizes` must give at most 2^20 pieces, but gives {count}")
        pieces = Request("SplitTensor", x, lengths[0], axis, wanted=(True,) * count)
    return followed(pieces, lambda piece: (piece,)) if count == 1 else pieces
