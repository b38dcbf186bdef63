"""The tolerance of a floating output that the cases file gives none.

Its absolute part follows the size of the expected values, so that small ones cannot be anything.
Where they are small because large terms cancel, further calls of the golden function show that.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial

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
MOST_FOR_SUMS = 0.01  # Of the size.


def _is_floating(array: NumPyArray) -> bool:
    return _dtypes.kind_of(array.dtype.name) >= _dtypes.FLOAT


def _widened(array: NumPyArray) -> NumPyArray:
    return array.astype(np.complex128 if np.iscomplexobj(array) else np.float64).reshape(-1)


def _size(*arrays: NumPyArray) -> float:
    """The largest magnitude, if they are evenly spread. It is at most 1, so that a few cannot
    dominate. Zeros and what is not finite say nothing of a scale."""
    sizes = np.abs(np.concatenate([np.empty(0), *map(_widened, arrays)]))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    return min(1.0, 2 * float(np.minimum(sizes, 1).mean())) if sizes.size else 0.0


def _nudged(array: NumPyArray, sign: int, seed: int) -> NumPyArray:
    """Each part moved to a neighbouring value, at random. Zeros and the dtype's extremes stay."""
    parts = array.reshape(-1).view(_dtypes.in_numpy(data.part_dtype(array.dtype.name)))
    directions = np.random.default_rng(seed).integers(0, 2, parts.size, np.int8) * 2 - 1
    steps = (sign * directions).astype(f"i{parts.itemsize}")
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
    def _own_size(self) -> float:
        inputs = (x for items in self._call.inputs for x in items if _is_floating(x))
        return _size(self._expected) or _size(*inputs)

    def plain(self) -> Tolerance:
        return self._for_size(self._own_size)

    def with_cancellation(self) -> Tolerance:
        """It costs more, and is never stricter. Both signs of cancellation are needed for a large
        allowance: a softmax of large values is sensitive, and exp(x) grows as x is halved."""
        size = max(self._own_size, _size(*self._redrawn()))
        of_sums = min(self._size_without_signs(), MOST_FOR_SUMS * size / self._usual)
        of_differences = min(self._size_out_of_balance(), 2 * self._sensitivity() / self._usual)
        return self._for_size(max(size, of_sums, of_differences))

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

    def _changed(
        self, change: Callable[[NumPyArray], NumPyArray], places: list[int]
    ) -> list[NumPyArray]:
        """The result, if there is one, with the inputs at `places` changed."""
        inputs = [
            [np.asarray(change(x), x.dtype) if place in places else x for x in items]
            for place, items in enumerate(self._call.inputs)
        ]
        result = self._golden(self._call.case, inputs)
        return [] if result is None else [result]

    @cached_property
    def _floating_places(self) -> list[int]:
        return [i for i, items in enumerate(self._call.inputs) if any(map(_is_floating, items))]

    def _size_without_signs(self) -> float:
        return _size(*self._changed(np.abs, self._floating_places))

    def _size_out_of_balance(self) -> float:
        halved = (self._changed(lambda x: x / 2, [place]) for place in self._floating_places)
        return max((_size(*results) for results in halved), default=0)

    def _sensitivity(self) -> float:
        """How far a result moves, on average, if the inputs are off by one step of their dtypes."""
        expected, total = _widened(self._expected), 0.0
        for place in self._floating_places:
            results = [
                result
                for sign in (1, -1)
                for result in self._changed(partial(_nudged, sign=sign, seed=place), [place])
            ]
            if len(results) == 2:
                # A jump, as of floor, lies on one side only, and excuses nothing.
                moves = np.abs(np.array(results) - expected).min(0)
                total += float(np.nan_to_num(moves, posinf=0).mean())
        return total
