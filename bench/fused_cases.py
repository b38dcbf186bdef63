"""Fused expressions, against PyTorch with buffers for its intermediates, numexpr and `jax.jit`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import jax.numpy as jnp
import numexpr
import numpy as np
import torch

from .frameworks import with_jax, with_torch
from .native import Array, Formula, Native
from .recipe import Built, Recipe, ours
from .timing import Contender

K, B = 2.5, -1.0
DIAMETER = 12742.0  # Of the Earth, in km.


def _with_numexpr(text: str, out: Array, **values: Array | float) -> Contender:
    """Its own constants would be doubles, and so would widen the whole expression."""
    single = {name: np.asarray(value, np.float32) for name, value in values.items()}
    compiled = numexpr.NumExpr(text, [(name, float) for name in single])
    job = partial(compiled, *single.values(), out=out, casting="same_kind", ex_uses_vml=False)
    return Contender("numexpr", "compiled", job)


def _affine(native: Native, size: int) -> Built:
    x = native.uniform((size,), np.float32, -1, 1)
    out = native.zeros((size,), np.float32)
    b = torch.tensor(B)
    return out, [
        ours(native.fused(("Add", ("Mul", K, ("Acos", x)), B, 1.0), out)),
        with_torch(
            "eager", lambda a, to: torch.add(b, torch.acos(a, out=to), alpha=K, out=to), x, out
        ),
        _with_numexpr("k * arccos(x) + b", out, k=K, x=x, b=B),
        with_jax("jit", lambda a: K * jnp.arccos(a) + B, x),
    ]


def _haversine_in_torch(lat1: Any, lon1: Any, lat2: Any, lon2: Any, spare: Any, out: Any) -> None:
    torch.sub(lon2, lon1, out=out).mul_(0.5).sin_().square_()
    out.mul_(torch.cos(lat1, out=spare)).mul_(torch.cos(lat2, out=spare))
    torch.sub(lat2, lat1, out=spare).mul_(0.5).sin_()
    out.addcmul_(spare, spare).sqrt_().asin_().mul_(DIAMETER)


def _haversine_in_jax(lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> Any:
    across = jnp.cos(lat1) * jnp.cos(lat2) * jnp.sin((lon2 - lon1) * 0.5) ** 2
    return DIAMETER * jnp.arcsin(jnp.sqrt(jnp.sin((lat2 - lat1) * 0.5) ** 2 + across))


def _haversine_formula(lat1: Array, lon1: Array, lat2: Array, lon2: Array) -> Formula:
    def haversine(a: Array, b: Array) -> Formula:
        sine = ("Sin", ("Mul", ("Sub", b, a, 1.0), 0.5))
        return ("Mul", sine, sine)

    across = ("Mul", ("Mul", ("Cos", lat1), ("Cos", lat2)), haversine(lon1, lon2))
    return ("Mul", DIAMETER, ("Asin", ("Sqrt", ("Add", haversine(lat1, lat2), across, 1.0))))


def _haversine(native: Native, size: int) -> Built:
    # Short of the antipodes, where the formula loses the digits that contenders are compared in.
    points = [native.uniform((size,), np.float32, -1.2, 1.2) for _ in range(4)]
    spare, out = (native.zeros((size,), np.float32) for _ in range(2))
    text = "d * arcsin(sqrt(sin((p - a) * h)**2 + cos(a) * cos(p) * sin((q - b) * h)**2))"
    names = dict(zip("abpq", points, strict=True))
    return out, [
        ours(native.fused(_haversine_formula(*points), out)),
        with_torch("eager", _haversine_in_torch, *points, spare, out),
        _with_numexpr(text, out, d=DIAMETER, h=0.5, **names),
        with_jax("jit", _haversine_in_jax, *points),
    ]


def recipes() -> Iterator[Recipe]:
    yield Recipe("Fused k acos(x) + b", "Acos Mul", _affine)
    yield Recipe("Fused haversine", "Asin Sqrt Mul", _haversine)
