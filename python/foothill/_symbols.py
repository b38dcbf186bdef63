"""What the package's element-wise functions are traced with, for their arrays and numbers."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ._dtypes import COMPLEX
from ._trace import ArrayValue, NumberValue, Trace, Value
from ._typing import Number


def _operator(name: str, *, swapped: bool = False) -> Callable[..., Any]:
    def method(*operands: Any) -> Any:
        from . import _operators  # It is made of symbols.

        return getattr(_operators, name).expand(operands[::-1] if swapped else operands, {})

    return method


class ArraySymbol:
    __add__, __radd__ = _operator("add"), _operator("add", swapped=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", swapped=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", swapped=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", swapped=True)
    __lt__, __le__ = _operator("less"), _operator("less_equal")
    __gt__, __ge__ = _operator("greater"), _operator("greater_equal")
    __and__, __or__ = _operator("logical_and"), _operator("logical_or")
    __neg__, _astype = _operator("negative"), _operator("astype")

    def __init__(self, trace: Trace, value: ArrayValue) -> None:
        self.trace = trace
        self.value = value

    def __repr__(self) -> str:
        return f"<an array of {self.value.dtype} and shape {list(self.value.shape)}>"

    def is_complex(self) -> bool:
        return self.value.kind == COMPLEX

    def to(self, dtype: str) -> "ArraySymbol":
        """Itself, if it has that dtype."""
        return self if self.value.dtype == dtype else self._astype(dtype)

    if TYPE_CHECKING:  # The package's functions take it as an array.

        def __dlpack__(self) -> Any: ...

    @property
    def shape(self) -> tuple[int, ...]:
        self.trace.needs_shapes = True
        return self.value.shape


class NumberSymbol:
    """An operator takes it as a variable. Any other use reads it, which ties the trace to it."""

    def __init__(self, trace: Trace, value: NumberValue) -> None:
        self.trace = trace
        self.value = value

    def concrete(self) -> Number:
        if self.value.source is not None:
            self.trace.numbers_read[self.value.source] = self.value.value
        return self.value.value

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # So that isinstance(k, float) holds.
        return type(self.value.value)

    def __repr__(self) -> str:
        return repr(self.value.value)

    def __bool__(self) -> bool:
        return bool(self.concrete())

    def __ne__(self, other: object) -> bool:
        return self.concrete() != other


def value_of(argument: Any, subject: str) -> Value:
    if type(argument) in (ArraySymbol, NumberSymbol):
        return argument.value  # type: ignore[no-any-return]
    return Trace.current().constant(argument, subject)


def concrete(argument: Any) -> Any:
    return argument.concrete() if type(argument) is NumberSymbol else argument


def is_traced(operands: Sequence[Any]) -> bool:
    return any(type(x) in (ArraySymbol, NumberSymbol) for x in operands)
