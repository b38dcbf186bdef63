"""Checks that folders depend one way, in the order of the table in docs/architecture.md."""

import ast
import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

TABLE = "docs/architecture.md"
INCLUDE_PATH = ("src", "include", "include/ascendc", "tools", "tests", "python")
# The package's front, which offers what all its folders hold.
FRONT = ("python/foothill/__init__.py", "python/foothill/__main__.py")


def _rows(root: Path) -> dict[str, int]:
    """Each folder's place in the table. `*` stands for any one name."""
    section = (root / TABLE).read_text().partition("## Folders")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return {folder: row for row, cell in enumerate(cells) for folder in re.findall("`(.*?)`", cell)}


def _home(path: str, rows: dict[str, int]) -> tuple[str, int]:
    """The innermost listed folder that holds `path`, and its row."""
    patterns = {re.escape(folder).replace(r"\*", "[^/]+"): row for folder, row in rows.items()}
    homes = [(found[0], row) for text, row in patterns.items() if (found := re.match(text, path))]
    return max(homes, key=lambda home: len(home[0]), default=("", -1))


def _includes(root: Path, file: Path) -> Iterator[Path]:
    for name in re.findall(r'^#\s*include ["<](.+?)[">]', file.read_text(), re.MULTILINE):
        candidates = [folder / name for folder in (file.parent, *(root / f for f in INCLUDE_PATH))]
        found = [path for path in candidates if path.is_file()]
        generated = [root / "src" / name] if name.startswith("ops/") else []
        yield from (path.resolve() for path in (found or generated)[:1])


def _imports(root: Path, file: Path) -> Iterator[Path]:
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
            start = file.parents[node.level - 1] if node.level else root
        elif isinstance(node, ast.Import):
            names, start = [alias.name for alias in node.names], root
        else:
            continue
        for parts in (name.split(".") for name in names):
            base = root / "python" if start == root and parts[0] == "foothill" else start
            if base != root or (root / parts[0]).is_dir():
                yield base.joinpath(*parts, "module")


def violations(root: Path) -> Iterator[str]:
    rows = _rows(root)
    uses: dict[str, set[str]] = defaultdict(set)
    tops = {folder.partition("/")[0] for folder in rows}
    for file in sorted(path for top in tops for path in (root / top).rglob("*")):
        name = file.relative_to(root).as_posix()
        is_source = file.suffix in (".h", ".c", ".cc", ".cpp", ".py")
        if not is_source or name.endswith("_test.cc") or name in FRONT:
            continue
        home, row = _home(name, rows)
        if not home:
            yield f"{name}: its folder must have a row in {TABLE}"
            continue
        for used in (_imports if file.suffix == ".py" else _includes)(root, file):
            other, other_row = _home(used.relative_to(root).as_posix(), rows)
            if other_row > row:
                yield f"{name}: must use only folders above {home} in {TABLE}, but uses {other}"
            elif other_row == row and other != home:
                uses[home].add(other)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as cycle:
        yield f"folders must depend one way, but these form a circle: {', '.join(cycle.args[1])}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(__file__).resolve().parents[1])) or None)
