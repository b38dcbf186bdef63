"""The derivative of each element-wise operator. At a kink it is the one that PyTorch takes.

A rule gets the result's gradient `g`, the result `y`, and the operator's arguments. It gives the
gradient of each operand, or a function that does if that is costly to trace. None stands for zeros.
"""

import math
from collections.abc import Callable
from typing import Any

from .. import _operators as ops
from .._derivatives import of_arc_cosine, of_arc_sine, of_cross, of_polar
from .._symbols import ArraySymbol, concrete

Rule = Callable[..., Any]
LN2, LN10 = math.log(2), math.log(10)
ERF_SLOPE = 2 / math.sqrt(math.pi)


def conjugate(x: Any) -> Any:
    return ops.conj(x) if x.is_complex() else x


def is_zero(x: Any) -> Any:
    return ops.equal(x, 0)


def only(mask: Any, g: Any) -> Any:
    return ops.where(mask, g, 0)


def unless(mask: Any, g: Any) -> Any:
    return ops.where(mask, 0, g)


def direction(x: ArraySymbol) -> Any:
    """`x / abs(x)`, and 0 at 0."""
    if not x.is_complex():
        return ops.sign(x)
    return x / ops.where(is_zero(x), 1, ops.abs(x))


def _times(factor: Any, g: Any) -> Any:
    return g if factor == 1 else g * factor


def _power(g: Any, y: Any, base: Any, exponent: Any) -> Any:
    def of_base() -> Any:
        if isinstance(exponent, ArraySymbol):
            return unless(is_zero(exponent), g * (exponent * ops.pow(base, exponent - 1)))
        if (n := concrete(exponent)) in (0, 1, 2):
            return None if n == 0 else g if n == 1 else g * (base * 2)
        return g * (ops.pow(base, n - 1) * n)

    def of_exponent() -> Any:
        is_flat = is_zero(base) & (ops.real(exponent) >= 0)
        is_flat = is_flat & is_zero(ops.imag(exponent)) if exponent.is_complex() else is_flat
        return g * unless(is_flat, y * ops.log(base))

    return of_base, of_exponent


def _sinc(g: Any, y: Any, x: Any) -> Any:
    slope = (ops.cos(x * math.pi) - y) / ops.where(is_zero(x), 1, x)
    return g * ops.where(is_zero(x), x * (-(math.pi**2) / 3), slope)


def _gelu(g: Any, _y: Any, x: Any, approximate: int = 0) -> Any:
    if not approximate:
        density = ops.exp(x * x * -0.5) * (2 * math.pi) ** -0.5
        return g * (ops.erfc(x * -(0.5**0.5)) * 0.5 + x * density)
    scale, cubic = 2 * math.sqrt(2 / math.pi), 0.044715
    gate = ops.sigmoid((x * x * cubic + 1) * x * scale)
    return g * (gate + gate * (1 - gate) * x * ((x * x * (3 * cubic) + 1) * scale))


def _silu(g: Any, _y: Any, x: Any) -> Any:
    gate = ops.sigmoid(x)
    return g * (gate * (1 + x * (1 - gate)))


def _softplus(g: Any, _y: Any, x: Any, beta: float, limit: float) -> Any:
    scaled = x * beta  # From the limit on, the second derivative is 0.
    return ops.where(scaled > limit, g, g * ops.sigmoid(ops.where(scaled >= limit, limit, scaled)))


def _logit(g: Any, _y: Any, x: Any, eps: float) -> Any:
    low, outside = (0, math.nan) if eps < 0 else (eps, 0)
    return ops.where((x >= low) & (x <= 1 - low), g / (x * (1 - x)), outside)


def _arc_tangent(g: Any, _y: Any, a: Any, b: Any) -> Any:
    squares = a * a + b * b
    scaled = g * unless(is_zero(squares), 1 / squares)
    return scaled * b, -scaled * a


def _extreme(g: Any, a: Any, b: Any) -> Any:
    """Of the larger of the two. Equal ones share."""
    shared = ops.where(ops.equal(a, b), g * 0.5, g)
    return lambda: unless(ops.less(a, b), shared), lambda: unless(ops.greater(a, b), shared)


def _clamp(g: Any, _y: Any, x: Any, low: Any, high: Any) -> Any:
    """At a bound, `x` shares the gradient with an array, and gets none beside a number."""
    if not any(isinstance(bound, ArraySymbol) for bound in (low, high)):
        above = g if low is None else only(x > low, g)
        return above if high is None else only(x < high, above)
    if high is None:
        return _extreme(g, x, low)
    if low is None:
        of_x, of_high = _extreme(g, high, x)
        return of_x, None, of_high
    at_low, at_high = (ops.equal(x, bound) & ops.less(low, high) for bound in (low, high))
    return (
        ops.where(at_low | at_high, g * 0.5, only((x >= low) & (x <= high), g)),
        lambda: ops.where(at_low, g * 0.5, only((x < low) & ops.less_equal(low, high), g)),
        lambda: ops.where(at_high, g * 0.5, only((x > high) | ops.less(high, low), g)),
    )


def _clamp_above(g: Any, y: Any, x: Any, high: Any) -> Any:
    found = _clamp(g, y, x, None, high)
    return found[::2] if isinstance(found, tuple) else found


def _quotient(g: Any, y: Any, _a: Any, b: Any) -> Any:
    scaled = g / b
    return scaled, lambda: -scaled * y


def _angle(g: Any, _y: Any, z: Any) -> Any:
    if not z.is_complex():
        return None
    size = ops.where(is_zero(z), 1, ops.abs(z))
    return ops.complex(-ops.imag(z), ops.real(z)) / size * (g / size)


def _finite_parts(g: Any, _y: Any, x: Any, *_replacements: float) -> Any:
    if not x.is_complex():
        return only(ops.isfinite(x), g)
    return ops.complex(*(only(ops.isfinite(part(x)), part(g)) for part in (ops.real, ops.imag)))


def _cross(g: Any, _y: Any, a: Any, b: Any, axis: int) -> Any:
    return of_cross(ops, g, a, b, axis if axis < 0 else axis - len(a.value.shape))


# These are holomorphic where they take complex numbers, so their rules leave out the conjugates.
ANALYTIC: dict[str, Rule] = {
    "Acos": lambda g, _, x: of_arc_cosine(ops, g, x, saturate=False),
    "AcosAffine": lambda g, _, x, k, _b, saturate: of_arc_cosine(ops, g * k, x, saturate),
    "AcosSaturated": lambda g, _, x: of_arc_cosine(ops, g, x, saturate=True),
    "Acosh": lambda g, _, x: g * (ops.rsqrt(x - 1) * ops.rsqrt(x + 1)),
    "Add": lambda g, _, _a, _b, alpha: (g, lambda: _times(alpha, g)),
    "Addcdiv": lambda g, _, _x, a, b, k: (g, *_quotient(_times(k, g), a / b, a, b)),
    "Addcmul": lambda g, _, _x, a, b, k: (g, _times(k, g) * b, _times(k, g) * a),
    "Asin": lambda g, _, x: of_arc_sine(ops, g, x),
    "Asinh": lambda g, _, x: g * ops.rsqrt(x * x + 1),
    "Atan": lambda g, _, x: g / (x * x + 1),
    "Atanh": lambda g, _, x: g / ((1 - x) * (1 + x)),
    "Cos": lambda g, _, x: -g * ops.sin(x),
    "Cosh": lambda g, _, x: g * ops.sinh(x),
    "Div": _quotient,
    "DivMod": lambda g, y, a, b, mode: (None, None) if mode else _quotient(g, y, a, b),
    "Exp": lambda g, y, _: g * y,
    "Exp2": lambda g, y, _: g * (y * LN2),
    "Expm1": lambda g, _, x: g * ops.exp(x),
    "Lerp": lambda g, _, start, end, weight: (g * (1 - weight), g * weight, g * (end - start)),
    "LinalgCross": _cross,
    "Log": lambda g, _, x: g / x,
    "Log10": lambda g, _, x: g / (x * LN10),
    "Log1p": lambda g, _, x: g / (x + 1),
    "Log2": lambda g, _, x: g / (x * LN2),
    "LogAddExp": lambda g, _, a, b: (g * ops.sigmoid(a - b), g * ops.sigmoid(b - a)),
    "LogAddExp2": lambda g, _, a, b: (g / (1 + ops.exp2(b - a)), g / (1 + ops.exp2(a - b))),
    "Mul": lambda g, _, a, b: (lambda: g * b, lambda: g * a),
    "Neg": lambda g, *_: -g,
    "PowTensorTensor": _power,
    "Reciprocal": lambda g, y, _: -g * (y * y),
    "Rsqrt": lambda g, y, _: g * (y * y * y * -0.5),
    "Rsub": lambda g, _, _a, _b, alpha: (lambda: -_times(alpha, g), g),
    "Sigmoid": lambda g, y, _: g * (y * (1 - y)),
    "Silu": _silu,
    "Sin": lambda g, _, x: g * ops.cos(x),
    "Sinc": _sinc,
    "Sinh": lambda g, _, x: g * ops.cosh(x),
    "Sqrt": lambda g, y, _: g / (y * 2),
    "Sub": lambda g, _, _a, _b, alpha: (g, lambda: -_times(alpha, g)),
    "Tan": lambda g, y, _: g * (y * y + 1),
    "Tanh": lambda g, y, _: g * (1 - y * y),
}

STEPWISE = ("Ceil", "Floor", "FloorDivide", "Round", "RoundDecimals", "Sign", "Trunc")
OTHERS: dict[str, Rule] = {
    **dict.fromkeys(STEPWISE, lambda *_: (None, None)),
    **dict.fromkeys(("Cast", "Frac", "Real"), lambda g, *_: g),
    **dict.fromkeys(("Gelu", "GeluV2"), _gelu),
    "Abs": lambda g, _, x: g * direction(x),
    "AngleV2": _angle,
    "Atan2": _arc_tangent,
    "Cbrt": lambda g, y, _: g / (y * y * 3),
    "ClampMaxTensor": _clamp_above,
    "ClampMinTensor": lambda g, y, x, low: _clamp(g, y, x, low, None),
    "ClampTensor": _clamp,
    "Complex": lambda g, *_: (ops.real(g), ops.imag(g)),
    "Conj": lambda g, *_: conjugate(g),
    "Copysign": lambda g, y, a, _: (
        g * ops.where(ops.isnan(a), a, ops.sign(a) * ops.sign(y)),
        None,
    ),
    "Elu": lambda g, _, x, alpha, scale, inner: (
        g * ops.where(x > 0, scale, ops.exp(unless(x >= 0, x) * inner) * (alpha * scale * inner))
    ),
    "Erf": lambda g, _, x: g * (ops.exp(-x * x) * ERF_SLOPE),
    "Erfc": lambda g, _, x: g * (ops.exp(-x * x) * -ERF_SLOPE),
    "Erfinv": lambda g, y, _: g * (ops.exp(y * y) / ERF_SLOPE),
    "FmodTensor": lambda g, _, a, b: (g, lambda: -g * ops.divide(a, b, rounding_mode="trunc")),
    "Hardsigmoid": lambda g, _, x: only((x > -3) & (x < 3), g / 6),
    "Hardswish": lambda g, _, x: unless(x <= -3, ops.where(x >= 3, g, g * (x / 3 + 0.5))),
    "Heaviside": lambda g, _, x, _at_zero: (None, only(is_zero(x), g)),
    "Hypot": lambda g, y, a, b: (g * (a / y), g * (b / y)),
    "Imag": lambda g, _, z: ops.complex(0.0, g) if z.is_complex() else None,
    "LeakyRelu": lambda g, _, x, slope: ops.where(x > 0, g, g * slope),
    "Logit": _logit,
    "MaskedFillTensor": lambda g, _, _x, mask, _value: (unless(mask, g), None, only(mask, g)),
    "Maximum": lambda g, _, a, b: _extreme(g, a, b),
    "Minimum": lambda g, _, a, b: _extreme(g, b, a),
    "NanToNum": _finite_parts,
    "Nextafter": lambda g, _, a, b: (unless(ops.equal(a, b), g), None),
    "Polar": lambda g, _, length, angle: of_polar(ops, g, length, angle),
    "Relu": lambda g, _, x: unless(x <= 0, g),
    "RemainderTensorTensor": lambda g, _, a, b: (g, lambda: -g * ops.floor_divide(a, b)),
    "SWhere": lambda g, _, mask, *_ends: (None, lambda: only(mask, g), lambda: unless(mask, g)),
    "Softplus": _softplus,
    "Threshold": lambda g, _, x, limit, _value: unless(x <= limit, g),
    "XLogYTensor": lambda g, _, a, b: (unless(is_zero(a) & (b <= 0), g * ops.log(b)), g * a / b),
}

# The operands, by their places, that these rules can take as numbers, which cost no memory.
TAKING_NUMBERS = {
    **dict.fromkeys(("Add", "Div", "Maximum", "Minimum", "Mul", "Rsub", "Sub"), (0, 1)),
    **dict.fromkeys(("ClampMaxTensor", "ClampMinTensor", "PowTensorTensor"), (1,)),
    **dict.fromkeys(("ClampTensor", "SWhere"), (1, 2)),
}
