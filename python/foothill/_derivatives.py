"""The derivatives of Acos, Cross and Polar, for both fused graphs and `foothill.torch`.

`ops` has the functions that take the arrays, and `g` is the result's gradient or a tangent.
"""

from typing import Any


def of_arc_sine(ops: Any, g: Any, x: Any) -> Any:
    if not x.is_complex():
        return g * ops.rsqrt((1 - x) * (1 + x))
    # Two roots that keep the sign of a zero, so that slope and value share a side of the cuts.
    re, im = ops.real(x), ops.imag(x)
    return g * ops.rsqrt(ops.complex(1 - re, -im)) * ops.rsqrt(ops.complex(1 + re, im))


def of_arc_cosine(ops: Any, g: Any, x: Any, saturate: bool) -> Any:
    if not saturate:
        return -of_arc_sine(ops, g, x)
    flat = ops.abs(x) >= 1
    # `x` is masked too, or else a second derivative would be 0 times infinity.
    return ops.where(flat, 0, -of_arc_sine(ops, g, ops.where(flat, 0, x)))


def of_cross(ops: Any, g: Any, a: Any, b: Any, axis: int) -> tuple[Any, Any]:
    """Without the conjugates. `axis` counts from the end."""
    return -ops.cross(g, b, axis=axis), ops.cross(g, a, axis=axis)


def of_polar(ops: Any, g: Any, length: Any, angle: Any) -> tuple[Any, Any]:
    # From the angle, not from the result, whose direction loses the sign of the length.
    turned = g * ops.polar(1.0, -angle)
    return ops.real(turned), length * ops.imag(turned)
