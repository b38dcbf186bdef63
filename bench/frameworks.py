"""PyTorch, NumPy and JAX at their best: same memory, same threads, no allocation."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import jax
import ml_dtypes
import numpy as np
import torch

from .native import Array
from .timing import Contender

jax.config.update("jax_enable_x64", val=True)


def tensor(array: Array) -> torch.Tensor:
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def with_torch(name: str, function: Callable[..., object], *arrays: Array) -> Contender:
    return Contender("PyTorch", name, partial(function, *map(tensor, arrays)))


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count)


def with_numpy(
    name: str, function: Callable[..., object], *arrays: Array, threads: int, axis: int = 0
) -> list[Contender]:
    """NumPy has no threads of its own, so it also runs split along `axis` among Python's."""
    contenders = [Contender("NumPy", name, partial(function, *arrays))]
    if threads == 1:
        return contenders
    rank = max(array.ndim for array in arrays)
    pieces = [np.array_split(a, threads, axis) if a.ndim == rank else [a] * threads for a in arrays]
    own, *others = (partial(function, *piece) for piece in zip(*pieces, strict=True))

    def split() -> None:
        futures = [_helpers(threads - 1).submit(job) for job in others]
        own()
        for future in futures:
            future.result()

    return [*contenders, Contender("NumPy", f"{name}, split", split)]


def with_jax(name: str, function: Callable[..., Any], *inputs: Array) -> Contender:
    """Each call is given the last result's buffer to write into."""
    operands = [jax.device_put(array, may_alias=True) for array in inputs]
    jitted = jax.jit(lambda _out, *args: function(*args), donate_argnums=0, keep_unused=True)
    result = jax.jit(function)(*operands)
    compiled = jitted.lower(result, *operands).compile()

    def run() -> None:
        nonlocal result
        result = compiled(result, *operands).block_until_ready()

    return Contender("JAX", name, run, lambda: np.asarray(result))
