"""What every task on a block has in common."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import _dtypes, _native, _settings


@dataclass(frozen=True)
class Task:
    """Calls a function with the engine that was chosen when the task was made."""

    function: Callable[..., Any]
    engine: str | None = field(default_factory=_native.ENGINE.get)

    @property
    def __name__(self) -> str:  # For Dask's keys.
        return getattr(self.function, "__name__", "foothill")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        token = _native.choose_engine(self.engine)
        if not _settings.threads_are_chosen():  # Dask already has a task on every core.
            _native.override_num_threads(1)
        try:
            return self.function(*args, **kwargs)
        finally:
            _native.override_num_threads(0)
            _native.ENGINE.reset(token)


def meta_of(rank: int, dtype: Any) -> Any:
    """What tells Dask the kind of an array's blocks."""
    return np.empty((0,) * rank, _dtypes.in_numpy(dtype) if isinstance(dtype, str) else dtype)


def require_sizes(function: str, array: Any, *axes: int) -> None:
    """Those along `axes`, or all."""
    if any(math.isnan(array.shape[axis]) for axis in axes or range(array.ndim)):
        raise ValueError(
            f"{function}: the sizes that it uses must be known, but an array has shape "
            f"{list(array.shape)}; call compute_chunk_sizes() on it"
        )


def refuse_out(function: str, out: Any) -> None:
    if out is not None:
        raise TypeError(f"{function}: `out` must be None, since the result is a lazy Dask array")
