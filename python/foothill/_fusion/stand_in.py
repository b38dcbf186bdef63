"""What a fused function gets for an array of any library."""

import math
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NoReturn

import numpy as np

from .. import _array_functions, _composites, _operators
from .._errors import show
from .._forms.deferred import REDUCTIONS
from .._numbers import as_integer
from .array_calls import Indexing, Stacking, reducing
from .steps import overwritten
from .tape import Call, Tape, call_of

FUNCTIONS: dict[str, Any] = {
    name: getattr(module, name)
    for module in (_operators, _composites)
    for name in module.__all__
    if name != "multiply_each"
}


def _reduction(name: str) -> Callable[..., Any]:
    """It skips the function's own front, which would take longer than a small pass."""
    function = getattr(_array_functions, name)

    def reduce(*args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], StandIn):
            return args[0].reduce(function, *args[1:], **kwargs)
        return function(*args, **kwargs)

    return reduce


ARRAY_FUNCTIONS: dict[str, Any] = {name: _reduction(name) for name in REDUCTIONS}
ARRAY_FUNCTIONS["stack"] = _array_functions.stack

# Python's operators, and the functions that they stand for, in the extension's order.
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
    "lt": "less",
    "le": "less_equal",
    "eq": "equal",
    "ne": "not_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
UNARY = {"neg": "negative", "pos": "positive", "abs": "abs", "invert": "bitwise_invert"}


class StandIn:
    """A subclass is made from a tape and a slot."""

    __slots__ = ()

    stands_for_an_array = True
    is_torch: ClassVar[bool]
    tape: Tape
    slot: int

    def call_of(self, function: Any, keywords: tuple[str, ...]) -> Call:
        return call_of(function, keywords)

    def add_step(self, call: Call, /, *operands: Any) -> Any:
        """Gives the stand-in for its result."""
        raise NotImplementedError

    def refuse(self, message: str) -> NoReturn:
        self.tape.refuse(message)

    def slot_of(self, operand: Any) -> int:
        if not isinstance(operand, StandIn):
            return self.tape.keep(operand, is_torch=self.is_torch)
        if operand.tape is not self.tape:
            self.refuse("an operand must be from this call of the fused function, but is another's")
        return operand.slot

    def record(
        self, function: Any, args: Sequence[Any], kwargs: dict[str, Any], out: Any = None
    ) -> Any:
        if out is not None and not isinstance(out, StandIn):
            self.refuse(
                "a fused function must change only arrays that it has computed, but writes to an "
                "outside one; return the new values, or pass `out=` to the fused function itself"
            )
        result = self.add_step(self.call_of(function, tuple(kwargs)), *args, *kwargs.values())
        return result if out is None else out.overwrite(result)

    def record_array_function(self, function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """None for a function that does not fuse."""
        if function.__name__ == "stack":
            named = function.named(args, kwargs, is_torch=self.is_torch)
            axis = as_integer(named.get("axis", 0), "stack: `axis`")
            return self.record(Stacking(axis), named["arrays"], {}, named.get("out"))
        if function.__name__ not in REDUCTIONS:
            return None
        if not args:
            kwargs = {key: x for key, x in kwargs.items() if x is not self}
        return self.reduce(function, *args[1:], **kwargs)

    def reduce(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        try:
            call = reducing(function, self.is_torch, *args, **kwargs)
        except TypeError:  # A list or an array cannot be looked up.
            named = {key: _hashable(x) for key, x in kwargs.items()}
            call = reducing(function, self.is_torch, *map(_hashable, args), **named)
        return self.add_step(self.call_of(call, ()), self)

    def __getitem__(self, key: Any) -> Any:
        if (call := Indexing.of(key)) is None:
            self.refuse(
                "a fused function can index an array only with integers, slices, None and `...`, "
                f"but has {show(key)}; pass the parts as arguments, or select with foothill.where"
            )
        return self.viewed_as(self.record(call, (self,), {}))

    def with_axis(self, axis: Any) -> Any:
        """A view with a new axis of size 1."""
        axis = as_integer(axis, "the new `axis` of an array in a fused function")
        whole = (slice(None),) * (axis if axis >= 0 else ~axis)
        return self[(*whole, None) if axis >= 0 else (..., None, *whole)]

    def overwrite(self, result: "StandIn") -> "StandIn":
        """As `out=` and `+=` do."""
        if self.slot < 0:
            self.refuse(
                "a fused function must not change its arguments: write `x = x + y` for `x += y`, "
                "or pass `out=` to the fused function itself"
            )
        if self.slot in self.tape.shared:
            self.refuse(f"{self!r} must not be changed in place, since it shares its memory")
        self.slot = self.record(overwritten, (self, result), {}).slot  # type: ignore[misc]
        return self

    def update(self, result: "StandIn") -> "StandIn":
        """As `+=` does."""
        return self.overwrite(result)

    def viewed_as(self, view: "StandIn") -> "StandIn":
        self.tape.shared += (self.slot, view.slot)
        return view

    def count(self) -> int:
        return math.prod(self.tape.shape_of(self.slot))

    def __repr__(self) -> str:
        shape = list(self.tape.shape_of(self.slot))
        return f"<an array of {self.tape.dtype_of(self.slot)} and shape {shape}>"

    def __len__(self) -> int:
        if not (shape := self.tape.shape_of(self.slot)):
            raise TypeError("an array of rank 0 has no length")
        return shape[0]

    def __bool__(self) -> NoReturn:
        self.refuse(
            "a fused function cannot branch on the values of an array, as `if`, `while`, `and`, "
            "`or`, `not`, `min` and `max` do; use foothill.where, `&`, `|`, `~`, foothill.minimum "
            "or foothill.maximum"
        )

    def _refuse_value(self, *_: Any, **__: Any) -> NoReturn:
        self.refuse(
            "a fused function cannot read the values of an array, as `float`, `math` and "
            "`numpy.asarray` do; use Foothill's functions or NumPy's ufuncs"
        )

    __float__ = __int__ = __index__ = __complex__ = __array__ = item = _refuse_value
    __reduce_ex__ = _refuse_value  # `copy` would share what `+=` changes.

    def _refuse_parts(self, *_: Any) -> NoReturn:
        self.refuse(
            "a fused function must not assign to a part of an array, or iterate over one; "
            "index it, and join the results with foothill.stack or foothill.where"
        )

    __setitem__ = __iter__ = _refuse_parts


def _hashable(option: Any) -> Any:
    if isinstance(option, StandIn):
        return repr(option)  # No function takes that, so it will be refused by its name.
    plain = option.tolist() if isinstance(option, np.ndarray) else option
    return tuple(map(_hashable, plain)) if isinstance(plain, list) else plain


def _operator(name: str, *, swapped: bool = False, in_place: bool = False) -> Callable[..., Any]:
    function = FUNCTIONS[name]

    def method(self: StandIn, *others: Any) -> Any:
        result = self.record(function, (*others, self) if swapped else (self, *others), {})
        return self.update(result) if in_place else result

    return method


def _define_operators() -> None:
    for name, function in (BINARY | COMPARISONS | UNARY).items():
        setattr(StandIn, f"__{name}__", _operator(function))
        if name in BINARY:
            setattr(StandIn, f"__r{name}__", _operator(function, swapped=True))
            setattr(StandIn, f"__i{name}__", _operator(function, in_place=True))


_define_operators()
