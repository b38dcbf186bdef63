"""What Polar should compute."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def golden(length: NDArray[Any], angle: NDArray[Any]) -> NDArray[Any]:
    wide = angle.astype(np.float64)
    # By parts, since a complex product would turn an infinite length into NaN.
    result = np.empty(np.broadcast_shapes(length.shape, angle.shape), np.complex128)
    result.real = length * np.cos(wide)
    result.imag = length * np.sin(wide)
    return result
