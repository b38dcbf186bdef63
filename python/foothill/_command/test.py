"""`foothill test`."""

import argparse
import json
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from .._builder.command import add_flag_options
from .._support.errors import CommandError, UsageError
from .options import Parser, add_cases_options
from .output_file import is_stdout, output_file

SUMMARY = "build an operator, and run its cases.json against a golden function"

EXAMPLES = """\
The exit status is 1 if a case fails.

examples:
  foothill test MyOp
  foothill test MyOp --sweep --junit results.xml
  foothill test polar --case small --json -
"""


def configure(parser: Parser) -> None:
    parser.epilog = EXAMPLES
    add_cases_options(parser)
    parser.add_argument(
        "--case", action="append", metavar="NAME", help="run only this one; may be repeated"
    )
    parser.add_argument(
        "--sweep", action="store_true", help="add the lengths where tiling breaks; shrink failures"
    )
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML; - is stdout")
    parser.add_argument("--json", metavar="FILE", help="write the results as JSON; - is stdout")
    parser.add_argument("--schema", action="store_true", help="print the format's JSON Schema")
    add_flag_options(parser)


def _check_distinct(paths: dict[str, str]) -> None:
    users: dict[str, str] = {}
    for user, path in paths.items():
        other = users.setdefault("-" if is_stdout(path) else os.path.realpath(path), user)
        if other != user:
            raise UsageError(f"{user} must name another file than {other}, but is {path!r}")


def execute(arguments: argparse.Namespace) -> None:
    # Not at the top, since these import this package's helpers.
    from .._cases import child, load, reports, running, schema, terminal, wording
    from .._cases.results import Result

    if arguments.schema:
        print(json.dumps(schema.FILE, indent=2))
        return
    start = time.monotonic()
    suite = load(arguments.where, arguments.cxxflags, arguments.cases)
    cases = list(map(suite.named, dict.fromkeys(arguments.case or ()))) or suite.cases
    writers = {"--junit": reports.as_junit, "--json": reports.as_json}
    paths = {flag: path for flag in writers if (path := vars(arguments)[flag[2:]]) is not None}
    _check_distinct({"the cases file": str(suite.file)} | paths)
    for golden in {case.golden.module for case in suite.cases if case.golden}:
        if isinstance(golden, Path):
            _check_distinct({"the golden function's file": str(golden)} | paths)
    is_piped = any(map(is_stdout, paths.values()))
    screen = terminal.Terminal(sys.stderr if is_piped else sys.stdout, suite.target.folder)
    results: list[Result] = []
    with ExitStack() as stack:  # The files are opened first, so that a bad path costs no waiting.
        files = {
            flag: sys.stdout.buffer if is_stdout(path) else stack.enter_context(output_file(path))
            for flag, path in paths.items()
        }
        process = stack.enter_context(child.Child(suite.target))
        for outcome in running.run(process, cases, sweeps=arguments.sweep):
            screen.show(outcome)
            results += outcome.results.values() if isinstance(outcome, running.Sweep) else [outcome]
        for flag, file in files.items():
            file.write(writers[flag](suite, results))
    counts = reports.counts_of(results)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
    name = suite.target.name + " (built in)" * (suite.target.library is None)
    screen.say(f"{name}: {tally} in {time.monotonic() - start:.1f} s")
    if counts["failed"]:
        raise CommandError(f"{counts['failed']} of {wording.counted(len(results), 'case')} failed")
