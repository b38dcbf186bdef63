"""The parser, and the options and kinds of value that subcommands share."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from .. import _native, _settings
from .._errors import show
from .._support.errors import UsageError, suggestion


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when an option is added.
        super().__init__(
            allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings
        )
        # argparse's own rule takes -1e-3, -inf and -1+2j for options.
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf|nan)", re.IGNORECASE)

    def error(self, message: str) -> NoReturn:
        unknown = re.match(r"unrecognized arguments: (--[^\s=]+)", message)
        hint = suggestion(unknown[1], self._option_string_actions) if unknown else ""
        raise UsageError(message + (hint or f"; see `{self.prog} --help`"))


def count_up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        try:
            value = float(text)  # So that 1e6 is a count too.
        except ValueError:
            value = 0.0
        if not (1 <= value <= most and value.is_integer()):
            raise argparse.ArgumentTypeError(
                f"must be an integer from 1 to {most}, but is {show(text)}"
            )
        return int(value)

    return count


def add_settings(parser: Parser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument(
        "--engine",
        type=str.lower,
        choices=("cpu", "aicore"),
        help="aicore runs the Ascend C kernel on the model (default: FOOTHILL_ENGINE, or cpu)",
    )
    group.add_argument(
        "--threads",
        type=count_up_to(_settings.MAX_THREADS),
        metavar="N",
        help="the most threads to use (default: FOOTHILL_THREADS, or all cores)",
    )


@contextmanager
def settings_applied(arguments: argparse.Namespace) -> Iterator[None]:
    engine: Any = arguments.engine or _settings.current_engine()
    _native.override_num_threads(arguments.threads or 0)
    try:
        with _settings.engine(engine):
            yield
    finally:
        _native.override_num_threads(0)


def note_if_no_kernel_ran(function: str) -> None:
    """Since `take_launches` was last called."""
    if _settings.current_engine() == "aicore" and not _native.take_launches():
        print(f"foothill: no kernel takes this call of {function}; it ran on cpu", file=sys.stderr)


def add_cases_options(parser: Parser) -> None:
    parser.add_argument(
        "where",
        nargs="?",
        default=".",
        metavar="DIR",
        help="an operator's folder, a cases file, or the built-in polar (default: .)",
    )
    parser.add_argument("--cases", type=Path, metavar="FILE", help="in place of DIR/cases.json")
