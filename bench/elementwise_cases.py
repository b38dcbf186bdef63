"""Cases that follow from the `bench` key of a declaration, and those of other layouts."""

import math
from collections.abc import Iterator
from functools import partial
from operator import attrgetter

import jax
import numpy as np
import torch

from tools.generate import declarations

from .frameworks import with_jax, with_numpy, with_torch
from .native import ACL_DTYPES, Array, Native, double_bits
from .recipe import SIZES, Built, Recipe, bandwidth, into_last, ours
from .results import LIBRARIES
from .targets import LAYOUTS
from .timing import Contender

DTYPES = ("float32", "float64", "float16", "bfloat16")
ATTRIBUTES = {"Scalar": 1.0, "Double": double_bits(-1)}


def _declared(op: declarations.Operator, dtype: str, native: Native, size: int) -> Built:
    """Each dtype meets the peers that its target names."""
    bench, roles = op.bench, [parameter.role for parameter in op.parameters()]
    inputs = [native.uniform((size,), dtype, *bench["range"]) for _ in range(roles.count("Tensor"))]
    out = native.zeros((size,), np.bool_ if op.result == "bool" else dtype)
    attributes = [ATTRIBUTES[role] for role in roles if role in ATTRIBUTES]
    contenders = [ours(native.operator(op.name, *inputs, *attributes, out))]
    if name := bench.get("torch"):
        contenders.append(with_torch(name, into_last(attrgetter(name)(torch)), *inputs, out))
    if (name := bench.get("numpy")) and dtype in DTYPES[:2]:
        function = getattr(np, name)
        # The others take `out` faster by position.
        function = into_last(function) if name in ("maximum", "minimum") else function
        contenders += with_numpy(name, function, *inputs, out, threads=native.threads)
    if dtype != "float32":
        return out, contenders
    if name := bench.get("jax"):
        contenders.append(with_jax(name, attrgetter(name)(jax), *inputs))
    if name := bench.get("libm"):
        for (library, ulp), job in native.vector_functions(name, inputs, out).items():
            group = LIBRARIES[ulp > op.max_ulp.get("float", 0)]
            contenders.append(Contender(group, f"{library} {ulp:g} ULP", job))
    if bench.get("streams"):
        contenders.append(bandwidth(native, sum(array.nbytes for array in (*inputs, out))))
    return out, contenders


def _where(native: Native, size: int) -> Built:
    a, b, out = (native.uniform((size,), np.float32, -1, 1) for _ in range(3))
    condition = native.zeros((size,), np.bool_)
    np.less(out, 0, out=condition)
    return out, [
        ours(native.operator("SWhere", condition, a, b, out)),
        with_torch("where", into_last(torch.where), condition, a, b, out),
        bandwidth(native, 13 * size),
    ]


def _clamp(native: Native, size: int) -> Built:
    x, out = (native.uniform((size,), np.float32, -1, 1) for _ in range(2))
    return out, [
        ours(native.operator("Clamp", x, -0.5, 0.5, out)),
        with_torch("clamp", lambda a, to: torch.clamp(a, -0.5, 0.5, out=to), x, out),
        bandwidth(native, 8 * size),
    ]


def _cast(dtype: str, native: Native, size: int) -> Built:
    x = native.uniform((size,), np.float32, -100, 100)
    out = native.zeros((size,), dtype)
    return out, [
        ours(native.operator("Cast", x, ACL_DTYPES[out.dtype], out)),
        with_torch("copy_", torch.Tensor.copy_, out, x),
        bandwidth(native, x.nbytes + out.nbytes),
    ]


def _layout(layout: str, native: Native, size: int) -> Built:
    def random(*shape: int) -> Array:
        return native.uniform(shape, np.float32, -1, 1)

    side = math.isqrt(size)
    a, b = {
        "row": lambda: (random(side, side), random(side)),
        "column": lambda: (random(side, side), random(side, 1)),
        "[N,3] with [3]": lambda: (random(size // 3, 3), random(3)),
        "stride 2": lambda: (random(2 * size)[::2], random(2 * size)[::2]),
        "transposed": lambda: (random(side, side).T, random(side, side)),
    }[layout]()
    out = native.zeros(a.shape, np.float32)
    return out, [
        ours(native.operator("Add", a, b, 1.0, out)),
        with_torch("add", into_last(torch.add), a, b, out),
        *with_numpy("add", np.add, a, b, out, threads=native.threads),
    ]


def recipes() -> Iterator[Recipe]:
    for operators in declarations.load().values():
        for op in (op for op in operators if op.bench):
            for dtype in DTYPES:
                if dtype in DTYPES[:2] or "torch" in op.bench:
                    yield Recipe(f"{op.name} {dtype}", op.name, partial(_declared, op, dtype))
    yield Recipe("SWhere float32", "SWhere", _where, SIZES[1:])
    yield Recipe("Clamp float32", "Clamp", _clamp, SIZES[1:])
    for dtype in ("float16", "bfloat16", "float64", "int32"):
        yield Recipe(f"Cast float32 to {dtype}", "Cast", partial(_cast, dtype), SIZES[1:])
    for layout in LAYOUTS:
        yield Recipe(f"Add, {layout}", "Add", partial(_layout, layout))
