"""`foothill env`."""

import argparse
import re
import shlex
import subprocess

from .._kit import ROOT
from .options import Parser

SUMMARY = "print the variables with which programs for Ascend build and run against this package"

EXAMPLES = """\
The package is an installation of the C library too, with its headers and tools.

example:
  eval "$(foothill env)"
  g++ app.cc -lascendcl -lnnopbase -lopapi
"""


def configure(parser: Parser) -> None:
    parser.epilog = EXAMPLES


def execute(_: argparse.Namespace) -> None:
    script = ROOT / "set_env.sh"
    names = re.findall(r"(?m)^export (\w+)", script.read_text(encoding="utf-8"))
    command = ["bash", "-c", 'source "$1" && printenv --null "${@:2}"', "-", str(script), *names]
    values = subprocess.check_output(command, text=True, errors="surrogateescape").split("\0")
    for name, value in zip(names, values, strict=False):
        print(f"export {name}={shlex.quote(value)}")
