"""Operators by any of their names, and the Python functions that call them."""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, get_origin

from .. import _array_functions, _composites, _fills, _operators, _random, _sequences
from .._declarations import ARRAY_OPERATORS, C_OPERATORS, OPERATORS
from .._errors import show
from .._forms import standard
from .._operator import Operator
from .._typing import Operand
from .errors import UsageError, suggestion

FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: getattr(module, name)
    for module in (_operators, _composites, _sequences, _fills, _random)
    for name in module.__all__
}
ARRAY_FUNCTIONS = {
    name: getattr(m, name) for m in (_array_functions, standard) for name in m.__all__
}
ARRAY_FUNCTIONS["multinomial"] = _random.multinomial
FUNCTIONS |= ARRAY_FUNCTIONS
# The others make an array from numbers, overwrite one, or have a list for a result.
RUNNABLE = [*_operators.__all__, *_composites.__all__, *ARRAY_FUNCTIONS]
RUNNABLE.remove("multiply_each")

UNLIKE_C = {"max", "median", "min", "nanmedian", "nonzero", "pad", "qr", "sort", "split", "std"}
UNLIKE_C |= {"std_mean", "unique", "var", "var_mean"}

# What makes a function call this operator, where it has several.
SELECTING: dict[str, dict[str, Any]] = {
    "AcosSaturated": {"saturate": True},
    "DivMod": {"rounding_mode": "floor"},
    "Gelu": {"approximate": "tanh"},
    "Range": {"endpoint": True},
    "RoundDecimals": {"decimals": 1},
}

# Which of a declaration's bounds holds for each dtype.
PRECISIONS = {
    "float16": "half",
    "bfloat16": "half",
    "float32": "float",
    "float64": "double",
    "complex32": "complex",
    "complex64": "complex",
    "complex128": "complex",
}


def folded(name: str) -> str:
    return name.lower().removeprefix("aclnn").replace("_", "").replace("-", "")


def names_of(op: Operator) -> tuple[str, ...]:
    return (op.function, op.name, *op.scalar_forms)


@functools.cache
def _spellings() -> dict[str, str]:
    """Python's spelling wins over C's."""
    names = [
        *(name for op in (OPERATORS | ARRAY_OPERATORS).values() for name in names_of(op)),
        *FUNCTIONS,
    ]
    return {folded(name): name for name in names}


def no_such_operator(name: str) -> UsageError:
    # NumPy's arccos is closer to cos than to acos.
    hint = suggestion(folded(name).replace("arc", "a", 1), _spellings().values())
    return UsageError(f"no operator is named {show(name)}{hint or '; see `foothill ops`'}")


def find(name: str) -> tuple[str, dict[str, Any]]:
    """The function's name, and the attributes that `name` implies."""
    in_c = name.removeprefix("aclnn")  # aclnnGelu is not what `gelu` gives by default.
    known = in_c if in_c != name and in_c in OPERATORS else _spellings().get(folded(name))
    if known is None and folded(name) in map(folded, C_OPERATORS):
        raise UsageError(f"the operator must have a Python function, but only C has {show(name)}")
    if known is None:
        raise no_such_operator(name)
    if known in FUNCTIONS and not (known in UNLIKE_C and in_c != name):
        return known, {}
    op = next(op for op in (OPERATORS | ARRAY_OPERATORS).values() if known in names_of(op))
    if op.function in UNLIKE_C:
        raise UsageError(
            f"the operator must be named {op.function}, since it has NumPy's meaning here and not "
            f"that of C, but is {show(name)}"
        )
    own = {parameter.name for parameter in op.parameters}  # These are the user's to give.
    return op.function, {k: v for k, v in SELECTING.get(op.name, {}).items() if k not in own}


def operators_of(function: str) -> list[Operator]:
    return [op for op in OPERATORS.values() if op.function == function]


def parameters_of(function: str) -> list[inspect.Parameter]:
    parameters = inspect.signature(FUNCTIONS[function]).parameters.values()
    return [p for p in parameters if p.name != "out" or p.default is p.empty]


def role_of(function: str, parameter: str) -> str:
    """That of an array function's parameter is "Tensor", "Tensors", "DataType" or "Literal"."""
    form = getattr(FUNCTIONS[function], "for_numpy", FUNCTIONS[function])  # It has annotations.
    found = inspect.signature(form).parameters[parameter]
    if function in ARRAY_FUNCTIONS:
        if found.kind == found.VAR_POSITIONAL or get_origin(found.annotation) is Sequence:
            return "Tensors"
        is_operand = found.annotation in (Operand, Operand | None)
        return "Tensor" if is_operand else "DataType" if parameter == "dtype" else "Literal"
    roles = {p.name: p.role for op in operators_of(function) for p in op.parameters}
    return roles.get(parameter, "Bool" if isinstance(found.default, bool) else "Tensor")
