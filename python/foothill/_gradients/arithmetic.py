"""What the rules are written in. Foothill computes, and PyTorch only makes views."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import torch

from .. import _array_functions as fh
from .. import _fills, _sequences
from .. import _operators as ops
from .._dtypes import WIDENED, in_torch

WIDER = {in_torch(half): in_torch(wide) for half, wide in WIDENED.items()}


def widened(x: Any) -> Any:
    if x is None or x.dtype not in WIDER or x.is_meta:
        return x
    return ops.astype(x, WIDER[x.dtype])


def times(*factors: Any) -> Any:
    return reduce(ops.multiply, factors)


def total(*terms: Any) -> Any:
    """Of those that are not None."""
    return reduce(ops.add, (x for x in terms if x is not None))


def conj(x: Any) -> Any:
    """Of a tensor or a number."""
    return x.conj() if torch.is_tensor(x) else x.conjugate()


def zeros(shape: Sequence[int], dtype: torch.dtype) -> Any:
    """They take no memory."""
    return _fills.zeros((), dtype=dtype).expand(shape)


def places_of(x: Any, start: int = 0) -> Any:
    """The number of each element, in row-major order."""
    return _sequences.arange(start, start + math.prod(x.shape), dtype=torch.int64).reshape(x.shape)


def axes_in(axis: Any, x: Any) -> list[int]:
    """Those that an operator has accepted. None and an empty list stand for all."""
    given = [axis] if isinstance(axis, int) else axis or range(x.ndim)
    return [i % x.ndim for i in given] if x.ndim else []


def unreduced(y: Any, x: Any, axis: Any) -> Any:
    """`y`, a reduction of `x`, with the axes that it may have lost."""
    axes = axes_in(axis, x)
    return y.reshape([1 if i in axes else size for i, size in enumerate(x.shape)])


def summed_to(x: Any, shape: Sequence[int]) -> Any:
    """The adjoint of broadcasting from `shape`. Where `x` has size 1, it is repeated."""
    if x.shape == shape:
        return x
    padded = (*[1] * (x.ndim - len(shape)), *shape)[::-1]
    axes = [-1 - i for i, size in enumerate(x.shape[::-1]) if padded[i] == 1 != size]
    x = fh.sum(x, axes, True) if axes else x
    return x.expand(padded[::-1]).reshape(shape)


def is_nonzero_number(x: Any) -> bool:
    """Whether every element can be divided by, with no loss of digits."""
    size = ops.abs(x.detach())
    return bool(
        fh.all(ops.logical_and(ops.isfinite(size), ops.greater(size, torch.finfo(x.dtype).tiny)))
    )
