"""What ends a command with a message of one line."""

import difflib
import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType


class CommandError(Exception):
    status = 1


class UsageError(CommandError):
    """The command line is wrong, whatever the files hold."""

    status = 2


def printable(text: str) -> str:
    """A file's name may hold line breaks, escape codes or bytes of no encoding."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message, or nothing if no name is close."""
    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f"; did you mean {by_lower[close[0]]}?" if close else ""


def optional_module(name: str, purpose: str, requirement: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        package = name.partition(".")[0]
        raise CommandError(f"{purpose} needs {package}: pip install {requirement}") from None


@contextmanager
def refusals_reported() -> Iterator[None]:
    """Around a call of an operator, whose own messages name the parameter and the rule."""
    try:
        yield
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise CommandError(str(error)) from None


@contextmanager
def file_errors_reported(verb: str, path: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CommandError(f"cannot {verb} {path}: {error.strerror or error}") from None
