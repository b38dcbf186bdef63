"""When a result counts as the reference's."""

import numpy as np
from libraries import dtype_name, quietly, wide

# The spacing of numbers at 1 and at 0.
SPACINGS = {
    "float16": (2.0**-10, 2.0**-24),
    "bfloat16": (2.0**-7, 2.0**-133),
    "float32": (2.0**-23, 2.0**-149),
    "float64": (2.0**-52, 2.0**-1074),
}
PARTS = {"complex32": "float16", "complex64": "float32", "complex128": "float64"}


def spacing(dtype):
    return SPACINGS[PARTS.get(dtype, dtype)]


def _same(a, b):
    return (a == b) | ((a != a) & (b != b))


def agreement(got, expected, *, ulp=0, scale=0, signed_zeros=True):
    """For each element. Complex errors are relative to the magnitude; zero parts have no sign."""
    dtype = dtype_name(expected)
    got, expected = wide(got), wide(expected)
    if expected.dtype.kind not in "fc":
        return got == expected
    at_one, at_zero = spacing(dtype)
    with quietly():
        allowed = ulp * (at_one * (abs(expected) + scale) + at_zero)
        near = np.isfinite(expected) & (abs(got - expected) <= allowed)
    agrees = near | (_same(got.real, expected.real) & _same(got.imag, expected.imag))
    if signed_zeros and expected.dtype.kind == "f":
        agrees &= (got != 0) | (expected != 0) | (np.signbit(got) == np.signbit(expected))
    return agrees


def assert_matches(got, expected, *, operands=(), ignored=False, **tolerance):
    assert (dtype_name(got), tuple(got.shape)) == (dtype_name(expected), tuple(expected.shape))
    wrong = ~(agreement(got, expected, **tolerance) | ignored)
    if wrong.any():
        at = tuple(np.argwhere(wrong)[0])
        inputs = [np.broadcast_to(wide(x), wrong.shape)[at].item() for x in operands]
        raise AssertionError(
            f"{inputs} gives {wide(got)[at].item()!r}, not {wide(expected)[at].item()!r}, "
            f"in {dtype_name(got)}"
        )


def assert_same_bits(got, expected):
    """A NaN's sign and payload aside."""
    assert_matches(got, expected)
    assert_matches(wide(got).real, wide(expected).real)
    assert_matches(wide(got).imag, wide(expected).imag)
