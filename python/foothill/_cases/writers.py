"""Which core wrote each element of an output, from the record of a launch."""

import numpy as np

from .. import _dtypes
from .._kit import memory
from .._kit.launches import Launch
from .._typing import NumPyArray

Runs = list[list[int]]  # The first byte, the end, and the block.


def runs_of(launches: list[Launch], outputs: list[NumPyArray]) -> list[Runs | None]:
    """None where the record does not say. A built-in's last launch writes its result."""
    if launches and launches[-1]["writers_complete"]:
        recorded = launches[-1]["writers"]
        if len(recorded) == len(outputs):
            return list(recorded)
    return [None] * len(outputs)


def covers(runs: Runs, output: NumPyArray) -> bool:
    return sum(end - begin for begin, end, _ in runs) == output.nbytes


def core_of(runs: Runs, output: NumPyArray, index: tuple[int, ...], part: str | None) -> int | None:
    byte = int(np.ravel_multi_index(index, output.shape)) * output.itemsize if index else 0
    byte += output.itemsize // 2 * (part == "imaginary")
    return next((block for begin, end, block in runs if begin <= byte < end), None)


def unwritten(runs: Runs, output: NumPyArray) -> NumPyArray | None:
    """A flat mask. The model sees no raw pointer, so an element must also look untouched."""
    if covers(runs, output):
        return None
    unseen = np.ones(output.nbytes, bool)
    for begin, end, _ in runs:
        unseen[begin:end] = False
    untouched = output.reshape(-1).view(np.uint8) == memory.device_bytes(output.nbytes)
    if _dtypes.kind_of(output.dtype.name) < _dtypes.FLOAT and (unseen & ~untouched).any():
        return None  # A raw pointer was used, and may have written the mark as a value.
    return np.asarray((unseen & untouched).reshape(output.size, -1).all(1))
