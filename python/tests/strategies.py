"""Operands for Hypothesis to draw: a dtype, a shape, a view, and the seed of the values."""

import math
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 2.0, 3.0, math.inf, -math.inf, math.nan]
# Shapes that broadcast to the first. 67 elements are more than any vector holds.
SHAPE_FAMILIES = [
    [(67,), (1,), ()],
    [(4, 5), (5,), (4, 1), (1, 1), ()],
    [(2, 3, 4), (2, 1, 4), (3, 1), (4,), ()],
    [(2, 0, 3), (0, 1), (3,), ()],
    [()],
]
NUMBERS = [2, 0.1, -3, 1, 0, True, False, 100, 1000, -129, 2**40, 0.7 - 1.5j, 2j, 1 / 3, *SPECIAL]


def random_values(dtype, shape, seed, *, special_complex=False):
    rng = np.random.default_rng(seed)

    def mixture(*pools):
        return np.choose(rng.integers(len(pools), size=shape), pools)

    def reals(special):
        usual = rng.uniform(-1, 1, shape), rng.normal(0, 5, shape)
        return mixture(rng.choice(special, shape), *usual)

    if dtype == "bool":
        return rng.random(shape) < 0.5
    if "int" in dtype:
        info = np.iinfo(dtype)
        small = rng.integers(max(info.min, -9), 10, shape, dtype)
        anything = rng.integers(info.min, info.max, shape, dtype)
        return mixture(
            small, small, anything, rng.choice(np.array([info.min, info.max], dtype), shape)
        )
    if "complex" not in dtype:
        return reals(SPECIAL)
    z = np.empty(shape, complex)
    special = SPECIAL if special_complex else [0.25, -0.75, 1.5]
    z.real, z.imag = reals(special), reals(special)
    return z


@dataclass(frozen=True)
class Array:
    dtype: str
    shape: tuple[int, ...]
    view: str = "plain"
    seed: int = 0

    def plain(self, library, **options):
        values = np.asarray(random_values(self.dtype, self.shape, self.seed, **options))
        if self.view == "broadcast" and self.shape:
            values = np.broadcast_to(values[:1], self.shape)
        return library.array(values, self.dtype)


def build(library, operands, **options):
    """The operands for the reference, and for Foothill with the same values in other memory."""
    plain, given = [], []
    for x in operands:
        if not isinstance(x, Array):
            pair = x, x
        elif x.view == "scalar":  # One of NumPy's, which PyTorch takes as a number.
            scalar = np.asarray(random_values(x.dtype, (), x.seed)).astype(x.dtype)[()]
            pair = scalar if library.name == "numpy" else scalar.item(), scalar
        elif x.view == "list":
            items = x.plain(library, **options).tolist()
            pair = (
                np.array(items) if library.name == "numpy" else library.torch.tensor(items),
                items,
            )
        else:
            values = x.plain(library, **options)
            pair = values, library.view(values, x.view)
        plain.append(pair[0])
        given.append(pair[1])
    return plain, given


seeds = st.integers(0, 2**16)
shapes = st.sampled_from([shape for family in SHAPE_FAMILIES for shape in family])


def arrays(library, shapes=shapes, dtypes=None, views=None):
    dtypes = st.sampled_from(dtypes or library.dtypes)
    return st.builds(Array, dtypes, shapes, st.sampled_from(views or library.views), seeds)


@st.composite
def operands(draw, library, case, dtypes=None, *, only_arrays=False):
    """Those of one call. Half of the time their dtypes are alike."""
    dtypes = dtypes or library.dtypes
    family = draw(st.sampled_from(SHAPE_FAMILIES))
    usual = draw(st.sampled_from(dtypes))
    sure = draw(st.integers(0, case.arity - 1)) if case.arity > 1 else 0
    result = []
    for place in range(case.arity):
        forms = ["usual"] * 3 + ["mixed"] * 3
        if not only_arrays and (place != sure or library.name == "numpy"):
            forms += ["number", "number", "scalar", "list"]
        form = draw(st.sampled_from(forms))
        dtype = usual if form == "usual" else draw(st.sampled_from(dtypes))
        shape = family[0] if place == sure else draw(st.sampled_from(family))
        if case.function == "masked_fill":
            shape = (family[0], shape, ())[place]
            form = "usual" if place == 0 else form
        if place == case.condition and library.name == "torch":
            dtype, form = "bool", "usual"
        if form == "number":
            result.append(draw(st.sampled_from(NUMBERS)))
        elif form == "scalar" and dtype not in ("bfloat16", "complex32", "uint64"):
            result.append(Array(dtype, (), "scalar", draw(seeds)))
        elif form == "list" and shape and all(shape) and dtype not in ("bfloat16", "uint64"):
            result.append(Array(dtype, shape, "list", draw(seeds)))
        else:
            result.append(Array(dtype, shape, draw(st.sampled_from(library.views)), draw(seeds)))
    return result
