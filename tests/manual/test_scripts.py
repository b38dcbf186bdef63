"""A page's Python and shell blocks run in order, as one script, in a copy of the checkout.

`print(...)  # text` must print that text. fixtures/stand_in.sh says what is not run in full.
"""

import ast
import importlib.util
import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from pages import FIXTURES, ROOT, treated_as

OPTIONAL_IMPORT = re.compile(r"(?m)^\s*(?:from|import) .*?\b(torch|dask)\b")

# For commands that would also succeed if they did nothing.
MUST_SHOW = {
    "README.md": "polar(4, 0.7854) = +2.8284 +2.8284i",
    "docs/accuracy.md": "| Acos | FLOAT |",
    "docs/reliability.md": "[  PASSED  ] 2 tests",
}


@pytest.fixture
def variables(work, build, tmp_path):
    """Makes `work` a checkout that has been built, and gives the environment for it."""
    ignored = shutil.ignore_patterns(".*", "build", "__pycache__", build.name)
    shutil.copytree(ROOT, work, ignore=ignored, dirs_exist_ok=True)
    with (work / "tools/setup.sh").open("a") as setup:
        setup.write((FIXTURES / "no_downloads.sh").read_text())
    programs = work / "build/release/bin"
    programs.mkdir(parents=True)
    for program in (build / "bin").iterdir():
        shortened = program.name == "foothill-accuracy"
        (programs / program.name).symlink_to(FIXTURES / "stand_in.sh" if shortened else program)
    stand_ins = tmp_path / "bin"
    stand_ins.mkdir()
    for name in ("cmake", "ctest", "pip", "python", "foothill"):
        (stand_ins / name).symlink_to(FIXTURES / "stand_in.sh")
    modules = [Path(__file__).parent, *filter(None, os.getenv("PYTHONPATH", "").split(":"))]
    return {
        "BUILD": build,
        "PATH": f"{stand_ins}:{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PRINTED": tmp_path / "printed",
        "PYTHONPATH": ":".join(str(Path(folder).resolve()) for folder in modules),
        "REAL_PATH": os.environ["PATH"],
        "REAL_PYTHON": sys.executable,
    }


def can_run(block):
    needed = OPTIONAL_IMPORT.findall(block.text) if block.language == "python" else []
    return os.getenv("CI") == "true" or all(map(importlib.util.find_spec, needed))


def script_of(blocks):
    """Lines keep their numbers, so that a traceback points into the page."""
    script = "import script_runtime; from script_runtime import print\n"
    for block in blocks:
        script += "\n" * (block.line - script.count("\n"))
        # A process that multiprocessing spawns reads the script again.
        command = f"if __name__ == '__main__': script_runtime.shell({block.text!r})\n"
        script += block.text if block.language == "python" else command
    return script


def promised_prints(script):
    lines = script.encode().splitlines()
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "print":
            rest = lines[node.end_lineno - 1][node.end_col_offset :].decode().strip()
            if rest.startswith("#"):
                yield node.lineno, " ".join(rest[1:].split())


@pytest.mark.parametrize("page", sorted({block.page for block in treated_as("script")}))
def test_a_page_runs(page, tmp_path, variables, run):
    blocks = [block for block in treated_as("script") if block.page == page]
    script = script_of(filter(can_run, blocks))
    (tmp_path / "page.py").write_text(script)
    variables["PRINTED"].touch()
    output = run(sys.executable, "-B", tmp_path / "page.py", **variables)
    if page in MUST_SHOW:
        assert MUST_SHOW[page] in output

    log = [json.loads(entry) for entry in variables["PRINTED"].read_text().splitlines()]
    for line, promised in promised_prints(script):
        printed = {" ".join(text.split()) for number, text in log if number == line}
        assert printed == {promised}, f"{page}:{line}"
    if skipped := [str(block) for block in blocks if not can_run(block)]:
        pytest.skip(f"all ran but {', '.join(skipped)}, for want of torch or dask")
