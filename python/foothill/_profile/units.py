"""Numbers as the reader sees them."""

from collections.abc import Iterable


def time(microseconds: float) -> str:
    decimals = 0 if microseconds >= 1000 else 1 if microseconds >= 100 else 2
    return f"{microseconds:,.{3 if microseconds < 1 else decimals}f} µs"


def size(count: float) -> str:
    for unit, shift in (("GiB", 30), ("MiB", 20), ("KiB", 10)):
        if count >= 1 << shift:
            return f"{count / (1 << shift):.1f}".removesuffix(".0") + f" {unit}"
    return f"{count:.0f} B"


def fraction(part: float, whole: float) -> float:
    """A kernel that does nothing takes no time."""
    return part / whole if whole else 0


def share(part: float, whole: float) -> str:
    value = fraction(part, whole)
    return "<1%" if 0 < value < 0.005 else f"{value:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def runs(numbers: Iterable[int]) -> str:
    """Such as "0-3, 7", of ascending numbers."""
    found: list[range] = []
    for number in numbers:
        start = found.pop().start if found and found[-1].stop == number else number
        found.append(range(start, number + 1))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in found)
