"""The Python package against PyTorch, with the result allocated by the call."""

import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch

import foothill

from .frameworks import tensor, with_torch
from .native import Array, Native
from .recipe import Built, Recipe, into_last
from .timing import Contender

SMALL = 8
SMALL_CALLS = 2000


@dataclass(frozen=True)
class Function:
    name: str
    operator: str
    in_torch: Callable[..., Any]
    inputs: int
    attributes: tuple[int, ...] = ()

    @property
    def ours(self) -> Any:
        return getattr(foothill, self.name.lower())

    def arrays(self, native: Native, size: int) -> list[Array]:
        shape = (-(-size // 3), 3) if self.name == "Cross" else (size,)
        return [native.uniform(shape, np.float32, -1, 1) for _ in range(self.inputs)]


POLAR = Function("Polar", "Polar", torch.polar, 2)
ACOS = Function("Acos", "Acos", torch.acos, 1)
CROSS = Function("Cross", "LinalgCross", torch.linalg.cross, 2, (-1,))
ADD = Function("Add", "Add", torch.add, 2)


def _allocating(group: str, function: Callable[..., Any], operands: list[Any]) -> Contender:
    job = partial(function, *operands)
    return Contender(group, "allocating", job, lambda: np.asarray(job()))


def _large(function: Function, native: Native, size: int) -> Built:
    arrays = function.arrays(native, size)
    tensors = list(map(tensor, arrays))
    model = function.ours(*arrays)
    out = native.zeros(model.shape, model.dtype)
    in_c = native.operator(function.operator, *arrays, *function.attributes, out)
    return out, [
        _allocating("Foothill", function.ours, tensors),
        _allocating("PyTorch", function.in_torch, tensors),
        Contender("C", "aclnn", in_c),
        with_torch("into out", into_last(function.in_torch), *arrays, out),
    ]


def _looping(group: str, function: Callable[..., Any], calls: list[list[Any]]) -> Contender:
    """Makes each of `calls` in turn, in a loop that costs next to nothing."""
    names = {f"x{i}_{j}": x for i, operands in enumerate(calls) for j, x in enumerate(operands)}
    lines = [
        f"f({', '.join(f'x{i}_{j}' for j in range(len(operands)))})"
        for i, operands in enumerate(calls)
    ]
    timer = timeit.Timer("; ".join(lines), globals=names | {"f": function})
    job = partial(timer.timeit, SMALL_CALLS // len(calls))
    return Contender(group, "call", job, lambda: np.asarray(function(*calls[0])), SMALL_CALLS)


def _small(function: Function, kind: str, native: Native, size: int) -> Built:
    # More shapes than a function keeps plans for.
    sizes = range(1, 2 * size + 1) if kind == "changing tensors" else [size]
    arrays = [function.arrays(native, count) for count in sizes]
    tensors = [list(map(tensor, operands)) for operands in arrays]
    return function.ours(*arrays[0]), [
        _looping("Foothill", function.ours, arrays if kind == "arrays" else tensors),
        _looping("PyTorch", function.in_torch, tensors),
    ]


def _haversine(lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
    across = np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6371.0 * np.arcsin(np.sqrt(np.sin((lat2 - lat1) / 2) ** 2 + across))


def _fused(dtype: type, native: Native, size: int) -> Built:
    """The function runs on stand-ins at every call, which a small pass must make up for."""
    points = [native.uniform((size,), dtype, -1, 1) for _ in range(4)]
    return _haversine(*points), [
        _looping("Foothill", foothill.fuse(_haversine), [points]),
        _looping("NumPy", _haversine, [points]),
    ]


def _torch_after_ours(native: Native, size: int) -> Built:
    """Only PyTorch's call is timed. The control leaves no idle thread of ours behind."""
    x, ours, out = (tensor(native.uniform((size,), np.float32, -1, 1)) for _ in range(3))

    def acos_on(threads: int) -> None:
        foothill.set_num_threads(threads)
        foothill.acos(x, out=ours)
        foothill.set_num_threads(native.threads)

    job = partial(torch.sin, x, out=out)
    return out.numpy(), [
        Contender("Foothill", "after ours", job, before=partial(acos_on, native.threads)),
        Contender("control", "after ours on one thread", job, before=partial(acos_on, 1)),
    ]


def recipes() -> Iterator[Recipe]:
    for function in (POLAR, ACOS, CROSS):
        yield Recipe(f"Python {function.name}", function.operator, partial(_large, function))
    small = [(f, kind) for kind in ("arrays", "tensors") for f in (ADD, POLAR, ACOS, CROSS)]
    for function, kind in (*small, (ADD, "changing tensors")):
        name = f"Python {function.name}, small {kind}"
        yield Recipe(name, function.operator, partial(_small, function, kind), sizes=(SMALL,))
    for dtype in (np.float32, np.float64):
        name = f"Python fused haversine, {dtype.__name__}"
        yield Recipe(name, "Sin Cos Asin Sqrt PowTensorTensor", partial(_fused, dtype), (1000,))
    yield Recipe("Python, torch.sin after Acos", "Acos", _torch_after_ours)
