"""Random values. `seed` and `offset` fix them, on any number of threads.

Each `offset` is an independent stream of the seed. Without a seed, one comes from PyTorch's
generator for a tensor, and otherwise from the system.
"""

import os
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _arrays, _dtypes
from ._aliases import with_aliases
from ._compute import Request, run
from ._creation import Creation
from ._dtypes import FLOAT
from ._errors import show
from ._numbers import as_integer, as_number, as_shape, as_size
from ._typing import DTypeLike, Operand, Shape

__all__ = ["bernoulli", "multinomial", "normal", "randint", "randperm", "uniform"]

NAMES = {"from": "low", "to": "high", "prob": "p"}  # Python's for C's.


def _word(value: Any, function: str, name: str) -> int:
    """As a signed integer with the same bits."""
    if type(value) is int and 0 <= value < 2**63:
        return value
    if not -(2**63) <= (word := as_integer(value, f"{function}: `{name}`")) < 2**64:
        raise ValueError(f"{function}: `{name}` must fit in 64 bits, but is {show(value)}")
    return word - 2**64 if word >= 2**63 else word


def _stream(function: str, seed: Any, offset: Any, *related: Any) -> tuple[int, int]:
    """`related` may show that it is for a tensor."""
    if seed is None:
        if any(_arrays.is_tensor(x) or _dtypes.is_torch_dtype(x) for x in related):
            seed = int(sys.modules["torch"].randint(-(2**63), 2**63 - 1, (), device="cpu"))
        else:
            seed = int.from_bytes(os.urandom(8))
    return _word(seed, function, "seed"), _word(offset, function, "offset")


def _shape(function: str, shape: Any, out: Any, *parameters: Any) -> tuple[int, ...]:
    """As given, or else that of `out`, or else the one that the parameters broadcast to."""
    if shape is not None:
        return as_shape(shape, function)
    if hasattr(out, "shape"):
        return tuple(out.shape)
    shapes = [tuple(x.shape) for x in parameters if hasattr(x, "shape")]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(str(list(own)) for own in shapes)
        raise ValueError(
            f"{function}: `mean` and `std` must broadcast, but have shapes {listed}"
        ) from None


def _dtypes_like(
    function: str, dtype: DTypeLike, out: Any, *parameters: Any
) -> tuple[DTypeLike, str]:
    """For a Creation: by default, the library and floating dtype of the parameters' arrays."""
    names = [_dtypes.name_of(x.dtype) for x in parameters if _arrays.is_array(x)]
    floats = {name for name in names if _dtypes.kind_of(name) == FLOAT}
    is_torch = any(map(_arrays.is_tensor, parameters))
    usual = "float32" if floats and "float64" not in floats else "float64"
    if is_torch and not floats:
        usual = _dtypes.name_of(sys.modules["torch"].get_default_dtype())
    default = floats.pop() if len(floats) == 1 else usual
    if dtype is not None and is_torch:
        default = _dtypes.parse(dtype, is_torch=True, function=function)
    return (_dtypes.in_torch(default) if is_torch and out is None else dtype), default


def _drawn(
    function: str,
    entry_point: str,
    parameters: Sequence[Any],
    shape: Any,
    dtypes: tuple[DTypeLike, str],
    stream: tuple[Any, Any],
    out: Any,
    *,
    is_unsigned: bool = False,
) -> Any:
    """`is_unsigned` says that the entry point takes the seed and the offset without a sign."""
    words = _stream(function, *stream, dtypes[0], out, *parameters)
    if is_unsigned:
        words = words[0] % 2**64, words[1] % 2**64
    sizes = _shape(function, shape, out, *parameters)
    return run(
        Creation(function, entry_point, (*parameters, *words), sizes, dtypes, out, (), **NAMES)
    )


@with_aliases
def uniform(
    low: float = 0.0,
    high: float = 1.0,
    shape: Shape | None = None,
    *,
    dtype: DTypeLike = None,
    seed: int | None = None,
    offset: int = 0,
    out: Any = None,
) -> Any:
    """Uniform values in [`low`, `high`), by default of float64."""
    ends = as_number(low, "uniform: `low`", FLOAT), as_number(high, "uniform: `high`", FLOAT)
    dtypes, stream = (dtype, "float64"), (seed, offset)
    return _drawn("uniform", "InplaceUniform", ends, shape, dtypes, stream, out, is_unsigned=True)


@with_aliases
def normal(
    mean: Operand = 0.0,
    std: Operand = 1.0,
    shape: Shape | None = None,
    *,
    dtype: DTypeLike = None,
    seed: int | None = None,
    offset: int = 0,
    out: Any = None,
) -> Any:
    """Normal values. `mean` and `std` broadcast, and the default dtype is theirs, or float64."""
    given = [_arrays.readable(mean, "normal: `mean`"), _arrays.readable(std, "normal: `std`")]
    dtypes = _dtypes_like("normal", dtype, out, *given)
    # The library's number is a float32. Any other goes as an array, which keeps its digits.
    are_single = all(
        isinstance(x, int | float) and abs(x) < 2**127 and float(np.float32(x)) == x for x in given
    )
    entry_point = "NormalFloatFloat" if are_single else "NormalTensorTensor"
    return _drawn("normal", entry_point, given, shape, dtypes, (seed, offset), out)


@with_aliases
def bernoulli(
    p: Operand,
    shape: Shape | None = None,
    *,
    dtype: DTypeLike = None,
    seed: int | None = None,
    offset: int = 0,
    out: Any = None,
) -> Any:
    """Ones with probability `p`, and otherwise zeros, by default in the dtype of `p`."""
    given = [_arrays.readable(p, "bernoulli: `p`")]
    dtypes = _dtypes_like("bernoulli", dtype, out, *given)
    return _drawn("bernoulli", "InplaceBernoulliTensor", given, shape, dtypes, (seed, offset), out)


@with_aliases
def randint(
    low: int,
    high: int,
    shape: Shape | None = None,
    *,
    dtype: DTypeLike = None,
    seed: int | None = None,
    offset: int = 0,
    out: Any = None,
) -> Any:
    """Whole numbers in [`low`, `high`), by default of int64."""
    ends = as_integer(low, "randint: `low`"), as_integer(high, "randint: `high`")
    return _drawn("randint", "InplaceRandom", ends, shape, (dtype, "int64"), (seed, offset), out)


def randperm(
    n: int, *, dtype: DTypeLike = None, seed: int | None = None, offset: int = 0, out: Any = None
) -> Any:
    """The whole numbers below `n` in random order, by default of int64."""
    size = as_size(n, "randperm: `n`")
    arguments = (size, *_stream("randperm", seed, offset, dtype, out))
    return run(Creation("randperm", "Randperm", arguments, (size,), (dtype, "int64"), out))


@with_aliases
def multinomial(
    x: Operand,
    count: int,
    replacement: bool = False,
    *,
    seed: int | None = None,
    offset: int = 0,
    out: Any = None,
) -> Any:
    """For each row of weights in `x`, `count` indices, drawn in proportion to them."""
    stream = _stream("multinomial", seed, offset, x, out)
    return run(Request("Multinomial", x, count, replacement, *stream, out=out))
