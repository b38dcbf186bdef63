"""From the words of `foothill run` to the arguments of a function."""

import argparse
import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .. import _arrays, _dtypes
from .._apply import ATTRIBUTES
from .._errors import show
from .._support import array_files, catalog, dtype_names
from .._support.array_files import Layout
from .._support.errors import UsageError, refusals_reported
from .options import Parser

BOOLS = {"true": True, "false": False}
# --dtype is about raw files, and the rest are accepted from Python and change nothing.
RENAMED = {"dtype": "result_dtype"}
IDLE = ("assume_unique", "kind", "optimize", "order", "overwrite_input", "sorted", "stable")


def _flag(parameter: inspect.Parameter) -> str:
    name = RENAMED.get(parameter.name, parameter.name).replace("_", "-")
    return f"--no-{name}" if parameter.default is True else f"--{name}"


def _is_option(function: str, parameter: inspect.Parameter) -> bool:
    is_needed = parameter.default is parameter.empty
    if parameter.name in IDLE:
        return False
    return (
        not is_needed
        or catalog.role_of(function, parameter.name) == "Scalar"
        or parameter.name in ("axis", "k", "values")
    )


def add_attributes(parser: Parser) -> None:
    users: dict[str, list[tuple[str, inspect.Parameter]]] = {}
    for function in catalog.RUNNABLE:
        for p in catalog.parameters_of(function):
            if _is_option(function, p):
                users.setdefault(_flag(p), []).append((function, p))
    group = parser.add_argument_group("attributes, with their operators and defaults")
    for flag, uses in sorted(users.items()):
        default = uses[0][1].default
        kind: Any = {"metavar": "X"}
        if isinstance(default, bool):
            kind = {"action": "store_const", "const": str(not default)}
        names = (
            name
            if isinstance(p.default, bool) or p.default in (None, p.empty)
            else f"{name} ({p.default})"
            for name, p in sorted(uses, key=lambda use: use[0])
        )
        group.add_argument(flag, dest=f"attribute {flag}", help=", ".join(names), **kind)


def _number(text: str) -> Any:
    """None if it is not one."""
    parsers: tuple[Callable[[str], Any], ...] = (int, float, complex)
    for parse in parsers:
        with suppress(ValueError):
            if text.lower() != "j":
                return parse(text)
    return BOOLS.get(text.lower())


def _literal(text: str) -> Any:
    """A number, a list of them such as 0,2 or [[1,2],[3,4]], none, or else the text itself."""
    if (number := _number(text)) is not None or text.lower() == "none":
        return number
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        if isinstance(value := ast.literal_eval(text.strip()), list | tuple):
            return value
    return text


def _attribute(function: str, name: str, text: str) -> Any:
    subject, role = f"{function}: `{name}`", catalog.role_of(function, name)
    if role == "DataType":
        if not (dtype := dtype_names.dtype_named(text, subject)).isnative:
            raise UsageError(f"{subject} must have the machine's byte order, but is {show(text)}")
        return dtype.name
    if role == "Literal":
        return _literal(text)
    if choices := [word for op in catalog.operators_of(function) for word in op.choices]:
        if text not in choices:
            raise UsageError(f"{subject} must be {' or '.join(choices)}, but is {show(text)}")
        return text
    highest, noun = ATTRIBUTES[role]
    number = _number(text)
    if number is None or _dtypes.kind_of_number(number) > highest:
        raise UsageError(f"{subject} must be {noun}, but is {show(text)}")
    return number


def _bound_texts(function: str, arguments: argparse.Namespace) -> dict[str, Any]:
    """The text for each parameter. A list of arrays takes all further operands."""
    parameters = [p for p in catalog.parameters_of(function) if p.name not in IDLE]
    required = [p.name for p in parameters if p.default is p.empty]
    form = " ".join(p.name if p.name in required else f"[{_flag(p)}]" for p in parameters)
    texts: dict[str, Any] = {}
    words = list(arguments.operands)
    for p in parameters:
        if p.kind != p.KEYWORD_ONLY and words:
            is_list = catalog.role_of(function, p.name) == "Tensors"
            texts[p.name], words = (words, []) if is_list else (words[0], words[1:])
    if words:
        raise UsageError(f"{function} takes {form}, but got {len(arguments.operands)} operands")
    names = {_flag(p): p.name for p in parameters}
    for key, text in vars(arguments).items():
        flag = key.removeprefix("attribute ")
        if flag == key or text is None:
            continue
        if flag not in names:
            raise UsageError(f"{function} takes {form}, but got {flag}")
        if names[flag] in texts:
            raise UsageError(f"{function} got `{names[flag]}` both as an operand and as {flag}")
        texts[names[flag]] = text
    if missing := [name for name in required if name not in texts]:
        raise UsageError(f"{function} takes {form}, but `{missing[0]}` is missing")
    return texts


def values_of(function: str, arguments: argparse.Namespace) -> dict[str, Any]:
    dtype, shape = arguments.dtype, arguments.shape
    default = Layout(
        None if dtype is None else dtype_names.dtype_named(dtype, "--dtype"),
        None if shape is None else array_files.parse_shape(shape, "--shape"),
    )
    taken: set[str] = set()

    def operand(text: str) -> Any:
        if isinstance(value := _literal(text), list | tuple):
            with refusals_reported():
                return _arrays.adopt(value, f"{function}: a list") if value else value
        if not isinstance(value, str):
            return value
        file = array_files.open_array(text, default)
        taken.update(file.took)
        return file.array

    texts = _bound_texts(function, arguments)
    roles = {name: catalog.role_of(function, name) for name in texts}
    values = {
        name: _attribute(function, name, text)
        for name, text in texts.items()
        if roles[name] not in ("Tensor", "Tensors", "Condition")
    }
    for name, text in texts.items():
        if name not in values:
            values[name] = [*map(operand, text)] if roles[name] == "Tensors" else operand(text)
    for field, text in (("dtype", dtype), ("shape", shape)):
        if text is not None and field not in taken:
            raise UsageError(
                f"--{field} {text} must describe a raw input, but every input has its own {field}"
            )
    return values
