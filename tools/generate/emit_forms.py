"""The forms of the Python package's array functions, and the functions that are made of them."""

import re

from .declarations import Operator
from .emit_python import (
    DTYPE_WORDS,
    NOTICE,
    annotation_of,
    docstring_of,
    parameters_of,
    signature_of,
)
from .python_binding import binding

IMPORTS = (
    "from collections.abc import Sequence\nfrom typing import Any, Literal\n\n"
    "from ._compute import Request\nfrom ._declarations import ARRAY_OPERATORS\n"
    "from ._forms import views\nfrom ._numbers import chosen_code\n"
    "from ._typing import Axes, DTypeLike, Operand, Scalar\n"
)


def _request(op: Operator) -> str:
    arguments = op.python_arguments or ", ".join(p.name for p in parameters_of([op]))
    if op.python_outputs:
        outputs = range(sum(p.role == "Output" for p in op.parameters()))
        arguments += f", wanted={tuple(i < op.python_outputs or None for i in outputs)}"
    return f"return Request({op.name!r}, {arguments}, out=out)\n"


def _axis_role(op: Operator) -> str:
    """That of an `axis` which is None by default."""
    axes = (p for p in parameters_of([op]) if (p.name, p.default) == ("axis", "None"))
    return next((p.declared.role for p in axes if p.declared), "")


def _form(name: str, ops: list[Operator]) -> str:
    """Of several operators, each but one says when it serves."""
    *others, usual = sorted(ops, key=lambda op: not op.python_when)
    body = "".join(f"    if {op.python_when}:\n        {_request(op)}" for op in others)
    if usual.python_choices:
        word = parameters_of([usual])[-1].name
        row, subject = f"ARRAY_OPERATORS[{usual.name!r}]", f"{name}: `{word}`"
        body += (
            f"    {word} = chosen_code({row}, {word}, {subject!r})  # type: ignore[assignment]\n"
        )
    # An operator that needs an axis, and has one result, takes all values as one row for None.
    if _axis_role(usual) in ("Int", "Scalar") and not usual.python_results:
        keeps = "keepdims" if "keepdims" in (p.name for p in parameters_of([usual])) else "False"
        body += f"    if axis is None:\n        x, axis = views.as_one_row(x, {keeps}, {name!r})\n"
    return (
        f"\n\ndef {name}({signature_of([usual], 'Operand', ['out: Any = None'])}) -> Request:\n"
        f"{docstring_of([usual], DTYPE_WORDS)}{body}    {_request(usual)}"
    )


def _annotated(call: str, op: Operator) -> str:
    types = {p.name: annotation_of(op, p, "Operand") for p in parameters_of([op])}
    return re.sub(r"(?<=[( ])\w+(?=[,)=])", lambda m: f"{m[0]}: {types.get(m[0], 'Any')}", call)


def _numpy_forms(op: Operator) -> str:
    """With NumPy's order of parameters, its `axis=()`, and its dtype of a total."""
    own = binding(op).name
    names = [p.name for p in parameters_of([op])]
    body = ""
    if _axis_role(op) == "Ints" and "keepdims" in names:
        body += "    if views.is_no_axis(axis):\n"
        body += "        x, axis, keepdims = views.over_nothing(x, NAME)\n"
    if "dtype" in names and op.promotion != "to_float":
        body += "    x = views.array_of(x, NAME)\n    dtype = views.dtype_of_total(x, dtype, out)\n"
    if _axis_role(op) == "Scalar":
        body += "    x = x if x.ndim else x[None]\n"
    passed = ", ".join(f"{name}={name}" for name in (*names, "out"))
    usual = f"{own}({signature_of([op], 'Operand', ['out: Any = None'])})"
    text = ""
    for declared in op.numpy or ([usual] if body and _axis_role(op) == "Ints" else []):
        name = declared.partition("(")[0]
        typed = _annotated(declared, op) if op.numpy else declared
        text += f"\n\ndef {name}({typed.partition('(')[2]} -> Request:\n"
        text += docstring_of([op], DTYPE_WORDS | {"empty": "None"}) + body.replace(
            "NAME", repr(name)
        )
        text += f"    return forms.{own}({passed})\n"
    return text


def _public(name: str, results: str) -> str:
    if not results:
        return f"{name} = array_function({name!r})\n"
    kind = f"{name.title()}Results"
    return (
        f"{kind} = namedtuple({kind!r}, {results!r})\n{name} = array_function({name!r}, {kind})\n"
    )


def modules(operators: list[Operator]) -> dict[str, str]:
    on_arrays = [op for op in operators if op.is_array and op.in_python and op.error != "random"]
    forms: dict[str, list[Operator]] = {}
    results = dict.fromkeys(sorted(binding(op).name for op in on_arrays), "")
    for op in on_arrays:
        results[binding(op).name] += op.python_results
        if binding(op).parameters is not None or op.python_when:
            forms.setdefault(binding(op).name, []).append(op)
    return {
        "_array_operators.py": NOTICE + IMPORTS + "".join(_form(*item) for item in forms.items()),
        "_numpy_operators.py": f"{NOTICE}from . import _array_operators as forms\n{IMPORTS}"
        + "".join(map(_numpy_forms, on_arrays)),
        "_array_functions.py": f"{NOTICE}from collections import namedtuple\n\n"
        f"from ._forms.public import array_function\n\n__all__ = {list(results)!r}\n\n"
        + "".join(_public(*item) for item in results.items()),
    }
