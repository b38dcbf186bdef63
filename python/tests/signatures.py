"""For each function: its namesake in NumPy and in PyTorch, and how to draw that one's arguments.

A signature has the reference's own parameters, in its order. Those after `?` may be left out, those
after `*` go by name, and those before `/` by position. `name:kind` draws with another method.
"""

import math
import random

import numpy as np
from libraries import DTYPES, library_named

SPECIAL = [math.nan, math.inf, -math.inf, -0.0]
RARE = ("axisa", "extra")  # Foothill refuses these.

UNARY = """abs acos acosh angle asin asinh atan atanh ceil conj cos cosh exp exp2 expm1 floor imag
    isfinite isinf isnan isneginf isposinf log log10 log1p log2 logical_not negative positive real
    reciprocal sign signbit sin sinc sinh sqrt square tan tanh trunc"""
BINARY = """add atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor
    copysign divide floor_divide fmod gcd greater greater_equal heaviside hypot less less_equal
    logaddexp logaddexp2 logical_and logical_or logical_xor maximum minimum multiply nextafter
    not_equal pow remainder subtract"""


def _each(names, signature):
    return dict.fromkeys(names.split(), signature)


IN_NUMPY = {
    **_each(f"{UNARY} bitwise_invert cbrt nan_to_num", "x / ? extra"),
    "angle": "x / ? deg:flag",
    "reciprocal": "x:not_zero / ? extra",
    **_each(f"{BINARY} equal", "x other / ? extra"),
    "round": "x / ? decimals",
    "clip": "x / min:other max:other",
    "isclose": "x other / ? rtol:share atol:share equal_nan:flag",
    "where": "x:mask ? x1:other x2:other /",
    "astype": "x dtype:wider /",
    "cross": "x:triples b:triples / ? axisa:axis * axis",
    **_each("sum nansum prod", "x / ? axis:axes dtype:wider out:none keepdims:flag"),
    "mean": "x / ? axis:axes dtype:floating out:none keepdims:flag",
    **_each("max min amax amin all any", "x / ? axis:axes out:none keepdims:flag"),
    **_each("argmax argmin", "x / ? axis out:none * keepdims:flag"),
    **_each("var std", "x / ? axis:axes dtype:wider out:none ddof keepdims:flag"),
    **_each("median nanmedian", "x / ? axis:axes out:none overwrite_input:no keepdims:flag"),
    **_each("cumsum cumprod", "x / ? axis dtype:wider out:none"),
    **_each("cumulative_sum cumulative_prod", "x / ? * axis dtype:wider include_initial:flag"),
    "count_nonzero": "x / ? axis:axes * keepdims:flag",
    "linalg.vector_norm": "x / ? * axis:axes keepdims:flag ord",
    "bincount": "x:counts / ? weights:like minlength:count",
    "diff": "x / ? n:count axis prepend:edge append:edge",
    "array_equal": "x other:twin / ? equal_nan:flag",
    "sort": "x / ? axis kind",
    "argsort": "x / ? axis ! kind",
    "searchsorted": "x:ordered v:anything / ? side sorter:none",
    "unique": "x / ? return_index:flag return_inverse:flag return_counts:flag axis"
    " * equal_nan:flag",
    **_each("unique_all unique_counts unique_inverse", "x:finite /"),
    **_each("unique_values nonzero", "x /"),
    "isin": "x other:anything / ? assume_unique:no invert:flag",
    "take": "x / indices ? axis out:none mode",
    "take_along_axis": "x indices:places / ? axis",
    "put": "x indices v:stored / ? mode",
    "repeat": "x / repeats ? axis",
    "tile": "x / reps:sizes",
    **_each("concat stack", "x:several / ? axis out:none"),
    "split": "x / indices_or_sections:cuts ? axis",
    "flip": "x / ? axis:axes",
    "roll": "x / shift:shifts ? axis:axes",
    "pad": "x / pad_width ? mode:border * constant_values:number",
    **_each("tril triu", "x / ? k:shift"),
    **_each("dot matmul", "x other:factor / ? out:none"),
    "vecdot": "x other / ? * axis",
    "tensordot": "x other:factor / ? axes:inner",
    "einsum": "equation x:matrix other:matrix /",
    **_each("linalg.inv linalg.slogdet linalg.det linalg.svdvals linalg.pinv", "x:square /"),
    "linalg.qr": "x:square / ? mode:shape_of_q",
    "linalg.cholesky": "x:square / ? * upper:flag",
    "linalg.solve": "x:square other:sides /",
    "linalg.matrix_power": "x:square n:shift /",
    "linalg.matrix_rank": "x:matrix / ? * rtol:share",
    "linalg.matrix_norm": "x:matrix / ? * ord:matrix_ord",
    "linalg.svd": "x:square / ? full_matrices:flag ! compute_uv:no",
    "trace": "x / ? offset:shift axis1:axis axis2:axis dtype:wider",
    "outer": "x other:anything /",
    **_each("zeros ones", "shape:sizes ? dtype"),
    "full": "shape:sizes fill_value:number ? dtype",
    "eye": "N:count ? M:count k:shift dtype",
    "arange": "start:end / ? stop:end step dtype",
    "linspace": "start:end stop:end ? num:count endpoint:flag * dtype",
    "logspace": "start:shift stop:shift ? num:count endpoint:flag * base:share dtype:floating",
    "copyto": "x other / ? casting",
    "fill_diagonal": "x:matrix value:number / ? wrap:flag",
    "random.normal": "loc:end scale:share size:sizes",
    "random.uniform": "low:shift high:count size:sizes",
    "random.randint": "low:shift high:count size:sizes / ? * dtype",
}

IN_TORCH = {
    **_each(f"{UNARY} erf erfc erfinv frac relu rsqrt sigmoid bitwise_not", "x /"),
    **_each(f"{BINARY} eq complex polar xlogy clamp_min clamp_max", "x other /"),
    **_each("add subtract rsub", "x other / ? * alpha:count"),
    "divide": "x other / ? * rounding_mode",
    "round": "x / ? * decimals",
    "clip": "x / ? min:other max:other",
    "logit": "x / ? eps:share",
    "nan_to_num": "x / ? nan:end posinf:end",
    "nn.functional.silu": "x /",
    "nn.functional.gelu": "x / ? * approximate",
    "isclose": "x other:twin / ? rtol:share atol:share equal_nan:flag",
    "where": "x:mask ? x1:other x2:other /",
    "masked_fill": "x mask value:number /",
    "lerp": "x end:like weight:like /",
    **_each("addcmul addcdiv", "x a:like b:like / ? * value:count"),
    "linalg.cross": "x:triples other:triples / ? * axis",
    **_each("sum nansum mean", "x / ? dim:axes keepdim:flag * dtype:wider"),
    "prod": "x / ? dim:axis keepdim:flag * dtype:wider",
    **_each("amax amin all any logsumexp", "x / ? dim:axes keepdim:flag"),
    **_each("max min", "x / ? dim:axis_or_other keepdim:flag"),
    **_each("argmax argmin median nanmedian", "x / ? dim:axis keepdim:flag"),
    "aminmax": "x / ? * dim:axis keepdim:flag",
    **_each("var std var_mean std_mean", "x / ? dim:axes_or_flag unbiased:flag keepdim:flag"),
    **_each("cumsum cumprod", "x / dim:axis ? * dtype:wider"),
    **_each("cummax cummin", "x / dim:axis"),
    "softmax": "x:floats / dim:axis",
    "log_softmax": "x:floats / dim:axis",
    "count_nonzero": "x / ? dim:axes",
    "linalg.vector_norm": "x / ? ord dim:axes keepdim:flag",
    "bincount": "x:counts / ? weights:like minlength:count",
    "histc": "x / ? bins:count min:shift max:count",
    "diff": "x / ? n:count dim:axis prepend:edge append:edge",
    "equal": "x other:twin /",
    **_each("sort argsort", "x / ? dim:axis descending:flag ! stable:yes"),
    "topk": "x:distinct / k:count ? dim:axis largest:flag sorted:yes",
    "kthvalue": "x:distinct / k:count ? dim:axis keepdim:flag",
    "searchsorted": "x:ordered v:anything / ? * out_int32:flag right:flag side",
    "bucketize": "x boundaries:ordered / ? * out_int32:flag right:flag",
    "unique": "x:finite / ? sorted:yes return_inverse:flag return_counts:flag dim:axis",
    "unique_consecutive": "x:finite / ? * return_inverse:flag return_counts:flag dim:axis",
    "nonzero": "x / ? * as_tuple:flag",
    "isin": "x other:anything / ? * invert:flag",
    "take": "x / index:indices",
    "take_along_dim": "x indices:places / dim:axis",
    "gather": "x / dim:axis index:places",
    "index_select": "x / dim:axis index:line",
    "index_fill": "x / dim:axis index:line value:number",
    **_each("index_add index_copy", "x dim:zero index:all_rows source:twin /"),
    **_each("scatter scatter_add", "x dim:zero index:rows src:twin /"),
    "put": "x index:one source:stored / ? accumulate:flag",
    "masked_select": "x / mask",
    "masked_scatter": "x / mask source:twin",
    "repeat_interleave": "x / repeats ? dim:axis",
    "tile": "x / dims:sizes",
    **_each("concat stack", "x:several / ? dim:axis"),
    "split": "x / split_size_or_sections:cuts ? dim:axis",
    "flip": "x / dims:axes",
    "roll": "x / shifts ? dims:axes",
    "permute": "x / dims:order",
    "nn.functional.pad": "x / pad:widths ? mode:border value:number",
    **_each("tril triu", "x / ? diagonal:shift"),
    "dot": "x:ordered other:like /",
    "matmul": "x other:factor /",
    "linalg.vecdot": "x other / ? * dim:axis",
    "tensordot": "x other:factor / ? dims:inner",
    "einsum": "equation x:matrix other:matrix /",
    **_each("linalg.inv linalg.slogdet linalg.det linalg.svdvals linalg.pinv", "x:square /"),
    "linalg.qr": "x:square / ? mode:shape_of_q",
    "linalg.cholesky": "x:square / ? * upper:flag",
    "linalg.solve": "x:square other:sides /",
    "linalg.matrix_power": "x:square n:shift /",
    "linalg.matrix_rank": "x:matrix / ? * rtol:share",
    "linalg.matrix_norm": "x:matrix / ? * ord:matrix_ord",
    "trace": "x:matrix /",
    "outer": "x:vector other:vector /",
    "mv": "x:matrix vec:vector /",
    "bmm": "x:batch other:batch /",
    "addmm": "x:vector mat1:matrix mat2:matrix / ? * beta:count alpha:count",
    "addmv": "x:vector mat:matrix vec:vector / ? * beta:count alpha:count",
    "addr": "x:matrix vec1:vector vec2:vector / ? * beta:count alpha:count",
    "baddbmm": "x:matrix batch1:batch batch2:batch / ? * beta:count alpha:count",
    "triangular_solve": "x:square A:twin / ? upper:flag transpose:flag unitriangular:flag",
    **_each("nn.functional.hardsigmoid nn.functional.hardswish", "x:floats /"),
    "nn.functional.leaky_relu": "x:floats / ? negative_slope:share",
    "nn.functional.elu": "x:floats / ? alpha:share",
    "nn.functional.softplus": "x:floats / ? beta:share threshold:count",
    "nn.functional.threshold": "x:floats / threshold:shift value:end",
    "nn.functional.layer_norm": "x:images / normalized_shape:last_sizes "
    "? weight:none bias:none eps:share",
    "nn.functional.rms_norm": "x:images / normalized_shape:last_sizes ? weight:none eps:share",
    "nn.functional.group_norm": "x:images / num_groups:window ? weight:none bias:none eps:share",
    "nn.functional.avg_pool2d": "x:images / kernel_size:window ? stride:window padding:bit "
    "ceil_mode:flag count_include_pad:flag",
    "nn.functional.max_pool2d": "x:images / kernel_size:window ? stride:window padding:bit "
    "dilation:window ceil_mode:flag",
    "nn.functional.unfold": "x:images / kernel_size:window "
    "? dilation:window padding:count stride:window",
    **_each("zeros ones", "size:shape / ! dtype"),
    "full": "size:shape fill_value:number / ! dtype",
    "eye": "n:count m:count / ! dtype",
    "arange": "start:end / end step ! dtype",
    "linspace": "start:end / end steps:count ! dtype",
    "logspace": "start:shift / end:shift steps:count ! dtype:floating",
    "normal": "x:floats std:share /",
    "bernoulli": "x:chances /",
    "multinomial": "x:chances / num_samples:count ? replacement:flag",
    "randint": "low:shift high:count size:shape / ! dtype",
    "randperm": "n:count / ! dtype",
}
# Foothill has the array API standard's names.
OUR_NAMES = {
    "torch": {
        "bitwise_not": "bitwise_invert",
        "eq": "equal",
        "equal": "array_equal",
        "take_along_dim": "take_along_axis",
    },
    "numpy": {},
}


class Draw(random.Random):
    """Each method draws a parameter of its name. `self.first` is the call's first array."""

    def __init__(self, seed, library):
        super().__init__(seed)
        self.library, self.first = library_named(library), None
        self.is_torch = library == "torch"
        self.usual = self.choice([*DTYPES, *["float32", "float64", "int64"] * 3])

    def call(self, signature):
        """The positional arguments and the named ones. Those after `!` are always named."""
        args, kwargs, words = [], {}, signature.split()
        is_optional, by_name = False, False
        for i, word in enumerate(words):
            if word in "?!*/":
                is_optional = word == "?" or (is_optional and word != "!")
                by_name = by_name or word in "!*"
                continue
            name, _, kind = word.partition(":")
            is_positional = "/" in words[i:]
            if is_optional and self.random() < (0.7 if name in RARE else 0.35):
                by_name = True
            elif not is_positional and (by_name := by_name or self.random() < 0.25):
                kwargs[name] = self.value(kind or name)
            elif not by_name:
                args.append(self.value(kind or name))
        return args, kwargs

    def value(self, kind):
        value = getattr(self, kind)()
        if self.first is None and hasattr(value, "shape"):
            self.first = value
        return value

    def values(self, shape, dtype=None, special=True):
        """Quarters, whose sums are exact, and of which many are equal."""
        dtype = dtype or (self.usual if self.random() < 0.8 else self.choice(DTYPES))
        low = 0 if dtype.startswith(("u", "bool")) else -6
        items = self.choices(range(low, 2 if dtype == "bool" else 7), k=math.prod(shape))
        if "complex" in dtype:
            items = [complex(item or 1, self.randint(1, 6)) / 4 for item in items]
        elif "float" in dtype:
            share = self.choice([0, 0, 0.3]) * special
            items = [self.choice(SPECIAL) if self.random() < share else x / 4 for x in items]
        return self.array(np.reshape(items, shape), dtype)

    def array(self, items, dtype):
        array = self.library.array(items, dtype)
        return self.library.view(array, self.choice(["plain", "plain", "strided", "transposed"]))

    def shape(self):
        return tuple(
            self.choices([0, 1, 2, 3, 4], [1, 3, 6, 8, 6], k=self.choice([0, 1, 1, 2, 2, 3]))
        )

    @property
    def own(self):
        return tuple(self.first.shape)

    def x(self):
        return self.values(self.shape(), self.usual)

    def finite(self):
        return self.values(self.shape(), self.usual, special=False)

    def not_zero(self):
        return self.array(self.choices([-2, -1, 1, 3], k=3), self.usual)

    def floats(self):
        return self.values(self.shape(), self.choice(["float16", "float32", "float64"]))

    def distinct(self):
        shape = self.shape() or (1,)
        count = math.prod(shape)
        dtype = "int8" if self.usual == "bool" else self.usual
        return self.array(np.reshape(self.sample(range(count), count), shape), dtype)

    def like(self):
        return self.values(self.own)

    def twin(self):
        return self.library.view(self.first, "plain") if self.flag() else self.like()

    def other(self):
        if self.random() < 0.25:
            return self.choice([2, 3 if "uint" in self.usual else -3, 0, 0.5, True])
        return self.values([self.choice([n, n, 1]) for n in self.own[self.randint(0, 1) :]])

    def anything(self):
        return self.choice([1, 0.25]) if self.random() < 0.2 else self.values(self.shape())

    def stored(self):
        values = self.values([1] if self.is_torch else self.shape(), special=False)
        return (
            abs(values) if "uint" in self.usual and not self.is_torch else values
        )  # Or C leaves it open.

    def edge(self):
        return self.like() if self.is_torch or self.flag() else self.choice([1, 0.5])

    def mask(self):
        return self.values(self.shape() if self.first is None else self.own, "bool")

    def triples(self):
        return self.values([3] * self.choice([1, 2, 2]), special=False)

    def matrix(self):
        return self.values([3, 3], special=False)

    def vector(self):
        return self.values([3], special=False)

    def batch(self):
        return self.values([2, 3, 3], special=False)

    def images(self):
        shape = [self.randint(1, 2), 2, self.randint(1, 5), self.randint(2, 5)]
        return self.values(shape, self.choice(["float32", "float64"]), special=False)

    def last_sizes(self):
        return self.own[-self.randint(1, 2) :]

    def sides(self):
        return self.values(
            self.choice([self.own[-1:], (self.own[-1], 2), self.own[:-1]]), special=False
        )

    def square(self):
        size = self.randint(0, 3)
        items = np.reshape(self.choices(range(3), k=2 * size * size), (2, size, size))
        items *= self.usual != "bool"  # Or it would be singular.
        return self.array((items + 9 * np.eye(size))[self.choice([0, ...])], self.usual)

    def factor(self):
        shapes = [self.own[-1:], (*self.own[-1:], 2), (2, *self.own[-1:], 3), self.own[-2:], ()]
        return self.values(self.choice(shapes), special=False)

    def several(self):
        self.first = self.x()
        return [self.first, *(self.like() for _ in range(self.randint(0, 2)))]

    def ordered(self):
        values = sorted(self.choices(range(7), k=self.randint(0, 5)))
        return self.array(np.divide(values, 4 if "float" in self.usual else 1), self.usual)

    def counts(self):
        return self.array(
            self.choices(range(5), k=self.randint(0, 6)), self.choice(["uint8", "int64"])
        )

    def chances(self):
        return self.array(np.full(self.shape() or (2,), 0.5), self.choice(["float32", "float64"]))

    def _indices(self, shape, choices):
        return self.array(np.reshape(self.choices(choices, k=math.prod(shape)), shape), "int64")

    def indices(self):
        return self._indices(self.shape(), [-3, -1, 0, 0, 0, 1, 1, 2])

    def places(self):
        return self._indices([self.choice([n, n, 1]) for n in self.own], [0, 0, 0, 0, 1])

    def line(self):
        return self._indices([self.randint(0, 2)], [0, 0, 1])

    def one(self):
        return self._indices([1], [-1, 0, 1])

    def all_rows(self):
        return self.array(np.arange((*self.own, 1)[0])[::-1], "int64")

    def rows(self):
        return self.array(np.indices(self.own)[0][::-1] if self.own else 0, "int64")

    def repeats(self):
        return self.count() if self.flag() else self._indices(self.own[-1:], [0, 1, 2])

    def axis(self):
        rank = len(self.own)
        return (
            None
            if self.random() < 0.1
            else self.randint(-rank, max(rank - (self.random() < 0.9), 0))
        )

    def axes(self):
        rank = len(self.own)
        chosen = self.sample(range(rank), self.randint(0, rank))
        return self.axis() if self.flag() else tuple(axis - rank * self.flag() for axis in chosen)

    def axis_or_other(self):
        return self.other() if self.random() < 0.3 else self.axis()

    def axes_or_flag(self):
        return self.flag() if self.random() < 0.3 else self.axes()

    def order(self):
        return self.sample(range(len(self.own)), len(self.own))

    def inner(self):
        return self.choice([0, 1, 1, 2, ([-1], [0]), ([-1], [-2])])

    def cuts(self):
        return self.randint(1, 3) if self.flag() else self.choices(range(-1, 4), k=self.count())

    def sizes(self):
        return self.count() if self.random() < 0.3 else self.shape()

    def shifts(self):
        return (
            self.shift() if self.flag() else tuple(self.shift() for _ in range(self.randint(1, 2)))
        )

    def pad_width(self):
        pair = lambda: (self.count(), self.count())  # noqa: E731
        return self.choice([self.count(), pair(), (self.count(),), [pair() for _ in self.own]])

    def widths(self):
        return [self.randint(-1, 2) for _ in range(2 * self.randint(0, len(self.own)))]

    def border(self):
        modes = (
            ["reflect", "replicate", "circular"]
            if self.is_torch
            else ["edge", "reflect", "symmetric", "wrap"]
        )
        return self.choice(["constant"] * 3 + modes)

    def dtype(self):
        return self.library.dtype(self.choice(DTYPES))

    def floating(self):
        return self.library.dtype(self.choice(["float32", "float64"]))

    def wider(self):
        wide = ["complex128"] if "complex" in self.usual else ["float64", "complex128"]
        return self.library.dtype(self.choice(wide + ["int64"] * ("int" in self.usual)))

    def flag(self):
        return self.random() < 0.5


def _one_of(*choices):
    return lambda self: self.choice(choices)


for _name, _choices in {
    "approximate": ("none", "tanh"),
    "bit": (0, 1),
    "matrix_ord": ("fro", "nuc", 1, -1, 2, math.inf, -math.inf),
    "window": (1, 2, 2, 3),
    "casting": ("no", "safe", "same_kind"),
    "count": (0, 1, 1, 2, 2, 3),
    "ddof": (0, 0, 1, 2, 0.5),
    "decimals": (0, 2),
    "end": (-3, 0, 2, 5, 1.5),
    "equation": ("ij,jk", "ij,ij->", "ii,ij->j", "...i,...i", "ij,kl->k"),
    "extra": (None, True, 1),
    "kind": ("stable",),
    "mode": ("raise", "wrap", "clip"),
    "no": (False,),
    "none": (None,),
    "number": (0, 1, -1, 3, 300, 2.5, 1e6, True, 1j),
    "ord": (0, 1, 2, 3, -1, math.inf, -math.inf),
    "rounding_mode": (None, "trunc", "floor"),
    "shape_of_q": ("reduced", "complete", "r"),
    "share": (0.125, 0.375),
    "shift": (-2, -1, 0, 1, 2),
    "side": ("left", "right"),
    "step": (1, 2, -1, 0.5),
    "yes": (True,),
    "zero": (0,),
}.items():
    setattr(Draw, _name, _one_of(*_choices))
