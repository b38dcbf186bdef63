"""The tolerance of a floating output that the cases file gives none.

Its absolute part follows the size of the expected values, so that small ones cannot be anything.
Where they are small because large terms cancel, further calls of the golden function show that.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from .. import _dtypes
from .._support.sampling import float_info
from .._typing import NumPyArray
from . import data, golden
from .calling import Call
from .model import Case, Tolerance
from .targets import Arrays

USUAL_ERRORS = {"bfloat16": 8e-3, "float16": 1e-3, "float32": 1e-4, "float64": 1e-12}
FEW_ELEMENTS = 64
REDRAWS = 8


def _is_floating(array: NumPyArray) -> bool:
    return _dtypes.kind_of(array.dtype.name) >= _dtypes.FLOAT


def _widened(array: NumPyArray) -> NumPyArray:
    return array.astype(np.complex128 if np.iscomplexobj(array) else np.float64).reshape(-1)


def _magnitudes(*arrays: NumPyArray) -> NumPyArray:
    """Zeros and what is not finite say nothing of a scale."""
    sizes = np.abs(np.concatenate([np.empty(0), *map(_widened, arrays)]))
    return np.asarray(sizes[np.isfinite(sizes) & (sizes > 0)])


def _size(magnitudes: NumPyArray) -> float:
    """The largest, if they are evenly spread. It is at most 1, so that a few cannot dominate."""
    return min(1.0, 2 * float(np.minimum(magnitudes, 1).mean())) if magnitudes.size else 0.0


def _nudged(array: NumPyArray, directions: NumPyArray) -> NumPyArray:
    """Each part moved to a neighbouring value. Zeros and the dtype's extremes stay."""
    parts = array.reshape(-1).view(_dtypes.in_numpy(data.part_dtype(array.dtype.name)))
    steps = np.resize(directions, parts.size).astype(f"i{parts.itemsize}")
    moved = (parts.view(steps.dtype) + steps).view(parts.dtype)
    stays = (parts == 0) | ~np.isfinite(parts) | ~np.isfinite(moved)
    return np.where(stays, parts, moved).view(array.dtype).reshape(array.shape)


class DefaultTolerance:
    """For tensor `item` of output `index`, whose dtype is `dtype`."""

    def __init__(self, call: Call, index: int, item: int, dtype: str) -> None:
        self._call, self._index, self._item = call, index, item
        self._expected = call.expected[index][item]
        self._usual = USUAL_ERRORS[data.part_dtype(dtype)]
        self._step = float(float_info(_dtypes.in_numpy(data.part_dtype(dtype))).smallest_subnormal)

    def _for_size(self, size: float) -> Tolerance:
        return Tolerance(absolute=max(self._usual * size, self._step), relative=self._usual)

    @cached_property
    def _own_magnitudes(self) -> NumPyArray:
        return _magnitudes(self._expected)

    @cached_property
    def _own_size(self) -> float:
        inputs = (x for items in self._call.inputs for x in items if _is_floating(x))
        return _size(self._own_magnitudes) or _size(_magnitudes(*inputs))

    def plain(self) -> Tolerance:
        return self._for_size(self._own_size)

    def with_cancellation(self) -> tuple[Tolerance, NumPyArray]:
        """It costs more, and is never stricter. Each element may use its own absolute part."""
        size = max(self._own_size, _size(_magnitudes(*self._redrawn())))
        most = self._usual * self._own_magnitudes.max(initial=1)
        return self._for_size(size), np.minimum(self._sensitivity(), most)

    def _golden(self, case: Case, inputs: Arrays) -> NumPyArray | None:
        """None if there is no function, or it does not take inputs that the case did not give."""
        op = self._call.target.definition
        with suppress(golden.GoldenError, IndexError):
            if case.golden and not case.has_stored_results(op):
                result = golden.results_of(case, op, inputs)[self._index][self._item]
                return _widened(result) if result.size == self._expected.size else None
        return None

    def _redrawn(self) -> Iterator[NumPyArray]:
        """A few results may all be near 0 by chance, as a sum of drawn values is."""
        case = self._call.case
        for extra in range(1, REDRAWS + 1) if self._expected.size < FEW_ELEMENTS else ():
            other = replace(case, seed=case.seed + extra)
            if (result := self._golden(other, data.inputs_of(other))) is not None:
                yield result

    def _sensitivity(self) -> NumPyArray:
        """How far each result moves if the inputs are off by one step of their dtypes."""
        inputs, expected = self._call.inputs, _widened(self._expected)
        random, total = np.random.default_rng(0), np.zeros(expected.size)
        for place, items in enumerate(inputs):
            if not any(map(_is_floating, items)):
                continue
            directions = [random.integers(0, 2, 2 * x.size, np.int8) * 2 - 1 for x in items]
            moves = []
            for sign in (1, -1):
                nudged = [_nudged(x, sign * d) for x, d in zip(items, directions, strict=True)]
                result = self._golden(
                    self._call.case, [*inputs[:place], nudged, *inputs[place + 1 :]]
                )
                moves.append(np.abs((expected if result is None else result) - expected))
            # A jump, as of floor, lies on one side only, and excuses nothing.
            total += np.nan_to_num(np.minimum(*moves), posinf=0)
        return total
