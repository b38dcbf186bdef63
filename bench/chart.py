"""Draws the README's chart."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from .results import FRAMEWORKS, Rivals, Timing, size_label, speedup, threads_label
from .targets import LARGE

CASES = (
    "Polar float32",
    "Real complex64",
    "Cross [N,3]",
    *(f"{name} float32" for name in ("Add", "Acos", "Sin", "Exp", "Log", "Tanh", "Atan2")),
)
COLOURS = ("#d9552b", "#3d7ab8", "#4a9c6d")


def draw(timings: list[Timing], path: Path) -> None:
    size, threads = LARGE[0], max(t.threads for t in timings)
    cases = [case for case in CASES if any(t.case == case for t in timings)]
    figure = Figure(figsize=(7.5, 1.2 + 0.45 * len(cases)), layout="constrained")
    axes = figure.add_subplot()
    for place, (group, colour) in enumerate(zip(FRAMEWORKS, COLOURS, strict=True)):
        rivals = Rivals(group, (group,))
        ratios = [speedup(timings, case, size, threads, rivals) or 1 for case in cases]
        rows = [row + 0.28 * (place - 1) for row in range(len(cases))]
        bars = axes.barh(rows, [r - 1 for r in ratios], 0.26, left=1, color=colour, label=group)
        axes.bar_label(bars, [f"{ratio:.1f}" for ratio in ratios], padding=3, fontsize=7)
    axes.set_xscale("log")
    axes.set_xticks([1, 2, 5, 10, 20], ["1", "2", "5", "10", "20"])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(cases)), cases)
    axes.set_ylim(len(cases) - 0.4, -0.6)
    axes.margins(x=0.08)
    axes.set_title(
        f"Times as fast as each framework's best: {size_label(size)} elements, "
        f"{threads_label(threads)}",
        fontsize=11,
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "foothill"}):
        figure.savefig(path, metadata={"Date": None})
