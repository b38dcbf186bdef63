"""The `foothill` command. A subcommand is a module with `SUMMARY`, `configure` and `execute`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence

from .. import _native, _settings
from .._builder.errors import BuildError
from .._support.errors import CommandError, UsageError, printable, refusals_reported, suggestion
from .._support.signals import ending_cleanly
from . import build, env, new, ops, profile, run, test, ulp
from .options import Parser

SUBCOMMANDS = {
    "ops": ops,
    "run": run,
    "ulp": ulp,
    "new": new,
    "build": build,
    "test": test,
    "profile": profile,
    "env": env,
}


def _overview() -> Parser:
    parser = Parser(
        prog="foothill",
        description="Fast math operators with stated error bounds.",
        epilog="`foothill COMMAND --help` has a command's options and examples.",
    )
    parser.add_argument("--version", action="version", version=f"foothill {_native.version()}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in SUBCOMMANDS.items():
        commands.add_parser(name, help=module.SUMMARY)
    return parser


def _parse(words: Sequence[str]) -> argparse.Namespace:
    name = words[0] if words else ""
    if name not in SUBCOMMANDS:
        if name.startswith("-"):
            _overview().parse_args([name])
        hint = suggestion(name, SUBCOMMANDS) or "; see `foothill --help`"
        given = repr(name) if words else "missing"
        raise UsageError(f"COMMAND must be one of {', '.join(SUBCOMMANDS)}, but is {given}{hint}")
    # Apart from the overview, since argparse's subparsers allow no option between two operands.
    module = SUBCOMMANDS[name]
    parser = Parser(prog=f"foothill {name}", description=f"foothill {name}: {module.SUMMARY}.")
    parser.set_defaults(execute=module.execute)
    module.configure(parser)
    return parser.parse_intermixed_args(words[1:])


def _execute(words: Sequence[str]) -> None:
    try:
        arguments = _parse(words)
        with refusals_reported():
            _settings.check_environment()
        arguments.execute(arguments)
    except SystemExit as stop:  # After --help or --version.
        if stop.code:
            raise
    finally:
        _flush_stdout()


def _flush_stdout() -> None:
    try:
        print(end="", flush=True)
    except OSError:  # Python would try again at exit, and complain.
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        raise


def _report(message: str, status: int = 1) -> int:
    print(f"foothill: {printable(message.removeprefix('foothill: '))}", file=sys.stderr)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status: 0, 1 for a failure, or 2 for bad usage."""
    try:
        with ending_cleanly():
            _execute(sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except CommandError as error:
        return _report(str(error), error.status)
    except BuildError as error:
        sys.stderr.write(error.output)
        return _report(error.message)
    except OSError as error:
        return _report(error.strerror or str(error))
    except MemoryError:
        return _report("out of memory")
    return 0
