"""Reads a declaration's `python` key."""

import ast
import re
from dataclasses import dataclass

from .declarations import OUTPUT_ROLES, DeclarationError, Operator, Parameter


@dataclass(frozen=True)
class PythonParameter:
    name: str
    default: str | None
    keyword_only: bool
    declared: Parameter | None  # None for a flag that the operator does not take.


@dataclass(frozen=True)
class Binding:
    name: str
    parameters: tuple[PythonParameter, ...] | None  # None if the function is written by hand.


def inputs(op: Operator) -> list[Parameter]:
    return [p for p in op.parameters() if p.role not in OUTPUT_ROLES]


def _usual_signature(op: Operator) -> str:
    name = re.sub(r"(?<!^)(?=[A-Z])", "_", op.name).lower()
    count = len(inputs(op))
    return f"{name}({'x' if count == 1 else ', '.join(f'x{i + 1}' for i in range(count))})"


def binding(op: Operator) -> Binding:
    if not op.in_python:
        return Binding("", None)
    text = op.python or _usual_signature(op)
    if text.isidentifier():
        return Binding(text, None)
    rule = f"{op.name}: `python` must be a name, or a call with each parameter but `out`"
    try:
        function = ast.parse(f"def {text}: ...").body[0]
    except SyntaxError:
        raise DeclarationError(f"{rule}, but is {text!r}") from None
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    names = [argument.arg for argument in given.args + given.kwonlyargs]
    defaults = [None] * (len(given.args) - len(given.defaults)) + given.defaults + given.kw_defaults
    declared = [*inputs(op), None]
    if op.python_arguments:
        passed_as = dict(zip(op.python_arguments.split(", "), declared, strict=False))
        declared = [passed_as.get(name) for name in names]
    elif len(names) not in (len(declared) - 1, len(declared)):
        raise DeclarationError(f"{rule}, but is {text!r}")
    parameters = (
        PythonParameter(
            name, ast.unparse(default) if default else None, i >= len(given.args), declared[i]
        )
        for i, (name, default) in enumerate(zip(names, defaults, strict=True))
    )
    return Binding(function.name, tuple(parameters))
