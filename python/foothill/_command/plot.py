"""The picture that `ulp` draws: a panel for each library, on the same scales."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .._support.errors import UsageError, optional_module
from .._support.measuring import BINS, Tally
from .._support.sampling import Interval

FORMATS = ("png", "svg", "pdf")
COLOURS = ("#0b62a4", "#c8560a")
GREY = "#444444"
MOST_LINEAR_ULP = 12.0
MOST_SHOWN_ULP = 1e8


def _matplotlib(module: str) -> Any:
    return optional_module(f"matplotlib.{module}", "--plot", "'foothill[plot]'")


def checked_format(path: str) -> str:
    """Refuses before the measurement what would fail after it."""
    suffix = Path(path).suffix.lower().removeprefix(".") or "png"
    if suffix not in FORMATS:
        raise UsageError(f"--plot must end in .png, .svg or .pdf, but is {path!r}")
    _matplotlib("figure")
    return suffix


def _power_of_ten(position: float, scale: str) -> str:
    if scale == "symlog" and abs(position) < 1:
        return f"{position * 10:g}"
    negative = scale == "negative log" or (scale == "symlog" and position < 0)
    return f"$-10^{{{0 - position:g}}}$" if negative else f"$10^{{{position:g}}}$"


def _draw_errors(axes: Any, tally: Tally, interval: Interval, colour: str, top: float) -> None:
    positions, errors = np.concatenate(tally.points, axis=1)
    few = errors.size < 2000
    dots = {"markersize": 4 if few else 1.6, "alpha": 0.7 if few else 0.25, "markeredgewidth": 0}
    axes.plot(positions, errors, "o", color=colour, rasterized=True, label="samples", **dots)
    left, right = interval.ends
    centres = left + (np.arange(BINS) + 0.5) / BINS * (right - left)
    envelope = np.minimum(tally.worst_by_bin, top)
    if not few:  # It would only join the dots.
        axes.plot(centres, envelope, color=colour, linewidth=0.9, label="worst nearby")
    ring = {"markerfacecolor": "none", "markersize": 9, "clip_on": False, "zorder": 5}
    axes.plot(
        tally.worst_position, min(tally.worst, top), "o", color="black", label="worst", **ring
    )
    axes.axhline(0.5, color=GREY, linestyle=":", linewidth=1, label="correct rounding")
    axes.set_title(f"{tally.label}: worst {tally.worst:.4g} ULP", color=colour, loc="left")


def _draw_input_axis(axes: Any, interval: Interval, name: str) -> None:
    axes.set_xlabel(name)
    axes.margins(x=0.01)
    if interval.scale != "linear":
        axes.xaxis.set_major_locator(_matplotlib("ticker").MaxNLocator(7, integer=True))
        axes.xaxis.set_major_formatter(lambda at, _: _power_of_ten(at, interval.scale))


def draw(
    file: BinaryIO,
    file_format: str,
    tallies: Sequence[Tally],
    interval: Interval,
    *,
    title: str,
    argument: str,
    bound: float,
) -> None:
    size = (max(5.5 * len(tallies), 8), 4.8)
    figure = _matplotlib("figure").Figure(figsize=size, dpi=150, layout="constrained")
    panels = figure.subplots(1, len(tallies), sharex=True, sharey=True, squeeze=False)[0]
    finite = [x for t in tallies for x in t.worst_by_bin if math.isfinite(x)]
    highest = min(max([bound, 0.5, *finite]), MOST_SHOWN_ULP)
    is_linear = highest <= MOST_LINEAR_ULP
    top = highest * (1.1 if is_linear else 3)
    if not is_linear:
        panels[0].set_yscale("symlog", linthresh=1, linscale=max(math.log10(top) / 4, 1))
    panels[0].set_ylim(0, top)
    panels[0].set_ylabel("error (ULP)")
    for axes, tally, colour in zip(panels, tallies, COLOURS, strict=False):
        _draw_errors(axes, tally, interval, colour, top)
        _draw_input_axis(axes, interval, argument)
        axes.grid(color="#e6e6e6", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].axhline(
        bound, color=GREY, linestyle="--", linewidth=1, label=f"stated bound, {bound:g}"
    )
    legend = figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False
    )
    legend.legend_handles[0].set(alpha=0.7, markersize=4)
    figure.suptitle(title)
    figure.savefig(file, format=file_format)
