"""Makes each array function: from its generated form, unless NumPy or PyTorch asks for more."""

from types import ModuleType
from typing import Any

from .. import _array_operators, _numpy_operators, _operators
from .._arrays import is_tensor
from .._front import ArrayFunction, Form
from . import (
    factors,
    for_torch,
    indexing,
    layers,
    numpy_orders,
    numpy_products,
    numpy_reductions,
    numpy_shapes,
    shared,
)

FOR_TORCH = (for_torch, shared, factors, layers, indexing, _array_operators)
FOR_NUMPY = (numpy_orders, numpy_products, numpy_reductions, numpy_shapes, _numpy_operators)


def _first_form(name: str, modules: tuple[ModuleType, ...]) -> Form:
    forms = ((getattr(module, name, None), module.__name__) for module in modules)
    first: Form = next(form for form, home in forms if form and form.__module__ == home)
    return first


def array_function(name: str, results: Any = None) -> ArrayFunction:
    for_numpy = _first_form(name, (*FOR_NUMPY, *FOR_TORCH[1:]))
    return ArrayFunction(_first_form(name, FOR_TORCH), for_numpy, results)


def _places(condition: Any) -> Any:
    return _nonzero(condition, as_tuple=True) if is_tensor(condition) else _nonzero(condition)


_nonzero = array_function("nonzero")
_operators.where.with_one_operand = _places  # type: ignore[attr-defined]
