"""Axes and views, for an array of either library."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _arrays, _sequences
from .._compute import as_array
from .._dtypes import in_torch
from .._numbers import as_integer, as_integers, is_set


def array_of(x: Any, function: str, name: str = "x") -> Any:
    return x if type(x) is np.ndarray else as_array(x, f"{function}: `{name}`")


def axis_of(axis: Any, rank: int, function: str) -> int:
    if not -rank <= (place := as_integer(axis, f"{function}: `axis`")) < rank:
        raise ValueError(f"{function}: `axis` must be an axis of rank {rank}, but is {place}")
    return place % rank


def axes_of(axis: Any, rank: int, function: str) -> list[int]:
    """None stands for all."""
    if axis is None:
        return list(range(rank))
    given = as_integers(axis, f"{function}: each item of `axis`")
    axes = [axis_of(item, rank, function) for item in given]
    if len(set(axes)) < len(axes):
        raise ValueError(f"{function}: `axis` must name each axis once, but is {given}")
    return axes


def is_no_axis(axis: Any) -> bool:
    return isinstance(axis, tuple | list) and not axis


def over_nothing(x: Any, function: str) -> tuple[Any, int, bool]:
    """The array, axis and `keepdims` that stand for `axis=()`."""
    return array_of(x, function)[..., None], -1, False


def as_one_row(x: Any, keepdims: Any, function: str) -> tuple[Any, int]:
    """The array and axis for `axis=None`. The other axes stay, with size 1, if `keepdims`."""
    array = x if hasattr(x, "reshape") else array_of(x, function)
    if 0 in array.shape and function.startswith("arg"):
        return array, array.shape.index(0)  # To be refused with the caller's own shape.
    kept = array.ndim - 1 if is_set(keepdims, f"{function}: `keepdims`") else 0
    return array if array.ndim < 2 else array.reshape((1,) * kept + (math.prod(array.shape),)), -1


def dtype_of_total(array: Any, dtype: Any, out: Any) -> Any:
    """NumPy's."""
    return "uint64" if dtype is out is None and array.dtype.kind == "u" else dtype


def permuted(x: Any, order: Sequence[int]) -> Any:
    return x.transpose(order) if isinstance(x, np.ndarray) else x.permute(order)


def with_last(x: Any, axes: Sequence[int]) -> Any:
    return permuted(x, [*(axis for axis in range(x.ndim) if axis not in axes), *axes])


def broadcast(x: Any, shape: Sequence[int]) -> Any:
    return np.broadcast_to(x, shape) if isinstance(x, np.ndarray) else x.expand(shape)


def sliced(x: Any, axis: int, start: int | None, stop: int | None) -> Any:
    return x[(*[slice(None)] * axis, slice(start, stop))]


def as_rows(x: Any, axis: Any, keepdims: Any, function: str) -> Any:
    """With the values of each result on a last axis, and before that the result's shape."""
    axes = axes_of(axis, x.ndim, function)
    keeps = is_set(keepdims, f"{function}: `keepdims`")
    shape = [1 if i in axes else size for i, size in enumerate(x.shape) if keeps or i not in axes]
    return with_last(x, axes).reshape((*shape, math.prod(x.shape[i] for i in axes)))


def positions(count: int, like: Any) -> Any:
    """From 0 on, in the library of `like`."""
    return _sequences.arange(count, dtype=in_torch("int64") if _arrays.is_tensor(like) else None)
