"""Draws the manual's charts."""

from dataclasses import dataclass
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from .results import FRAMEWORKS, Rivals, Timing, size_label, speedup, threads_label
from .targets import (
    ARRAY_PREFIX,
    COMPILERS,
    LARGE,
    OWN_SIZE,
    PROGRAM_PREFIX,
    PROGRAM_TARGETS,
)

COLOURS = ("#d9552b", "#3d7ab8", "#4a9c6d")
TICKS = (0.25, 0.5, 1, 2, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Chart:
    name: str
    peers: tuple[str, ...]
    size: int
    prefix: str
    cases: tuple[str, ...]


CHARTS = (
    Chart(
        "speedup",
        FRAMEWORKS,
        LARGE[0],
        "",
        (
            *("Polar float32", "Real complex64", "Cross [N,3]"),
            *(f"{name} float32" for name in ("Add", "Acos", "Sin", "Exp", "Log", "Tanh", "Atan2")),
        ),
    ),
    Chart(
        "arrays",
        FRAMEWORKS[:2],
        LARGE[0],
        ARRAY_PREFIX,
        (
            *(f"{name}, last axis" for name in ("sum", "max", "variance", "cumsum", "softmax")),
            *("sort with indices, last axis", "top 16, last axis", "transpose", "normal"),
        ),
    ),
    Chart(
        "layers",
        FRAMEWORKS,
        OWN_SIZE[0],
        "",
        (
            *("Product float32, 1024", "Product float64, 1024", "Products of 3 by 3"),
            *("Product float16, by a vector", "Layer layer_norm float32, [4096, 1024]"),
            *("Layer attention [12, 512, 512, 64]", "Layer convolution [8, 64, 64, 56, 3, 1]"),
        ),
    ),
    Chart("programs", COMPILERS.groups, LARGE[0], PROGRAM_PREFIX, tuple(PROGRAM_TARGETS)),
)


def draw(chart: Chart, timings: list[Timing], folder: Path) -> None:
    """Nothing is drawn if the run has none of the chart's cases."""
    threads = max(t.threads for t in timings)
    measured = {t.case for t in timings if (t.size, t.threads) == (chart.size, threads)}
    cases = [case for case in chart.cases if chart.prefix + case in measured]
    if not cases:
        return
    figure = Figure(figsize=(7.5, 1.2 + 0.45 * len(cases)), layout="constrained")
    axes = figure.add_subplot()
    axes.set_xscale("log")
    for place, (peer, colour) in enumerate(zip(chart.peers, COLOURS, strict=False)):
        rivals, shift = Rivals(peer, (peer,)), 0.28 * (place - (len(chart.peers) - 1) / 2)
        ratios = {
            row + shift: ratio
            for row, case in enumerate(cases)
            if (ratio := speedup(timings, chart.prefix + case, chart.size, threads, rivals))
        }
        widths = [ratio - 1 for ratio in ratios.values()]
        bars = axes.barh(list(ratios), widths, 0.26, left=1, color=colour, label=peer)
        axes.bar_label(bars, [f"{ratio:.1f}" for ratio in ratios.values()], padding=3, fontsize=7)
    axes.use_sticky_edges = False
    axes.margins(x=0.1)
    ticks = [tick for tick in TICKS if axes.get_xlim()[0] <= tick <= axes.get_xlim()[1]]
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.axvline(1, color="black", linewidth=0.6)
    axes.set_yticks(range(len(cases)), [case.removeprefix("Layer ") for case in cases])
    axes.set_ylim(len(cases) - 0.4, -0.6)
    elements = f"{size_label(chart.size)} elements, " if chart.size in LARGE else ""
    figure.suptitle(f"Times as fast as each peer: {elements}{threads_label(threads)}", fontsize=11)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(chart.peers), frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "foothill"}):
        figure.savefig(folder / f"{chart.name}.svg", metadata={"Date": None})
