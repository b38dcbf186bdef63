"""The library's refusals, in Python's terms."""

import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native
from ._declarations import WORDS
from ._operator import Operator

_SHORT = reprlib.Repr()
_SHORT.maxother = 60  # Enough for the description of a traced array.


def show(value: object) -> str:
    """A short form of a user's value, for a message."""
    return _SHORT.repr(value)


@contextmanager
def explained(function: str, op: Operator | None = None, **names: str) -> Iterator[None]:
    """Turns a refusal into a TypeError or a ValueError. `names` has Python's name for C's."""
    try:
        yield
    except _native.Refusal as refusal:
        text = str(refusal).replace("the shape of `value`", "the shape of the result")
        if op is not None:
            text = text.removeprefix(f"{op.name}: ")
            text = re.sub(r"`\w+Out`", "`out`", text)
            names = {p.c_name: p.name for p in op.parameters} | names
        text = re.sub(r"(?<=`)\w+(?=[`[])|\b\w+(?= = )", lambda m: names.get(m[0], m[0]), text)
        text = re.sub(r'"[^"]*"|\w+', lambda m: WORDS.get(m[0].removeprefix("DT_"), m[0]), text)
        kind = TypeError if re.search(r"must .*(dtype|promote)", text) else ValueError
        raise kind(f"{function}: {text}") from None
    except MemoryError as error:
        text = str(error).replace("`bytes`", "the size of an array in bytes")
        raise MemoryError(f"{function}: {text or 'out of memory'}") from None
