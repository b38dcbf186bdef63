"""The operator reference: one file for an installation, and sections for the manual's site."""

from collections.abc import Callable

from .declarations import DTYPES, Operator, family
from .python_binding import binding

CONDITIONS = (
    "The bounds of cross products and of complex results hold unless a product underflows. Those "
    "of a complex `alpha` and of complex cross products also need that none overflows."
)
GROUPS = {"integers": "all integers", "floats": "all floats", "complex": "all complex dtypes"}


def bounds_in_words(op: Operator) -> str:
    if not op.max_ulp:
        is_named = "that of a " in op.error or "matrix products" in op.error
        return (op.error or "exact") + " (see Accuracy in the manual)" * is_named
    bounds = ", ".join(f"{key} {bound:g}" for key, bound in op.max_ulp.items())
    on_model = "".join(f"; {key} {ulp:g} on the AI Core" for key, ulp in op.aicore_max_ulp.items())
    return f"{bounds} ULP{on_model}" + (f". The ULP is that of {op.ulp_of}" if op.ulp_of else "")


def _dtypes_in_words(names: list[str]) -> str:
    whole = [group for group in GROUPS if set(DTYPES[group]) <= set(names)]
    rest = [name.upper() for name in names if all(name not in DTYPES[group] for group in whole)]
    return ", ".join([*rest, *(GROUPS[group] for group in whole)])


def _section(op: Operator, python_name: Callable[[str], str]) -> str:
    measured = ", ".join(f"{key} {ulp:.4f}" for key, ulp in op.measured_ulp.items())
    facts = {
        "Header": ", ".join(f"`aclnnop/aclnn_{name}.h`" for name in op.headers()),
        "Python": op.in_python and python_name(binding(op).name),
        "In fused expressions": op.named_forms() and "yes",
        "Input dtypes": _dtypes_in_words(op.dtype_names()),
        "Refused by a 910B": _dtypes_in_words(op.lacked_dtype_names()),
        "Ascend C kernel, with `FOOTHILL_ENGINE=aicore`": _dtypes_in_words(op.aicore_dtype_names()),
        "Error bound": bounds_in_words(op),
        "Worst error measured": measured and f"{measured} ULP",
    }
    entry_points = (
        f"| `aclnn{form.name}` | `{', '.join(f'{p.c_type} {p.name}' for p in form.parameters)}` |\n"
        for form in op.forms()
    )
    parts = (
        op.doc,
        op.rules.strip(),
        "\n".join(f"- {label}: {text}" for label, text in facts.items() if text),
        "| Entry point | Parameters of phase one |\n| --- | --- |\n" + "".join(entry_points),
    )
    return f"\n## {op.name}\n\n" + "\n\n".join(filter(None, parts))


def family_page(folder: str, operators: list[Operator], python_name: Callable[[str], str]) -> str:
    title, rules = family(folder)
    start = f"# {title}\n\nTo build only these operators, use `--ops={folder}`.\n"
    sections = (_section(op, python_name) for op in sorted(operators, key=lambda op: op.name))
    return start + (f"\n{rules.strip()}\n" if rules else "") + "".join(sections)


def reference(folders: dict[str, list[Operator]]) -> str:
    pages = (family_page(*item, "`foothill.{}`".format) for item in folders.items())
    return "\n".join([f"# Operator reference\n\n{CONDITIONS}\n", *pages])
