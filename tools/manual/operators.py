"""The pages that follow from the operators' declarations."""

import ast
import inspect
from collections.abc import Iterator
from itertools import pairwise

from ..generate import declarations, emit_reference
from ..generate.python_binding import binding

INDEX = f"""\
# Operators

[Calling operators](../operators.md) has the rules that all operators share, and
[Accuracy](../accuracy.md) explains the error bounds. {emit_reference.CONDITIONS}

Each entry point `aclnnXxx` is phase two of a pair. Phase one, `aclnnXxxGetWorkspaceSize`, takes the
parameters that its table shows, and then `uint64_t* workspaceSize, aclOpExecutor** executor`.

| Operator | Its other entry points | Python | Family |
| --- | --- | --- | --- |
"""

KEYS = """\
# Keys of a declaration

[Adding an operator](../adding-an-operator.md) shows how these are used. Before its first operator,
an `ops.toml` has the `title` of the family, and any `rules` that its operators share.

| Key | Default | Meaning |
| --- | --- | --- |
"""

ROLES = """
## Roles of parameters

A `Condition` holds truth values, and takes no part in promotion. A `ScalarInput` does take part,
and a `Scalar` does not. `InOut` and `State` are outputs that are read too, and an `Index` is INT32
or INT64. `Nibbles` is a tensor that may be INT4.

| Role | In C | Needs `plan = true` |
| --- | --- | --- |
"""


def _python_link(name: str, up: str = "../") -> str:
    return f"[`foothill.{name}`]({up}python.md#{name})"


def _index(folders: dict[str, list[declarations.Operator]]) -> str:
    rows = []
    for folder, operators in folders.items():
        for op in operators:
            link = f"[{op.name}](families/{folder}.md#{op.name.lower()})"
            others = ", ".join(form.name for form in op.forms() if form.name != op.name)
            python = _python_link(binding(op).name, "") if op.in_python else ""
            rows.append(f"| {link} | {others} | {python} | {declarations.family(folder)[0]} |\n")
    return INDEX + "".join(sorted(rows))


def _keys() -> Iterator[str]:
    fields = ast.parse(inspect.getsource(declarations.Operator)).body[0]
    assert isinstance(fields, ast.ClassDef)
    for field, below in pairwise(fields.body):
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr):
            value = field.value.value if isinstance(field.value, ast.Constant) else ""
            default = "none" if value in ("", None) else f"`{str(value).lower()}`"
            meaning = " ".join(ast.literal_eval(below.value).split())
            name = ast.unparse(field.target)
            yield f"| `{name}` | {default if field.value else 'required'} | {meaning} |\n"


def _roles() -> Iterator[str]:
    for word in (*declarations.ARRAY_C_TYPES, *declarations.VARIANTS):
        role = declarations.VARIANTS.get(word, word)
        c_type = declarations.Parameter(role, "", variant=word).c_type
        yield f"| `{word}` | `{c_type}` | {'' if word in declarations.C_TYPES else 'yes'} |\n"


def pages() -> dict[str, str]:
    folders = declarations.load()
    return {
        "operators.md": _index(folders),
        "declarations.md": KEYS + "".join(_keys()) + ROLES + "".join(_roles()),
    } | {
        f"families/{folder}.md": emit_reference.family_page(folder, operators, _python_link)
        for folder, operators in folders.items()
    }
