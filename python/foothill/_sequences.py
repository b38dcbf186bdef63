"""Evenly spaced values. A result is a tensor if `dtype` or an end is PyTorch's."""

import math
import sys
from typing import Any

import numpy as np

from . import _arrays, _dtypes, _native
from ._creation import Creation, usual_dtype, wanted_dtype
from ._dtypes import FLOAT, INTEGER
from ._errors import show
from ._fills import full
from ._front import ArrayFunction
from ._numbers import as_number, as_size, check_fits, is_set
from ._operators import add, floor, multiply
from ._typing import DTypeLike, Number, Scalar

__all__ = ["arange", "linspace", "logspace"]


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
    dtypes = _for_ends(dtype, out, (start, stop, step), usual_dtype(0, *numbers))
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
    default = _native.promote("numpy", [*typed, (usual_dtype(start, stop, 0.0), -1)])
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
