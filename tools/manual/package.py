"""The pages that follow from the Python package: its functions, its command and its format."""

import inspect
import os
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import foothill
from foothill._cases import schema
from foothill._command import SUBCOMMANDS
from foothill._front import bare_signature

OBJECTS = {
    "The file": schema.FILE,
    "A case": schema.CASE,
    "An input": schema.INPUT,
    "An output": schema.OUTPUT,
    "A tolerance": schema.TOLERANCE,
}


def _call(name: str, function: Any) -> str:
    if isinstance(function, type):
        return f"class foothill.{name}"
    return f"foothill.{name}{bare_signature(function)}"


def _functions() -> Iterator[str]:
    yield "# Python functions\n\nThis is what `help` shows. See also [the guide](../python.md).\n"
    for name in dir(foothill):
        if not name.startswith("_") and callable(function := getattr(foothill, name)):
            text = f"{_call(name, function)}\n\n{inspect.getdoc(function)}"
            yield f"\n## {name} {{#{name}}}\n\n```text\n{text}\n```\n"


def _commands() -> Iterator[str]:
    yield "# Commands\n\nThis is what `--help` shows.\n"
    commands = {f"foothill {name}": ["-m", "foothill", name] for name in SUBCOMMANDS}
    for name, words in (commands | {"foothill-cc": ["tools/foothill-cc"]}).items():
        text = subprocess.check_output(
            [sys.executable, *words, "--help"], text=True, env=os.environ | {"COLUMNS": "96"}
        )
        yield f"\n## {name}\n\n```text\n{text}```\n"


def _cases() -> Iterator[str]:
    yield "# Keys of cases.json\n\n[Testing an operator](../cases.md) shows how these are used.\n"
    for title, part in OBJECTS.items():
        yield f"\n## {title}\n\n| Key | Type | Meaning |\n| --- | --- | --- |\n"
        for key, rules in part["properties"].items():
            required = " It is required." * (key in part["required"])
            yield f"| `{key}` | {rules.get('type', '')} | {rules['description']}{required} |\n"


def pages() -> dict[str, str]:
    parts = {"python.md": _functions(), "commands.md": _commands(), "cases.md": _cases()}
    return {name: "".join(text) for name, text in parts.items()}
