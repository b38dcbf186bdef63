"""Polar, Real, Cross and Acos as PyTorch's own kind of operator, `torch.ops.foothill.*`.

They have gradients of every order, and `torch.compile` and `torch.export` keep them in one graph.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import _operators

__all__ = ["acos", "cross", "polar", "real"]

_library = torch.library.Library("foothill", "DEF")


def _register(
    schema: str,
    compute: Callable[..., Any],
    describe: Callable[..., tuple[torch.Size, torch.dtype]],
    backward: Callable[..., tuple[Tensor | None, ...]],
) -> None:
    """`describe` gives the result's shape and dtype. `backward` gets the gradient and the inputs."""
    name = schema.partition("(")[0]

    def empty(*args: Any) -> Tensor:
        shape, dtype = describe(*args)
        return args[0].new_empty(shape, dtype=dtype)

    def run(*args: Any) -> Tensor:
        with torch.no_grad():  # Contiguous, as `empty` promises the compiler.
            return compute(*args).contiguous()

    def save(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.save_for_backward(*(x for x in inputs if isinstance(x, Tensor)))
        ctx.attributes = [x for x in inputs if not isinstance(x, Tensor)]

    def differentiate(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return backward(gradient, *ctx.saved_tensors, *ctx.attributes)

    _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
    _library.impl(name, run, "CPU")
    torch.library.register_fake(f"foothill::{name}", empty, lib=_library)
    torch.library.register_autograd(
        f"foothill::{name}", differentiate, setup_context=save, lib=_library
    )


def _describe_polar(length: Tensor, angle: Tensor) -> tuple[torch.Size, torch.dtype]:
    return torch.broadcast_shapes(length.shape, angle.shape), length.dtype.to_complex()


def _polar_backward(gradient: Tensor, length: Tensor, angle: Tensor) -> tuple[Tensor, Tensor]:
    # From the angle, not from the result, whose direction loses the sign of the length.
    turned = gradient * polar(angle.new_ones(()), -angle)
    return turned.real.sum_to_size(length.shape), (length * turned.imag).sum_to_size(angle.shape)


def _describe_real(z: Tensor) -> tuple[torch.Size, torch.dtype]:
    return z.shape, z.dtype.to_real()


def _real_backward(gradient: Tensor, z: Tensor) -> tuple[Tensor]:
    return (gradient.to(z.dtype),)


def _describe_cross(a: Tensor, b: Tensor, _: int) -> tuple[torch.Size, torch.dtype]:
    return torch.broadcast_shapes(a.shape, b.shape), a.dtype


def _cross_backward(g: Tensor, a: Tensor, b: Tensor, axis: int) -> tuple[Tensor, Tensor, None]:
    axis = axis % a.ndim - a.ndim  # From the end, since the gradient may have more axes.
    for_a = -cross(g, b.conj(), axis)
    return for_a.sum_to_size(a.shape), cross(g, a.conj(), axis).sum_to_size(b.shape), None


def _describe_acos(x: Tensor, _: bool) -> tuple[torch.Size, torch.dtype]:
    return x.shape, torch.result_type(x, 1.0)


def _acos_backward(gradient: Tensor, x: Tensor, saturate: bool) -> tuple[Tensor, None]:
    if not saturate:
        # Two roots, so that a complex slope is that of the same side of the cuts as the value.
        return -gradient * (torch.rsqrt(1 - x) * torch.rsqrt(1 + x)).conj(), None
    flat = x.abs() >= 1
    x = x.masked_fill(flat, 0)  # Or else a gradient of this gradient would be 0 times infinity.
    return (-gradient * torch.rsqrt((1 - x) * (1 + x))).masked_fill(flat, 0), None


_register(
    "polar(Tensor abs, Tensor angle) -> Tensor", _operators.polar, _describe_polar, _polar_backward
)
_register("real(Tensor z) -> Tensor", _operators.real, _describe_real, _real_backward)
_register(
    "cross(Tensor a, Tensor b, int axis) -> Tensor",
    _operators.cross,
    _describe_cross,
    _cross_backward,
)
_register(
    "acos(Tensor x, bool saturate) -> Tensor", _operators.acos, _describe_acos, _acos_backward
)


def polar(abs: Tensor | float, angle: Tensor | float) -> Tensor:
    """`abs * (cos(angle) + i sin(angle))`. The gradient holds for zero and negative lengths too."""
    if isinstance(abs, Tensor) and not isinstance(angle, Tensor):
        angle = abs.new_full((), angle)
    if isinstance(angle, Tensor) and not isinstance(abs, Tensor):
        abs = angle.new_full((), abs)
    return torch.ops.foothill.polar(abs, angle)


def real(z: Tensor) -> Tensor:
    """The real part, as a new tensor."""
    return torch.ops.foothill.real(z)


def cross(a: Tensor, b: Tensor, axis: int = -1) -> Tensor:
    """The cross product along `axis` of `a`, which has size 3 there."""
    return torch.ops.foothill.cross(a, b, axis)


def acos(x: Tensor, saturate: bool = False) -> Tensor:
    """The arc cosine. With `saturate`, `x` is clamped, and the gradient is 0 at and beyond ±1."""
    return torch.ops.foothill.acos(x, saturate)
