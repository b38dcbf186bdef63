"""The benchmark's tables, in Markdown."""

import statistics
from collections.abc import Iterable
from itertools import product

from .results import FRAMEWORKS, LIBRARIES, Rivals, Timing, size_label, speedup, threads_label
from .targets import (
    ARRAY_MEAN_TARGET,
    ARRAY_PREFIX,
    ARRAY_TARGET,
    COMPILERS,
    FUNCTION_TARGETS,
    LARGE,
    MEAN_TARGET,
    NOT_TRANSCENDENTAL,
    OWN_SIZE,
    PROGRAM_PREFIX,
    PROGRAM_TARGETS,
    TARGETS,
    TORCH_AND_NUMPY,
)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _marked(ratio: float, target: float) -> str:
    return f"{ratio:.2f}" if ratio >= target else f"**{ratio:.2f}**"


def _label(column: tuple[int, int]) -> str:
    return f"{size_label(column[0])}, {threads_label(column[1])}"


def targets_table(timings: list[Timing]) -> str:
    """A ratio below its target is in bold. A target for one small size takes the first columns."""
    sizes = TARGETS[0].sizes
    columns = list(product(sizes, sorted({t.threads for t in timings})))
    rows = []
    for target in TARGETS:
        cells = []
        for column, threads in columns:
            size = target.sizes[0] if column == sizes[0] and target.sizes != LARGE else column
            ratio = speedup(timings, target.case, size, threads, target.rivals)
            if ratio is None or size not in target.sizes:
                cells.append("")
            else:
                cells.append(_marked(ratio, target.ratio))
        if any(cells) and target.sizes != OWN_SIZE:
            rows.append([target.case, target.rivals.label, f"{target.ratio:g}", *cells])
    return table(["Case", "Against", "Target", *map(_label, columns)], rows) if rows else ""


def layers_table(timings: list[Timing]) -> str:
    """The cases whose names give their sizes."""
    counts = sorted({t.threads for t in timings})
    rows = []
    for target in (target for target in TARGETS if target.sizes == OWN_SIZE):
        ratios = [speedup(timings, target.case, OWN_SIZE[0], n, target.rivals) for n in counts]
        if cells := [_marked(ratio, target.ratio) for ratio in ratios if ratio is not None]:
            rows.append([target.case, target.rivals.label, f"{target.ratio:g}", *cells])
    return table(["Case", "Against", "Target", *map(threads_label, counts)], rows) if rows else ""


def programs_table(timings: list[Timing]) -> str:
    """The ratios, and then each contender's first call in the first column's process."""
    timings = [t for t in timings if t.case.startswith(PROGRAM_PREFIX)]
    columns = sorted({(t.size, t.threads) for t in timings})
    groups = ("Foothill", *COMPILERS.groups)
    rows = []
    for case in dict.fromkeys(t.case for t in timings):
        target = PROGRAM_TARGETS[name := case.removeprefix(PROGRAM_PREFIX)]
        ratios = (_marked(speedup(timings, case, *x, COMPILERS) or 0, target) for x in columns)
        own = (t for t in timings if (t.case, (t.size, t.threads)) == (case, columns[0]))
        first = {t.group: f"{float(f'{(t.first_seconds or 0) * 1e3:.2g}'):g}" for t in own}
        rows.append([name, f"{target:g}", *ratios, *(first.get(group, "") for group in groups)])
    firsts = (f"First call, ms: {group}" for group in groups)
    return table(["Program", "Target", *map(_label, columns), *firsts], rows) if rows else ""


def arrays_table(timings: list[Timing]) -> str:
    """The array operators, and in the last row their geometric means."""
    columns = list(product(TARGETS[0].sizes, sorted({t.threads for t in timings})))
    ratios = {
        case: [speedup(timings, case, *column, TORCH_AND_NUMPY) or 0 for column in columns]
        for case in dict.fromkeys(t.case for t in timings if t.case.startswith(ARRAY_PREFIX))
    }
    if not ratios:
        return ""
    rows = [
        [case.removeprefix(ARRAY_PREFIX), *(_marked(ratio, ARRAY_TARGET) for ratio in own)]
        for case, own in ratios.items()
    ]
    means = map(statistics.geometric_mean, zip(*ratios.values(), strict=True))
    rows.append(["Geometric mean", *(_marked(mean, ARRAY_MEAN_TARGET) for mean in means)])
    return table([f"Against {TORCH_AND_NUMPY.label}", *map(_label, columns)], rows)


def functions_table(timings: list[Timing]) -> str:
    """A cell has the ratio at each size and thread count. Below it, the geometric means."""
    settings = list(product(TARGETS[0].sizes, sorted({t.threads for t in timings})))
    names = [t.case.removesuffix(" float64") for t in timings if t.case.endswith(" float64")]
    names = [name for name in dict.fromkeys(names) if " " not in name]

    def ratios(case: str, rivals: Rivals) -> list[float]:
        own = [t for t in timings if t.case == case]
        return list(filter(None, (speedup(own, case, *setting, rivals) for setting in settings)))

    rows = [
        [name]
        + [
            " ".join(_marked(ratio, target) for ratio in ratios(f"{name} {dtype}", rivals))
            for dtype, rivals, target in FUNCTION_TARGETS
        ]
        for name in names
    ]
    header = [f"{dtype}: {rivals.label}, {target:g}" for dtype, rivals, target in FUNCTION_TARGETS]
    if not rows:
        return ""
    streaming = {t.case for t in timings if t.group == "stream"}
    cases = [f"{name} float32" for name in names if name not in NOT_TRANSCENDENTAL]
    counted = [ratios(case, TORCH_AND_NUMPY) for case in cases if case not in streaming]
    means = [statistics.geometric_mean(column) for column in zip(*counted, strict=True)]
    return (
        f"{table(['Function', *header], rows)}\n"
        f"Geometric mean of {len(counted)} transcendental functions in float32 against "
        f"{TORCH_AND_NUMPY.label}, with a target of {MEAN_TARGET}: "
        f"{' '.join(_marked(mean, MEAN_TARGET) for mean in means)}\n"
    )


def peers_table(timings: list[Timing]) -> str:
    """Foothill's time, and its speed relative to each peer's best formulation."""
    libraries = dict.fromkeys(t.name for t in timings if t.group in LIBRARIES)
    peers = [Rivals(group, (group,)) for group in FRAMEWORKS]
    peers += [Rivals(name, LIBRARIES, name) for name in libraries]
    order = list(dict.fromkeys(t.case for t in timings))
    ours = [t for t in timings if t.group == "Foothill"]
    rows = []
    for t in sorted(ours, key=lambda t: (order.index(t.case), t.size, t.threads)):
        ratios = [speedup(timings, t.case, t.size, t.threads, peer) for peer in peers]
        cells = ["" if ratio is None else f"{ratio:.2f}" for ratio in ratios]
        microseconds = f"{float(f'{t.seconds * 1e6:.3g}'):g}"
        rows.append([t.case, size_label(t.size), str(t.threads), microseconds, *cells])
    return table(["Case", "Size", "Threads", "Foothill, µs", *(p.label for p in peers)], rows)
