"""Adds a call of an operator to the current trace."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _dtypes, _native, _promotion, _special_cases
from ._declarations import ARRAY_OPERATORS, OPERATORS
from ._dtypes import COMPLEX, FLOAT, INTEGER
from ._errors import explained, show
from ._graph import ABSENT, LIST, Ban, Step
from ._numbers import chosen_code
from ._operator import Operator, Parameter
from ._symbols import ArraySymbol, NumberSymbol, value_of
from ._trace import ArrayValue, NumberValue, Trace, Value

# The highest kind of number that each role takes, and its name.
ATTRIBUTES = {
    "Bool": (INTEGER, "a bool"),
    "Int": (INTEGER, "an integer"),
    "Int32": (INTEGER, "an integer"),
    "Float": (FLOAT, "a real number"),
    "Double": (FLOAT, "a real number"),
    "Scalar": (COMPLEX, "a number"),
}
WHOLE_DIVISIONS = ("DivMod", "FloorDivide", "FmodTensor", "RemainderTensorTensor")


def _attribute(op: Operator, parameter: Parameter, argument: Any, trace: Trace) -> NumberValue:
    subject = f"{op.function}: `{parameter.name}`"
    if type(argument) is NumberSymbol and (op.choices or parameter.role in ("DataType", "Bool")):
        argument = argument.concrete()
    if parameter.role == "DataType":
        dtype = _dtypes.parse(argument, is_torch=trace.is_torch, function=op.function)
        return NumberValue(None, _native.DTYPE_CODES[dtype])
    if op.choices:
        return NumberValue(None, chosen_code(op, argument, subject))
    highest, noun = ATTRIBUTES[parameter.role]
    if isinstance(argument, np.generic):
        argument = argument.item()
    is_number = isinstance(argument, bool | int | float | complex)
    value = value_of(argument, subject) if is_number else None
    if not isinstance(value, NumberValue) or value.kind > highest:
        raise TypeError(f"{subject} must be {noun}, but is {show(argument)}")
    return value


def _argument(op: Operator, parameter: Parameter, argument: Any, trace: Trace) -> Value | None:
    if parameter.role not in ("Tensor", "Condition"):
        return _attribute(op, parameter, argument, trace)
    if argument is None and parameter.optional:
        return None
    return value_of(argument, f"{op.function}: `{parameter.name}`")


def _check_factor(op: Operator, name: str, factor: NumberValue, operands: Sequence[Value]) -> None:
    """The library would promote by the factor's value, which a graph must not depend on."""
    lowest = FLOAT if op.promotion == "to_float" else INTEGER
    kind = max(lowest, *(x.kind for x in operands))
    if factor.kind > kind:
        noun = "an integer" if kind == INTEGER else "real"
        raise TypeError(
            f"{op.function}: `{name}` must be {noun}, as the operands are, but is "
            f"{show(factor.value)}"
        )


def _cast(array: ArrayValue, dtype: str, trace: Trace) -> ArrayValue:
    if array.dtype == dtype:
        return array
    code = NumberValue(None, _native.DTYPE_CODES[dtype])
    arguments = (array.node, trace.number(code, "dtype", None, as_tensor=False))
    return ArrayValue(trace.add(Step("Cast", arguments, dtype)), dtype, array.shape)


def _as_array(number: NumberValue, name: str, dtype: str | None, trace: Trace) -> ArrayValue:
    dtype = dtype or _dtypes.OF_NUMBERS[number.kind]
    return ArrayValue(trace.number(number, name, dtype, as_tensor=True), dtype, ())


def array_symbol(x: Any, function: str) -> ArraySymbol:
    trace = Trace.current()
    value = value_of(x, f"{function}: `x`")
    array = value if isinstance(value, ArrayValue) else _as_array(value, "x", None, trace)
    return ArraySymbol(trace, array)


def _promoted(op: Operator, values: list[Value | None], trace: Trace) -> str | None:
    """Casts `values` as far as the library would not. Returns the dtype for numbers."""
    pairs = list(zip(op.parameters, values, strict=True))
    operands = [x for p, x in pairs if p.role == "Tensor" and x is not None]
    dtype = _promotion.operation_dtype(op, operands, trace)
    casts = dtype is not None and _promotion.needs_casts(op, operands, dtype)
    numbers_stay = op.fuses and any(isinstance(x, ArrayValue) for x in operands)
    for i, (parameter, value) in enumerate(pairs):
        if isinstance(value, NumberValue):
            if parameter.role == "Scalar":
                _check_factor(op, parameter.name, value, operands)
            elif parameter.role == "Condition":
                values[i] = _as_array(value, parameter.c_name, "bool", trace)
            elif parameter.role == "Tensor" and not numbers_stay:
                values[i] = _as_array(value, parameter.c_name, dtype, trace)
        elif value is not None and parameter.role == "Condition":
            if not trace.is_torch and value.dtype != "uint8":
                values[i] = _cast(value, "bool", trace)
        elif value is not None and dtype is not None and casts:
            values[i] = _cast(value, dtype, trace)
    return _promotion.number_dtype(op, dtype, trace)


def _ban(op: Operator, dtype: str, trace: Trace) -> Ban | None:
    """The library gives 0 for these, where the reference raises."""
    if _dtypes.kind_of(dtype) > INTEGER:
        return None
    if trace.is_torch and op.name in WHOLE_DIVISIONS:
        if dtype.startswith("uint"):  # PyTorch would wrap a negative one.
            return Ban(-math.inf, 0, "a divisor of unsigned integers must be positive")
        return Ban(0, 0, "a divisor of integers must not be zero")
    if not trace.is_torch and op.name == "PowTensorTensor" and dtype.startswith("int"):
        return Ban(-math.inf, -1, "an exponent of integers must not be negative")
    return None


def _step(name: str, *arguments: Any) -> ArraySymbol:
    op, trace = OPERATORS[name], Trace.current()
    values = [_argument(op, p, x, trace) for p, x in zip(op.parameters, arguments, strict=True)]
    number_dtype = _promoted(op, values, trace)
    nodes: list[int] = []
    described: list[Any] = []
    for parameter, value in zip(op.parameters, values, strict=True):
        if isinstance(value, NumberValue):
            held = {"Tensor": number_dtype, "Int": "int64"}.get(parameter.role)
            nodes.append(trace.number(value, parameter.c_name, held, as_tensor=False))
            described.append((held, value.value, parameter.c_name))
        else:
            nodes.append(ABSENT if value is None else value.node)
            described.append(value and (value.dtype, value.shape))
    with explained(op.function, op):
        dtype, shape = _native.infer(op.name, tuple(described))
    step = Step(op.name, tuple(nodes), dtype, ban=_ban(op, dtype, trace))
    return ArraySymbol(trace, ArrayValue(trace.add(step), dtype, shape))


def array_step(function: str, name: str, *arguments: Any) -> ArraySymbol:
    """A reduction or a view. Its arguments are arrays, plain numbers, None, and lists of those."""
    trace = Trace.current()

    def added(argument: Any) -> tuple[int, Any]:
        """Its node, and its description."""
        if argument is None:
            return ABSENT, None
        if isinstance(argument, ArraySymbol):
            return argument.value.node, (argument.value.dtype, argument.value.shape)
        if isinstance(argument, list):
            items = [added(item) for item in argument]
            return trace.add(Step(LIST, tuple(x[0] for x in items), "")), [x[1] for x in items]
        node = trace.number(NumberValue(None, argument), "", None, as_tensor=False)
        return node, (None, argument, "")

    nodes, described = zip(*map(added, arguments), strict=True)
    with explained(function, ARRAY_OPERATORS.get(name)):
        dtype, shape = _native.infer(name, described)
    return ArraySymbol(trace, ArrayValue(trace.add(Step(name, nodes, dtype)), dtype, shape))


def apply(op: Operator, *arguments: Any) -> ArraySymbol:
    trace = Trace.current()
    special = (_special_cases.IN_TORCH if trace.is_torch else _special_cases.IN_NUMPY).get(op.name)
    if special is None:
        return _step(op.name, *arguments)
    first, *rest = arguments
    pairs = zip(op.parameters[1:], rest, strict=False)  # A flag may follow them.
    is_alone = all(p.role != "Tensor" or x is None for p, x in pairs)
    if is_alone or (op.name == "ClampTensor" and not trace.is_torch):  # numpy.clip makes it one.
        first = array_symbol(first, op.function)
    return special(_step, op.name, first, *rest)
