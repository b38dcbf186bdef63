"""Whole programs from Python, against `torch.compile`, `jax.jit` and numba."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import jax.numpy as jnp
import numba
import numpy as np
import torch

import foothill

from . import numba_loops
from .frameworks import tensor, with_jax
from .native import Array, Native
from .recipe import Built, Recipe
from .targets import PROGRAM_PREFIX, PROGRAM_SIZES, WITH_GRADIENT
from .timing import Contender

ROW = 1024


def polynomial(_: Any, x: Any) -> Any:
    total = numba_loops.COEFFICIENTS[0]
    for coefficient in numba_loops.COEFFICIENTS[1:]:
        total = total * x + coefficient
    return total


def haversine(xp: Any, lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
    across = xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) * 0.5) ** 2
    return 12742.0 * xp.asin(xp.sqrt(xp.sin((lat2 - lat1) * 0.5) ** 2 + across))


def angles(xp: Any, a: Any, b: Any) -> Any:
    lengths = xp.linalg.vector_norm(a, axis=-1) * xp.linalg.vector_norm(b, axis=-1)
    return xp.acos(xp.clip((a * b).sum(-1) / lengths, -1, 1))


def rms_norm(xp: Any, x: Any, weight: Any) -> Any:
    return x * (1 / xp.sqrt((x * x).mean(-1, keepdims=True) + 1e-6)) * weight


def vectors(count: int, low: float = -1, high: float = 1) -> Callable[[Native, int], list[Array]]:
    return lambda native, size: [
        native.uniform((size,), np.float32, low, high) for _ in range(count)
    ]


def rows(count: int, length: int, low: float = -1) -> Callable[[Native, int], list[Array]]:
    return lambda native, size: [
        native.uniform((size // length, length), np.float32, low, 1) for _ in range(count)
    ]


@dataclass(frozen=True)
class Program:
    name: str
    formula: Callable[..., Any]  # Of a namespace, and then the arrays.
    loop: Callable[..., None]
    inputs: Callable[[Native, int], list[Array]]
    tolerance: float = 1e-5


PROGRAMS = (
    Program("polynomial", polynomial, numba_loops.polynomial, vectors(1)),
    Program(
        "arithmetic",
        lambda _, a, b, c: (a + b) * (a - c) + 2 * b * c - a,
        numba_loops.arithmetic,
        vectors(3),
    ),
    Program("haversine", haversine, numba_loops.haversine, vectors(4, -1.2, 1.2), 1e-4),
    # The peers add up in single precision.
    Program(
        "squared distance",
        lambda _, a, b: ((a - b) ** 2).sum(),
        numba_loops.squared_distance,
        vectors(2),
        1e-2,
    ),
    Program("angles", angles, numba_loops.angles, rows(2, 3), 1e-3),
    Program(
        "RMS norm",
        rms_norm,
        numba_loops.rms_norm,
        lambda native, size: rows(1, ROW)(native, size) + vectors(1)(native, ROW),
    ),
    Program(
        "entropy", lambda xp, p: -(p * xp.log(p)).sum(-1), numba_loops.entropy, rows(1, ROW, 1e-3)
    ),
    Program("tanh", lambda xp, x: xp.tanh(x), numba_loops.tanh, vectors(1, -5, 5)),
    Program(
        "complex exp",
        lambda xp, z: xp.exp(z),
        numba_loops.exp,
        lambda native, size: [vectors(1, -3, 3)(native, 2 * size)[0].view(np.complex64)],
    ),
)


def _after_first_call(make: Callable[[], Contender]) -> Contender:
    start = time.perf_counter()
    contender = make()
    contender.job()
    return replace(contender, first_seconds=time.perf_counter() - start)


def _returning(group: str, job: Callable[[], Any]) -> Contender:
    return Contender(group, "compiled", job, lambda: np.asarray(job()))


def _compiled(formula: Callable[..., Any]) -> Any:
    torch.compiler.reset()
    return torch.compile(partial(formula, torch), fullgraph=True, dynamic=False)


def _forward(program: Program, native: Native, size: int) -> Built:
    arrays = program.inputs(native, size)
    formula = program.formula
    ours = _after_first_call(
        lambda: _returning("Foothill", partial(foothill.fuse(partial(formula, np)), *arrays))
    )
    model = np.asarray(ours.job())
    out = native.zeros(model.shape or (1,), model.dtype)
    jit = numba.njit(fastmath=True, error_model="numpy", parallel=native.threads > 1)
    peers = (
        lambda: _returning("torch.compile", partial(_compiled(formula), *map(tensor, arrays))),
        lambda: with_jax("jit", partial(formula, jnp), *arrays),
        lambda: Contender("numba", "compiled", partial(jit(program.loop), *arrays, out)),
    )
    return out, [ours, *map(_after_first_call, peers)]


def _with_gradient(native: Native, size: int) -> Built:
    """The points are apart, since the slope is infinite where they meet."""
    ranges = ((-0.7, -0.1), (-0.7, -0.1), (0.1, 0.7), (0.1, 0.7), (-1, 1))
    *points, weights = (tensor(native.uniform((size,), np.float32, *own)) for own in ranges)
    points = [x.requires_grad_() for x in points]

    def both(function: Any) -> Any:
        return torch.autograd.grad(function(*points), points, weights)[0]

    makers = (
        lambda: _returning("Foothill", partial(both, foothill.fuse(partial(haversine, torch)))),
        lambda: _returning("torch.compile", partial(both, _compiled(haversine))),
    )
    return native.zeros((size,), np.float32), list(map(_after_first_call, makers))


def recipes(threads: int) -> Iterator[Recipe]:
    sizes = (PROGRAM_SIZES[threads > 1],)
    for program in PROGRAMS:
        build = partial(_forward, program)
        yield Recipe(PROGRAM_PREFIX + program.name, "", build, sizes, program.tolerance)
    yield Recipe(PROGRAM_PREFIX + WITH_GRADIENT, "", _with_gradient, sizes, 1e-2)
