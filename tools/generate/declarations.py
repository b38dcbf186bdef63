"""Reads and checks `src/ops/*/ops.toml`. docs/adding-an-operator.md describes the keys."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..foothill_build import dtypes

OPS_ROOT = Path(__file__).resolve().parents[2] / "src" / "ops"

C_TYPES = {
    "Tensor": "const aclTensor*",
    "Output": "aclTensor*",
    "InOut": "aclTensor*",
    "TensorList": "const aclTensorList*",
    "OutputList": "const aclTensorList*",
    "Condition": "const aclTensor*",
    "ScalarInput": "const aclScalar*",
    "Scalar": "const aclScalar*",
    "Int": "int64_t",
    "Int32": "int",
    "Bool": "bool",
    "Float": "float",
    "Double": "double",
    "DataType": "aclDataType",
}
ARRAY_C_TYPES = C_TYPES | {
    "Index": "const aclTensor*",
    "Tensors": "const aclTensorList*",
    "Outputs": "aclTensorList*",
    "Ints": "const aclIntArray*",
    "Mask": "const aclBoolArray*",
    "Scalars": "const aclScalarList*",
    "State": "aclTensor*",
    "Text": "const char*",
    "Int8": "int8_t",
    "UInt": "uint64_t",
}
VARIANTS = {"ConstOutput": "Output", "ConstOutputs": "Outputs", "Nibbles": "Tensor"}
OUTPUT_ROLES = ("Output", "OutputList", "Outputs")

KINDS = {"bool": "Bool", "integers": "Integer", "floats": "Float", "complex": "Complex"}
DTYPE_GROUPS = {
    group: [row.in_library for row in dtypes.DTYPES if row.kind == kind]
    for group, kind in KINDS.items()
}
DTYPES = DTYPE_GROUPS | {name.lower(): [name] for group in DTYPE_GROUPS.values() for name in group}
DTYPES["real"] = DTYPES["bool"] + DTYPES["integers"] + DTYPES["floats"]
DTYPES["all"] = DTYPES["real"] + DTYPES["complex"]
PROMOTIONS = {"common": "kCommon", "to_float": "kToFloat", "to_bool": "kToBool", "equal": "kEqual"}
RESULTS = {"same": "kSame", "complex": "kComplex", "real": "kReal", "bool": "kBool"}
BOUND_KEYS = ("half", "float", "double", "complex")


class DeclarationError(Exception):
    """A mistake in an `ops.toml`, or in the choice of operators."""


@dataclass(frozen=True)
class Parameter:
    role: str
    name: str
    optional: bool = False
    variant: str = ""  # The word in the signature, if that is one of VARIANTS.

    @property
    def c_type(self) -> str:
        return ("const " if self.variant.startswith("Const") else "") + ARRAY_C_TYPES[self.role]

    @property
    def is_descriptor(self) -> bool:
        return self.c_type.endswith("*")


@dataclass(frozen=True)
class Form:
    """One pair of C entry points: `aclnn<name>GetWorkspaceSize` and `aclnn<name>`."""

    name: str
    parameters: tuple[Parameter, ...]
    note: str = ""

    def with_scalar(self, name: str, operands: str) -> "Form":
        names = operands.split(", ")
        for operand in names:
            if ("Tensor", operand) not in ((p.role, p.name) for p in self.parameters):
                raise DeclarationError(f"scalar form {name}: `{operand}` is not a Tensor parameter")
        parameters = (
            replace(p, role="ScalarInput") if p.name in names else p for p in self.parameters
        )
        return Form(name, tuple(parameters), "".join(f" `{n}` is a scalar." for n in names))

    def in_place(self) -> "Form":
        first, *rest = (p for p in self.parameters if p.role != "Output")
        note = f"{self.note} `{first.name}Ref` is both `{first.name}` and the output."
        return Form(f"Inplace{self.name}", (Parameter("InOut", f"{first.name}Ref"), *rest), note)


@dataclass(frozen=True)
class Operator:
    name: str
    doc: str
    signature: str
    header: str
    dtypes: list[str]
    python: str = ""
    in_python: bool = True
    python_doc: str = ""
    python_choices: dict[str, int] = field(default_factory=dict)
    scalar_forms: dict[str, str] = field(default_factory=dict)
    in_place: bool = False
    promotion: str = "common"
    result: str = "same"
    converts_result: bool = True
    check: str = ""
    fuses: bool = True
    in_expressions: bool = False
    primitive: str = ""
    needs: list[str] = field(default_factory=list)
    cost: int = 1
    max_ulp: dict[str, float] = field(default_factory=dict)
    aicore_max_ulp: dict[str, float] = field(default_factory=dict)
    ulp_of: str = ""
    bench: dict[str, Any] = field(default_factory=dict)
    plan: bool = False
    python_arguments: str = ""
    python_when: str = ""
    python_results: str = ""
    python_outputs: int = 0
    numpy: list[str] = field(default_factory=list)
    error: str = ""
    picks: bool = False
    needs_format: bool = False
    chip_lacks: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        _require("dtypes", self.dtypes, list(DTYPES))
        _require("chip_lacks", self.chip_lacks, list(DTYPES))
        _require("promotion", [self.promotion], list(PROMOTIONS))
        _require("result", [self.result], list(RESULTS))
        _require("max_ulp", list(self.max_ulp), list(BOUND_KEYS))
        _require("aicore_max_ulp", list(self.aicore_max_ulp), list(BOUND_KEYS))
        list(self.forms())

    def parameters(self) -> tuple[Parameter, ...]:
        parameters = []
        for text in self.signature.split(","):
            match = re.fullmatch(r"\s*(\w+)(\??) (\w+)", text)
            if match is None:
                raise DeclarationError(f"`signature` must list 'Role name' pairs, not {text!r}")
            role = VARIANTS.get(match[1], match[1])
            _require("signature", [role], list(ARRAY_C_TYPES if self.plan else C_TYPES))
            variant = match[1] if match[1] in VARIANTS else ""
            parameters.append(Parameter(role, match[3], bool(match[2]), variant))
        outputs = sum(p.role in (*OUTPUT_ROLES, "InOut") for p in parameters)
        if outputs == 0 or (outputs > 1 and not self.plan):
            raise DeclarationError(f"`signature` must have one Output, but is {self.signature!r}")
        return tuple(parameters)

    def forms(self) -> Iterator[Form]:
        base = Form(self.name, self.parameters())
        for form in (base, *(base.with_scalar(*item) for item in self.scalar_forms.items())):
            yield form
            if self.in_place and form.parameters[0].role == "Tensor":
                yield form.in_place()

    def fused_forms(self) -> list[Form]:
        return self.named_forms() if self.fuses else []

    def named_forms(self) -> list[Form]:
        """The forms that an expression can apply."""
        base = self.parameters()
        if self.plan and not self.in_expressions:
            return []
        if base[-1].role != "Output" or all(p.role not in ("Tensor", "Tensors") for p in base):
            return []
        return [form for form in self.forms() if form.parameters[-1].role == "Output"]

    @property
    def is_array(self) -> bool:
        """Or else the shared tests and the accuracy tool treat it as element-wise."""
        return self.plan and not self.max_ulp

    def headers(self) -> list[str]:
        return self.header.split(", ")

    def dtype_names(self) -> list[str]:
        return [name for entry in self.dtypes for name in DTYPES[entry]]

    def lacked_dtype_names(self) -> list[str]:
        return [name for entry in self.chip_lacks for name in DTYPES[entry]]


def _require(key: str, values: list[str], valid: list[str]) -> None:
    for value in values:
        if value not in valid:
            raise DeclarationError(f"`{key}` must be among {', '.join(valid)}, but has {value!r}")


def load_folder(path: Path) -> list[Operator]:
    name = ""
    try:
        operators = []
        for name, keys in tomllib.loads(path.read_text(encoding="utf-8")).items():
            operators.append(Operator(name=name, **keys))
    except (DeclarationError, TypeError, tomllib.TOMLDecodeError) as error:
        raise DeclarationError(f"{path}: {name}: {error}") from error
    return operators


def load(choice: str = "") -> dict[str, list[Operator]]:
    """The operators by folder. `choice` lists folders or operators, with commas; "" is all."""
    folders = {path.parent.name: load_folder(path) for path in sorted(OPS_ROOT.glob("*/ops.toml"))}
    owners = {op.name.lower(): name for name, ops in folders.items() for op in ops}
    owners |= {name: name for name in folders}
    wanted = [word.strip().lower() for word in choice.split(",") if word.strip()]
    _require("ops", wanted, sorted(owners))
    chosen = {owners[word] for word in wanted} or set(folders)
    while more := {n for name in chosen for op in folders[name] for n in op.needs} - chosen:
        chosen |= more
    return {name: ops for name, ops in folders.items() if name in chosen}
