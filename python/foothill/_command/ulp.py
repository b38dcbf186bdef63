"""`foothill ulp`."""

import argparse
import re
import textwrap
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np

from .. import _settings
from .._support import catalog, dtype_names, measuring
from .._support.errors import CommandError, UsageError, refusals_reported
from .._support.measuring import Tally
from .._support.sampling import Interval
from .._typing import NumPyArray
from . import kernels, options, plot
from .options import Parser
from .output_file import is_stdout, output_file
from .progress import progress_bar
from .references import REFERENCES
from .table import print_table

SUMMARY = "measure a function's error in ULP, beside NumPy's"

EXAMPLES = """\
The exit status is 1 if Foothill's error is above its stated bound.

examples:
  foothill ulp acos --plot acos.png
  foothill ulp sin --dtype float64 --range -1e6 1e6
  foothill ulp exp --dtype float16 --range -inf inf
"""

FLOATS = ("float16", "bfloat16", "float32", "float64")
MOST_SAMPLES = 1 << 32
SEED = 0


def configure(parser: Parser) -> None:
    functions = textwrap.fill(" ".join(REFERENCES), 78, initial_indent="  ", subsequent_indent="  ")
    parser.epilog = f"{EXAMPLES}\nfunctions:\n{functions}"
    parser.add_argument("function", metavar="FUNCTION", help="one of those below")
    parser.add_argument(
        "--dtype", default="float32", help=f"{', '.join(FLOATS)} (default: float32)"
    )
    parser.add_argument(
        "--range",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="of every argument; -inf inf is all finite values (default: suits the function)",
    )
    parser.add_argument(
        "--samples",
        type=options.count_up_to(MOST_SAMPLES),
        default=1_000_000,
        metavar="N",
        help="if the range has no more values than this, each is tried (default: 1e6)",
    )
    parser.add_argument("--plot", metavar="FILE", help="draw error against input: .png, .svg, .pdf")
    options.add_settings(parser)


def _function_named(name: str) -> str:
    function, implied = catalog.find(name)
    if function not in REFERENCES or implied:
        raise UsageError(
            f"FUNCTION must be one that `foothill ulp --help` lists, but is {name}, which has no "
            "reference here"
        )
    return function


def _interval(function: str, arguments: argparse.Namespace) -> Interval:
    taken = tuple(name for name in FLOATS if name in catalog.operators_of(function)[0].dtypes)
    dtype = dtype_names.dtype_named(arguments.dtype, f"--dtype for {function}", taken)
    low, high = arguments.range or REFERENCES[function].usual_range
    if not low <= high:
        raise UsageError(f"--range must be two numbers, the lower first, but is {low} {high}")
    return Interval(dtype if dtype.isnative else dtype.newbyteorder(), low, high)


def _stated_bound(function: str, dtype: str) -> tuple[str, float]:
    """With the engine that runs the call."""
    op = catalog.operators_of(function)[0]
    has_kernel = _settings.current_engine() == "aicore" and kernels.has_kernel(op, dtype)
    bounds = op.max_ulp | op.aicore_max_ulp if has_kernel else op.max_ulp
    return "aicore" if has_kernel else "cpu", bounds.get(catalog.PRECISIONS[dtype], 0)


def _measure(function: str, interval: Interval, arity: int, count: int, engine: str) -> list[Tally]:
    reference, dtype = REFERENCES[function], interval.dtype
    libraries: dict[str, Callable[..., NumPyArray]] = {
        f"Foothill ({engine})": catalog.FUNCTIONS[function]
    }
    if reference.numpys:
        libraries[f"NumPy {np.__version__}"] = reference.numpys
    tallies = [Tally(label, interval, reference.plotted, count) for label in libraries]
    is_exhaustive = arity == 1 and count == interval.count
    batches = interval.every_value() if is_exhaustive else interval.samples(count, arity, SEED)
    with progress_bar(function, count) as progress, np.errstate(all="ignore"):
        for inputs in batches:
            exact = reference.exact(*(x.astype(measuring.wide_dtype(dtype)) for x in inputs))
            for tally, compute in zip(tallies, libraries.values(), strict=True):
                with refusals_reported():
                    results = compute(*inputs)
                tally.add(inputs, measuring.ulp_errors(results, exact, dtype))
            progress.update(inputs[0].size)
    return tallies


def _row(tally: Tally) -> list[str]:
    decimal = ", ".join(map(str, tally.worst_inputs))
    hexadecimal = ", ".join(re.sub(r"\.?0*p", "p", float(x).hex()) for x in tally.worst_inputs)
    return [
        tally.label,
        *(f"{x:.4f}" if x < 1e4 else f"{x:.3g}" for x in (tally.worst, tally.mean)),
        f"{tally.correctly_rounded:.3%}",
        f"{decimal} ({hexadecimal})",
    ]


def _print_report(title: str, tallies: list[Tally], bound: float, dtype: np.dtype[Any]) -> None:
    print(title, end="\n\n")
    print_table([["", "WORST ULP", "MEAN ULP", "WITHIN 0.5", "WORST AT"], *map(_row, tallies)])
    if len(tallies) == 1:
        print("NumPy has no such function.")
    print(f"\nFoothill's stated bound: {bound:g} ULP.")
    wide = "long double" if dtype == np.float64 else "float64"
    print(f"The reference is in {wide}, good to about {measuring.resolution(dtype):.1g} ULP.")


def execute(arguments: argparse.Namespace) -> None:
    function, path = _function_named(arguments.function), arguments.plot
    interval = _interval(function, arguments)
    dtype = interval.dtype
    names = [p.name for p in catalog.parameters_of(function) if p.default is p.empty]
    is_exhaustive = len(names) == 1 and interval.count <= arguments.samples
    count = interval.count if is_exhaustive else arguments.samples
    tried = f"all {count:,} values" if is_exhaustive else f"{count:,} samples"
    ends = ", ".join(str(dtype.type(x)).removesuffix(".0") for x in (interval.low, interval.high))
    title = f"{function}, {dtype.name}: {tried} in [{ends}]"
    file_format = "" if path is None else plot.checked_format(path)
    is_piped = path is not None and is_stdout(path)
    # The file is opened first, so that a bad path costs no waiting.
    with (
        options.settings_applied(arguments),
        nullcontext() if path is None else output_file(path) as file,
    ):
        engine, bound = _stated_bound(function, dtype.name)
        tallies = _measure(function, interval, len(names), count, engine)
        options.note_if_no_kernel_ran(function)
        if file:
            argument = names[REFERENCES[function].plotted]
            plot.draw(
                file, file_format, tallies, interval, title=title, argument=argument, bound=bound
            )
    if not is_piped:
        _print_report(title, tallies, bound, dtype)
    if tallies[0].worst > bound + measuring.resolution(dtype):
        raise CommandError(
            f"{function} must be within {bound:g} ULP, but is off by {tallies[0].worst:.4g}"
        )
