"""Calls an array operator: one that is not element-wise."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from . import _arrays, _dtypes, _native, _upcalls
from ._comparands import COMPARING, compared
from ._composites import positive
from ._declarations import ARRAY_OPERATORS
from ._dtypes import FLOAT
from ._errors import explained, show
from ._numbers import as_integer, as_integers, as_number, check_fits, is_set
from ._operator import Operator, Parameter
from ._operators import astype

ARRAY_ROLES = ("Tensor", "InOut", "Index", "Condition")
# Their arrays meet in one dtype. The others convert to that of `x`, or keep each as it is.
PROMOTING = {"Cat", "Dot", "Einsum", "Matmul", "Stack", "Sum"}
PROMOTING |= {"Addmm", "Addmv", "Addr", "Baddbmm", "BatchMatMul", "LinalgSolve", "Mv"}
STORING = {"index_add", "index_copy", "index_fill", "index_put", "masked_scatter", "pad", "put"}
STORING |= {"scatter", "scatter_add"}
# Their last parameter is the dtype.
TOTALS = ("Cumprod", "Cumsum", "Mean", "Prod", "ProdDim", "ReduceNansum", "ReduceSum")


def as_array(value: Any, subject: str) -> Any:
    array = _arrays.readable(value, subject, has_gradient=True)
    return _arrays.adopt([array], subject).reshape(()) if _arrays.is_number(array) else array


def _as_indices(value: Any, subject: str) -> Any:
    array = as_array(value, subject)
    is_integer = _dtypes.kind_of(dtype := _dtypes.name_of(array.dtype)) == _dtypes.INTEGER
    is_small = is_integer and dtype not in ("int32", "int64", "uint64")
    is_empty_list = isinstance(value, Sequence) and 0 in array.shape
    if not is_small and not is_empty_list:
        return array
    return np.asarray(array).astype(np.int64 if dtype == "uint32" else np.int32)


def _argument(op: Operator, parameter: Parameter, value: Any, is_torch: bool) -> Any:
    subject = f"{op.function}: `{parameter.name}`"
    if value is None and (parameter.optional or parameter.role == "DataType"):
        return None
    match parameter.role:
        case "Index":
            return _as_indices(value, subject)
        case role if role in ARRAY_ROLES:
            return as_array(value, subject)
        case "Tensors":
            read = _as_indices if parameter.c_name == "indices" else as_array
            return [read(item, subject) for item in value]
        case "Scalar" | "ScalarInput":
            return as_number(value, subject)
        case "Ints":
            return as_integers(value, f"{op.function}: each item of `{parameter.name}`")
        case "Float" | "Double":
            return as_number(value, subject, FLOAT)
        case "Bool":
            return is_set(value, subject)
        case "DataType":
            return _dtypes.parse(value, is_torch=is_torch, function=op.function)
        case "Text":
            if not isinstance(value, str) or "\0" in value:
                raise TypeError(f"{subject} must be text, but is {show(value)}")
            return value.encode(errors="replace").decode()
    return as_integer(value, subject)


def _arrays_in(op: Operator, arguments: Sequence[Any], roles: Sequence[str]) -> list[Any]:
    found = []
    for parameter, value in zip(op.parameters, arguments, strict=True):
        if parameter.role == "Tensors":
            found += value
        elif parameter.role in roles and value is not None:
            found.append(value)
    return found


def _with_numpys_dtypes(op: Operator, given: Sequence[Any], arguments: list[Any]) -> list[Any]:
    """The library would promote as PyTorch does."""
    if op.name not in PROMOTING or any(map(_arrays.is_number, _arrays_in(op, given, ["Tensor"]))):
        return arguments
    dtypes = [array.dtype.name for array in _arrays_in(op, arguments, ["Tensor"])]
    if not dtypes:
        return arguments
    common = _native.promote("numpy", [(dtype, 1) for dtype in dtypes])
    if op.name == "Sum":  # A term of that dtype that adds nothing makes the library convert all.
        shape = (1,) * any(term.ndim for term in arguments[0])
        return [[*arguments[0], astype(np.full(shape, complex(-0.0, -0.0)), common)]]

    def cast(array: Any) -> Any:
        return array if array.dtype.name == common else np.asarray(astype(array, common))

    if op.name in ("Cat", "Stack"):  # One part in that dtype makes the library convert the others.
        parts = arguments[0]
        least = min(range(len(parts)), key=lambda i: (dtypes[i] != common, parts[i].size))
        parts[least] = cast(parts[least])
        return arguments
    return [
        [*map(cast, x)] if p.role == "Tensors" else cast(x) if p.role == "Tensor" else x
        for p, x in zip(op.parameters, arguments, strict=True)
    ]


def check_shape(target: Any, shape: tuple[int, ...], subject: str) -> None:
    if tuple(target.shape) != shape:
        raise ValueError(f"{subject} must have shape {list(shape)}, but has {list(target.shape)}")


def _check_out(target: Any, dtype: str, shape: tuple[int, ...], subject: str) -> None:
    check_shape(target, shape, subject)
    if _dtypes.kind_of(_dtypes.name_of(target.dtype)) < _dtypes.kind_of(dtype):
        raise TypeError(
            f"{subject} must have a dtype of the kind of {dtype} or a higher one, but has "
            f"{_dtypes.name_of(target.dtype)}"
        )


def _in_places(outs: tuple[Any, ...], wanted: tuple[Any, ...]) -> tuple[Any, ...]:
    """With None for each output that is not wanted."""
    rest = iter(outs)
    return tuple(None if flag is None else next(rest) for flag in wanted)


def _into(op: Operator, arguments: tuple[Any, ...], wanted: tuple[Any, ...], out: Any) -> Any:
    subject = f"{op.function}: `out`"
    results = _native.describe(op.name, arguments, wanted)
    is_single = len(results) == 1 and op.outputs > 0
    outs = [out] if is_single else out
    if not isinstance(outs, list | tuple) or len(outs) != len(results):
        raise TypeError(f"{subject} must be a tuple of {len(results)} arrays, but is {show(out)}")
    with ExitStack() as stack:
        targets = tuple(stack.enter_context(_arrays.writable(to, subject)) for to in outs)
        for target, result in zip(targets, results, strict=True):
            _check_out(target, *result, subject)
            loses_sign = result[0].startswith("int") and str(target.dtype).startswith("uint")
            if loses_sign and op.name in ("Cat", "Stack"):
                raise TypeError(f"{subject} must have a dtype with a sign, but has {target.dtype}")
        _native.call(op.name, arguments, _in_places(targets, wanted))
    return out if is_single else tuple(outs)


def _floating_dtype(op: Operator, arguments: tuple[Any, ...], is_torch: bool) -> str | None:
    """For integers. The library would give float32, unless its outputs have another dtype."""
    if op.promotion != "to_float" or _dtypes.kind_of(_dtypes.name_of(arguments[0].dtype)) >= FLOAT:
        return None
    pairs = zip(op.parameters, arguments, strict=True)
    if any(x is not None for p, x in pairs if p.role == "DataType"):
        return None
    return _dtypes.name_of(sys.modules["torch"].get_default_dtype()) if is_torch else "float64"


def _in_dtype(
    op: Operator, arguments: tuple[Any, ...], wanted: tuple[Any, ...], dtype: str, is_torch: bool
) -> Any:
    described = _native.describe(op.name, arguments, wanted)
    outs = tuple(_native.empty(dtype, shape, is_torch) for _, shape in described)
    _native.call(op.name, arguments, _in_places(outs, wanted))
    results = tuple(x if x.ndim or is_torch else x[()] for x in outs)
    return results[0] if len(results) == 1 else results


def _check_stored(op: Operator, given: Sequence[Any], arguments: list[Any], is_torch: bool) -> None:
    """The library would convert what `x` cannot hold."""
    dtype = _dtypes.name_of(arguments[0].dtype)
    for parameter, value, argument in list(zip(op.parameters, given, arguments, strict=True))[1:]:
        subject = f"{op.function}: `{parameter.name}`"
        if parameter.role not in ("Tensor", "ScalarInput"):
            continue
        if _arrays.is_number(argument) or _arrays.is_number(value):
            number = argument if _arrays.is_number(argument) else value
            check_fits(number, dtype, subject, is_torch=is_torch)
        elif _dtypes.kind_of(own := _dtypes.name_of(argument.dtype)) > _dtypes.kind_of(dtype):
            raise TypeError(
                f"{subject} must have a dtype of the kind of {dtype} or a lower one, but has {own}"
            )


def _update(op: Operator, x: Any, arguments: tuple[Any, ...], out: Any, is_torch: bool) -> Any:
    """For an operator that works in place, which it does only if `out` is `x`."""
    subject, (source, *rest) = f"{op.function}: `out`", arguments
    dtype, shape = _dtypes.name_of(source.dtype), tuple(source.shape)
    with ExitStack() as stack:
        target = None if out is None else stack.enter_context(_arrays.writable(out, subject))
        if out is x:
            _native.call(op.name, tuple(rest), (target,))
            return out
        if out is not None:
            _check_out(target, dtype, shape, subject)
        result = positive(source, out=_native.empty(dtype, shape, is_torch))
        _native.call(op.name, tuple(rest), (result,))
        if out is None:
            return result
        positive(result, out=target)
        return out


def _dtype_of_total(own: str, out: Any, is_torch: bool) -> str | None:
    """Both references add up in a wider `out`. PyTorch's totals of any integers are int64."""
    if _arrays.is_array(out) and (wanted := _dtypes.name_of(out.dtype)) in _native.DTYPE_CODES:
        kind = _dtypes.kind_of(wanted)
        if kind >= FLOAT and wanted != own and kind >= _dtypes.kind_of(own):
            return _dtypes.OF_NUMBERS[kind]
    return "int64" if is_torch and own == "uint64" else None


def _adapted(op: Operator, given: Sequence[Any], out: Any, wanted: Any) -> Any:
    listed = [
        _arrays.as_list(x, f"{op.function}: `{p.name}`") if p.role == "Tensors" else x
        for p, x in zip(op.parameters, given, strict=True)
    ]
    arrays = _arrays_in(op, listed, ARRAY_ROLES)
    for stand_in in filter(_arrays.is_stand_in, arrays):
        stand_in.refuse(
            f"{op.function} does not fuse, so it must be called outside the fused function"
        )
    is_torch = any(map(_arrays.is_tensor, arrays))
    converted = [_argument(op, p, x, is_torch) for p, x in zip(op.parameters, listed, strict=True)]
    if op.name in COMPARING:
        converted = compared(op, listed, converted, is_torch)
    elif op.function in STORING:
        _check_stored(op, listed, converted, is_torch)
    if op.name in TOTALS and converted[-1] is None:
        own = _dtypes.name_of(converted[0].dtype)
        converted[-1] = _dtype_of_total(own, out, is_torch and op.name != "Mean")
    arguments = tuple(converted if is_torch else _with_numpys_dtypes(op, listed, converted))
    if any(map(_arrays.wants_gradient, arrays)):
        return _upcalls.operator_with_gradient(op, arguments, wanted, out)
    with explained(op.function, op):
        if op.parameters[0].role == "InOut":
            result = _update(op, given[0], arguments, out, is_torch)
        elif out is not None:
            result = _into(op, arguments, wanted, out)
        elif dtype := _floating_dtype(op, arguments, is_torch):
            result = _in_dtype(op, arguments, wanted, dtype, is_torch)
        else:
            result = _native.call(op.name, arguments, wanted, is_torch)
    return result if is_torch or out is not None else _arrays.like_foreign(result, arrays)


class Request:
    """A call of an entry point that is yet to be made: by `run`, or by the function whose form
    returns it. That function then repeats it for the same layouts and numbers without the form, so
    the form must not have looked at its arrays' values.

    `wanted` has True or None for each output, if some are optional or they are a list. `then` is
    applied to the result. It is kept, and so must hold no array.
    """

    __slots__ = ("arguments", "name", "out", "then", "wanted")

    def __init__(
        self, name: str, *arguments: Any, out: Any = None, wanted: Any = None, then: Any = None
    ) -> None:
        self.name, self.arguments = name, arguments
        self.out, self.wanted, self.then = out, wanted, then

    def adapt_and_run(self) -> Any:
        """For arguments that the library cannot take as they are, or that it refuses."""
        op = ARRAY_OPERATORS[self.name]
        wanted = (True,) * op.outputs if self.wanted is None else self.wanted
        return _adapted(op, self.arguments, self.out, wanted)


def followed(request: Request, then: Callable[[Any], Any]) -> Request:
    request.then = then
    return request


run = _native.run
_native.bind_requests(
    Request, {x.name for x in ARRAY_OPERATORS.values() if x.promotion == "to_float"}
)
