"""What the comparisons leave out. docs/python-differences.md lists it, and test_differences.py
says what Foothill does there."""

import functools

import numpy as np
from comparison import spacing
from libraries import HALVES, dtype_name, wide
from references import common, is_number

SELECTIONS = ("clamp_max", "clamp_min", "clip", "maximum", "minimum")
ORDERINGS = (*SELECTIONS, "greater", "greater_equal", "less", "less_equal")
DIVISIONS = ("divide", "floor_divide", "fmod", "remainder")
WRAPPING = ("add", "bitwise_and", "bitwise_or", "bitwise_xor", "multiply", "rsub", "subtract")


def _any(masks):
    return functools.reduce(np.logical_or, masks, np.False_)


def _holds(dtype, values):
    info = np.iinfo(dtype)
    return (info.min <= values) & (values <= info.max)


def may_refuse(library, case, operands, expected):
    if case.function in ORDERINGS:
        return any(np.iscomplexobj(wide(x)) for x in operands)
    if case.function == "masked_fill":
        return is_number(operands[2])  # That the dtype cannot hold.
    if library.name == "torch" and "uint" in dtype_name(expected) and case.function in DIVISIONS:
        return bool(np.any(wide(operands[1]) < 0))
    if case.function == "where" and library.name == "numpy" and expected.dtype.kind in "iu":
        return any(is_number(x) and not _holds(expected.dtype, x) for x in operands[1:])
    return False


def is_another_function(library, case, operands):
    """NumPy does not know bfloat16 for a floating dtype."""
    is_numpys = library.name == "numpy" and case.function == "nan_to_num"
    return is_numpys and common(*operands).name == "bfloat16"


def has_signed_zeros(library, case, dtype):
    if case.function in (*SELECTIONS, "lerp", "logaddexp2", "sinc"):
        return False
    if library.name == "torch":
        return case.function != "remainder"
    return (case.function, dtype) != ("sign", "bfloat16")


def _is_near(a, b, dtype):
    return abs(a - b) <= 4 * spacing(dtype)[0] * (abs(a) + abs(b))


def _in_both(case, operands, expected, dtype):
    """`dtype` is the one that the reference computes in."""
    x, *others = operands
    is_floating = "float" in dtype or "complex" in dtype
    if case.function == "reciprocal" and not is_floating:
        yield x == 0  # NumPy's is undefined.
    if case.function == "lerp":
        yield from (~np.isfinite(operand) for operand in (*operands, expected))
    if case.function == "masked_fill" and "int" in dtype and others[1].dtype.kind in "fc":
        yield others[0].astype(bool) & ~_holds(dtype, others[1].real)
    if case.function == "isclose" and is_floating:
        rtol, atol = case.attributes.get("rtol", 1e-5), case.attributes.get("atol", 1e-8)
        yield _is_near(abs(x * 1.0 - others[0]), atol + rtol * abs(others[0] * 1.0), dtype)
    if case.attributes.get("rounding_mode") == "trunc" and is_floating:
        quotient = x / others[0]
        yield _is_near(quotient, np.round(quotient), dtype) & (np.fmod(x * 1.0, others[0]) != 0)
    if decimals := case.attributes.get("decimals"):
        if is_floating:
            for scaled in (x.real * 10.0**decimals, x.imag * 10.0**decimals):
                yield _is_near(scaled, np.floor(scaled) + 0.5, dtype)
        elif decimals < 0 and "int" in dtype:
            yield (abs(x * 1.0) > 2**53) | ~_holds(dtype, np.round(x * 1.0, decimals))


def _in_torch(library, case, operands, expected):
    try:
        promoted = library.promoted(case, operands)
    except RuntimeError:  # PyTorch promotes its wider unsigned dtypes only inside some functions.
        promoted = [x for x in operands if not is_number(x)]
        return [], dtype_name(promoted[0])
    dtype = dtype_name(promoted[-1])
    changed = [wide(a) != wide(b) for a, b in zip(operands, promoted, strict=True)]
    changed = [mask & (wide(x) == wide(x)) for mask, x in zip(changed, operands, strict=True)]
    masks = []
    if dtype in HALVES and (not case.exact or case.function == "isclose"):
        masks += changed
    if "int" in dtype and case.function not in WRAPPING:
        masks += changed
    if case.function == "pow" and not np.ndim(exponent := wide(operands[1])):
        masks.append((abs(exponent) == 0.5) & np.isin(wide(operands[0]), [0, -np.inf]))
    if case.function == "gcd" and "int" in dtype:
        masks += [wide(x) == np.iinfo(dtype).min for x in promoted if dtype.startswith("int")]
    return masks, dtype


def ignored_elements(library, case, operands, expected):
    values = [wide(x) for x in operands]
    if library.name == "torch" and case.function != "masked_fill":
        masks, dtype = _in_torch(library, case, operands, expected)
    elif case.function == "isclose":
        masks, dtype = [], common(*operands).name
    else:
        masks, dtype = [], dtype_name(expected)
    if case.attributes.get("rounding_mode") or case.function == "round":
        dtype = dtype_name(expected)
    # With an infinite part, a complex result depends on the formula.
    is_plain_ufunc = library.name == "numpy" and case.function in ("add", "subtract", "multiply")
    is_complex = "complex" in dtype_name(expected)
    if is_complex and not case.exact and (case.attributes or not is_plain_ufunc):
        masks += [~np.isfinite(x) for x in (*values, wide(expected))]
    return _any([*masks, *_in_both(case, values, wide(expected), dtype)])
