"""The types of the public functions' arguments."""

from collections.abc import Sequence
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray


class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...


class SupportsDask(Protocol):
    def __dask_graph__(self) -> Any: ...


Number: TypeAlias = bool | int | float | complex
Scalar: TypeAlias = Number | np.generic
NumPyArray: TypeAlias = NDArray[Any]
NumPyOperand: TypeAlias = NumPyArray | Scalar | Sequence[Any]
Operand: TypeAlias = NumPyOperand | SupportsDLPack | SupportsDask
Axes: TypeAlias = SupportsIndex | Sequence[SupportsIndex]
Shape: TypeAlias = Axes
DTypeLike: TypeAlias = Any  # NumPy's, PyTorch's, or a name. PyTorch need not be installed.
