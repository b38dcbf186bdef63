"""`foothill ops`."""

import argparse
import json
import re
from collections.abc import Sequence
from typing import Any

from .._declarations import ARRAY_OPERATORS, C_OPERATORS, OPERATORS
from .._operator import Operator
from .._support import catalog
from .._support.errors import CommandError, refusals_reported
from . import kernels
from .options import Parser
from .table import print_table

SUMMARY = "list the operators, with their dtypes, engines and error bounds"

EXAMPLES = """\
examples:
  foothill ops
  foothill ops log          every operator with "log" in a name
  foothill ops polar --json
"""

FAMILIES = {
    "bool": ("bool",),
    "int": ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    "float": ("float16", "bfloat16", "float32", "float64"),
    "complex": ("complex32", "complex64", "complex128"),
}
PRECISIONS = tuple(dict.fromkeys(catalog.PRECISIONS.values()))
AS_PARTS = "parts"


def configure(parser: Parser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="part of a Python or C name, in any letter case"
    )
    parser.add_argument("--json", action="store_true", help="print a JSON array, for programs")


def _matching(names: Sequence[str]) -> list[Operator]:
    found: dict[str, Operator] = {}
    for name in names or [""]:
        matches = {
            op.name: op
            for op in (OPERATORS | ARRAY_OPERATORS | C_OPERATORS).values()
            if any(catalog.folded(name) in catalog.folded(own) for own in catalog.names_of(op))
        }
        if not matches:
            function, _ = catalog.find(name)
            raise CommandError(
                f"{function} is a function made of other operators, and has no row; "
                f"`python -m pydoc foothill.{function}` describes it"
            )
        found |= matches
    return sorted(found.values(), key=lambda op: (not op.function, op.function, op.name))


def _record(op: Operator) -> dict[str, Any]:
    engines = {"cpu": {"dtypes": op.dtypes, "max_ulp": op.max_ulp}}
    with refusals_reported():
        dtypes = kernels.kernel_dtypes(op) if op.name in OPERATORS else ()
    if dtypes:
        precisions = {catalog.PRECISIONS.get(dtype) for dtype in dtypes}
        bounds = {k: v for k, v in (op.max_ulp | op.aicore_max_ulp).items() if k in precisions}
        unchecked = [dtype for dtype in op.dtypes if dtype in kernels.unchecked_dtypes()]
        engines["aicore"] = {"dtypes": dtypes, "max_ulp": bounds, "unchecked_dtypes": unchecked}
    notes = {"ulp_of": op.ulp_of or None, "error": op.error or None}
    return {"name": op.function or None, "c_name": op.name, "engines": engines, **notes}


def _in_brief(dtypes: Sequence[str]) -> str:
    words = []
    for family, members in FAMILIES.items():
        present = [dtype for dtype in members if dtype in dtypes]
        short = [re.sub(r"(bf|\w)[a-z]*", r"\1", dtype, count=1) for dtype in present]
        words += [family] if len(present) == len(members) else short
    return "all" if words == list(FAMILIES) else " ".join(words)


def _rows(record: dict[str, Any]) -> list[list[str]]:
    rows = []
    names = [record["name"] + ("*" if record["ulp_of"] else ""), record["c_name"]]
    for engine, facts in record["engines"].items():
        bounds = [f"{facts['max_ulp'][p]:g}" if p in facts["max_ulp"] else "-" for p in PRECISIONS]
        if facts["max_ulp"] and bounds[-1] == "-" and "complex64" in facts["dtypes"]:
            bounds[-1] = AS_PARTS
        rows.append([*names, engine, *bounds, _in_brief(facts["dtypes"])])
    return rows


def _print_elementwise(records: list[dict[str, Any]], *, in_detail: bool) -> None:
    header = ["OPERATOR", "C NAME", "ENGINE", *map(str.upper, PRECISIONS), "DTYPES"]
    rows = [row for record in records for row in _rows(record)]
    print_table([header, *rows])
    print("\nBounds are in ULP. With a dash, the result is exact or the dtype is not taken.")
    if any(AS_PARTS in row for row in rows):
        print(f'"{AS_PARTS}" is the bound for the dtype of the real and imaginary parts.')
    noted = [record for record in records if record["ulp_of"]]
    if in_detail:
        for record in noted:
            print(f"* {record['c_name']}: ULP of {record['ulp_of'].replace('`', '')}.")
    elif noted:
        print("* Some bounds are in ULP of another quantity, which `foothill ops NAME` shows.")
    unchecked = {
        x for r in records for x in r["engines"].get("aicore", {}).get("unchecked_dtypes", ())
    }
    if unchecked:
        remedy = " (for bfloat16: pip install ml_dtypes)" if "bfloat16" in unchecked else ""
        print(f"Not checked on aicore, as NumPy lacks it: {', '.join(sorted(unchecked))}{remedy}.")


def _print_arrays(records: list[dict[str, Any]]) -> None:
    rows = [
        [r["name"] or "-", r["c_name"], _in_brief(r["engines"]["cpu"]["dtypes"]), r["error"] or "-"]
        for r in records
    ]
    print_table([["ARRAY OPERATOR", "C NAME", "DTYPES", "ERROR"], *rows])


def execute(arguments: argparse.Namespace) -> None:
    records = [_record(op) for op in _matching(arguments.names)]
    if arguments.json:
        print(json.dumps(records, indent=2))
        return
    elementwise = [record for record in records if record["c_name"] in OPERATORS]
    arrays = [record for record in records if record["c_name"] not in OPERATORS]
    if elementwise:
        _print_elementwise(elementwise, in_detail=bool(arguments.names))
    if elementwise and arrays:
        print()
    if arrays:
        _print_arrays(arrays)
