"""The public headers, and the library's own declarations and entry points."""

from .declarations import OPS_ROOT, PROMOTIONS, RESULTS, Form, Operator, Parameter

NOTICE = "/* Generated from src/ops/<folder>/ops.toml. Do not edit. */\n"
HEADER_NAMES = OPS_ROOT.parent / "api" / "header_names.txt"


def _phase_one(form: Form) -> str:
    parameters = "".join(f"{p.c_type} {p.name}, " for p in form.parameters)
    return (
        f"FOOTHILL_API aclnnStatus aclnn{form.name}GetWorkspaceSize(\n"
        f"    {parameters}uint64_t* workspaceSize, aclOpExecutor** executor)"
    )


def _phase_two(form: Form) -> str:
    return (
        f"FOOTHILL_API aclnnStatus aclnn{form.name}(\n"
        "    void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)"
    )


def _fused_function(op: Operator, form: Form) -> str:
    parameters = ", ".join(f"Argument {p.name}" for p in form.parameters)
    arguments = ", ".join(p.name for p in form.parameters)
    return (
        f"/// {op.doc}{form.note}\ninline Value {form.name}({parameters}) {{\n"
        f'  return Apply("{form.name}", {{{arguments}}});\n}}\n\n'
    )


def _fused_header(operators: list[Operator]) -> str:
    return (
        f"{NOTICE}#ifndef FOOTHILL_FUSED_H_\n#define FOOTHILL_FUSED_H_\n\n"
        '#include "foothill/expression.h"\n\nnamespace foothill {\nnamespace fused {\n\n'
        + "".join(_fused_function(op, form) for op in operators for form in op.fused_forms())
        + "}  // namespace fused\n}  // namespace foothill\n\n#endif\n"
    )


def public_headers(operators: list[Operator]) -> dict[str, str]:
    declarations = "\n".join(
        f"/** {op.doc}{form.note} */\n{_phase_one(form)};\n{_phase_two(form)};\n"
        for op in operators
        for form in op.forms()
    )
    headers = {
        "foothill/operators.h": f"{NOTICE}"
        "#ifndef FOOTHILL_OPERATORS_H_\n#define FOOTHILL_OPERATORS_H_\n\n"
        f'#include "aclnn/aclnn_base.h"\n\n{declarations}\n#endif\n'
    }
    headers["foothill/fused.h"] = _fused_header(operators)
    lines = HEADER_NAMES.read_text(encoding="utf-8").splitlines()
    names = {name for line in lines if not line.startswith("#") for name in line.split()}
    for name in names | {name for op in operators for name in op.headers()}:
        for folder in ("aclnnop", "aclnnop/level2"):
            headers[f"{folder}/aclnn_{name}.h"] = '#include "foothill/operators.h"\n'
    return headers


def _constant_name(op: Operator) -> str:
    return f"k{op.name}{'Operator' if op.plan else ''}"  # kSum and kMax are needed elsewhere.


def _constant(op: Operator) -> str:
    dtypes = ", ".join(f"DType::k{name}" for name in op.dtype_names())
    if op.plan:
        fields = f'"{op.name}", {{{dtypes}}}, {op.plan}'
        return f"inline constexpr ArrayOperator {_constant_name(op)}{{{fields}}};\n"
    return (
        f"inline constexpr Operator {_constant_name(op)}{{\n"
        f'    .name = "{op.name}",\n'
        f"    .dtypes = {{{dtypes}}},\n"
        f"    .promotion = PromotionRule::{PROMOTIONS[op.promotion]},\n"
        f"    .result = ResultRule::{RESULTS[op.result]},\n"
        f"    .converts_result = {str(op.converts_result).lower()},\n"
        f"    .cost = {op.cost},\n"
        f"    .check = {op.check or 'CheckElementwise'},\n"
        "};\n"
    )


def declarations_header(operators: list[Operator]) -> str:
    checks = sorted({op.check for op in operators if op.check})
    plans = sorted({op.plan for op in operators if op.plan})
    header = "engine/array/rules.h" if plans else "engine/checks.h"
    return (
        f'{NOTICE}#pragma once\n\n#include "{header}"\n\nnamespace foothill::ops {{\n\n'
        + "".join(f"Status {plan}(ArrayCall& call);\n" for plan in plans)
        + "".join(f"Status {check}(Call& call);\n" for check in checks)
        + "".join(f"\n{_constant(op)}" for op in operators)
        + "\n}  // namespace foothill::ops\n"
    )


def _argument(p: Parameter, value: str) -> str:
    return f'{{Role::k{p.role}, "{p.name}", {value}, {str(p.optional).lower()}}}'


def _signature(op: Operator, form: Form) -> str:
    parameters = ", ".join(_argument(p, "nullptr") for p in form.parameters)
    return (
        f'\nconst Signature k{form.name}{{"{form.name}", &foothill::ops::k{op.name},\n'
        f"    {{{parameters}}}}};\n"
        f"[[maybe_unused]] const bool k{form.name}Registered = RegisterSignature(k{form.name});\n"
    )


def _definitions(op: Operator, form: Form) -> str:
    arguments = ", ".join(
        _argument(p, p.name if p.is_descriptor else f"&{p.name}") for p in form.parameters
    )
    return (
        f"\n{_phase_one(form)} {{\n"
        f"  return PlanOperator(__func__, foothill::ops::{_constant_name(op)},\n"
        f"      {{{arguments}}}, workspaceSize, executor);\n}}\n"
        f"\n{_phase_two(form)} {{\n"
        "  static_cast<void>(workspace);\n  static_cast<void>(workspaceSize);\n"
        "  return RunOperator(__func__, executor, stream);\n}\n"
    )


def entry_points(folder: str, operators: list[Operator]) -> str:
    return (
        f'{NOTICE}#include "api/signature.h"\n#include "ops/{folder}/declarations.h"\n\n'
        "using namespace foothill::api;\n"
        + "".join(_definitions(op, form) for op in operators for form in op.forms())
        + "".join(_signature(op, form) for op in operators for form in op.fused_forms())
    )
