"""The benchmark's tables, in Markdown."""

from collections.abc import Iterable
from itertools import product

from .results import FRAMEWORKS, Rivals, Timing, size_label, speedup, threads_label
from .targets import TARGETS


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def targets_table(timings: list[Timing]) -> str:
    """A ratio below its target is in bold. A target for one small size takes the first columns."""
    sizes = TARGETS[0].sizes
    columns = list(product(sizes, sorted({t.threads for t in timings})))
    rows = []
    for target in TARGETS:
        cells = []
        for column, threads in columns:
            size = min(column, target.sizes[0]) if column == sizes[0] else column
            ratio = speedup(timings, target.case, size, threads, target.rivals)
            if ratio is None or size not in target.sizes:
                cells.append("")
            else:
                cells.append(f"{ratio:.2f}" if ratio >= target.ratio else f"**{ratio:.2f}**")
        if any(cells):
            rows.append([target.case, target.rivals.label, f"{target.ratio:g}", *cells])
    labels = [f"{size_label(size)}, {threads_label(threads)}" for size, threads in columns]
    return _table(["Case", "Against", "Target", *labels], rows)


def peers_table(timings: list[Timing]) -> str:
    """Foothill's time, and its speed relative to each peer's best formulation."""
    libraries = dict.fromkeys(t.name for t in timings if t.group == "library")
    peers = [Rivals(group, (group,)) for group in FRAMEWORKS]
    peers += [Rivals(name, ("library",), name) for name in libraries]
    order = list(dict.fromkeys(t.case for t in timings))
    ours = [t for t in timings if t.group == "Foothill"]
    rows = []
    for t in sorted(ours, key=lambda t: (order.index(t.case), t.size, t.threads)):
        ratios = [speedup(timings, t.case, t.size, t.threads, peer) for peer in peers]
        cells = ["" if ratio is None else f"{ratio:.2f}" for ratio in ratios]
        microseconds = f"{float(f'{t.seconds * 1e6:.3g}'):g}"
        rows.append([t.case, size_label(t.size), str(t.threads), microseconds, *cells])
    return _table(["Case", "Size", "Threads", "Foothill, µs", *(p.label for p in peers)], rows)
