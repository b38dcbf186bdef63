"""Functions that make an array from numbers, or overwrite one.

A new array is a tensor if `dtype` is one of PyTorch's, and otherwise a NumPy array.
"""

from typing import Any

import numpy as np

from . import _arrays, _dtypes, _native
from ._aliases import with_aliases
from ._creation import Creation, usual_dtype, wanted_dtype
from ._errors import explained
from ._front import ArrayFunction
from ._numbers import as_integer, as_number, as_shape, as_size, check_fits
from ._typing import DTypeLike, Operand, Scalar, Shape

__all__ = ["copyto", "eye", "fill_diagonal", "full", "ones", "zeros"]


def _without_leading_ones(source: Any, rank: int) -> Any:
    """NumPy lets a source have more axes than what it is copied to."""
    while not _arrays.is_number(source) and source.ndim > rank and source.shape[0] == 1:
        source = source[0, ...]
    return source


@ArrayFunction
def zeros(shape: Shape, dtype: DTypeLike = None, *, out: Any = None) -> Any:
    """An array of zeros, by default of float64."""
    return Creation("zeros", "InplaceZero", (), as_shape(shape, "zeros"), (dtype, "float64"), out)


@ArrayFunction
def ones(shape: Shape, dtype: DTypeLike = None, *, out: Any = None) -> Any:
    """An array of ones, by default of float64."""
    return Creation("ones", "InplaceOne", (), as_shape(shape, "ones"), (dtype, "float64"), out)


@ArrayFunction
def full(shape: Shape, fill_value: Operand, dtype: DTypeLike = None, *, out: Any = None) -> Any:
    """An array of `fill_value`, which broadcasts. The dtype must be able to hold a number."""
    sizes = as_shape(shape, "full")
    value = _without_leading_ones(_arrays.readable(fill_value, "full: `fill_value`"), len(sizes))
    if _arrays.is_number(value):
        entry_point, default = "InplaceFillScalar", usual_dtype(value)
        if dtype is not None or out is not None:
            held, is_torch = wanted_dtype("full", dtype, out, default)
            check_fits(value, held, "full: `fill_value`", is_torch=is_torch)
    else:
        entry_point = "InplaceCopy" if value.ndim else "InplaceFillTensor"
        default = _dtypes.name_of(value.dtype)
        if dtype is None and out is None and _arrays.is_tensor(value):
            dtype = value.dtype
    dtypes, name = (dtype, default), "fill_value"
    return Creation("full", entry_point, (value,), sizes, dtypes, out, src=name, value=name)


@ArrayFunction
def eye(
    n_rows: int, n_cols: int | None = None, k: int = 0, dtype: DTypeLike = None, *, out: Any = None
) -> Any:
    """A matrix with ones `k` places above its diagonal, by default square and of float64."""
    rows = as_size(n_rows, "eye: `n_rows`")
    columns = rows if n_cols is None else as_size(n_cols, "eye: `n_cols`")
    k = as_integer(k, "eye: `k`")
    top, left = min(max(-k, 0), rows), min(max(k, 0), columns)
    part = (slice(top, None), slice(left, None)) if k else ()
    sizes = (rows - top, columns - left)
    return Creation("eye", "Eye", sizes, (rows, columns), (dtype, "float64"), out, part)


def _check_casting(source: Any, dtype: str, casting: Any) -> None:
    if _arrays.is_number(source):
        own = _native.promote("numpy", [(dtype, 1), (usual_dtype(source), -1)])
    else:
        own = _dtypes.name_of(source.dtype)
    pair = (
        name.replace("bfloat", "float").replace("complex32", "complex64") for name in (own, dtype)
    )
    if not np.can_cast(*pair, casting):  # type: ignore[arg-type, call-arg]
        raise TypeError(
            f"copyto: `x` must cast to {dtype} by the rule {casting!r}, but is of {own}"
        )


@with_aliases
def copyto(out: Any, x: Operand, casting: str | None = None) -> None:
    """Overwrites `out` with `x`, which broadcasts.

    `casting` is one of NumPy's rules. By default a NumPy array takes values of its own kind or a
    lower one, and a tensor takes any, converted as by `astype`.
    """
    source = _arrays.readable(x, "copyto: `x`")
    with explained("copyto", selfRef="out", src="x"), _arrays.writable(out, "copyto: `out`") as to:
        dtype, is_torch = _dtypes.name_of(to.dtype), _arrays.is_tensor(to)
        _check_casting(source, dtype, casting or ("unsafe" if is_torch else "same_kind"))
        if _arrays.is_number(source):
            check_fits(source, dtype, "copyto: `x`", is_torch=is_torch)
        _native.call("InplaceCopy", (_without_leading_ones(source, to.ndim),), (to,))


@with_aliases
def fill_diagonal(out: Any, value: Scalar, wrap: bool = False) -> None:
    """Sets the elements of `out` whose indices are all equal to `value`.

    With `wrap`, the diagonal of a tall matrix skips a row and starts again.
    """
    number = as_number(value, "fill_diagonal: `value`")
    with (
        explained("fill_diagonal", selfRef="out"),
        _arrays.writable(out, "fill_diagonal: `out`") as target,
    ):
        dtype, is_torch = _dtypes.name_of(target.dtype), _arrays.is_tensor(target)
        check_fits(number, dtype, "fill_diagonal: `value`", is_torch=is_torch)
        _native.call("InplaceFillDiagonal", (number, bool(wrap)), (target,))
