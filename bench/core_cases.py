"""The cases of Polar, Real and Cross, and the cost of a small call."""

import timeit
from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import torch

from .frameworks import with_jax, with_numpy, with_torch
from .native import Array, Native
from .recipe import SIZES, Built, Recipe, bandwidth, into_last, ours
from .timing import Contender


def _polar_into_parts(xp: Any, r: Any, angle: Any, cos: Any, sin: Any, out: Any) -> None:
    xp.multiply(r, xp.cos(angle, out=cos), out=out.real)
    xp.multiply(r, xp.sin(angle, out=sin), out=out.imag)


def _polar_by_scaling(r: Any, angle: Any, cos: Any, sin: Any, out: Any) -> None:
    torch.mul(r, torch.complex(torch.cos(angle, out=cos), torch.sin(angle, out=sin)), out=out)


def _polar_by_complex(r: Any, angle: Any, cos: Any, sin: Any, re: Any, im: Any, out: Any) -> None:
    torch.mul(r, torch.cos(angle, out=cos), out=re)
    torch.mul(r, torch.sin(angle, out=sin), out=im)
    torch.complex(re, im, out=out)


def _polar_in_jax(r: Any, angle: Any, *, hoist: bool) -> Any:
    both = jnp.cos(angle), jnp.sin(angle)
    cos, sin = jax.lax.optimization_barrier(both) if hoist else both
    return jax.lax.complex(r * cos, r * sin)


def _polar(period: int | None, angles: tuple[float, float], native: Native, size: int) -> Built:
    shape = (size,) if period is None else (size // period, period)
    r = native.uniform(shape, np.float32, 0, 2)
    angle = native.uniform(shape[-1:], np.float32, *angles)
    cos, sin = (native.zeros(angle.shape, np.float32) for _ in range(2))
    re, im = (cos, sin) if period is None else (native.zeros(shape, np.float32) for _ in range(2))
    out = native.zeros(shape, np.complex64)
    arrays = (r, angle, cos, sin, out)
    contenders = [
        ours(native.operator("Polar", r, angle, out)),
        with_torch("polar", into_last(torch.polar), r, angle, out),
        with_torch("into parts", partial(_polar_into_parts, torch), *arrays),
        with_torch("complex", _polar_by_complex, r, angle, cos, sin, re, im, out),
        with_jax("complex", partial(_polar_in_jax, hoist=False), r, angle),
        *with_numpy("into parts", partial(_polar_into_parts, np), *arrays, threads=native.threads),
    ]
    if period is not None:
        contenders.append(with_torch("scaling", _polar_by_scaling, *arrays))
        contenders.append(with_jax("hoisted", partial(_polar_in_jax, hoist=True), r, angle))
    elif all(map(native.has, ("Sin", "Mul", "Complex"))):
        steps = [
            native.operator("Sin", angle, sin),
            native.operator("Cos", angle, cos),
            native.operator("Mul", r, cos, re),
            native.operator("Mul", r, sin, im),
            native.operator("Complex", re, im, out),
        ]
        contenders.append(Contender("chain", "five calls", lambda: [step() for step in steps]))
    return out, contenders


def _polar_on_model(native: Native, size: int) -> Built:
    r = native.uniform((size,), np.float32, 0, 2)
    angle = native.uniform((size,), np.float32, -100, 100)
    out = native.zeros((size,), np.complex64)
    return out, [
        ours(native.on_model(native.operator("Polar", r, angle, out))),
        with_torch("polar", into_last(torch.polar), r, angle, out),
    ]


def _real(native: Native, size: int) -> Built:
    z = native.uniform((2 * size,), np.float32, -1, 1).view(np.complex64)
    out = native.zeros((size,), np.float32)
    return out, [
        ours(native.operator("Real", z, out)),
        with_torch("copy_", torch.Tensor.copy_, out, z.real),
        *with_numpy("copyto", np.copyto, out, z.real, threads=native.threads),
        with_jax("real", jnp.real, z),
        bandwidth(native, 3 * out.nbytes),
    ]


def _cross_in_numpy(a: Array, b: Array, spare: Array, out: Array) -> None:
    """Components first. Unlike np.cross, it allocates nothing."""
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        np.multiply(a[j], b[k], out=out[i])
        np.subtract(out[i], np.multiply(a[k], b[j], out=spare[0]), out=out[i])


def _cross(axis: int, native: Native, size: int) -> Built:
    shape = (3, size // 3) if axis == 0 else (size // 3, 3)
    a, b = (native.uniform(shape, np.float32, -1, 1) for _ in range(2))
    out = native.zeros(shape, np.float32)
    by_component = [np.moveaxis(array, axis, 0) for array in (a, b, out)]
    by_component.insert(2, native.zeros((1, size // 3), np.float32))
    return out, [
        ours(native.operator("LinalgCross", a, b, axis, out)),
        with_torch("linalg.cross", into_last(partial(torch.linalg.cross, dim=axis)), a, b, out),
        *with_numpy("by component", _cross_in_numpy, *by_component, threads=native.threads, axis=1),
        with_jax("cross", partial(jnp.cross, axis=axis), a, b),
        bandwidth(native, 3 * out.nbytes),
    ]


def _small_add(native: Native, size: int) -> Built:
    """Each side loops in its own language, so that only the calls are timed."""
    calls = 10_000
    a, b = (native.uniform((size,), np.float32, -1, 1) for _ in range(2))
    out = native.zeros((size,), np.float32)
    timer = timeit.Timer("add(a, b, out)", globals={"add": np.add, "a": a, "b": b, "out": out})
    return out, [
        ours(native.operator("Add", a, b, 1.0, out, times=calls), calls),
        Contender("NumPy", "add", partial(timer.timeit, calls), calls=calls),
    ]


def recipes() -> Iterator[Recipe]:
    yield Recipe("Polar float32", "Polar", partial(_polar, None, (-100, 100)))
    # The C library, which `torch.polar` calls, is quicker for small angles.
    for name, angles in ("within ±π", (-np.pi, np.pi)), ("from 0 to 1", (0, 1)):
        yield Recipe(f"Polar, angles {name}", "Polar", partial(_polar, None, angles))
    yield Recipe(
        "Polar, angles to 1e9", "Polar", partial(_polar, None, (-1e9, 1e9)), sizes=SIZES[:1]
    )
    yield Recipe("Polar, angle [1024]", "Polar", partial(_polar, 1024, (-100, 100)))
    yield Recipe("Polar on the AI Core model", "Polar", _polar_on_model)
    yield Recipe("Real complex64", "Real", _real)
    yield Recipe("Cross [N,3]", "LinalgCross", partial(_cross, 1))
    yield Recipe("Cross [3,N]", "LinalgCross", partial(_cross, 0))
    yield Recipe("Add, 8 elements", "Add", _small_add, sizes=(8,))
