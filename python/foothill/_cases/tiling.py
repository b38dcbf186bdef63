"""The lengths at which an operator's tiling changes, found from the records of its launches."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from .. import _dtypes
from .._kit.launches import Detail
from .._support.errors import CommandError
from .calling import Call
from .child import Child, LostError
from .judging import REFUSALS, Announce, recorded
from .model import Case
from .resizing import Family
from .targets import Target

BLOCK_BYTES = 32
REPEAT_BYTES = 256
MOST_ELEMENTS = 1 << 23
FILLING_TILES = 256  # Several for every core.


@dataclass(frozen=True)
class Traffic:
    blocks: int
    copying_cores: int
    rounds: int  # The most times that one core runs one line's copy from or to global memory.


@dataclass
class Tiling:
    cores: int | None = None
    tile: int | None = None  # The most elements that a core moves at a time.
    one_round: int | None = None  # The longest length at which no core loops.
    fatal: int | None = None  # A length at which the search crashed or hung.


def traffic_of(target: Target, case: Case, announce: Announce) -> Traffic | None:
    """None if the call fails, or launches nothing."""
    try:
        _, launches = recorded(Call(target, case), Detail.TIMELINE)
    except (*REFUSALS, CommandError, MemoryError):
        return None
    if not launches:
        return None
    launch = launches[-1]
    copies = {
        (line["file"], line["line"], line["pipe"])
        for line in launch["lines"]
        if line["bytes"] and line["pipe"].startswith("MTE")
    }
    counts = Counter(
        (span["core"], line)
        for span in launch["spans"]
        if (line := (span["file"], span["line"], span["pipe"])) in copies
    )
    cores = len({core for core, _ in counts})
    return Traffic(launch["blocks"], cores, max(counts.values(), default=0))


def _units(case: Case, size: int) -> set[int]:
    """The elements in so many bytes, for each of the case's dtypes."""
    dtypes = {x.dtype for x in case.tensors}
    dtypes |= {x.dtype for items in case.outputs.values() for x in items if x.dtype}
    return {size // _dtypes.in_numpy(dtype).itemsize for dtype in dtypes}


def measure(child: Child, family: Family) -> Tiling:
    """Doubles the length until a core goes round its loop, and then halves the gap."""
    tiling, seen = Tiling(), dict[int, Traffic]()
    block = max(_units(family.base, BLOCK_BYTES))

    def loops(length: int) -> bool:
        tiling.fatal = length
        traffic = child.ask(traffic_of, family.at(length))
        tiling.fatal = None
        if traffic is None:
            return bool(seen)
        seen[length] = traffic
        return traffic.rounds > next(iter(seen.values())).rounds

    with suppress(LostError):
        low, high = 0, block
        while (fits := family.elements_at(2 * high) <= MOST_ELEMENTS) and not loops(high):
            low, high = high, 2 * high
        while fits and high - low > block:
            middle = (low + high) // (2 * block) * block
            low, high = (low, middle) if loops(middle) else (middle, high)
        if fits and high in seen and low in seen:
            tiling.one_round, tiling.tile = low, -(-low // max(seen[low].copying_cores, 1))
            # Some operators fill a core with several tiles before they take the next.
            if family.elements_at(long := FILLING_TILES * tiling.tile) <= MOST_ELEMENTS:
                loops(long)
    tiling.cores = max((traffic.blocks for traffic in seen.values()), default=None)
    return tiling


def lengths(family: Family, tiling: Tiling) -> list[int]:
    blocks = _units(family.base, BLOCK_BYTES)
    edges = blocks | _units(family.base, REPEAT_BYTES)
    chosen = {1, tiling.fatal or 1}
    if cores := tiling.cores:
        edges |= {cores, *(cores * block for block in blocks)}
    if cores and (tile := tiling.tile):
        edges |= {tile, cores * tile, tiling.one_round or tile}
        # A third tile is the first to use a buffer again.
        chosen |= {2 * tile + 1, 2 * cores * tile + max(blocks) + 1}
    chosen |= {edge + step for edge in edges for step in (-1, 0, 1)}
    return sorted(n for n in chosen if n > 0 and family.elements_at(n) <= 4 * MOST_ELEMENTS)
