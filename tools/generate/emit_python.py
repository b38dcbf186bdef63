"""The Python package's table of operators, its functions, and their type stubs."""

import re
import textwrap
from collections.abc import Iterable

from ..foothill_build.dtypes import DTYPES
from .declarations import Operator
from .emit_reference import bounds_in_words
from .python_binding import PythonParameter, binding, inputs

NOTICE = '"""Generated from src/ops/<folder>/ops.toml. Do not edit."""\n\n'
TYPES = {
    "Scalar": "Scalar",
    "Int": "int",
    "Int32": "int",
    "Bool": "bool",
    "Float": "float",
    "Double": "float",
    "DataType": "DTypeLike",
    "UInt": "int",
    "Ints": "Axes",
    "Tensors": "Sequence[Operand]",
}
USUAL_NAMES = {"self": "x", "dim": "axis", "keepDim": "keepdims"}
ARRAY_NAMES = USUAL_NAMES | {
    "selfRef": "x",
    "tensors": "arrays",
    "numSamples": "count",
    "includeSelf": "include_self",
    "splitSize": "sizes",
    "splitSections": "sizes",
}
IN_PYTHON = {dtype.in_library: dtype.name for dtype in DTYPES}
DTYPE_WORDS = {dtype.constant.removeprefix("DT_"): dtype.name for dtype in DTYPES}
DTYPE_WORDS["null"] = "None"


def _names(op: Operator) -> dict[str, str]:
    """Python's name for each parameter of the C function."""
    parameters = binding(op).parameters or ()
    renamed = {p.declared.name: p.name for p in parameters if p.declared}
    usual = ARRAY_NAMES if op.is_array else USUAL_NAMES
    return {p.name: renamed.get(p.name, usual.get(p.name, p.name)) for p in inputs(op)}


def _row(op: Operator) -> str:
    names = _names(op)
    parameters = "".join(
        f"Parameter({p.role!r}, {names[p.name]!r}, {p.name!r}, {p.optional}), " for p in inputs(op)
    )
    forms = {
        form: tuple(names[name] for name in operands.split(", "))
        for form, operands in op.scalar_forms.items()
    }
    fields = {
        "name": op.name,
        "function": binding(op).name,
        "scalar_forms": forms,
        "choices": op.python_choices,
        "dtypes": tuple(IN_PYTHON[name] for name in op.dtype_names()),
        "promotion": op.promotion,
        "result": op.result,
        "fuses": bool(op.fused_forms()) and not op.plan,
        "max_ulp": op.max_ulp,
        "aicore_max_ulp": op.aicore_max_ulp,
        "ulp_of": _in_python(op.ulp_of, op, {}),
        "error": op.error,
        "outputs": sum(p.role == "Output" for p in op.parameters()),
    }
    lines = "".join(f"        {key}={value!r},\n" for key, value in fields.items())
    return f"    {op.name!r}: Operator(\n        parameters=({parameters}),\n{lines}    ),\n"


def _in_python(text: str, op: Operator, words: dict[str, str]) -> str:
    """Text about the C interface, with Python's names."""
    names = _names(op)
    pieces = text.replace(" Foothill's extension.", "").split("`")
    for i, piece in enumerate(pieces):
        table = names if i % 2 else words
        pieces[i] = "".join(table.get(word, word) for word in re.split(r"(\w+)", piece))
    return "`".join(pieces)


def docstring_of(ops: list[Operator], words: dict[str, str]) -> str:
    paragraphs: list[str] = []
    for op in ops:
        own = words | {name: name for name in ("Complex", op.name)}  # These are plain words too.
        text = f"{op.python_doc or op.doc} Worst error: {bounds_in_words(op)}."
        selector = f"With `{parameters_of([op])[-1].name}`: " if paragraphs else ""
        paragraphs.append(selector + _in_python(text, op, own))
    paragraphs.append("The result goes to `out` if that is given.")
    body = "\n\n".join(textwrap.fill(text, 92) for text in paragraphs)
    return textwrap.indent(f'"""{body}\n"""\n', "    ")


def parameters_of(ops: list[Operator]) -> tuple[PythonParameter, ...]:
    return binding(ops[-1]).parameters or ()


def annotation_of(op: Operator, p: PythonParameter, array: str) -> str:
    if p.declared is None:
        return "bool"
    if op.python_choices and p == parameters_of([op])[-1]:
        words = f"Literal[{', '.join(map(repr, op.python_choices))}]"
        return f"{words} | None" if p.default == "None" else words
    may_be_none = p.declared.optional or (
        p.default == "None" and p.declared.role in ("Int", "Scalar")
    )
    return TYPES.get(p.declared.role, array) + (" | None" if may_be_none else "")


def signature_of(ops: list[Operator], array: str, more: Iterable[str] = ()) -> str:
    positional: list[str] = []
    keywords: list[str] = []
    for p in parameters_of(ops):
        default = f" = {p.default}" if p.default else ""
        text = f"{p.name}: {annotation_of(ops[-1], p, array)}{default}"
        (keywords if p.keyword_only else positional).append(text)
    keywords += more
    return ", ".join([*positional, "*", *keywords] if keywords else positional)


def _function(name: str, ops: list[Operator], docstring: str) -> str:
    """A later operator of the same name serves when its last argument is not the default.

    A flag of the first one selects nothing, and goes to its special case in the package.
    """
    body = ""
    for op in reversed(ops):
        arguments = "".join(
            f", {p.name}" for p in parameters_of([op]) if p.declared or op is ops[0]
        )
        call = f"return apply(OPERATORS[{op.name!r}]{arguments})\n"
        last = parameters_of([op])[-1]
        test = f"{last.name} != {last.default}"
        if last.declared is None:
            test = f"is_set({last.name}, '{name}: `{last.name}`')"
        body += f"    {call}" if op is ops[0] else f"    if {test}:\n        {call}"
    header = f"def {name}({signature_of(ops, 'Operand')}) -> Any:"
    return f"\n\n@operator_function\n{header}\n{docstring}{body}"


def _stub(name: str, ops: list[Operator], docstring: str) -> str:
    kinds = (("NumPyOperand", "NumPyArray | None", "NumPyArray"), ("Operand", "Any", "Any"))
    return "".join(
        f"\n@overload\ndef {name}({signature_of(ops, array, [f'out: {out} = None'])})"
        f" -> {result}:\n{docstring}"
        for array, out, result in kinds
    )


def modules(operators: list[Operator]) -> dict[str, str]:
    elementwise = [op for op in operators if not op.is_array]
    on_arrays = [op for op in operators if op.is_array and op.in_python]
    functions: dict[str, list[Operator]] = {}
    for op in elementwise:
        if binding(op).parameters is not None:
            functions.setdefault(binding(op).name, []).append(op)
    words = DTYPE_WORDS | {op.name: f"`{binding(op).name}`" for op in elementwise}
    items = [(name, ops, docstring_of(ops, words)) for name, ops in sorted(functions.items())]
    exported = f"\n__all__ = {sorted(functions)!r}\n"
    return {
        "_declarations.py": f"{NOTICE}from ._operator import Operator, Parameter\n\n"
        f"WORDS = {DTYPE_WORDS!r}\n\nOPERATORS = {{\n{''.join(map(_row, elementwise))}}}\n\n"
        f"ARRAY_OPERATORS = {{\n{''.join(map(_row, on_arrays))}}}\n\n"
        f"C_OPERATORS = {{\n{''.join(_row(op) for op in operators if not op.in_python)}}}\n",
        "_operators.py": f"{NOTICE}from typing import Any, Literal\n\n"
        "from ._apply import apply\nfrom ._declarations import OPERATORS\n"
        "from ._function import operator_function\nfrom ._numbers import is_set\n"
        f"from ._typing import DTypeLike, Operand, Scalar\n{exported}"
        + "".join(_function(*item) for item in items),
        "_operators.pyi": f"{NOTICE}from typing import Any, Literal, overload\n\n"
        f"from ._typing import DTypeLike, NumPyArray, NumPyOperand, Operand, Scalar\n{exported}"
        + "".join(_stub(*item) for item in items),
    }
