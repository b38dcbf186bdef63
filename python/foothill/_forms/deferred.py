"""A call of a reduction apart from its operand, for an array whose values come later."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .. import _dtypes, _native
from .._declarations import ARRAY_OPERATORS
from .._errors import show
from .._front import ArrayFunction, Keywords
from .._numbers import as_integers, is_set
from .views import axes_of

OPERATORS = """All Amax Amin Any ArgMax ArgMin LinalgVectorNorm LogSoftmax LogSumExp Mean ProdDim
ReduceNansum ReduceSum Softmax Std VarCorrection"""
# The functions that fuse and that take Dask arrays, with their operators.
REDUCTIONS = {ARRAY_OPERATORS[name].function: name for name in OPERATORS.split()} | {
    "max": "Amax",
    "min": "Amin",
}
ALONG_ONE_AXIS = ("softmax", "log_softmax")  # These keep their operand's shape.


@dataclass(frozen=True, eq=False)
class Reduction:
    function: ArrayFunction
    options: Keywords  # By the names of the function's form.
    is_torch: bool

    @property
    def name(self) -> str:
        return {"max": "amax", "min": "amin"}.get(self.function.__name__, self.function.__name__)

    @property
    def keepdims(self) -> bool:
        return is_set(self.options.get("keepdims", False), f"{self.name}: `keepdims`")

    @property
    def axis(self) -> list[int] | None:
        """As it was given. None stands for all."""
        axis = self.options.get("axis", -1 if self.name in ALONG_ONE_AXIS else None)
        is_unbiased = type(axis) is bool and self.is_torch and self.name in ("std", "var")
        if axis is None or is_unbiased:
            return None
        axes = as_integers(axis, f"{self.name}: each item of `axis`")
        return None if not axes and self.is_torch and self.name not in ("all", "any") else axes

    @property
    def correction(self) -> Any:
        """Of a variance."""
        if (correction := self.options.get("correction")) is not None:
            return correction
        if not self.is_torch:
            return self.options.get("ddof", 0)
        flags = (self.options.get("unbiased"), self.options.get("axis"))
        return next((int(flag) for flag in flags if type(flag) is bool), 1)

    @property
    def order(self) -> Any:
        """Of a norm."""
        return self.options.get("ord", 2)

    def result_dtype(self, dtype: str, shape: Sequence[Any]) -> str:
        """By a call on one element, which also refuses what any call would."""
        if shape and self.axis:
            axes_of(self.axis, len(shape), self.name)  # The sample's shape would be no help.
        sample = _native.empty(dtype, (1,) * len(shape), self.is_torch)
        sample[...] = 1
        result = self.function(sample, **self.options)
        if isinstance(result, tuple) or not hasattr(result, "dtype"):
            raise TypeError(
                f"{self.function.__name__} must give one array here, but gives {show(result)}"
            )
        return _dtypes.name_of(result.dtype)
