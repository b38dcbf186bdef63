"""Makes one public function of two forms."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _arrays, _native

Form = Callable[..., Any]

# Each library's name for a parameter, and ours. A form gets the first of those that it has.
ALIASES = {
    "a": ("x1", "sequence", "x"),
    "b": ("x2",),
    "dim": ("axis",),
    "dims": ("axis", "axes", "repeats"),
    "indices": ("index",),
    "input": ("x1", "x"),
    "k": ("diagonal",),
    "keepdim": ("keepdims",),
    "other": ("x2",),
    "pad": ("widths",),
    "pad_width": ("widths",),
    "reps": ("repeats",),
    "shifts": ("shift",),
    "size": ("shape",),
    "split_size_or_sections": ("sizes",),
    "tensors": ("arrays",),
    "v": ("source", "x"),
    "value": ("constant_values", "src"),
}


def _aliases_of(form: Form) -> dict[str, str]:
    own = inspect.signature(form).parameters
    found = {theirs: [x for x in ours if x in own] for theirs, ours in ALIASES.items()}
    return {theirs: ours[0] for theirs, ours in found.items() if ours and theirs not in own}


def _renamed(function: str, kwargs: dict[str, Any], aliases: dict[str, str]) -> dict[str, Any]:
    for alias in aliases.keys() & kwargs.keys():
        if aliases[alias] in kwargs:
            raise TypeError(f"{function}: `{alias}` must not be given with `{aliases[alias]}`")
        kwargs[aliases[alias]] = kwargs.pop(alias)
    return kwargs


def _has_tensor(values: Any) -> bool:
    """A list of numbers is not searched."""
    for value in values:
        is_list = isinstance(value, list | tuple)
        if is_list and value and not _arrays.is_number(value[0]) and _has_tensor(value):
            return True
        if not is_list and _arrays.is_tensor(value):
            return True
    return False


def _documented(for_torch: Form, for_numpy: Form) -> str:
    if for_numpy is for_torch:
        return inspect.getdoc(for_torch) or ""
    bare = [p.replace(annotation=p.empty) for p in inspect.signature(for_torch).parameters.values()]
    on_tensors = textwrap.indent(inspect.getdoc(for_torch) or "", "    ")
    return f"{inspect.getdoc(for_numpy)}\n\nOn tensors, {inspect.Signature(bare)}:\n{on_tensors}"


class ArrayFunction(_native.Chooser):
    """The first argument decides, if it is an array. `results` is the class for a tuple of them."""

    def __init__(self, for_torch: Form, for_numpy: Form | None = None, *, results: Any = None):
        self.for_torch, self.for_numpy = for_torch, for_numpy or for_torch
        self._aliases = {form: _aliases_of(form) for form in (for_torch, self.for_numpy)}
        super().__init__(self.for_numpy, for_torch, set().union(*self._aliases.values()), results)
        self.__name__ = self.__qualname__ = for_torch.__name__
        self.__module__ = "foothill"
        self.__doc__ = _documented(for_torch, self.for_numpy)
        self.__signature__ = inspect.signature(self.for_numpy)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self  # Defined so that `help` and `inspect` see a function.

    def __repr__(self) -> str:
        return f"<function foothill.{self.__name__}>"

    def __reduce__(self) -> Any:
        return self.__qualname__

    def _choose(self, *args: Any, **kwargs: Any) -> Any:
        operands = (*args, *(x for name, x in kwargs.items() if name not in ("axis", "dim", "out")))
        first = operands[0] if operands else None
        is_torch = type(first) is not np.ndarray and _has_tensor(operands)
        form = self.for_torch if is_torch else self.for_numpy
        result = form(*args, **_renamed(self.__name__, kwargs, self._aliases[form]))
        if is_torch or not _arrays.is_foreign(first) or kwargs.get("out") is not None:
            return result
        return _arrays.like_foreign(result, first)
