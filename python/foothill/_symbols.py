"""The stand-ins that a traced function gets for its arrays and numbers."""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from . import _arrays, _dtypes
from ._graph import Leaf
from ._trace import ArrayValue, NumberValue, Trace, Value
from ._typing import DTypeLike, Number

# Python's operators, and the functions that they stand for.
BINARY = {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "floordiv": "floor_divide",
    "mod": "remainder",
    "pow": "pow",
    "and": "bitwise_and",
    "or": "bitwise_or",
    "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift",
    "rshift": "bitwise_right_shift",
}
COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
UNARY = {"neg": "negative", "pos": "positive", "abs": "abs", "invert": "bitwise_invert"}


def _package() -> Any:
    """Its functions are built on this module."""
    return sys.modules["foothill"]


def current_trace() -> Trace:
    trace = Trace.current()
    if trace is None:
        raise TypeError("a traced value must not be used after its fused function has returned")
    return trace


def value_of(argument: Any, subject: str) -> Value:
    trace = current_trace()
    if not isinstance(argument, Symbol):
        return trace.capture(argument, subject)
    if argument.trace is not trace:
        raise TypeError(f"{subject} must be from this call of the fused function, but is another's")
    return argument.value


def concrete(argument: Any) -> Any:
    return argument.concrete() if isinstance(argument, NumberSymbol) else argument


def is_traced(operands: Sequence[Any]) -> bool:
    """Whether a call on these is a step. A number argument with an outside array makes one too, or
    else each value of the number would keep an array of its own."""
    if any(isinstance(x, ArraySymbol) for x in operands):
        return True
    has_number = any(isinstance(x, NumberSymbol) for x in operands)
    return has_number and any(isinstance(x, np.ndarray) or _arrays.is_tensor(x) for x in operands)


def store(result: Any, out: Any) -> Any:
    if out is None:
        return result
    if not isinstance(out, ArraySymbol):
        raise TypeError("`out` inside a fused function must be an array that the function computed")
    return out.overwrite(result)


class Symbol:
    trace: Trace
    value: Value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        if not is_traced((*inputs, *kwargs.get("out", ()))):
            return getattr(ufunc, method)(*map(concrete, inputs), **kwargs)
        return _package()._ufuncs.call_ufunc(ufunc, method, inputs, kwargs)


class ArraySymbol(Symbol):
    value: ArrayValue
    stands_for_an_array = True  # For _arrays, which cannot import this class.

    def __init__(self, trace: Trace, value: ArrayValue) -> None:
        self.trace = trace
        self.value = value
        self._has_alias = False

    def __repr__(self) -> str:
        return f"<an array of {self.value.dtype} and shape {list(self.value.shape)}>"

    @property
    def dtype(self) -> Any:
        return (_dtypes.in_torch if self.trace.is_torch else _dtypes.in_numpy)(self.value.dtype)

    @property
    def shape(self) -> tuple[int, ...]:
        self.trace.needs_shapes = True
        return self.value.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> Any:
        if self.trace.is_torch:
            return lambda dim=slice(None): self.shape[dim]
        return math.prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def real(self) -> Any:
        return self._viewed_as(_package().real(self))

    @property
    def imag(self) -> Any:
        return self._viewed_as(_package().imag(self))

    def astype(self, dtype: DTypeLike) -> Any:
        return _package().astype(self, dtype)

    def to(self, dtype: DTypeLike) -> Any:
        return self if dtype == self.dtype else self.astype(dtype)

    def detach(self) -> Any:
        with sys.modules["torch"].no_grad():
            return self._viewed_as(_package().positive(self))

    def _viewed_as(self, view: "ArraySymbol") -> "ArraySymbol":
        self._has_alias = view._has_alias = True
        return view

    @classmethod
    def __torch_function__(cls, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        return _package()._ufuncs.call_torch_function(function, args, kwargs or {})

    def __getattr__(self, name: str) -> Any:
        """`x.clip(0, 1)` and `x.sin()`, as NumPy and PyTorch have them."""
        function = _package()._ufuncs.METHODS.get(name)
        if function is None:
            raise AttributeError(
                f"a fused function must be element-wise, but uses `.{name}`, which Foothill "
                "cannot fuse"
            )
        return lambda *args, **kwargs: function(self, *args, **kwargs)

    def __array_function__(self, function: Any, _: Any, args: Any, kwargs: Any) -> Any:
        return _package()._ufuncs.call_function(function, args, kwargs)

    def overwrite(self, result: "ArraySymbol") -> "ArraySymbol":
        """As `out=` and `+=` do."""
        own, new = self.value, result.value
        if isinstance(self.trace.nodes[own.node], Leaf):
            raise TypeError(
                "a fused function must not change its arguments: write `x = x + y` for `x += y`, "
                "or pass `out=` to the fused function itself"
            )
        if self._has_alias:
            raise TypeError(f"{self!r} must not be changed in place, since it shares its memory")
        self.trace.needs_shapes = True
        if new.kind > own.kind:
            raise TypeError(f"{self!r} must be able to hold what overwrites it, {result!r}")
        if new.shape != own.shape:
            raise ValueError(f"{self!r} must have the shape of what overwrites it, {result!r}")
        self.value = (result if new.dtype == own.dtype else result.astype(own.dtype)).value
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a fused function cannot branch on the values of an array, as `if`, `while`, `and`, "
            "`or`, `not`, `min` and `max` do; use foothill.where, `&`, `|`, `~`, foothill.minimum "
            "or foothill.maximum"
        )

    def _refuse_value(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            "a fused function cannot read the values of an array, as `float`, `math` and "
            "`numpy.asarray` do; use Foothill's functions or NumPy's ufuncs"
        )

    __float__ = __int__ = __index__ = __complex__ = __array__ = item = _refuse_value

    def _refuse_index(self, *_: Any) -> NoReturn:
        raise TypeError(
            "a fused function must be element-wise, but indexes an array or iterates over it; "
            "pass the parts as arguments, or select with foothill.where"
        )

    __getitem__ = __setitem__ = __iter__ = _refuse_index


class NumberSymbol(Symbol):
    """An operator takes it as a variable. Any other use reads it, which ties the trace to it."""

    value: NumberValue

    def __init__(self, trace: Trace, value: NumberValue) -> None:
        self.trace = trace
        self.value = value

    def concrete(self) -> Number:
        self.trace.needs_values = True
        return self.value.value

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # So that isinstance(k, float) holds.
        return type(self.value.value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or not hasattr(self.value.value, name):
            raise AttributeError(name)
        return getattr(self.concrete(), name)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.concrete(), dtype)


def _on_arrays(name: str, *, swapped: bool = False, in_place: bool = False) -> Callable[..., Any]:
    def method(self: ArraySymbol, *others: Any) -> Any:
        operands = (*others, self) if swapped else (self, *others)
        result = getattr(_package(), name)(*operands)
        return self.overwrite(result) if in_place else result

    return method


def _on_numbers(
    function: Callable[..., Any], name: str = "", *, swapped: bool = False
) -> Callable[..., Any]:
    """`name` is that of the same function of arrays."""

    def method(self: NumberSymbol, *others: Any) -> Any:
        operands = (*others, self) if swapped else (self, *others)
        if name and is_traced(operands):
            return getattr(_package(), name)(*operands)
        return function(*map(concrete, operands))

    return method


def _define_operators() -> None:
    for name, function in (BINARY | COMPARISONS | UNARY).items():
        plain = getattr(operator, f"__{name}__")
        setattr(ArraySymbol, f"__{name}__", _on_arrays(function))
        setattr(NumberSymbol, f"__{name}__", _on_numbers(plain, function))
        if name in BINARY:
            setattr(ArraySymbol, f"__r{name}__", _on_arrays(function, swapped=True))
            setattr(ArraySymbol, f"__i{name}__", _on_arrays(function, in_place=True))
            setattr(NumberSymbol, f"__r{name}__", _on_numbers(plain, function, swapped=True))
    NumberSymbol.__rdivmod__ = _on_numbers(divmod, swapped=True)  # type: ignore[attr-defined]
    readers: list[Any] = [bool, int, float, complex, operator.index, hash, repr, format, round]
    for reader in (*readers, divmod, math.floor, math.ceil, math.trunc):
        setattr(NumberSymbol, f"__{reader.__name__}__", _on_numbers(reader))


_define_operators()
