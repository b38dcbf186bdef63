"""What the script made from a page imports: a print that is recorded, and the shell."""

import builtins
import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

# `set -e` alone would miss a failure on the left of `&&`. A program that was just built is run.
PROLOGUE = """\
set -e -o pipefail
after() {
  (($1 == 0)) || exit "$1"
  for program in a.out app; do
    if [[ $program -nt .$program.ran ]]; then touch ".$program.ran"; "./$program"; fi
  done
}
"""


def print(*values, **options):
    builtins.print(*values, **options)
    text = io.StringIO()
    builtins.print(*values, **options | {"file": text})
    with Path(os.environ["PRINTED"]).open("a") as log:
        log.write(json.dumps([sys._getframe(1).f_lineno, text.getvalue()]) + "\n")


def shell(text):
    script, command = PROLOGUE, ""
    for line in text.splitlines(keepends=True):
        command += line
        unfinished = subprocess.run(["bash", "-nc", command], capture_output=True).stderr
        if not unfinished and not line.endswith("\\\n"):
            script += f"printf '$ %s' {shlex.quote(command)} >&2\n{command}after $?\n"
            command = ""
    if status := subprocess.run(["bash", "-c", script + command]).returncode:
        raise RuntimeError(f"the last command above ended with status {status}")
