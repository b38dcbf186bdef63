"""The operator reference that is installed with the library."""

from .declarations import Operator
from .python_binding import binding

CONDITIONS = (
    "The bounds of cross products and of complex results hold unless a product underflows. Those "
    "of a complex `alpha` and of complex cross products also need that none overflows."
)


def bounds_in_words(op: Operator) -> str:
    if not op.max_ulp:
        return op.error or "exact"
    bounds = ", ".join(f"{key} {bound:g}" for key, bound in op.max_ulp.items())
    on_model = "".join(f"; {key} {ulp:g} on the AI Core" for key, ulp in op.aicore_max_ulp.items())
    return f"{bounds} ULP{on_model}" + (f"; of {op.ulp_of}" if op.ulp_of else "")


def _section(op: Operator) -> str:
    rows = "".join(
        f"| `aclnn{form.name}` | `{', '.join(f'{p.c_type} {p.name}' for p in form.parameters)}` |\n"
        for form in op.forms()
    )
    headers = ", ".join(f"`aclnnop/aclnn_{name}.h`" for name in op.headers())
    python = f"- Python: `foothill.{binding(op).name}`\n" if op.in_python else ""
    return (
        f"\n## {op.name}\n\n{op.doc}\n\n"
        f"- Header: {headers}\n{python}"
        f"- Input dtypes: {', '.join(op.dtypes)}\n"
        f"- Worst error: {bounds_in_words(op)}\n\n"
        f"| Entry point | Parameters of phase one |\n| --- | --- |\n{rows}"
    )


def reference(operators: list[Operator]) -> str:
    ordered = sorted(operators, key=lambda op: op.name)
    return f"# Operator reference\n\n{CONDITIONS}\n" + "".join(_section(op) for op in ordered)
