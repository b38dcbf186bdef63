"""The steps of a fused function that are not element-wise: reductions, views and `stack`.

Each is made once for its options, and adds itself to a trace as the package's functions do.
"""

import functools
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _arrays, _dtypes, _native
from .. import _operators as ops
from .._apply import array_step, array_symbol
from .._declarations import ARRAY_OPERATORS
from .._errors import show
from .._forms.deferred import ALONG_ONE_AXIS, REDUCTIONS, Reduction
from .._forms.shared import spread_factor
from .._front import ArrayFunction
from .._graph import Shape
from .._operator import Operator
from .._symbols import ArraySymbol

SPREADS = ("std", "var")
MOST_KEPT = 1024


class ArrayCall:
    def expand(self, operands: Sequence[Any], named: dict[str, Any]) -> ArraySymbol:
        raise NotImplementedError

    def shape_of(self, shapes: Sequence[Shape]) -> Shape:
        raise NotImplementedError


def _only_axis(function: str, axes: list[int] | None, rank: int) -> int:
    if len(axes) > 1 if axes else rank > 1:
        raise TypeError(f"{function}: `axis` must be one axis in a fused function, but is {axes}")
    return axes[0] if axes else 0


@dataclass(frozen=True, eq=False)
class Reducing(ArrayCall):
    of: Reduction

    def expand(self, operands: Sequence[Any], named: dict[str, Any]) -> ArraySymbol:
        x: ArraySymbol = operands[0]
        op = ARRAY_OPERATORS[REDUCTIONS[self.of.name]]
        dtype = self.of.result_dtype(x.value.dtype, x.value.shape)
        asked = dtype if self.of.options.get("dtype") is not None else None
        if self.of.is_torch and x.value.kind < _dtypes.FLOAT:
            x.trace.default_dtype()  # The graph holds only while that stays.
        if asked and op.function in (*SPREADS, "prod"):
            x = x.to(asked)
        result = self._added(op, x, asked)
        if result.value.dtype != dtype:  # The library follows PyTorch, and FLOAT by default.
            is_whole = x.value.kind < _dtypes.FLOAT == _dtypes.kind_of(dtype)
            takes_dtype = op.parameters[-1].role == "DataType"
            result = self._added(op, x.to("float64") if is_whole and not takes_dtype else x, dtype)
        return result.to(dtype)

    def _added(self, op: Operator, x: ArraySymbol, dtype: str | None) -> ArraySymbol:
        name, axis, keepdims = op.function, self.of.axis, self.of.keepdims
        code = _native.DTYPE_CODES[dtype] if dtype else None
        if axis == []:
            x, axis, keepdims = array_step(name, "Unsqueeze", x, -1), [-1], False
        if axis is None and self.of.is_torch and self.of.function.__name__ in ("amax", "amin"):
            axis = list(range(len(x.value.shape) or 1))  # None would have the gradient of `max`.
        if name == "prod" and axis is None and not keepdims:
            return array_step(name, "Prod", x, code)
        less = self.of.correction if name in SPREADS else 0
        is_whole = float(less).is_integer()
        given = {"dim": axis, "keepDim": keepdims, "dtype": code, "ord": self.of.order}
        given["correction"] = int(less) if is_whole else 0
        if any(p.c_name == "dim" and p.role == "Int" for p in op.parameters):
            given["dim"] = _only_axis(name, axis, len(x.value.shape))
        result = array_step(name, op.name, x, *(given[p.c_name] for p in op.parameters[1:]))
        if is_whole:
            return result
        count = math.prod(x.shape[i] for i in axis or range(len(x.shape)))
        return result * spread_factor(name, count, less)  # type: ignore[no-any-return]

    def shape_of(self, shapes: Sequence[Shape]) -> Shape:
        shape, axis = shapes[0], self.of.axis
        if self.of.name in ALONG_ONE_AXIS or not shape:
            return shape
        axes = np.lib.array_utils.normalize_axis_tuple(
            range(len(shape)) if axis is None else axis, len(shape)
        )
        kept = (i for i in range(len(shape)) if self.of.keepdims or i not in axes)
        return tuple(1 if i in axes else shape[i] for i in kept)


@functools.lru_cache(MOST_KEPT, typed=True)
def reducing(function: ArrayFunction, is_torch: bool, /, *args: Any, **kwargs: Any) -> Reducing:
    """The arguments are those after the operand."""
    options = function.named((None, *args), kwargs, is_torch=is_torch)
    del options["x"]
    if options.pop("out", None) is not None:
        raise TypeError(f"{function.__name__}: `out` must be None in a fused function")
    if is_torch and function.__name__ in ("max", "min") and options.get("axis") is not None:
        raise TypeError(
            f"{function.__name__} with an axis gives a pair, which a fused function cannot take; "
            f"use a{function.__name__} and arg{function.__name__}"
        )
    plain = {
        k: _arrays.plain_number(x) if isinstance(x, np.generic) else x for k, x in options.items()
    }
    return Reducing(Reduction(function, plain, is_torch))


@dataclass(frozen=True)
class Indexing(ArrayCall):
    items: tuple[Any, ...]  # Integers, None, Ellipsis, and the start, stop and step of slices.

    @staticmethod
    def of(key: Any) -> "Indexing | None":
        """None unless the key only makes a view."""

        def whole(x: Any) -> int | None:
            if x is not None and (type(x) is bool or not isinstance(x, int | np.integer)):
                raise TypeError
            return x if x is None else max(-(1 << 62), min(operator.index(x), 1 << 62))

        def plain(item: Any) -> Any:
            if isinstance(item, slice):
                return whole(item.start), whole(item.stop), whole(item.step)
            return item if item is ... else whole(item)

        try:
            return Indexing(tuple(map(plain, key if isinstance(key, tuple) else (key,))))
        except TypeError:
            return None

    def expand(self, operands: Sequence[Any], named: dict[str, Any]) -> ArraySymbol:
        x: ArraySymbol = operands[0]
        self.shape_of([x.value.shape])  # For NumPy's errors.
        skipped = len(x.value.shape) - sum(item not in (None, ...) for item in self.items)
        axis = 0
        for item in self.items:
            if item is None:
                x = array_step("an index", "Unsqueeze", x, axis)
            elif isinstance(item, int):
                x = array_step("an index", "Select", x, axis, item)
            elif item not in (..., (None, None, None)):
                x = array_step("an index", "Slice", x, axis, *item)
            axis += skipped if item is ... else not isinstance(item, int)
        # Only a step can stop a gradient.
        return ops.astype(x, x.value.dtype) if x is operands[0] else x

    def shape_of(self, shapes: Sequence[Shape]) -> Shape:
        key = tuple(slice(*item) if isinstance(item, tuple) else item for item in self.items)
        return tuple(np.broadcast_to(False, shapes[0])[key].shape)


@dataclass(frozen=True)
class Stacking(ArrayCall):
    axis: int

    def expand(self, operands: Sequence[Any], named: dict[str, Any]) -> ArraySymbol:
        parts = [array_symbol(x, "stack") for x in operands]
        dialect = "torch" if parts[0].trace.is_torch else "numpy"
        dtype = _native.promote(dialect, [(x.value.dtype, 1) for x in parts])
        return array_step("stack", "Stack", [x.to(dtype) for x in parts], self.axis)

    def shape_of(self, shapes: Sequence[Shape]) -> Shape:
        axis = np.lib.array_utils.normalize_axis_index(self.axis, len(shapes[0]) + 1)
        return (*shapes[0][:axis], len(shapes), *shapes[0][axis:])


def vector_norm_options(x: Any, order: Any, axis: Any) -> dict[str, Any]:
    """For `linalg.norm` of either library, which is also the norm of matrices."""
    count = x.ndim if axis is None else np.size(axis)
    if count != 1 and order is not None:
        x.refuse(
            f"`norm` in a fused function must be of vectors, but has order {show(order)} on "
            f"{count} axes"
        )
    return {"ord": 2 if order is None else order, "axis": axis}
