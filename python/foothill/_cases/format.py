"""Reads the cases of a file, and checks them against the operator's definition."""

import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from .._builder.description import Operator, Tensor
from . import schema
from .document import Node
from .model import Case, Golden
from .targets import ANY_TYPE, DTYPE_TYPE, Target
from .tensors import Members, file_at, read_dtype, read_input, read_output, tolerance_in

Item = TypeVar("Item")


def header_of(root: Node) -> Members:
    """The version comes first, since a later one may have other keys."""
    for key, version in root.value if isinstance(root.value, tuple) else ():
        if key.value.lower() == "version" and (
            version.value != schema.VERSION or version.value is True
        ):
            version.must(f"{schema.VERSION}, the version that this Foothill reads")
    return root.members(schema.FILE["properties"], required=schema.FILE["required"])


def _golden(node: Node, folder: Path) -> Golden:
    module, _, function = node.text().strip().rpartition(":")
    if function.isidentifier() and module.lower().endswith(".py"):
        return Golden(file_at(node, folder, module).absolute(), function, node.place)
    if not (function.isidentifier() and re.fullmatch(r"\w+(\.\w+)*", module)):
        node.must('FILE.py:FUNCTION or MODULE:FUNCTION, such as "golden.py:golden"')
    return Golden(module, function, node.place)


def _inherited(members: Members, folder: Path, outer: dict[str, Any]) -> dict[str, Any]:
    own: dict[str, Any] = {}
    if tolerance := tolerance_in(members):
        own["tolerance"] = tolerance
    if node := members.get("golden"):
        own["golden"] = _golden(node, folder)
    if node := members.get("seed"):
        own["seed"] = node.integer(0, schema.MOST_SEED)
    if node := members.get("timeout"):
        own["timeout"] = node.real(*schema.SECONDS)
    return outer | own


def _attribute(node: Node, kind: str) -> Any:
    if kind.startswith("list_"):
        return [_attribute(item, kind.removeprefix("list_")) for item in node.items()]
    readers: dict[str, Callable[[], Any]] = {
        "int": lambda: node.integer(-(2**63), 2**63 - 1),
        "float": node.any_real,
        "bool": node.flag,
        "string": node.text,
        DTYPE_TYPE: lambda: read_dtype(node),
        ANY_TYPE: lambda: node.plain,
    }
    return readers[kind]()


def _attributes(case: Node, node: Node | None, op: Operator) -> dict[str, Any]:
    kinds = {attribute.name: attribute.type for attribute in op.attributes}
    given = node.members(kinds, f"an attribute of {op.name}") if node else {}
    for attribute in op.attributes:
        if attribute.required and attribute.name not in given:
            (node or case).fail(f"must give the attribute `{attribute.name}`, but does not")
    return {name: _attribute(value, kinds[name]) for name, value in given.items()}


def _parameters(
    given: Members,
    parameters: list[Tensor],
    read: Callable[[Node, Tensor, Path], Item],
    folder: Path,
) -> dict[str, tuple[Item, ...]]:
    found = {}
    for parameter in parameters:
        if (node := given.get(parameter.name)) is None:
            continue
        if parameter.option == "dynamic":
            nodes = node.items("a list of objects, since the parameter is a list")
        else:
            nodes = [] if node.value is None and parameter.option == "optional" else [node]
        found[parameter.name] = tuple(read(item, parameter, folder) for item in nodes)
    return found


def _case(node: Node, number: int, target: Target, folder: Path, outer: dict[str, Any]) -> Case:
    op = target.definition
    members = node.members(schema.CASE["properties"], required=schema.CASE["required"])
    required = [tensor.name for tensor in op.inputs if tensor.option != "optional"]
    given = members["inputs"].members(
        [t.name for t in op.inputs], f"an input of {op.name}", required
    )
    inputs = _parameters(given, op.inputs, read_input, folder)
    given = {}
    if "outputs" in members:
        given = members["outputs"].members([t.name for t in op.outputs], f"an output of {op.name}")
    outputs = _parameters(given, op.outputs, read_output, folder)
    axis = None
    if "sweep_axis" in members:
        shapes = (tensor.shape for items in inputs.values() for tensor in items)
        rank = len(max(shapes, key=math.prod, default=()))
        axis = members["sweep_axis"].integer(-rank, rank - 1) % rank - rank
    case = Case(
        name=members["name"].text() if "name" in members else f"case {number}",
        inputs={tensor.name: inputs.get(tensor.name, ()) for tensor in op.inputs},
        outputs=outputs,
        attributes=_attributes(node, members.get("attributes"), op),
        sweep="sweep" not in members or members["sweep"].flag(),
        sweep_axis=axis,
        **_inherited(members, folder, outer),
    )
    if not case.name.strip():
        members["name"].must("a name")
    if not any(outputs.get(tensor.name, True) for tensor in op.outputs):
        members["outputs"].fail("must leave an output to compare, but leaves none")
    if case.golden is None and not case.has_stored_results(op):
        node.fail("must have a `golden` function, or a `file` for each output, but has neither")
    return case


def cases_of(header: Members, target: Target, folder: Path) -> tuple[Case, ...]:
    """The names of files are relative to `folder`."""
    defaults = {"golden": None, "tolerance": None, "seed": 0, "timeout": schema.DEFAULT_SECONDS}
    outer = _inherited(header, folder, defaults)
    nodes = header["cases"].items() or header["cases"].must("a list of at least one case")
    by_name: dict[str, tuple[Node, Case]] = {}
    for number, node in enumerate(nodes, 1):
        case = _case(node, number, target, folder, outer)
        if other := by_name.get(case.name.lower()):
            node.fail(f"must have a name of its own, but {case.name!r} is also at {other[0].place}")
        by_name[case.name.lower()] = node, case
    return tuple(case for _, case in by_name.values())
