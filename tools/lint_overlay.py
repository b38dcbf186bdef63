"""lint_overlay FOLDER SOURCE...: lets clang-tidy see the sources with their launches rewritten."""

import json
import sys
from pathlib import Path

from .foothill_build.foothill_cc.rewrite import rewrite


def main(folder: Path, sources: list[Path]) -> None:
    roots = []
    for source in sources:
        copy = folder / source.name
        copy.write_text(rewrite(source.read_text(encoding="utf-8")), encoding="utf-8")
        roots.append({"type": "file", "name": str(source), "external-contents": str(copy)})
    overlay = {"version": 0, "use-external-names": False, "roots": roots}
    (folder / "overlay.json").write_text(json.dumps(overlay), encoding="utf-8")


if __name__ == "__main__":
    first, *rest = (Path(argument).resolve() for argument in sys.argv[1:])
    main(first, rest)
