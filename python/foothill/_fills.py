"""Functions that make an array from numbers, or overwrite one.

A new array is a tensor if `dtype` is one of PyTorch's, and otherwise a NumPy array.
"""

import math
import sys
from typing import Any

import numpy as np

from . import _arrays, _dtypes, _native
from ._aliases import with_aliases
from ._creation import Creation, wanted_dtype
from ._dtypes import FLOAT, INTEGER
from ._errors import explained, show
from ._front import ArrayFunction
from ._numbers import as_integer, as_number, as_shape, as_size, check_fits, is_set
from ._operators import add, floor, multiply
from ._typing import DTypeLike, Number, Operand, Scalar, Shape

__all__ = [
    "arange",
    "copyto",
    "eye",
    "fill_diagonal",
    "full",
    "linspace",
    "logspace",
    "ones",
    "zeros",
]


def _usual_dtype(*numbers: Any) -> str:
    dtype = _dtypes.OF_NUMBERS[max(map(_dtypes.kind_of_number, numbers))]
    return "uint64" if dtype == "int64" and max(numbers) >= 2**63 else dtype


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
        entry_point, default = "InplaceFillScalar", _usual_dtype(value)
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


def _count_steps(start: Any, stop: Any, step: Any, *, endpoint: bool) -> int:
    for name, number in (("start", start), ("stop", stop), ("step", step)):
        if not abs(number) < (2**64 if isinstance(number, int) else math.inf):
            raise ValueError(f"arange: `{name}` must be finite in 64 bits, but is {show(number)}")
    if step == 0:
        raise ValueError(f"arange: `step` must not be zero, but is {step}")
    if start != stop and (stop > start) != (step > 0):
        return 0
    if all(number == int(number) and abs(number) < 2**63 for number in (start, stop, step)):
        whole, rest = divmod(int(stop) - int(start), int(step))
        return whole + bool(endpoint or rest)
    steps = (stop - start) / step if math.isfinite(stop - start) else stop / step - start / step
    steps = min(steps, 2.0**63)
    return max(math.floor(steps) + 1 if endpoint else math.ceil(steps), int(start != stop))


def _for_ends(dtype: DTypeLike, out: Any, ends: Any, default: str) -> tuple[DTypeLike, str]:
    """For a Creation. An end that is a tensor makes the result one, of PyTorch's default dtype."""
    if out is not None or not any(map(_arrays.is_tensor, ends)):
        return dtype, default
    if dtype is not None:
        return _dtypes.in_torch(_dtypes.parse(dtype, is_torch=True, function="a range")), default
    torch = sys.modules["torch"]
    return torch.tensor(np.dtype(default).type().item(), device="cpu").dtype, default


def _check_whole(function: str, dtype: str, numbers: dict[str, Any]) -> None:
    """Of other numbers, NumPy and PyTorch each make sequences of their own."""
    for name, number in numbers.items():
        if number.imag or not float(number.real).is_integer():
            raise ValueError(
                f"{function}: `{name}` must be whole for {dtype}, but is {show(number)}"
            )


@ArrayFunction
def arange(
    start: Scalar,
    stop: Scalar | None = None,
    step: Scalar = 1,
    dtype: DTypeLike = None,
    *,
    endpoint: bool = False,
    out: Any = None,
) -> Any:
    """`start + i * step`, up to `stop`, which is included only with `endpoint`.

    `arange(n)` starts at 0. The default dtype is int64 for integers, and otherwise float64.
    """
    given = {"start": 0 if stop is None else start, "stop": start if stop is None else stop}
    numbers = [
        as_number(x, f"arange: `{name}`", FLOAT) for name, x in (given | {"step": step}).items()
    ]
    count = _count_steps(*numbers, endpoint=endpoint)
    entry_point = "Range" if endpoint and count else "Arange"
    arguments = numbers if count else (0, 0, 1)
    dtypes = _for_ends(dtype, out, (start, stop, step), _usual_dtype(0, *numbers))
    held, _ = wanted_dtype("arange", dtypes[0], out, dtypes[1])
    if _dtypes.kind_of(held) == INTEGER and count:
        first, _, stride = numbers
        _check_whole("arange", held, {"start": first, "step": stride})
        for value in (first, first + (count - 1) * stride):
            check_fits(value, held, "arange: each value", is_torch=False)
    return Creation("arange", entry_point, arguments, (count,), dtypes, out, end="stop")


def _floors(start: Any, stop: Any, count: int, endpoint: bool) -> Any:
    """Of evenly spaced values. A last bit can move one, so the roundings are NumPy's."""
    step = (stop - start) / (count - bool(endpoint))
    values = add(multiply(arange(count, dtype="float64"), step), start)
    if endpoint:
        values[-1] = stop
    return floor(values)


def _spaced(
    function: str,
    ends: tuple[Any, Any],
    num: Any,
    endpoint: bool,
    dtype: DTypeLike,
    out: Any,
    *base: Number,
) -> Any:
    start, stop = (
        as_number(x, f"{function}: `{name}`")
        for x, name in zip(ends, ("start", "stop"), strict=True)
    )
    count = as_size(num, f"{function}: `num`")
    typed = [(x.dtype.name, 0) for x in ends if isinstance(x, np.number)]
    default = _native.promote("numpy", [*typed, (_usual_dtype(start, stop, 0.0), -1)])
    dtypes = _for_ends(dtype, out, ends, default)
    held, is_torch = wanted_dtype(function, dtypes[0], out, default)
    if _dtypes.kind_of(held) == INTEGER and not base:
        for name, end in (("start", start), ("stop", stop)):
            check_fits(end, held, f"linspace: `{name}`", is_torch=is_torch)
        if is_torch:
            _check_whole(function, held, {"start": start, "stop": stop})
        elif max(abs(start), abs(stop)) < 2**53 and count > 1:
            return full(count, _floors(start.real, stop.real, count, endpoint), dtype, out=out)
        else:
            start, stop = math.floor(start.real), math.floor(stop.real)
    if count and not is_set(endpoint, f"{function}: `endpoint`"):
        stop -= stop / count - start / count
    entry_point = "LogSpace" if base else "Linspace"
    arguments = (start, stop, count, *base)
    return Creation(function, entry_point, arguments, (count,), dtypes, out, end="stop")


@ArrayFunction
def linspace(
    start: Scalar,
    stop: Scalar,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DTypeLike = None,
    out: Any = None,
) -> Any:
    """`num` evenly spaced values from `start` to `stop`, which is included with `endpoint`."""
    return _spaced("linspace", (start, stop), num, endpoint, dtype, out)


@ArrayFunction
def logspace(
    start: Scalar,
    stop: Scalar,
    num: int = 50,
    *,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike = None,
    out: Any = None,
) -> Any:
    """`base` to the power of each of the values of `linspace`."""
    number = as_number(base, "logspace: `base`", FLOAT)
    return _spaced("logspace", (start, stop), num, endpoint, dtype, out, number)


def _check_casting(source: Any, dtype: str, casting: Any) -> None:
    if _arrays.is_number(source):
        own = _native.promote("numpy", [(dtype, 1), (_usual_dtype(source), -1)])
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
