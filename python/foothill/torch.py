"""Polar, Real, Cross and Acos as PyTorch's own kind of operator, `torch.ops.foothill.*`.

They have derivatives of every order in both modes, work under `torch.func`, and stay in one graph
under `torch.compile` and `torch.export`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd import forward_ad
from torch.autograd.function import _SingleLevelFunction

from . import _native, _operators
from ._derivatives import of_arc_cosine, of_cross, of_polar
from ._errors import show

__all__ = ["acos", "cross", "polar", "real"]

_library = torch.library.Library("foothill", "DEF")


def _tensors_and_attributes(args: Sequence[Any]) -> tuple[list[Tensor], list[Any]]:
    tensors = [x for x in args if isinstance(x, Tensor)]
    return tensors, list(args[len(tensors) :])


@dataclass(frozen=True)
class _Operator:
    """Its tensors come before its attributes."""

    name: str
    parameters: str
    backward: Callable[..., tuple[Tensor, ...]]  # Of the result's gradient, then the arguments.
    tangent: Callable[..., Tensor]  # Of the tensors' tangents, then the arguments.
    has_axis: bool = False

    def __call__(self, *args: Any) -> Tensor:
        result: Tensor = getattr(torch.ops.foothill, self.name).default(*args)
        return result

    def register(self) -> None:
        schema = f"{self.name}({self.parameters}) -> Tensor"
        _library.define(schema, tags=(torch.Tag.pt2_compliant_tag,))
        # For every device, so that Foothill's message refuses all but the CPU.
        _library.impl(self.name, self.run, "CompositeExplicitAutograd")
        _library.impl(self.name, self.differentiate, "Autograd")
        torch.library.register_fake(f"foothill::{self.name}", self.describe, lib=_library)
        torch.library.register_vmap(f"foothill::{self.name}", self.vectorise, lib=_library)

    def run(self, *args: Any) -> Tensor:
        with torch.no_grad():
            result: Tensor = getattr(_operators, self.name)(*args)
        return result.contiguous()  # As `describe` promises the compiler.

    def describe(self, *args: Any) -> Tensor:
        """Checks the sizes, which may be symbols, and leaves the rest to a run on tiny tensors."""
        tensors, attributes = _tensors_and_attributes(args)
        for x in tensors:
            if x.device.type not in ("cpu", "meta") or x.ndim > _native.MAX_RANK:
                raise ValueError(
                    f"{self.name}: each tensor must be on the CPU and have rank {_native.MAX_RANK} "
                    f"or less, but one of shape {list(x.shape)} is on {x.device}"
                )
        samples = [(x.dtype, [1] * x.ndim) for x in tensors]
        if self.has_axis:
            samples[0][1][_axis_from_end(tensors[0].shape, *attributes)] = 3
        shape = torch.broadcast_shapes(*(x.shape for x in tensors))
        with torch._C._DisableTorchDispatch():
            inputs = [torch.zeros(sizes, dtype=dtype, device="cpu") for dtype, sizes in samples]
            dtype = self.run(*inputs, *attributes).dtype
        return tensors[0].new_empty(shape, dtype=dtype)

    def vectorise(self, _: Any, axes: Sequence[int | None], *args: Any) -> tuple[Tensor, int]:
        tensors, attributes = _tensors_and_attributes(args)
        pairs = list(zip(tensors, axes, strict=False))
        batches = [x[None] if axis is None else x.movedim(axis, 0) for x, axis in pairs]
        if self.has_axis:
            attributes = [_axis_from_end(batches[0].shape[1:], *attributes)]
        rank = max(x.ndim for x in batches)
        return self(*(x[:, *[None] * (rank - x.ndim)] for x in batches), *attributes), 0

    def differentiate(self, *args: Any) -> Tensor:
        """In place of `register_autograd`, which gives `torch.func.jvp` zeros."""
        tensors, _ = _tensors_and_attributes(args)
        is_recorded = torch.is_grad_enabled() and any(x.requires_grad for x in tensors)
        if is_recorded or any(forward_ad.unpack_dual(x).tangent is not None for x in tensors):
            with enable_single_level_autograd_function():
                result: Tensor = _Recorded.apply(self, *args)
            return result
        with torch._C._AutoDispatchBelowAutograd():
            return self(*args)


def _primals(tensors: Sequence[Tensor]) -> list[Tensor]:
    return [forward_ad.unpack_dual(x).primal for x in tensors]


class _Recorded(_SingleLevelFunction):
    """Unlike `torch.autograd.Function`, it may run inside the dispatcher under `torch.func`.

    PyTorch turns differentiation off for its methods, which would hide them from outer transforms.
    """

    @staticmethod
    def forward(ctx: Any, op: _Operator, *args: Any) -> Tensor:
        ctx.op = op
        tensors, ctx.attributes = _tensors_and_attributes(args)
        ctx.save_for_backward(*tensors)
        ctx.save_for_forward(*tensors)
        with torch.enable_grad(), forward_ad._set_fwd_grad_enabled(True):
            primals = _primals(tensors)
            with torch._C._AutoDispatchBelowAutograd():
                return op(*primals, *ctx.attributes)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        # Autograd itself sums each over the axes that its tensor was broadcast along.
        found = ctx.op.backward(*gradients, *ctx.saved_tensors, *ctx.attributes)
        return None, *found, *[None] * len(ctx.attributes)

    @staticmethod
    def jvp(ctx: Any, *given: Tensor | None) -> Any:
        tangents = [x for x in given if x is not None]  # One for each tensor.
        with forward_ad._set_fwd_grad_enabled(True):
            return ctx.op.tangent(*tangents, *_primals(ctx.saved_tensors), *ctx.attributes)


def _polar_tangent(d_length: Tensor, d_angle: Tensor, length: Tensor, angle: Tensor) -> Tensor:
    return polar(1.0, angle) * torch.complex(d_length, length * d_angle)


def _axis_from_end(shape: Sequence[int], axis: int) -> int:
    """It names the same axis of whatever `shape` is broadcast to."""
    if not -len(shape) <= axis < len(shape):
        raise ValueError(f"cross: `axis` must name an axis of `a`, {list(shape)}, but is {axis}")
    torch._check_value(
        shape[axis] == 3,
        lambda: f"cross: `a` must have size 3 along axis {axis}, but has shape {list(shape)}",
    )
    return axis % len(shape) - len(shape)


def _cross_backward(gradient: Tensor, a: Tensor, b: Tensor, axis: int) -> tuple[Tensor, Tensor]:
    return of_cross(_STEPS, gradient, a.conj(), b.conj(), _axis_from_end(a.shape, axis))


def _cross_tangent(da: Tensor, db: Tensor, a: Tensor, b: Tensor, axis: int) -> Tensor:
    return cross(da, b, axis) + cross(a, db, axis)


def _acos_backward(gradient: Tensor, x: Tensor, saturate: bool) -> tuple[Tensor]:
    return (of_arc_cosine(_STEPS, gradient.conj(), x, saturate).conj(),)


def _call(function: str, *attributes: Any, **tensors: Any) -> Tensor:
    for name, x in tensors.items():
        if not isinstance(x, Tensor):
            raise TypeError(f"{function}: `{name}` must be a tensor, but is {show(x)}")
    result: Tensor = getattr(torch.ops.foothill, function)(*tensors.values(), *attributes)
    return result


def polar(abs: Tensor | float, angle: Tensor | float) -> Tensor:
    """`abs * (cos(angle) + i sin(angle))`. The gradient holds for zero and negative lengths too."""
    if isinstance(abs, Tensor) and isinstance(angle, (int, float)):
        angle = torch.ones((), dtype=abs.dtype, device=abs.device) * angle
    if isinstance(angle, Tensor) and isinstance(abs, (int, float)):
        abs = torch.ones((), dtype=angle.dtype, device=angle.device) * abs
    return _call("polar", abs=abs, angle=angle)


def real(z: Tensor) -> Tensor:
    """The real part, as a new tensor."""
    return _call("real", z=z)


def cross(a: Tensor, b: Tensor, axis: int = -1) -> Tensor:
    """The cross product along `axis` of `a`, which has size 3 there."""
    return _call("cross", axis, a=a, b=b)


def acos(x: Tensor, saturate: bool = False) -> Tensor:
    """The arc cosine. With `saturate`, `x` is clamped, and the gradient is 0 at and beyond ±1."""
    return _call("acos", saturate, x=x)


# What the derivatives are made of: every transform sees these.
_STEPS = SimpleNamespace(
    cross=cross,
    polar=polar,
    **{name: getattr(torch, name) for name in ("abs", "complex", "imag", "real", "rsqrt", "where")},
)

for _operator in (
    _Operator("polar", "Tensor abs, Tensor angle", partial(of_polar, _STEPS), _polar_tangent),
    _Operator("real", "Tensor z", lambda g, z: (g.to(z.dtype),), lambda dz, _: real(dz)),
    _Operator("cross", "Tensor a, Tensor b, int axis", _cross_backward, _cross_tangent, True),
    _Operator("acos", "Tensor x, bool saturate", _acos_backward, partial(of_arc_cosine, _STEPS)),
):
    _operator.register()
