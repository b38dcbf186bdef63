"""The gradients of the operators that only move values: shapes, gathers and scatters."""

import functools
import itertools
from typing import Any

import torch

from .. import _array_functions as fh
from .. import _operators as ops
from .._compute import Request, run
from .._operator import SCATTER_REDUCTIONS
from .arithmetic import conj, places_of, summed_to, times, zeros
from .recording import rule

moving = functools.partial(rule, reads_inputs=False)


def sent_back(g: Any, sources: Any, x: Any) -> Any:
    """The sums of `g` at `sources`, which number the elements of `x` from 1 on. 0 is for none."""
    sums = zeros((x.numel() + 1,), g.dtype)
    return fh.put(sums, sources.reshape(-1), g.reshape(-1), True)[1:].reshape(x.shape)


def _read_by(name: str) -> None:
    """The operator itself tells where each result is from, if it is given the places as values."""

    @moving(name)
    def formula(g: Any, x: Any, *others: Any) -> Any:
        return sent_back(g, run(Request(name, places_of(x, 1), *others)), x)


def _overwritten_by(name: str, position: int) -> Any:
    """The same for the source, which is that argument after `x`. What is overwritten gets 0."""

    def formula(g: Any, x: Any, *others: Any) -> Any:
        source, given = others[position], list(others)
        given[position] = places_of(source, 1)
        sources = run(Request(name, zeros(x.shape, torch.int64), *given))
        return lambda: ops.where(ops.equal(sources, 0), g, 0), lambda: sent_back(g, sources, source)

    return formula


for _name in ("GatherNd", "Im2col", "MaskedSelect", "ReflectionPad1d", "Repeat", "SliceV2"):
    _read_by(_name)
for _name in ("", "WithDim", "Int", "IntWithDim"):
    _read_by(f"RepeatInterleave{_name}")
_read_by("UpsampleNearest2d")
for _name, _position in (("IndexCopy", 2), ("InplaceMaskedScatter", 1), ("Scatter", 2)):
    moving(_name)(_overwritten_by(_name, _position))
for _name, _own_adjoint in (("Flip", fh.flip), ("Tril", fh.tril), ("Triu", fh.triu)):
    moving(_name)(lambda g, _, argument, function=_own_adjoint: function(g, argument))


@moving("Expand")
def _expand(g: Any, *_: Any) -> Any:
    return g


@moving("Flatten")
def _flatten(g: Any, x: Any, _: Any) -> Any:
    return g.reshape(x.shape)


@moving("Permute")
def _permute(g: Any, x: Any, axes: Any) -> Any:
    return g.permute(sorted(range(x.ndim), key=lambda i: axes[i] % x.ndim))


@moving("Roll")
def _roll(g: Any, _: Any, shifts: Any, axes: Any) -> Any:
    return fh.roll(g, [-shift for shift in shifts], axes)


@moving("ConstantPadNd")
def _pad(g: Any, _x: Any, widths: Any, _: Any) -> Any:
    return fh.pad(g, [-width for width in widths])


@moving("Cat")
def _concat(g: Any, parts: Any, axis: int) -> Any:
    # A part of shape [0] goes with any others.
    lengths = [0 if x.shape == (0,) else x.shape[axis] for x in parts]
    starts = itertools.accumulate(lengths, initial=0)
    return [
        g.narrow(axis, start, length) if length else zeros(x.shape, g.dtype)
        for x, length, start in zip(parts, lengths, starts, strict=False)
    ]


@moving("Stack")
def _stack(g: Any, _: Any, axis: int) -> Any:
    return g.unbind(axis)


@moving("SplitWithSize", "SplitTensor")
def _split(grads: Any, x: Any, sizes: Any, axis: int) -> Any:
    if torch.is_tensor(grads):
        return grads
    pairs = zip(grads, zeros(x.shape, x.dtype).split(sizes, axis), strict=True)
    return fh.concat([nothing if g is None else g for g, nothing in pairs], axis)


@moving("Gather")
def _gather(g: Any, x: Any, axis: int, index: Any) -> Any:
    return fh.scatter_add(zeros(x.shape, g.dtype), axis, index, g)


@moving("Take")
def _take(g: Any, x: Any, index: Any) -> Any:
    return fh.put(zeros(x.shape, g.dtype), index, g, True)


@moving("Index")
def _index(g: Any, x: Any, indices: Any) -> Any:
    return run(Request("IndexPutImpl", zeros(x.shape, g.dtype), indices, g, True, False))


@moving("IndexSelect", "GatherV2")
def _slices(g: Any, x: Any, axis: int, index: Any) -> Any:
    shape, flat = list(x.shape or [1]), index.reshape(-1)
    sums = zeros(shape, g.dtype)
    flat = ops.where(ops.less(flat, 0), ops.add(ops.astype(flat, "int64"), shape[axis]), flat)
    shape[axis] = len(flat)
    return fh.index_add(sums, axis, flat, g.reshape(shape))


@moving("IndexFillTensor")
def _index_fill(g: Any, _x: Any, axis: int, index: Any, _: Any) -> Any:
    return fh.index_fill(g, axis, index, 0)


@moving("IndexAdd")
def _index_add(g: Any, _: Any, axis: int, index: Any, source: Any, alpha: Any) -> Any:
    return g, lambda: times(fh.index_select(g, axis, index), conj(alpha)).reshape(source.shape)


@moving("InplacePut")
def _put(g: Any, x: Any, index: Any, source: Any, accumulates: bool) -> Any:
    if accumulates:
        return g, lambda: fh.take(g, index).reshape(source.shape)
    return _overwritten_by("InplacePut", 1)(g, x, index, source, False)


@moving("IndexPutImpl")
def _index_put(g: Any, x: Any, indices: Any, values: Any, accumulates: bool, unsafe: bool) -> Any:
    if accumulates:
        return g, lambda: run(Request("Index", g, indices))
    return _overwritten_by("IndexPutImpl", 1)(g, x, indices, values, False, unsafe)


def _used(source: Any, index: Any) -> Any:
    """The part of a scatter's source that `index` reaches."""
    if source.ndim == 0 or index.numel() == 0:
        return summed_to(source if source.ndim == 0 else zeros((), source.dtype), index.shape)
    return source[tuple(map(slice, index.shape or [1]))].reshape(index.shape)


def _for_source(used: Any, source: Any) -> Any:
    """The adjoint of `_used`."""
    if source.ndim == 0:
        return used
    if used.numel() == 0:
        return zeros((), used.dtype)
    spare = (size - own for size, own in zip(source.shape, used.shape or [1], strict=True))
    return fh.pad(
        used.reshape(used.shape or [1]), [x for more in [*spare][::-1] for x in (0, more)]
    )


@moving("ScatterAdd")
def _scatter_add(g: Any, _: Any, axis: int, index: Any, source: Any) -> Any:
    return g, lambda: _for_source(fh.gather(g, axis, index), source)


@rule("ScatterReduce", reads_result=True, widens=True)
def _scatter_reduce(
    g: Any, y: Any, x: Any, axis: int, index: Any, source: Any, code: int, includes_self: bool
) -> Any:
    """Each result has a group of terms: what reaches it, and `x` if that counts."""
    terms = ops.astype(_used(source, index), y.dtype)

    def sent(values: Any) -> Any:
        return fh.gather(values, axis, index)

    def combined(own: Any, others: Any, how: str = "sum") -> Any:
        return fh.scatter(own, axis, index, others, how, include_self=includes_self)

    def count(own: Any, others: Any) -> Any:
        return combined(ops.astype(own, "int64"), ops.astype(others, "int64"))

    ones = ops.add(zeros(x.shape, torch.int64), 1)
    match SCATTER_REDUCTIONS[code]:
        case "sum":
            of_x, of_terms = g, sent(g)
        case "mean":
            of_x = ops.divide(g, count(ones, sent(ones)))
            of_terms = sent(of_x)
        case "prod":
            # Zeros are not in the product. One alone counts by its value, for a second gradient.
            sides = [conj(x), conj(terms)]
            nil = [ops.equal(side, 0) for side in sides]
            safe = [ops.where(n, 1, side) for n, side in zip(nil, sides, strict=True)]
            small = [ops.where(n, side, 0) for n, side in zip(nil, sides, strict=True)]
            groups = [times(g, combined(safe[0], safe[1], "prod")), count(*nil), combined(*small)]

            def without(i: int, product: Any, zeros_met: Any, their_sum: Any) -> Any:
                left = ops.subtract(zeros_met, ops.astype(nil[i], "int64"))
                rest = ops.where(ops.equal(left, 1), ops.subtract(their_sum, small[i]), 0)
                return times(ops.divide(product, safe[i]), ops.where(ops.equal(left, 0), 1, rest))

            of_x, of_terms = without(0, *groups), without(1, *map(sent, groups))
        case _:
            hits = ops.equal(x, y), ops.equal(terms, sent(y))
            share = ops.divide(g, count(*hits))
            of_x, of_terms = times(share, hits[0]), times(sent(share), hits[1])
    if not includes_self:
        of_x = fh.scatter(of_x, axis, index, 0)
    return of_x, _for_source(of_terms, source)
