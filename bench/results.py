"""Measured times, and the ratios between them."""

from dataclasses import dataclass

FRAMEWORKS = ("PyTorch", "NumPy", "JAX")
LIBRARIES = ("accurate library", "looser library")  # By their bound, against ours.


@dataclass(frozen=True)
class Timing:
    case: str
    size: int
    threads: int
    group: str
    name: str
    seconds: float
    first_seconds: float | None = None


@dataclass(frozen=True)
class Rivals:
    """The contenders that a ratio is against. The fastest of them counts."""

    label: str
    groups: tuple[str, ...]
    name: str | None = None
    # If given, the ratio is divided by the lead that the first of these has over the second.
    relative_to: tuple["Rivals", "Rivals"] | None = None

    def includes(self, timing: Timing) -> bool:
        return timing.group in self.groups and self.name in (None, timing.name)


def speedup(
    timings: list[Timing], case: str, size: int, threads: int, rivals: Rivals
) -> float | None:
    """How many times as fast Foothill was; None if that was not measured."""
    run = [t for t in timings if (t.case, t.size, t.threads) == (case, size, threads)]
    theirs = [t.seconds for t in run if rivals.includes(t)]
    if not theirs:
        return None
    ratio = min(theirs) / run[0].seconds
    if rivals.relative_to is not None:
        leader, other = (min(t.seconds for t in run if r.includes(t)) for r in rivals.relative_to)
        ratio /= other / leader
    return ratio


def size_label(size: int) -> str:
    for unit, suffix in ((1 << 20, "M"), (1 << 10, "K")):
        if size % unit == 0:
            return f"{size // unit}{suffix}"
    return str(size)


def threads_label(threads: int) -> str:
    return f"{threads} thread{'' if threads == 1 else 's'}"
