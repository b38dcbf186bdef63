"""Reads and checks `src/ops/*/ops.toml`."""

import functools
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
MEASURED_KEYS = ("half", "float", "double", "complex64", "complex128", "aicore")
FAMILY_KEYS = ("title", "rules")  # Those that come before the first operator.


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
    """A table of `ops.toml`. The manual's list of keys is made from the text below each field."""

    name: str
    doc: str
    """What the operator computes. It is the C header's comment and Python's help too."""
    signature: str
    """The parameters, each as `Role name`, or as `Role? name` if it may be null."""
    header: str
    """The `<name>` of each `aclnn_<name>.h` that declares it, with commas."""
    dtypes: list[str]
    """The dtypes of its input tensors: names, or `bool`, `integers`, `floats`, `complex`, `real`
    and `all`."""
    rules: str = ""
    """Further rules and special cases, which only the reference shows."""
    python: str = ""
    """Its Python function, such as `cross(a, b, axis=-1)`, or just the name of one that is written
    by hand. The default is its name in snake case, with the parameters `x` or `x1, x2`. If two
    operators share a function, the second serves when its last argument is not the default."""
    in_python: bool = True
    """Whether it has a Python function."""
    python_doc: str = ""
    """A docstring to use in the place of `doc`."""
    python_choices: dict[str, int] = field(default_factory=dict)
    """Words that stand for the values of the last parameter in Python."""
    scalar_forms: dict[str, str] = field(default_factory=dict)
    """Further entry points, each with the tensors that it takes as scalars."""
    in_place: bool = False
    """Whether each entry point also has an `Inplace` form."""
    promotion: str = "common"
    """The dtype that it computes in: `common`, `to_float`, `to_bool`, or `equal`, which refuses
    mixed dtypes."""
    result: str = "same"
    """The result's dtype, from that one: `same`, `complex`, `real` or `bool`."""
    converts_result: bool = True
    """Whether `out` may have another dtype than the result."""
    check: str = ""
    """A function that replaces the shared check of the arguments. See `src/engine/checks.h`."""
    fuses: bool = True
    """False if an element of `out` needs more than one element of an input."""
    in_expressions: bool = False
    """Whether a fused expression may apply this array operator. It must have one output, and must
    never fail because of its values."""
    primitive: str = ""
    """The instruction that gives the bits of its FLOAT and DOUBLE kernels in generated code. It is
    a name of `src/engine/primitive.h`, in snake case."""
    needs: list[str] = field(default_factory=list)
    """The other folders that must be built with it."""
    cost: int = 1
    """The work for one element, in additions. It decides when threads and temporaries pay."""
    max_ulp: dict[str, float] = field(default_factory=dict)
    """Its error bounds for `half`, `float`, `double` and `complex`. Without any, it is exact."""
    aicore: list[str] = field(default_factory=list)
    """The dtypes that its Ascend C kernel takes, if it has one."""
    aicore_max_ulp: dict[str, float] = field(default_factory=dict)
    """The bounds that differ for its Ascend C kernel."""
    ulp_of: str = ""
    """The quantity whose ULP the bounds count, if that is not the result."""
    measured_ulp: dict[str, float] = field(default_factory=dict)
    """The worst errors that `./build.sh --accuracy` found for `half`, `float`, `double`,
    `complex64` and `complex128`, and for FLOAT on the `aicore`."""
    bench: dict[str, Any] = field(default_factory=dict)
    """For the benchmark: the `range` of the inputs, and its names in `numpy`, `torch`, `jax` and
    `libm`. `streams` compares it with a loop that only moves memory."""
    plan: bool = False
    """True if a function `Plan<Name>` plans it. It may then have several outputs, and all roles."""
    python_arguments: str = ""
    """What the Python function passes, if that is not just its own parameters."""
    python_when: str = ""
    """The condition on which it serves, if several array operators share a Python function."""
    python_results: str = ""
    """The names of several results in Python, such as `values, indices`."""
    python_outputs: int = 0
    """How many of the outputs the Python function returns, if not all."""
    numpy: list[str] = field(default_factory=list)
    """Its functions for NumPy's arrays, if their names or the order of their parameters differ."""
    error: str = ""
    """The error bound of an array operator in words, or `random`. Without it, it is exact."""
    picks: bool = False
    """True if an index or a mask chooses which elements of the first tensor are used. A race on
    that tensor is then only a warning. A composite does not inherit this from its parts."""
    needs_format: bool = False
    """True if a device refuses a first tensor of format ND. The strict checks then do too."""
    chip_lacks: list[str] = field(default_factory=list)
    """The dtypes of the first tensor that public evidence shows a 910B to refuse. The strict checks
    warn of them."""

    def __post_init__(self) -> None:
        _require("dtypes", self.dtypes, list(DTYPES))
        _require("chip_lacks", self.chip_lacks, list(DTYPES))
        _require("aicore", self.aicore, list(DTYPES))
        _require("promotion", [self.promotion], list(PROMOTIONS))
        _require("result", [self.result], list(RESULTS))
        _require("max_ulp", list(self.max_ulp), list(BOUND_KEYS))
        _require("aicore_max_ulp", list(self.aicore_max_ulp), list(BOUND_KEYS))
        _require("measured_ulp", list(self.measured_ulp), list(MEASURED_KEYS))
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

    def aicore_dtype_names(self) -> list[str]:
        return [name for entry in self.aicore for name in DTYPES[entry]]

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
            if name not in FAMILY_KEYS:
                operators.append(Operator(name=name, **keys))
    except (DeclarationError, TypeError, tomllib.TOMLDecodeError) as error:
        raise DeclarationError(f"{path}: {name}: {error}") from error
    return operators


@functools.cache
def family(folder: str) -> tuple[str, str]:
    """The folder's title in the reference, and the rules that its operators share."""
    keys = tomllib.loads((OPS_ROOT / folder / "ops.toml").read_text(encoding="utf-8"))
    return keys.get("title", folder), keys.get("rules", "")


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
