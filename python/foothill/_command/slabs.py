"""A call on arrays of any size, made a slab at a time so that its memory is bounded."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays
from .._support.errors import CommandError, refusals_reported

SLAB_ELEMENTS = 1 << 20
SAMPLE_SIZE = 4  # Along each axis: more than the 3 that cross takes.

Index = tuple[slice, ...]


def _cuts(shape: tuple[int, ...]) -> Iterator[Index]:
    """Consecutive pieces of an array in C order."""
    if not shape:
        yield ()
    elif math.prod(shape) > 0:
        inner = math.prod(shape[1:])
        step = max(SLAB_ELEMENTS // inner, 1)
        for start in range(0, shape[0], step):
            for rest in _cuts(shape[1:]):
                yield (slice(start, min(start + step, shape[0])), *rest)


def _part(array: NDArray[Any], index: Index) -> NDArray[Any]:
    """What broadcasts to that piece of the result."""
    cuts = [slice(None)] * array.ndim
    for axis in range(-min(array.ndim, len(index)), 0):
        if array.shape[axis] != 1:
            cuts[axis] = index[axis]
    return array[tuple(cuts)] if cuts else array


class SlabbedCall:
    """Constructing it checks the arguments, and finds the result's dtype and shape."""

    def __init__(self, function: Callable[..., Any], arguments: dict[str, Any]) -> None:
        self._function, self._arguments = function, arguments
        self._arrays = {k: x for k, x in arguments.items() if isinstance(x, np.ndarray)}
        try:
            shape = np.broadcast_shapes(*(x.shape for x in self._arrays.values()))
        except ValueError:
            listed = " and ".join(f"`{k}` {list(x.shape)}" for k, x in self._arrays.items())
            raise CommandError(
                f"{function.__name__}: the shapes must broadcast, and to fewer than 2^63 elements, "
                f"but are {listed}"
            ) from None
        with refusals_reported():
            try:
                sample = self._call(lambda x: _part(x, (slice(SAMPLE_SIZE),) * x.ndim))
            except ValueError:  # Again, so that the message has the files' shapes.
                self._call(lambda x: _arrays.stand_in(x.dtype, x.shape))
                raise
        self.dtype = sample.dtype
        self.shape = shape[len(shape) - sample.ndim :]

    @property
    def prefers_fortran(self) -> bool:
        """Whether that order would read the largest inputs from start to end."""
        most = max((x.size for x in self._arrays.values()), default=0)
        largest = [x for x in self._arrays.values() if x.size == most]
        return bool(largest) and not any(x.flags.c_contiguous for x in largest)

    def _call(self, cut: Callable[[NDArray[Any]], NDArray[Any]]) -> NDArray[Any]:
        parts = {name: cut(array) for name, array in self._arrays.items()}
        return np.asarray(self._function(**self._arguments | parts))

    def _slab(self, index: Index) -> NDArray[Any]:
        read, kept = list(index), [slice(None)] * len(index)
        if (axis := self._arguments.get("axis")) is not None:  # It needs the whole of that axis.
            if axis >= 0:  # An axis of the first operand, whose rank may be lower.
                axis -= next(iter(self._arrays.values())).ndim
            read[axis], kept[axis] = kept[axis], read[axis]
        with refusals_reported():
            return _part(self._call(lambda x: _part(x, tuple(read))), tuple(kept))

    def pieces(self, *, fortran: bool) -> Iterator[memoryview]:
        """The result's bytes, in order."""
        direction = -1 if fortran else 1
        for index in _cuts(self.shape[::direction]):
            yield self._slab(index[::direction]).ravel("F" if fortran else "C").view(np.uint8).data
