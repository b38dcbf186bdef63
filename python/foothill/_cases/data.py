"""The values of a case's inputs."""

import math
import zlib

import numpy as np

from .. import _dtypes
from .._support.sampling import float_info
from .._typing import NumPyArray
from . import files
from .model import Case, Drawn, Input, Stored
from .targets import Arrays

SPECIAL_SHARE = 8  # One element in so many.


def part_dtype(dtype: str) -> str:
    return {"complex64": "float32", "complex128": "float64"}.get(dtype, dtype)


def integer_limits(dtype: str) -> tuple[int, int]:
    return (0, 1) if dtype == "bool" else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def usual_range(dtype: str) -> tuple[float, float]:
    if _dtypes.kind_of(dtype) >= _dtypes.FLOAT:
        return -1.0, 1.0
    low, high = integer_limits(dtype)
    return max(low, -100), min(high, 100)


def _special_values(dtype: str) -> NumPyArray:
    own = _dtypes.in_numpy(dtype)
    if _dtypes.kind_of(dtype) < _dtypes.FLOAT:
        return np.array([*integer_limits(dtype), 0], own)
    info = float_info(own)
    sizes = [math.inf, 0.0, float(info.max), float(info.tiny), float(info.smallest_subnormal)]
    return np.array([math.nan, *(sign * size for size in sizes for sign in (1, -1))]).astype(own)


def _draw(drawn: Drawn, dtype: str, count: int, random: np.random.Generator) -> NumPyArray:
    own = _dtypes.in_numpy(dtype)
    if (part := part_dtype(dtype)) != dtype:
        return _draw(drawn, part, 2 * count, random).view(own)
    values: NumPyArray
    if _dtypes.kind_of(dtype) < _dtypes.FLOAT:
        values = random.integers(int(drawn.low), int(drawn.high), count, own, endpoint=True)
    else:
        shares = random.random(count)
        values = drawn.low * (1 - shares) + drawn.high * shares  # high - low might overflow.
        values = values.clip(drawn.low, drawn.high, out=values).astype(own)
    if drawn.special:
        special = _special_values(dtype)
        places = random.permutation(count)[: max(count // SPECIAL_SHARE, len(special))]
        values[places] = np.resize(special, len(places))
    return values


def _array(tensor: Input, seed: list[int]) -> NumPyArray:
    source, own = tensor.source, _dtypes.in_numpy(tensor.dtype)
    if isinstance(source, Drawn):
        values = _draw(source, tensor.dtype, math.prod(tensor.shape), np.random.default_rng(seed))
        return values.reshape(tensor.shape)
    if isinstance(source, Stored):
        values = np.array(files.mapped(source.path, tensor.dtype, source.shape), own, order="C")
    else:
        values = np.array(source, own)
    return np.resize(values.ravel(), tensor.shape)  # A sweep repeats or cuts them.


def inputs_of(case: Case) -> Arrays:
    """Each has a stream of its own, so that a change to one leaves the others as they were."""
    return [
        [_array(x, [case.seed, zlib.crc32(name.encode()), i]) for i, x in enumerate(items)]
        for name, items in case.inputs.items()
    ]
