"""Writes everything that follows from the declarations, and prints the chosen folders."""

import argparse
import sys
from pathlib import Path

from . import (
    declarations,
    emit_catalog,
    emit_dtypes,
    emit_forms,
    emit_library,
    emit_operators,
    emit_python,
    emit_reference,
)

WRITTEN_BY_CMAKE = "include/foothill/release_mark.h"


def generate(folders: dict[str, list[declarations.Operator]]) -> dict[str, str]:
    operators = [op for ops in folders.values() for op in ops]
    files = {
        f"include/{path}": text for path, text in emit_library.public_headers(operators).items()
    }
    for folder, ops in folders.items():
        files[f"src/ops/{folder}/declarations.h"] = emit_operators.declarations_header(ops)
        files[f"src/api/{folder}_entry_points.cc"] = emit_library.entry_points(folder, ops)
    files["include/foothill/dtype_table.h"] = emit_dtypes.header()
    files["catalog.cc"] = emit_catalog.catalog(operators)
    files["operator-reference.md"] = emit_reference.reference(folders)
    modules = emit_python.modules(operators) | emit_forms.modules(operators)
    return files | {f"python/{path}": text for path, text in modules.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="generate", description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--ops", default="", help="folders or operators, with commas")
    arguments = parser.parse_args()
    try:
        folders = declarations.load(arguments.ops)
        files = generate(folders)
    except declarations.DeclarationError as error:
        sys.exit(str(error))
    for name, text in files.items():
        path = arguments.output / name
        # An untouched file keeps its time, and so rebuilds nothing.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    known = {*files, WRITTEN_BY_CMAKE}
    # A header that an earlier revision generated would shadow one that has since been written.
    for path in (arguments.output / "include").rglob("*.h"):
        if str(path.relative_to(arguments.output)) not in known:
            path.unlink()
    print(";".join(folders), end="")


if __name__ == "__main__":
    main()
