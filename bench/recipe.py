"""What the files of cases share."""

from collections.abc import Callable
from dataclasses import dataclass

from .native import Array, Job, Native
from .timing import Case, Contender

SIZES = (1 << 16, 1 << 24)
Built = tuple[Array, list[Contender]]  # The output, and the contenders with Foothill first.


@dataclass(frozen=True)
class Recipe:
    name: str
    operators: str  # That must be built, with spaces.
    build: Callable[[Native, int], Built]
    sizes: tuple[int, ...] = SIZES
    tolerance: float = 1e-5

    def case(self, native: Native, size: int) -> Case:
        return Case(self.name, *self.build(native, size), self.tolerance)


def ours(job: Job, calls: int = 1) -> Contender:
    return Contender("Foothill", "aclnn", job, calls=calls)


def bandwidth(native: Native, traffic: int) -> Contender:
    """The streaming loop, reading and writing `traffic` bytes in all."""
    return Contender("stream", "loop", native.stream(traffic // 3))


def into_last(function: Callable[..., object]) -> Callable[..., object]:
    return lambda *arrays: function(*arrays[:-1], out=arrays[-1])
