"""NumPy's functions that move values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _array_operators as core
from .. import _arrays, _native
from .. import _operators as ops
from .._composites import positive
from .._compute import Request, followed, run
from .._errors import show
from .._numbers import as_integer, as_integers, as_number, check_fits, is_list
from .._typing import Axes, Operand
from . import indexing
from .shared import kept_as_array, padded_with_itself
from .views import array_of, axis_of, is_no_axis, sliced

PAD_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")
NUMBERS = set(_arrays.PLAIN_NUMBERS)


def _within(function: str, index: Any, size: int, mode: Any) -> Any:
    if not isinstance(mode, str) or mode not in ("clip", "wrap"):
        raise ValueError(
            f"{function}: `mode` must be 'raise', 'wrap' or 'clip', but is {show(mode)}"
        )
    places = array_of(index, function, "index")
    if places.dtype.kind not in "iu" or size == 0:
        return index
    places = ops.astype(places, "int64")
    return np.asarray(
        ops.remainder(places, size) if mode == "wrap" else ops.clip(places, 0, size - 1)
    )


def take(
    x: Operand, index: Operand, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Any:
    """The slices of `x` at `index` along `axis`, or its elements at those row-major positions.

    A negative index counts from the end. `mode` may also be "wrap" or "clip".
    """
    if mode != "raise":
        array = array_of(x, "take")
        size = array.size if axis is None else array.shape[axis_of(axis, array.ndim, "take")]
        index = _within("take", index, size, mode)
    return core.take(x, index, axis, out=out)


def put(
    x: Operand,
    index: Operand,
    source: Operand,
    mode: str = "raise",
    *,
    accumulate: bool = False,
    out: Any = None,
) -> Any:
    """Writes or adds `source` to the row-major positions `index` of `x` itself, and returns None.

    `source` repeats if it is short. With `out`, the changed array goes there instead.
    """
    if out is None and not (isinstance(x, np.ndarray) or _arrays.is_foreign(x)):
        raise TypeError(f"put: `x` must be an array, since it is changed, but is {show(x)}")
    if mode != "raise":
        index = _within("put", index, array_of(x, "put").size, mode)
    count, dtype = array_of(index, "put", "index").size, array_of(x, "put").dtype.name
    values = array_of(_held_exactly(source, dtype), "put", "source")
    if values.size == 0:
        index, count = np.zeros(0, int), 0
    values = ops.astype(values.reshape(-1)[:count], dtype)
    if len(values) < count:
        values = run(core.tile(values, -(-count // len(values))))
    result = run(core.put(x, index, values[:count], accumulate, out=x if out is None else out))
    return None if out is None else result


def _held_exactly(source: Any, dtype: str) -> Any:
    """Python's numbers go straight to the dtype, and must fit."""
    if not isinstance(source, list | tuple) and not _arrays.is_number(source):
        return source
    try:
        return np.array(source, dtype)
    except (OverflowError, TypeError, ValueError):
        raise ValueError(f"put: `source` must fit in {dtype}, but is {show(source)}") from None


def _with_numbers_converted(parts: list[Any], arrays: list[Any], out: Any) -> list[Any]:
    """`arrays` are made of `parts`. Python's numbers get the dtype in which all meet."""
    pairs = list(zip(parts, arrays, strict=True))
    described = [(x.dtype.name, -1 if _arrays.is_number(part) else 1) for part, x in pairs]
    if all(rank < 0 for _, rank in described):
        return arrays
    if isinstance(out, np.ndarray) and out.dtype.name in _native.DTYPE_CODES:
        described.append((out.dtype.name, 1))
    dtype = _native.promote("numpy", described)
    for number in filter(_arrays.is_number, parts):
        check_fits(number, dtype, "concat: `arrays`", is_torch=False)
    return [ops.astype(x, dtype) if _arrays.is_number(part) else x for part, x in pairs]


def concat(arrays: Sequence[Operand], axis: int | None = 0, out: Any = None) -> Any:
    """`arrays` one after another along `axis`, or all their elements for None."""
    if axis is None:
        parts = _arrays.as_list(arrays, "concat: `arrays`")
        arrays, axis = [array_of(part, "concat", "arrays").reshape(-1) for part in parts], 0
        if not NUMBERS.isdisjoint(map(type, parts)):
            arrays = _with_numbers_converted(parts, arrays, out)
    return Request("Cat", arrays, axis, out=out)


def stack(arrays: Sequence[Operand], axis: int = 0, out: Any = None) -> Any:
    """`arrays`, which have one shape, along a new axis `axis`."""
    if type(arrays) in (list, tuple) and not all(type(part) is np.ndarray for part in arrays):
        arrays = [array_of(part, "stack", "arrays") for part in arrays]  # No number adopts a dtype.
    return Request("Stack", arrays, axis, out=out)


def split(x: Operand, indices_or_sections: Axes, axis: int = 0) -> list[Any]:
    """Copies of pieces of `x` along `axis`: so many equal ones, or those between these indices."""
    array, subject = array_of(x, "split"), "split: `indices_or_sections`"
    axis = axis_of(axis, array.ndim, "split")
    if is_list(indices_or_sections):
        cuts = as_integers(indices_or_sections, "split: each item of `indices_or_sections`")
    else:
        count, length = as_integer(indices_or_sections, subject), array.shape[axis]
        if not 0 < count <= indexing.MOST_PIECES or length % count:
            raise ValueError(
                f"{subject} must divide {length} and be from 1 to 2^20, but is {count}"
            )
        cuts = [i * (length // count) for i in range(1, count)]
    ends = zip([None, *cuts], [*cuts, None], strict=True)
    return [positive(sliced(array, axis, *pair)) for pair in ends]


def flip(x: Operand, axis: Axes | None = None, *, out: Any = None) -> Any:
    """A copy of `x`, reversed along `axis`, or along every axis."""
    axes = tuple(range(array_of(x, "flip").ndim)) if axis is None else axis
    return core.flip(x, axes, out=out)


def roll(x: Operand, shift: Axes, axis: Axes | None = None, *, out: Any = None) -> Any:
    """`x`, moved round by `shift` along `axis`, or in row-major order. The two broadcast."""
    if type(shift) is not int or not (axis is None or type(axis) is int):
        shifts = as_integers(shift, "roll: each item of `shift`")
        axes = [] if axis is None else as_integers(axis, "roll: each item of `axis`")
        if axis is None or is_no_axis(axis) or not shifts:
            shift, axis = sum(shifts) if axis is None else 0, None
        else:
            shift = shifts * len(axes) if len(shifts) == 1 else shifts
            axis = axes * len(shifts) if len(axes) == 1 else axes
    return followed(core.roll(x, shift, axis, out=out), kept_as_array)


def _pairs(widths: Any, rank: int) -> list[list[int]]:
    try:
        given = np.asarray(widths)
        if given.dtype.kind in "iu" and given.min(initial=0) >= 0:
            return np.broadcast_to(given, (rank or 1, 2)).tolist()[:rank]  # type: ignore[no-any-return]
    except ValueError:
        pass
    raise ValueError(
        f"pad: `widths` must be one integer of 0 or more, a pair of them, or a pair for each of "
        f"{rank} axes, but is {show(widths)}"
    )


def pad(
    x: Operand,
    widths: Any,
    mode: str = "constant",
    *,
    constant_values: Operand = 0,
    out: Any = None,
) -> Any:
    """`x` with a border. `widths` is one number, a pair (before, after), or a pair for each axis.

    `mode` is "constant", "edge", "reflect", "symmetric" or "wrap". The constant is one number.
    """
    array = array_of(x, "pad")
    pairs, value = _pairs(widths, array.ndim), as_number(constant_values, "pad: `constant_values`")
    if not isinstance(mode, str) or mode not in PAD_MODES or (mode != "constant" and value != 0):
        raise ValueError(
            f"pad: `mode` must be 'constant' or, with no `constant_values`, one of "
            f"{', '.join(map(repr, PAD_MODES[1:]))}, but is {show(mode)}"
        )
    if mode != "constant":
        return kept_as_array(padded_with_itself(array, pairs, mode, out))
    flat = [width for pair in reversed(pairs) for width in pair]
    return followed(core.pad(array, flat, value, out=out), kept_as_array)


def _square(x: Any, function: str) -> Any:
    array = array_of(x, function)
    return np.broadcast_to(array, array.shape * 2) if array.ndim == 1 else array


def tril(x: Operand, diagonal: int = 0, *, out: Any = None) -> Any:
    """The matrices of `x`, with zeros above the `diagonal`. A vector is each row of a square."""
    return Request("Tril", _square(x, "tril"), diagonal, out=out)


def triu(x: Operand, diagonal: int = 0, *, out: Any = None) -> Any:
    """The matrices of `x`, with zeros below the `diagonal`. A vector is each row of a square."""
    return Request("Triu", _square(x, "triu"), diagonal, out=out)
