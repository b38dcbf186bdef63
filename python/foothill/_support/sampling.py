"""The inputs that `ulp` tries."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._typing import NumPyArray
from .errors import UsageError

BATCH = 1 << 15
MOST_LINEAR_RATIO = 1e4


def float_info(dtype: np.dtype[Any]) -> Any:
    return (sys.modules["ml_dtypes"] if dtype.name == "bfloat16" else np).finfo(dtype)


class Interval:
    """The finite values of a dtype between two ends, and an axis that shows them."""

    def __init__(self, dtype: np.dtype[Any], low: float, high: float) -> None:
        self.dtype = dtype
        self._bits = np.dtype(f"u{dtype.itemsize}")
        self._sign = 1 << (8 * dtype.itemsize - 1)
        self._first, self._last = self._rank(low, inward=1), self._rank(high, inward=-1)
        if self._first > self._last:
            raise UsageError(f"--range must hold a finite {dtype.name}, but is {low} {high}")
        self.count = self._last - self._first + 1
        self.low, self.high = map(float, self._values(np.array([self._first, self._last])))
        near, far = sorted((abs(self.low), abs(self.high)))
        if (self.low > 0 or self.high < 0) and far > near * MOST_LINEAR_RATIO:
            self.scale = "log" if self.low > 0 else "negative log"
        else:
            crosses_zero = self.low <= 0 <= self.high
            self.scale = "symlog" if crosses_zero and far > MOST_LINEAR_RATIO else "linear"
        self.ends = tuple(map(float, self.position(np.array([self.low, self.high]))))

    def _rank(self, end: float, *, inward: int) -> int:
        """Neighbouring values have neighbouring ranks, and zero has 0."""
        largest = float(float_info(self.dtype).max)
        value = np.array(min(max(end, -largest), largest)).astype(self.dtype)
        bits = int(value.view(self._bits))
        rank = bits if bits < self._sign else self._sign - bits
        return rank + inward if (end - float(value)) * inward > 0 else rank

    def _values(self, ranks: NumPyArray) -> NumPyArray:
        signs = (ranks < 0).astype(self._bits) * self._bits.type(self._sign)
        return np.asarray(np.abs(ranks).astype(self._bits) | signs).view(self.dtype)

    def position(self, values: NumPyArray) -> NumPyArray:
        """Along the axis. "symlog" is linear between -10 and 10."""
        x = values.astype(np.float64)
        if self.scale == "linear":
            return x
        if self.scale == "symlog":
            return np.where(np.abs(x) < 10, x / 10, np.sign(x) * np.log10(np.maximum(np.abs(x), 1)))
        return np.asarray(np.sign(x) * np.log10(np.abs(x)))

    def _along_axis(self, shares: NumPyArray) -> NumPyArray:
        x = self.ends[0] * (1 - shares) + self.ends[1] * shares
        if self.scale == "symlog":
            x = np.where(np.abs(x) < 1, x * 10, np.sign(x) * 10 ** np.abs(x))
        elif self.scale != "linear":
            x = 10**x if self.scale == "log" else -(10**-x)
        return np.asarray(np.clip(x, self.low, self.high)).astype(self.dtype)

    def every_value(self) -> Iterator[tuple[NumPyArray, ...]]:
        for start in range(self._first, self._last + 1, BATCH):
            yield (self._values(np.arange(start, min(start + BATCH, self._last + 1))),)

    def _draw(self, random: np.random.Generator, count: int) -> NumPyArray:
        """Three in four are even along the axis. The rest are even over the dtype's values, and
        so reach every exponent."""
        values = self._along_axis(random.random(count))
        ranks = random.integers(self._first, self._last, len(values[3::4]), endpoint=True)
        values[3::4] = self._values(ranks)
        return values

    def samples(self, count: int, arity: int, seed: int) -> Iterator[tuple[NumPyArray, ...]]:
        random = np.random.default_rng(seed)
        for start in range(0, count, BATCH):
            size = min(BATCH, count - start)
            batch = tuple(random.permutation(self._draw(random, size)) for _ in range(arity))
            if start == 0:
                for values in batch:
                    values[:2] = (self.low, self.high)[:size]
            yield batch
