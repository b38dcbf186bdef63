"""What a folder's own code sees of its declarations: constants, typed arguments and functions."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .declarations import PROMOTIONS, RESULTS, Form, Operator, Parameter

NOTICE = "/* Generated from src/ops/<folder>/ops.toml. Do not edit. */\n"
ENGINE_ROLES = {"TensorList": "Tensors", "OutputList": "Outputs", "State": "Output"}
NUMBERS = {
    "Int": "Int64",
    "Int32": "Int32",
    "Int8": "Int8",
    "UInt": "UInt64",
    "Bool": "Bool",
    "Float": "Float",
    "Double": "Double",
}
TENSOR_ROLES = ("Tensor", "Condition", "Index", "ScalarInput")
LISTS = {
    "Tensors": "Operands",
    "Outputs": "std::span<Output>",
    "Ints": "Integers",
    "Mask": "Integers",
    "Scalars": "Operands",
    "Text": "std::string_view",
}


def constant_name(op: Operator) -> str:
    return f"k{op.name}{'Operator' if op.plan else ''}"  # kSum and kMax are needed elsewhere.


def engine_parameters(op: Operator, form: Form) -> list[Parameter]:
    """A tensor that is changed in place is the first input, and the output too."""
    first, *rest = (replace(p, role=ENGINE_ROLES.get(p.role, p.role)) for p in form.parameters)
    if first.role != "InOut":
        return [first, *rest]
    roles = [p.role for p in op.parameters()]
    parameters = [replace(first, role="Tensor"), *rest]
    parameters.insert(roles.index("Output") if "Output" in roles else len(roles), first)
    return parameters


def parameter_table(op: Operator, parameters: Sequence[Parameter]) -> str:
    def row(p: Parameter) -> str:
        optional = str(p.optional or (p.role == "DataType" and op.plan)).lower()
        if p.role in NUMBERS:
            return f'{{Role::kNumber, "{p.name}", {optional}, DType::k{NUMBERS[p.role]}}}'
        more = ", {}, true" if p.variant == "Nibbles" else ""
        return f'{{Role::k{p.role}, "{p.name}", {optional}{more}}}'

    return f"{{{', '.join(map(row, parameters))}}}"


def _member(p: Parameter) -> str:
    if p.role == "InOut":
        return "out"
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", p.name.removesuffix("Ref")).lower()


def _typed(p: Parameter, given: str = "") -> tuple[str, str]:
    """The parameter's type, and how that is read from a Given."""
    if p.role in (*TENSOR_ROLES, "Output", "InOut"):
        to = "const Operand" if p.role in TENSOR_ROLES else "Output"
        pointer = f"GivenAs<{to}*>({given})"
        return (f"{to}*", pointer) if p.optional else (f"{to}&", f"*{pointer}")
    if p.role in LISTS:
        return LISTS[p.role], f"GivenAs<{LISTS[p.role]}>({given})"
    if p.role == "DataType":
        return "std::optional<DType>", f"GivenDType({given})"
    if p.role == "Scalar":
        return "Scalar", f"std::get<Scalar>({given})"
    number = "number().re" if p.role in ("Float", "Double") else "integer()"
    read = f"std::get<Scalar>({given}).{number}"
    is_widest = p.c_type in ("int64_t", "double")
    return p.c_type, read if is_widest else f"static_cast<{p.c_type}>({read})"


def _as_given(p: Parameter) -> str:
    name = _member(p)
    if p.role in TENSOR_ROLES:
        return f"GivenOf({name})" if p.optional else f"&{name}"
    if p.role == "Bool":
        return f"Scalar::Of(Bool{{{name}}})"
    if p.role == "DataType":
        return f"GivenOf({name})"
    return f"Scalar::Of({name})" if p.role in NUMBERS else name


def _parameters(op: Operator) -> list[Parameter]:
    return engine_parameters(op, next(op.forms()))


def _typed_arguments(op: Operator, known: dict[str, str]) -> str:
    """Operators with the same parameters share one type, and so can share their code."""
    members = "".join(f"  {_typed(p)[0]} {_member(p)};\n" for p in _parameters(op))
    own = f"{op.name}Arguments"
    first = known.setdefault(members, own)
    text = f"struct {own} {{\n{members}}};" if first == own else f"using {own} = {first};"
    return f"{text}\nStatus Plan{op.name}(Planner& plan, const {own}& given);\n"


def _dtype_set(names: list[str]) -> str:
    return f"{{{', '.join(f'DType::k{name}' for name in names)}}}"


def _constant(op: Operator) -> str:
    parameters = _parameters(op)
    fields = {"name": f'"{op.name}"'}
    fields["dtypes"] = _dtype_set(op.dtype_names())
    if op.plan:
        read = ", ".join(_typed(p, f"given[{i}]")[1] for i, p in enumerate(parameters))
        body = f"return Plan{op.name}(plan, {{{read}}});"
        fields["plan"] = f"[](Planner& plan, const Given* given) {{ {body} }}"
    else:
        fields["promotion"] = f"PromotionRule::{PROMOTIONS[op.promotion]}"
        fields["result"] = f"ResultRule::{RESULTS[op.result]}"
        fields["converts_result"] = str(op.converts_result).lower()
        fields["cost"] = str(op.cost)
        if op.primitive:
            fields["primitive"] = f"Primitive::k{op.primitive.title().replace('_', '')}"
        fields["check"] = op.check or "CheckElementwise"
    fields["parameters"] = f"k{op.name}Parameters"
    fields["picks"] = str(op.picks).lower()
    fields["chip_lacks"] = _dtype_set(op.lacked_dtype_names())
    fields["needs_format"] = str(op.needs_format).lower()
    return (
        f"inline constexpr Parameter k{op.name}Parameters[] = {parameter_table(op, parameters)};\n"
        f"inline constexpr Operator {constant_name(op)}{{\n"
        + "".join(f"    .{key} = {value},\n" for key, value in fields.items())
        + "};\n"
    )


def _function(op: Operator) -> str:
    """For a composite to call, if the operator gives one result of a tensor."""
    outputs = [p for p in _parameters(op) if p.role in ("Output", "Outputs", "InOut")]
    inputs = [p for p in _parameters(op) if p not in outputs]
    tensors = [p for p in inputs if p.role == "Tensor" and not p.optional]
    if [p.role for p in outputs] != ["Output"] or not tensors or outputs[0].name.endswith("Ref"):
        return ""
    declared = ", ".join(f"{_typed(p)[0]} {_member(p)}" for p in inputs)
    operands = ", ".join(map(_member, tensors))
    return (
        f"inline Operand {op.name}({declared}) {{\n  return PlannerOf({operands})."
        f"Apply({constant_name(op)}, {{{', '.join(map(_as_given, inputs))}}});\n}}\n"
    )


def declarations_header(operators: list[Operator]) -> str:
    checks = sorted({op.check for op in operators if op.check})
    headers = ["checks.h", "plan/planner.h"]
    if any(op.plan for op in operators):
        headers += ["array/rules.h", "plan/work.h"]
    known: dict[str, str] = {}
    return (
        f"{NOTICE}#pragma once\n\n"
        + "".join(f'#include "engine/{header}"\n' for header in headers)
        + "\nnamespace foothill::ops {\n\n"
        + "".join(f"Status {check}(Call& call);\n" for check in checks)
        + "".join(f"\n{_typed_arguments(op, known)}" for op in operators if op.plan)
        + "".join(f"\n{_constant(op)}" for op in operators)
        + f"\nnamespace apply {{\n{''.join(map(_function, operators))}}}  // namespace apply\n"
        + "}  // namespace foothill::ops\n"
    )
