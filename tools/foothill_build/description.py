"""What an operator's host code declares, read from the output of model/describe.h."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from .dtypes import BY_CODE
from .errors import BuildError

OPTIONS = ("optional", "optional", "required", "dynamic")
ATTRIBUTE_TYPES = ("int", "float", "bool", "string", "list_int", "list_float")
INVALID_KEY = 2**64 - 1
MAX_COMPILATIONS = 64
MAX_INSTANCES = 1024


@dataclass(frozen=True)
class Tensor:
    name: str
    option: str  # "required", "optional", or "dynamic" for a list.
    dtypes: tuple[str, ...]


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str
    required: bool
    default: Any


@dataclass
class Operator:
    name: str
    has_columns: bool
    has_tiling: bool
    infers_shape: bool
    inputs: list[Tensor] = field(default_factory=list)
    outputs: list[Tensor] = field(default_factory=list)
    attributes: list[Attribute] = field(default_factory=list)
    tiling_struct: str | None = None
    instances: dict[int, list[int]] = field(default_factory=dict)  # Template arguments, by key.
    keyed_structs: dict[int, str] = field(default_factory=dict)  # For one tiling key each.

    @property
    def snake_name(self) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.name).lower()

    @property
    def columns(self) -> list[tuple[str, ...]]:
        """The dtypes of the inputs and the outputs, for each compilation of the kernel."""
        lists = [tensor.dtypes for tensor in self.inputs + self.outputs]
        if self.has_columns:
            return list(dict.fromkeys(zip(*lists, strict=True)))
        # A prototype ties no dtypes together. Each tensor has the same one if it can.
        every = dict.fromkeys(dtype for dtypes in lists for dtype in dtypes)
        return list(dict.fromkeys(tuple(d if d in own else own[0] for own in lists) for d in every))


@dataclass(frozen=True)
class Field:
    type: str
    name: str
    count: int


@dataclass
class Description:
    operators: list[Operator] = field(default_factory=list)
    structs: dict[str, list[Field]] = field(default_factory=dict)


def _lines(text: str) -> Iterator[list[str]]:
    for line in filter(None, text.splitlines()):
        yield [
            bytes.fromhex(word[1:]).decode(errors="replace") if word.startswith("x") else word
            for word in line.split()
        ]


def _tensor(op: Operator, name: str, option: str, *codes: str) -> Tensor:
    for code in map(int, codes):
        if code not in BY_CODE:
            raise BuildError(
                f"`{name}` of {op.name} must have dtypes of whole bytes, but has "
                f"ge::DataType {code}"
            )
    return Tensor(name, OPTIONS[int(option)], tuple(BY_CODE[int(code)].name for code in codes))


def _attribute(name: str, option: str, index: str, *words: str) -> Attribute:
    kind = ATTRIBUTE_TYPES[int(index)]
    read: Any = {"int": int, "float": float, "bool": "1".__eq__, "string": str}[kind.split("_")[-1]]
    values = list(map(read, words))
    default = values if kind.startswith("list") else values[0]
    return Attribute(name, kind, OPTIONS[int(option)] == "required", default)


def _owner(description: Description, name: str) -> Operator | None:
    """Projects are careless about this name, which matters only among several operators."""
    named = (op for op in description.operators if op.name == name)
    return next(named, description.operators[0] if len(description.operators) == 1 else None)


def _add_keyed_struct(description: Description, name: str, struct: str) -> bool:
    """Whether `name` is an operator's and a tiling key, as in Add_100."""
    by_name = {op.name: op for op in description.operators}
    keyed = re.fullmatch(r"(.+)_([0-9]{1,20})", name)
    if name in by_name or keyed is None or (owner := _owner(description, keyed[1])) is None:
        return False
    owner.keyed_structs[int(keyed[2])] = struct
    return True


def parse(text: str) -> Description:
    description = Description()
    fields: list[Field] = []
    for kind, name, *words in _lines(text):
        if kind == "operator":
            description.operators.append(op := Operator(name, *(word == "1" for word in words)))  # type: ignore[arg-type]
        elif kind in ("input", "output"):
            (op.inputs if kind == "input" else op.outputs).append(_tensor(op, name, *words))
        elif kind == "attribute":
            op.attributes.append(_attribute(name, *words))
        elif kind == "struct":
            fields = description.structs[name] = []
        elif kind == "field":
            fields.append(Field(name, words[0], int(words[1])))
        elif kind == "tiling" and _add_keyed_struct(description, name, words[0]):
            pass
        elif (owner := _owner(description, name)) is None:
            continue
        elif kind == "instance":
            owner.instances[int(words[0])] = list(map(int, words[1:]))
        elif owner.tiling_struct is None or owner.name == name:
            owner.tiling_struct = words[0]
    for op in description.operators:
        op.tiling_struct = op.tiling_struct or next(iter(op.keyed_structs.values()), None)
    return description


def check(op: Operator) -> None:
    tensors = op.inputs + op.outputs
    names = [parameter.name for parameter in tensors] + [a.name for a in op.attributes]
    for name in (op.name, *names):
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise BuildError(f"a name in an operator must be a C identifier, but is {name!r}")
    if not op.has_tiling:
        raise BuildError(
            f"{op.name} must have a tiling function, from SetTiling or IMPL_OP_OPTILING, but has "
            "none"
        )
    for tensor in tensors:
        if not tensor.dtypes:
            raise BuildError(f"`{tensor.name}` of {op.name} must have a DataType, but has none")
        if op.has_columns and len(tensor.dtypes) != len(tensors[0].dtypes):
            raise BuildError(
                f"`{tensor.name}` of {op.name} must list as many dtypes as `{tensors[0].name}`, "
                f"{len(tensors[0].dtypes)}, but lists {len(tensor.dtypes)}"
            )
    if INVALID_KEY in op.instances:
        raise BuildError(
            f"ASCENDC_TPL_SEL of {op.name} must select declared values that fit their bits, but "
            f"selects {op.instances[INVALID_KEY]}"
        )
    for what, count, most in (
        ("columns of dtypes", len(op.columns), MAX_COMPILATIONS),
        ("tiling structs for single keys", len(set(op.keyed_structs.values())), MAX_COMPILATIONS),
        ("selections of template arguments", len(op.instances), MAX_INSTANCES),
    ):
        if count > most:
            raise BuildError(f"{op.name} must have at most {most} {what}, but has {count}")
