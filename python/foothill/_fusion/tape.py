"""The steps of one call of a fused function, and the function that repeats them in one pass.

A step names its operands by slots: `i` is the result of step i, and `~i` is source i. Whatever is
no step's result is a source, so equal tapes differ in nothing but their arguments.
"""

import copy
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from .. import _arrays
from .._function import Function
from .._trace import Trace
from .array_calls import ArrayCall

MOST_REPLAYS = 1024
MOST_STEPS = 1 << 14  # An expression has room for those of their backward pass too.


@dataclass(frozen=True, eq=False)
class Call:
    function: Any
    keywords: tuple[str, ...]  # Of the last operands.
    has_gradient: bool


@functools.lru_cache(4 * MOST_REPLAYS)
def call_of(function: Any, keywords: tuple[str, ...] = (), has_gradient: bool = True) -> Call:
    """Equal ones are one object, so that a tape is quick to look up."""
    return Call(function, keywords, has_gradient)


Step = tuple[Any, ...]  # A Call, and the slots.


class Replay(Function):
    _is_fused = True

    def __init__(
        self, name: str, names: Sequence[str], steps: Sequence[Step], results: int | tuple[int, ...]
    ) -> None:
        def formula(*sources: Any) -> Any:
            trace, values = Trace.current(), [*steps, *reversed(sources)]
            for i, (call, *slots) in enumerate(steps):
                operands = [values[slot] for slot in slots]
                count = len(operands) - len(call.keywords)
                trace.is_detached = not call.has_gradient
                named = dict(zip(call.keywords, operands[count:], strict=True))
                values[i] = call.function.expand(operands[:count], named)
            trace.is_detached = False
            return (
                values[results] if isinstance(results, int) else tuple(values[i] for i in results)
            )

        super().__init__(formula)
        self.__name__, self._positional = name, list(names)

    def _names(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[str]:
        return [*self._positional, *["an operand"] * (len(args) - len(self._positional))]


class Replays(dict[Any, Replay]):
    """Those of one function, by the names of the call's arguments, the steps and the results."""

    def __init__(self, name: str, positional: Sequence[str]) -> None:
        self.name, self._positional = name, positional

    def names(self, count: int, keywords: Sequence[str]) -> list[str]:
        count -= len(keywords)
        others = (f"args[{i}]" for i in range(count))
        return [*[*self._positional, *others][:count], *keywords]

    def __missing__(self, key: Any) -> Replay:
        if len(self) >= MOST_REPLAYS:
            self.clear()
        (count, keywords), steps, results = key
        if len(steps) > MOST_STEPS:
            raise ValueError(
                f"{self.name} must take at most {MOST_STEPS} steps, but takes {len(steps)}"
            )
        made = self[key] = Replay(self.name, self.names(count, keywords), steps, results)
        return made


class Ended:
    """In place of the steps, once the function has returned."""

    def __len__(self) -> NoReturn:
        raise TypeError("an array of a fused function must not be used after that has returned")


def _snapshot(array: Any) -> Any:
    """The function may change an outside array before the pass reads it."""
    if _arrays.is_tensor(array):
        return array.clone()
    if not isinstance(array, np.ndarray):
        return copy.copy(array)
    distinct = array[(*(slice(None if step else 1) for step in array.strides), ...)]
    copied = distinct.copy("K")
    return copied if distinct.shape == array.shape else np.broadcast_to(copied, array.shape)


class Tape:
    __slots__ = (
        "_shapes",
        "arguments",
        "has_gradient",
        "refusal",
        "replays",
        "shared",
        "sources",
        "steps",
    )

    def __init__(self, replays: Replays, sources: list[Any], keywords: tuple[str, ...]) -> None:
        self.replays = replays
        self.sources = (
            sources  # First the call's arguments, with None for those that are no arrays.
        )
        self.arguments = len(sources), keywords
        self.steps: list[Step] = []
        self.shared: tuple[int, ...] = ()  # The slots of arrays that are views of each other.
        self.has_gradient = False
        self.refusal: str | None = None
        self._shapes: list[tuple[int, ...]] = []

    def refuse(self, message: str) -> NoReturn:
        """It is raised again at the end, in case the function or an operator catches it."""
        self.refusal = self.refusal or message
        raise TypeError(message)

    def keep(self, value: Any, *, is_torch: bool) -> int:
        """The slot of an operand that is no stand-in."""
        if not _arrays.is_number(value) and not isinstance(value, np.generic):
            subject = f"{self.replays.name}: an operand"
            tensors = list(filter(_arrays.is_tensor, self.sources)) if is_torch else ()
            if _arrays.is_tensor(value) and not is_torch:
                self.refuse(f"{subject} must not be a tensor, since no argument is one")
            try:
                adopted = _arrays.adopt(value, subject, tensors)
            except TypeError as error:
                self.refuse(str(error))
            value = _snapshot(adopted) if _arrays.is_array(adopted) else adopted
        self.sources.append(value)
        return -len(self.sources)

    def replay(self, results: int | tuple[int, ...]) -> Replay:
        return self.replays[self.arguments, tuple(self.steps), results]

    def shape_of(self, slot: int) -> tuple[int, ...]:
        if slot < 0:
            source = self.sources[~slot]
            is_array = _arrays.is_array(source) or _arrays.is_foreign(source)
            if is_array and any(size != size for size in source.shape):
                raise ValueError(
                    f"{self.replays.name}: the sizes that it uses must be known, but an array has "
                    f"shape {list(source.shape)}; call compute_chunk_sizes() on it"
                )
            return tuple(source.shape) if is_array else ()
        while len(self._shapes) <= min(slot, len(self.steps)):
            call, *slots = self.steps[len(self._shapes)]
            if isinstance(call.function, ArrayCall):
                self._shapes.append(call.function.shape_of(list(map(self.shape_of, slots))))
                continue
            deciding = slots[:1] if call.function.__name__ == "masked_fill" else slots
            self._shapes.append(np.broadcast_shapes(*map(self.shape_of, deciding)))
        return self._shapes[slot]

    def dtype_of(self, slot: int) -> str:
        steps = tuple(self.steps[: min(slot + 1, len(self.steps))] if slot >= 0 else ())
        return self.replays[self.arguments, steps, slot].result_dtype(*self.sources)
