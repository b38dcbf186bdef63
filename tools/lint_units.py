"""lint_units FOLDER: what a build folder compiles of the written code, for `xargs -0`."""

import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def written_bytes(unit: Path) -> int:
    """How much of the repository's code the unit is, or includes as a group of files."""
    included = re.findall(r'^#include "(/.*\.cc)"', unit.read_text(encoding="utf-8"), re.MULTILINE)
    return sum(
        source.stat().st_size
        for source in map(Path, included or [unit])
        if source.is_relative_to(ROOT) and not source.is_relative_to(ROOT / "build")
    )


def main(folder: Path) -> None:
    commands = json.loads((folder / "compile_commands.json").read_text(encoding="utf-8"))
    units = filter(written_bytes, {Path(command["file"]) for command in commands})
    # The largest first, so that all cores finish together.
    for unit in sorted(units, key=written_bytes, reverse=True):
        print(unit, end="\0")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
