"""Gradients at kinks, infinities and NaN, against PyTorch's."""

import inspect
import itertools
import math

import pytest
from extras import need

import foothill as fh

torch = need("torch")
INF, NAN = math.inf, math.nan
INDEX = torch.tensor([0, 0, 0, 1])


def derivatives(function, *columns):
    """The first ones, and then the sums of each one's own."""
    inputs = [torch.tensor(x, dtype=torch.float64, requires_grad=True) for x in columns]

    def of(y):
        if not y.requires_grad:
            return [torch.zeros_like(x) for x in inputs]
        return torch.autograd.grad(y.sum(), inputs, create_graph=True, materialize_grads=True)

    first = of(function(*inputs))
    return torch.stack(first), torch.stack([x for y in first for x in of(y)])


def scattered(how, includes_self):
    def call(m, x):
        scatter = fh.scatter if m is fh else torch.scatter_reduce
        return scatter(x * 2, 0, INDEX, x, how, include_self=includes_self)

    return call


FUSING = {
    "amax": lambda m, x: m.amax(x),
    "amax of rank 0": lambda m, x: m.amax(x[1]),
    "amin of rows": lambda m, x: m.amin(m.stack([x[:2], x[2:]]), 1),
    "max": lambda m, x: m.max(x),
    "min": lambda m, x: m.min(x),
    "logsumexp": lambda m, x: m.logsumexp(x, 0),
    "largest size": lambda m, x: getattr(m, "linalg", m).vector_norm(x, INF),
}
OTHERS = {
    "aminmax": lambda m, x: sum(m.aminmax(x)),
    "aminmax of an axis": lambda m, x: m.aminmax(x, dim=0).max,
    "cummax": lambda m, x: m.cummax(x, 0).values,
    "max of an axis": lambda m, x: m.max(x, 0).values,
    "median": lambda m, x: m.median(x),
    "nanmedian": lambda m, x: m.nanmedian(x),
    "scattered amax": scattered("amax", includes_self=True),
    "scattered amin": scattered("amin", includes_self=False),
}


@pytest.mark.parametrize("name", FUSING | OTHERS)
@pytest.mark.parametrize("row", [[1, NAN, 3, NAN], [NAN, 1, 3, 3], [NAN] * 4, [1, INF, INF, 2]])
def test_an_extreme_of_nan_or_infinity(name, row):
    call = (FUSING | OTHERS)[name]
    expected, _ = derivatives(lambda x: call(torch, x), row)
    for wrap in [lambda f: f, *[fh.fuse] * (name in FUSING)]:
        got, _ = derivatives(wrap(lambda x: call(fh, x)), row)
        torch.testing.assert_close(got, expected, equal_nan=True)


WITHOUT_ATTRIBUTES = """abs angle atan2 clamp_max clamp_min copysign fmod frac hardswish hypot
maximum minimum nan_to_num pow relu remainder sinc xlogy"""
KINKED = {
    **dict.fromkeys(WITHOUT_ATTRIBUTES.split(), ()),
    "clip": (-1, 1),
    "elu": (2.0,),
    "leaky_relu": (0.25,),
    "logit": (0.25,),
    "softplus": (1, 3),
    "threshold": (1, 5),
}
POINTS = [0, 0.25, 0.75, 1, -1, 3, -3, NAN]


@pytest.mark.parametrize("name", KINKED)
def test_first_and_second_derivatives_at_kinks(name):
    ours, theirs = getattr(fh, name), getattr(torch.nn.functional, name, None)
    count = sum(p.default is p.empty for p in inspect.signature(ours).parameters.values())
    columns = list(
        zip(*itertools.product(POINTS, repeat=1 if KINKED[name] else count), strict=True)
    )
    got, expected = (
        derivatives(lambda *x, f=f: f(*x, *KINKED[name]), *columns)
        for f in (ours, theirs or getattr(torch, name))
    )
    torch.testing.assert_close(got[0], expected[0], equal_nan=True)
    exists = expected[1].isfinite() & expected[0].isfinite().all(0)
    exists &= torch.tensor(columns).isfinite().all(0)
    torch.testing.assert_close(got[1][exists], expected[1][exists])
