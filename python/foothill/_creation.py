"""Runs an operator that fills an array of a given shape."""

import math
from collections.abc import Sequence
from typing import Any

from . import _arrays, _dtypes, _native
from ._errors import explained
from ._typing import DTypeLike


def wanted_dtype(function: str, dtype: DTypeLike, out: Any, default: str) -> tuple[str, bool]:
    """The result's dtype, and whether it is a tensor."""
    is_torch = _dtypes.is_torch_dtype(dtype) or _arrays.is_tensor(out)
    if dtype is not None:
        return _dtypes.parse(dtype, is_torch=is_torch, function=function), is_torch
    own = default if out is None else _dtypes.name_of(getattr(out, "dtype", None))
    return own if own in _native.DTYPE_CODES else default, is_torch


def create(
    function: str,
    entry_point: str,
    arguments: Sequence[Any],
    shape: tuple[int, ...],
    dtypes: tuple[DTypeLike, str],
    out: Any,
    part: tuple[slice, ...] = (),
    **names: str,
) -> Any:
    """`dtypes` has the one asked for, and the default. Outside a `part` there are zeros.

    `names` has Python's name for C's.
    """
    if math.prod(filter(None, shape)) >= 2**63:
        raise ValueError(f"{function}: `shape` must have under 2^63 elements, but is {list(shape)}")
    dtype, default = dtypes
    default, is_torch = wanted_dtype(function, dtype, out, default)
    with explained(function, None, selfRef="out", **names):
        if out is None:
            if is_torch:
                _arrays.bind_torch()
            out = _native.empty(default, shape, is_torch)
        with _arrays.writable(out, f"{function}: `out`") as target:
            if dtype is not None and _dtypes.name_of(target.dtype) != default:
                raise TypeError(
                    f"{function}: `out` must have dtype {default}, but has {target.dtype}"
                )
            if tuple(target.shape) != shape:
                raise ValueError(
                    f"{function}: `out` must have shape {list(shape)}, but has {list(target.shape)}"
                )
            if part:
                _native.call("InplaceZero", (target,))
            to = target[part] if part else target
            in_place = entry_point.startswith("Inplace")
            _native.call(entry_point, (to, *arguments) if in_place else (*arguments, to))
    return out
