"""`foothill profile`."""

import argparse
import os
import sys

from .._builder.command import add_flag_options
from .._support.errors import CommandError, UsageError, printable
from .options import Parser, add_cases_options
from .output_file import is_stdout, output_file

SUMMARY = "estimate where a kernel's time goes, and write that as a page"

EXAMPLES = """\
The exit status is 1 if a checker finds an error; the page is written all the same.

examples:
  foothill profile MyOp
  foothill profile MyOp --case half -o half.html
  foothill profile polar
"""


def configure(parser: Parser) -> None:
    parser.epilog = EXAMPLES
    add_cases_options(parser)
    parser.add_argument("--case", metavar="NAME", help="(default: the one with the most elements)")
    parser.add_argument(
        "-o",
        "--output",
        default="profile.html",
        metavar="FILE",
        help="the page; - is stdout (default: profile.html)",
    )
    add_flag_options(parser)


def execute(arguments: argparse.Namespace) -> None:
    # Not at the top, since these import this package's helpers.
    from .._cases import load
    from .._profile import page, recording, terminal
    from .._profile.sources import Sources

    suite, path = load(arguments.where, arguments.cxxflags, arguments.cases), arguments.output
    if os.path.realpath(path) == os.path.realpath(suite.file):
        raise UsageError(f"-o must name another file than the cases file, but is {path!r}")
    case = recording.largest_case(suite) if arguments.case is None else suite.named(arguments.case)
    launches, sources = recording.launches_of(suite, case), Sources(suite.target.folder)
    operator = suite.target.name
    subject = f"case {case.name}" + (f" ({case.summary})" if case.summary else "")
    is_piped = is_stdout(path)
    with output_file(path) as file:  # Only now, so that a kernel that crashes leaves no file.
        file.write(page.render(operator, subject, launches, sources))
    lines = [f"{operator}, {subject}", *terminal.lines(launches, sources)]
    lines += [] if is_piped else [f"Wrote {path}"]
    print(*map(printable, lines), sep="\n", file=sys.stderr if is_piped else sys.stdout)
    if any(launch.has_errors for launch in launches):
        raise CommandError(f"a checker found an error in {operator}")
