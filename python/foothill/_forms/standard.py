"""Functions of the array API standard that are made of the others, for either library."""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import _array_operators as core
from .. import _arrays
from .. import _numpy_operators as in_numpy
from .. import _operators as ops
from .._composites import positive
from .._compute import Request, run
from .._dtypes import INTEGER, kind_of, name_of
from .._errors import show
from .._front import ArrayFunction
from .._numbers import as_integer, as_size, is_list, is_set
from .._typing import Axes, DTypeLike, Operand
from . import indexing, numpy_reductions, shared
from .views import array_of, axes_of, axis_of, broadcast, sliced, with_last

__all__ = ["count_nonzero", "cumulative_prod", "cumulative_sum", "diff", "isin", "repeat"]
__all__ += ["take_along_axis", "tensordot", "unique_all", "unique_counts", "unique_inverse"]
__all__ += ["unique_values", "vecdot"]


@ArrayFunction
def count_nonzero(x: Operand, axis: Axes | None = None, *, keepdims: bool = False) -> Any:
    """How many values are not zero along `axis`, or anywhere."""
    array = array_of(x, "count_nonzero")
    truths = array if name_of(array.dtype) == "bool" else ops.astype(array, "bool")
    total = core.sum if _arrays.is_tensor(array) else in_numpy.sum
    return total(truths, axis, keepdims=keepdims)


@ArrayFunction
def diff(
    x: Operand,
    n: int = 1,
    axis: int = -1,
    prepend: Operand | None = None,
    append: Operand | None = None,
) -> Any:
    """The differences of neighbours along `axis`, `n` times over. Those of bools are `!=`.

    `prepend` and `append` are first joined to `x`.
    """
    array, count = array_of(x, "diff"), as_size(n, "diff: `n`")
    if count == 0:
        return _arrays.in_byte_order_of(x, shared.kept_as_array(positive(array)))
    axis = axis_of(axis, array.ndim, "diff")
    if prepend is not None or append is not None:
        edge = [1 if i == axis else size for i, size in enumerate(array.shape)]
        given = {"prepend": prepend, "x": array, "append": append}
        parts = [array_of(part, "diff", name) for name, part in given.items() if part is not None]
        array = run(
            core.concat([part if part.ndim else broadcast(part, edge) for part in parts], axis)
        )
    subtract = ops.not_equal if name_of(array.dtype) == "bool" else ops.subtract
    for _ in range(min(count, array.shape[axis] + 1)):
        array = subtract(sliced(array, axis, 1, None), sliced(array, axis, None, -1))
    return array


def _cumulative(name: str, for_numpy: Any, for_torch: Any, initial: int) -> Callable[..., Any]:
    def form(
        x: Operand,
        *,
        axis: int | None = None,
        dtype: DTypeLike = None,
        include_initial: bool = False,
        out: Any = None,
    ) -> Any:
        array = array_of(x, name)
        if axis is None and array.ndim > 1:
            raise ValueError(f"{name}: `axis` must be given, since `x` has rank {array.ndim}")
        array = array if array.ndim else array[None]
        place = axis_of(axis or 0, array.ndim, name)
        scan = for_torch if _arrays.is_tensor(array) else for_numpy
        if not is_set(include_initial, f"{name}: `include_initial`"):
            return scan(array, place, dtype, out=out)
        widths = [0, 0] * (array.ndim - 1 - place) + [1, 0]
        return core.pad(run(scan(array, place, dtype)), widths, initial, out=out)

    text = f"`{for_torch.__name__}`, which starts at {initial} with `include_initial`."
    return ArrayFunction(shared.named(name, form, text))


cumulative_sum = _cumulative("cumulative_sum", numpy_reductions.cumsum, shared.cumsum, 0)
cumulative_prod = _cumulative("cumulative_prod", in_numpy.cumprod, core.cumprod, 1)


@ArrayFunction
def repeat(x: Operand, repeats: Operand, axis: int | None = None) -> Any:
    """Each slice along `axis`, or each element in row-major order, as often as `repeats` says."""
    array = array_of(x, "repeat")
    return indexing.repeat_interleave(array if array.ndim else array[None], repeats, axis)


def _common_shape(function: str, first: Any, second: Any) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(tuple(first), tuple(second))
    except ValueError:
        raise ValueError(
            f"{function}: the other axes must broadcast, but have sizes {list(first)} and "
            f"{list(second)}"
        ) from None


@ArrayFunction
def take_along_axis(x: Operand, index: Operand, axis: int | None = -1) -> Any:
    """The values of `x` at `index` along `axis`. The other axes of the two broadcast."""
    name = "take_along_axis"
    array, places = array_of(x, name), array_of(index, name, "index")
    if axis is None:
        array, places, axis = array.reshape(-1), places.reshape(-1), 0
    if places.ndim != array.ndim or kind_of(name_of(places.dtype)) != INTEGER:
        raise ValueError(
            f"{name}: `index` must have integers and rank {array.ndim}, but has "
            f"{name_of(places.dtype)} and shape {list(places.shape)}"
        )
    axis = axis_of(axis, array.ndim, name)
    others = _common_shape(
        name, *([*y.shape[:axis], *y.shape[axis + 1 :]] for y in (array, places))
    )
    places = ops.astype(places, "int64")
    places = ops.where(ops.less(places, 0), ops.add(places, array.shape[axis]), places)
    array, places = (
        broadcast(y, (*others[:axis], y.shape[axis], *others[axis:])) for y in (array, places)
    )
    return core.gather(array, axis, places)


@ArrayFunction
def tensordot(x1: Operand, x2: Operand, axes: Any = 2) -> Any:
    """The sum of products over `axes`: the last so many of `x1` and the first of `x2`, or a pair
    of lists."""
    a, b = array_of(x1, "tensordot", "x1"), array_of(x2, "tensordot", "x2")
    if not is_list(axes) or isinstance(axes, str):
        count = as_size(axes, "tensordot: `axes`")
        axes = range(-min(count, a.ndim + 1), 0), range(min(count, b.ndim + 1))
    if len(axes) != 2:
        raise ValueError(f"tensordot: `axes` must be a count or a pair, but is {show(axes)}")
    inner = [axes_of(own, y.ndim, "tensordot") for own, y in zip(axes, (a, b), strict=True)]
    sizes = [[y.shape[i] for i in own] for own, y in zip(inner, (a, b), strict=True)]
    if sizes[0] != sizes[1]:
        raise ValueError(
            f"tensordot: `axes` must have equal sizes, but have {sizes[0]} and {sizes[1]}"
        )
    a, b = with_last(a, inner[0]), with_last(b, inner[1])
    left, right = (tuple(y.shape[: y.ndim - len(sizes[0])]) for y in (a, b))
    terms = math.prod(sizes[0])
    product = core.matmul(
        a.reshape((math.prod(left), terms)), b.reshape((math.prod(right), terms)).T
    )
    return run(product).reshape(left + right)


@ArrayFunction
def vecdot(x1: Operand, x2: Operand, *, axis: int = -1, out: Any = None) -> Any:
    """The sum of `conj(x1) * x2` along `axis`. The other axes broadcast."""
    a, b = array_of(x1, "vecdot", "x1"), array_of(x2, "vecdot", "x2")
    if (place := as_integer(axis, "vecdot: `axis`")) >= 0 and _arrays.is_tensor(a):
        place = axis_of(place, max(a.ndim, b.ndim), "vecdot") - max(a.ndim, b.ndim)
    a, b = (with_last(y, [axis_of(place, y.ndim, "vecdot")]) for y in (a, b))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(
            f"vecdot: `x1` and `x2` must have one size along `axis`, but have {a.shape[-1]} and "
            f"{b.shape[-1]}"
        )
    _common_shape("vecdot", a.shape[:-1], b.shape[:-1])
    a = ops.conj(a) if "complex" in name_of(a.dtype) else a
    return Request("Einsum", [a, b], "...i,...i", out=out)


@ArrayFunction
def isin(x1: Operand, x2: Operand, assume_unique: bool = False, invert: bool = False) -> Any:
    """Whether each element of `x1` is one of those of `x2`, or with `invert` is none of them."""
    values, members = array_of(x1, "isin", "x1"), array_of(x2, "isin", "x2").reshape(-1)
    for name, array in (("x1", values), ("x2", members)):
        if "complex" in (dtype := name_of(array.dtype)):
            raise TypeError(f"isin: `{name}` must have a real dtype, but has {dtype}")
    both = [x for x in (x1, x2) if _arrays.is_tensor(x) or _arrays.is_number(x)]
    has_floats = any(kind_of(name_of(x.dtype)) > INTEGER for x in (values, members))
    if has_floats and len(both) == 2 and any(map(_arrays.is_tensor, both)):
        torch = sys.modules["torch"]  # There one number adopts the other's dtype.
        common = torch.result_type(*both)
        values, members = (ops.astype(torch.as_tensor(x), common) for x in (values, members))
    flat, members = values.reshape(-1), members.detach() if _arrays.is_tensor(members) else members
    if len(members) == 0:
        found = ops.logical_and(flat, False)
    else:
        members = run(shared.unique(members))
        places = ops.clip(run(core.searchsorted(members, flat)), None, len(members) - 1)
        found = ops.equal(run(core.take(members, places)), flat)
    return (ops.logical_not(found) if is_set(invert, "isin: `invert`") else found).reshape(
        values.shape
    )


class UniqueAll(NamedTuple):
    values: Any
    indices: Any
    inverse_indices: Any
    counts: Any


class UniqueCounts(NamedTuple):
    values: Any
    counts: Any


class UniqueInverse(NamedTuple):
    values: Any
    inverse_indices: Any


@ArrayFunction
def unique_values(x: Operand) -> Any:
    """The distinct values in order. Each NaN is distinct."""
    return shared.unique(x)


@ArrayFunction
def unique_counts(x: Operand) -> UniqueCounts:
    """`unique_values`, and how often each occurs."""
    values, counts = run(shared.unique(x, False, True))
    return UniqueCounts(values, counts)


@ArrayFunction
def unique_inverse(x: Operand) -> UniqueInverse:
    """`unique_values`, and for each element the index of its value."""
    values, inverse = run(shared.unique(x, True))
    return UniqueInverse(values, shared.kept_as_array(inverse))


@ArrayFunction
def unique_all(x: Operand) -> UniqueAll:
    """`unique_values`, where each first occurs, the inverse indices, and the counts."""
    values, inverse, counts = run(shared.unique(x, True, True))
    firsts = shared.first_places(inverse, len(values))
    inverse = shared.kept_as_array(inverse)
    return UniqueAll(values, firsts, inverse, counts)
