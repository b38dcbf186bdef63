"""The front of every function. The extension keeps what it learns from a call, so that most later
ones with the same kinds of arguments run no Python code."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _arrays, _native, _upcalls
from ._aliases import aliases_of, renamed

Form = Callable[..., Any]
Arguments = tuple[Any, ...]
Keywords = dict[str, Any]

OPERAND_NAMES = {"a", "arrays", "input", "tensors", "x"}
# NumPy's functions that give their operand's own dtype.
KEEPING_BYTE_ORDER = {"flip", "imag", "nan_to_num", "pad", "real", "repeat", "roll", "sort"}
KEEPING_BYTE_ORDER |= {"split", "take", "take_along_axis", "tile", "unique", "unique_all"}
KEEPING_BYTE_ORDER |= {"unique_counts", "unique_inverse", "unique_values"}


class Front(_native.Dispatcher):
    __name__: str
    __qualname__: str

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self  # Defined so that `help` and `inspect` see a function.

    def __repr__(self) -> str:
        return f"<function foothill.{self.__name__}>"

    def __reduce__(self) -> Any:
        return self.__qualname__

    def _like_given(self, result: Any, given: Sequence[Any]) -> Any:
        """A new result in the byte order of the first operand, and in any foreign one's library."""
        if self.__name__ in KEEPING_BYTE_ORDER:
            result = _arrays.in_byte_order_of(given[0], result)
        return _arrays.like_foreign(result, given)


def _has_tensor(values: Any) -> bool:
    """A list of numbers is not searched."""
    for value in values:
        is_list = isinstance(value, list | tuple)
        if is_list and value and not _arrays.is_number(value[0]) and _has_tensor(value):
            return True
        if not is_list and _arrays.is_tensor(value):
            return True
    return False


def bare_signature(code: Callable[..., Any]) -> inspect.Signature:
    """Without annotations, which are long, and are those of the code behind a function."""
    parameters = inspect.signature(code).parameters.values()
    return inspect.Signature([p.replace(annotation=p.empty) for p in parameters])


def _documented(for_torch: Form, for_numpy: Form) -> str:
    if for_numpy is for_torch:
        return inspect.getdoc(for_torch) or ""
    on_tensors = textwrap.indent(inspect.getdoc(for_torch) or "", "    ")
    return f"{inspect.getdoc(for_numpy)}\n\nOn tensors, {bare_signature(for_torch)}:\n{on_tensors}"


class ArrayFunction(Front):
    """Its forms run on the arguments themselves, and give a Request or the result.

    The first argument chooses the form, if it is an array. `results` is the class for a tuple.
    """

    def __init__(self, for_torch: Form, for_numpy: Form | None = None, results: Any = None) -> None:
        super().__init__(takes_lists=True)
        self.for_torch, self.for_numpy, self._results = for_torch, for_numpy or for_torch, results
        self._aliases = {form: aliases_of(form) for form in (for_torch, self.for_numpy)}
        self.__name__ = self.__qualname__ = for_torch.__name__
        self.__module__ = "foothill"
        self.__doc__ = _documented(for_torch, self.for_numpy)
        self.__signature__ = bare_signature(self.for_numpy)

    def _form_for(self, args: Arguments, kwargs: Keywords) -> tuple[Form, Any, bool]:
        """Also gives the first operand, and whether the call is on tensors."""
        operands = (*args, *(x for name, x in kwargs.items() if name not in ("axis", "dim", "out")))
        first = operands[0] if operands else None
        is_torch = type(first) is not np.ndarray and _has_tensor(operands)
        form = self.for_torch if is_torch else self.for_numpy
        if not (aliases := self._aliases[form]).keys() & kwargs.keys():
            return form, first, is_torch
        return (
            (lambda *x, **named: form(*x, **renamed(self.__name__, named, aliases))),
            first,
            is_torch,
        )

    def named(self, args: Arguments, kwargs: Keywords, *, is_torch: bool) -> Keywords:
        """The arguments of a call, by the names that the form has for them."""
        form = self.for_torch if is_torch else self.for_numpy
        try:
            bound = inspect.signature(form).bind(
                *args, **renamed(self.__name__, kwargs, self._aliases[form])
            )
        except TypeError as error:
            raise TypeError(f"{self.__name__}: {error}") from None
        return dict(bound.arguments)

    def _deferred(self, args: Arguments, kwargs: Keywords) -> Any:
        """The result, if the operand has no values yet and the function can wait for them."""
        first: Any = args[0] if args else next(map(kwargs.get, kwargs.keys() & OPERAND_NAMES), None)
        if self.__name__ == "stack" and isinstance(first, list | tuple):
            first = next(filter(_arrays.is_stand_in, first), first)
        if _arrays.is_stand_in(first):
            return first.record_array_function(self, args, kwargs)
        return _upcalls.function_on_dask(self, args, kwargs) if _arrays.is_dask(first) else None

    def _trace(self, args: Arguments, kwargs: Keywords) -> _native.Form:
        return _native.Form(self._form_for(args, kwargs)[0], self._results)

    def _convert(self, args: Arguments, kwargs: Keywords) -> Any:
        if (deferred := self._deferred(args, kwargs)) is not None:
            return deferred
        form, first, is_torch = self._form_for(args, kwargs)
        result = _native.run(form(*args, **kwargs))
        if self._results and type(result) is tuple:
            result = self._results._make(result)
        if is_torch or kwargs.get("out") is not None or any(result is x for x in args[1:]):
            return result
        return self._like_given(result, [first])
