"""The table through which tests and tools call any entry point by name; see tools/catalog."""

from .declarations import BOUND_KEYS, Form, Operator
from .emit_operators import NOTICE


def _bounds(max_ulp: dict[str, float]) -> str:
    return "{" + ", ".join(str(max_ulp.get(key, 0)) for key in BOUND_KEYS) + "}"


def _row(op: Operator, form: Form) -> str:
    parameters = ", ".join(
        f'{{Role::k{p.role}, "{p.name}", {str(p.optional).lower()}}}' for p in form.parameters
    )
    arguments = "".join(f"a[{i}].As<{p.c_type}>(), " for i, p in enumerate(form.parameters))
    bounds = ", ".join(map(_bounds, (op.max_ulp, op.max_ulp | op.aicore_max_ulp)))
    return (
        f'      {{"{form.name}", "{op.name}", {{{parameters}}}, {bounds},\n'
        "       [](const Word* a, uint64_t* size, aclOpExecutor** executor) {\n"
        f"         return aclnn{form.name}GetWorkspaceSize({arguments}size, executor);\n"
        f"       }},\n       aclnn{form.name}}},\n"
    )


def _table(function: str, operators: list[Operator]) -> str:
    return (
        f"const std::vector<EntryPoint>& {function}() {{\n"
        "  static const std::vector<EntryPoint> kAll = {\n"
        + "".join(_row(op, form) for op in operators for form in op.forms())
        + "  };\n  return kAll;\n}\n\n"
    )


def catalog(operators: list[Operator]) -> str:
    return (
        f'{NOTICE}#include "catalog/catalog.h"\n#include "foothill/operators.h"\n\n'
        "namespace foothill::catalog {\n\n"
        + _table("EntryPoints", [op for op in operators if not op.is_array])
        + _table("ArrayEntryPoints", [op for op in operators if op.is_array])
        + "}  // namespace foothill::catalog\n"
    )
