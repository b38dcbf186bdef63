"""For each array operator: random arguments, our call, and what PyTorch makes of the same."""

from collections.abc import Callable
from dataclasses import dataclass

from array_draws import ANY, COMPLEX, REAL
from extras import need
from operator_forms import fh

from foothill import _arrays, _native

torch = need("torch")
_arrays.bind_torch()
SUMMED = [dtype for dtype in ANY if dtype != "uint64"]  # PyTorch would wrap its sum to int64.
WIDE = ["float32", "float64", *COMPLEX]


@dataclass(frozen=True)
class Case:
    name: str
    draw: Callable
    theirs: Callable
    ours: Callable
    ulp: float = 0  # Of the largest result, or of 1. With it, PyTorch computes in double precision.
    accepts_more: bool = False  # PyTorch refuses some of these arguments, and Foothill need not.
    any_view: bool = True


CASES = []


def case(name, draw, theirs, ours=None, **options):
    """A name with a capital is an entry point that no Python function calls."""
    if name[0].isupper():
        options["any_view"] = False
    CASES.append(Case(name, draw, theirs, ours or getattr(fh, name.split()[0]), **options))


def entry(name, arrange=lambda *arguments: arguments, outs=(True,)):
    return lambda *given: _native.call(name, tuple(arrange(*given)), outs, True)


def along_axes(dtypes=ANY, **options):
    return lambda d: (x := d.array(dtypes, **options), d.axes(x), d.flag())


def along_axis(dtypes=REAL, **options):
    return lambda d: (x := d.array(dtypes, **options), d.axis(x), d.flag())


def alone(dtypes=REAL, **options):
    return lambda d: (d.array(dtypes, **options),)


def every(x, axes):
    return list(range(x.ndim)) if axes is None else axes
