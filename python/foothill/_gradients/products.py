"""The gradients of matrix products."""

import functools
import string
from typing import Any

import torch

from .. import _array_functions as fh
from .. import _fills, _sequences
from .. import _operators as ops
from .arithmetic import conj, places_of, summed_to, times
from .moves import sent_back
from .recording import replayed, rule


def _summed_product(a: Any, b: Any, like: Any) -> Any:
    """`a @ b`, summed over the batches that `like` lacks, without a matrix for each of them."""
    batch = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    own = (*[1] * len(batch), *like.shape[:-2])[like.ndim - 2 :]
    axes = [i for i, size in enumerate(batch) if own[i] != size]
    if not axes:
        return fh.matmul(a, b)
    ends = list(range(-1 - len(axes), -1))
    a, b = (x.expand(*batch, -1, -1).movedim(axes, ends).flatten(ends[0]) for x in (a, b.mT))
    return fh.matmul(a, b.mT).reshape(like.shape)


@rule("Matmul", "BatchMatMul", "Mv", "Dot")
def _matmul(g: Any, a: Any, b: Any, *_: Any) -> Any:
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    g = g[..., None] if b.ndim == 1 else g
    g = g[..., None, :] if a.ndim == 1 else g
    return (
        lambda: _summed_product(g, right.mH, left).reshape(a.shape),
        lambda: _summed_product(left.mH, g, right).reshape(b.shape),
    )


def _scaled(gradient: Any, factor: Any) -> Any:
    return gradient() if factor == 1 else times(gradient(), conj(factor))


@rule("Addmm", "Baddbmm")
def _addmm(g: Any, _x: Any, a: Any, b: Any, beta: Any, alpha: Any, *_: Any) -> Any:
    pairs = zip((lambda: g, *_matmul(g, a, b)), (beta, alpha, alpha), strict=True)
    return [functools.partial(_scaled, *pair) for pair in pairs]


@rule("Addmv")
def _addmv(g: Any, x: Any, a: Any, b: Any, alpha: Any, beta: Any, _: Any) -> Any:
    return _addmm(g, x, a, b, beta, alpha)


@rule("Addr")
def _addr(g: Any, x: Any, a: Any, b: Any, beta: Any, alpha: Any) -> Any:
    of_x, of_a, of_b = _addmm(g, x, a[:, None], b[None], beta, alpha)
    return of_x, lambda: of_a()[:, 0], of_b


@rule("Trace", reads_inputs=False)
def _trace(g: Any, x: Any) -> Any:
    return ops.where(_fills.eye(*x.shape, dtype=torch.bool), g, 0)


def _spelled_out(equation: str, arrays: Any) -> tuple[list[str], str]:
    """The letters of each operand and of the result, with spare ones for "..."."""
    inputs, arrow, result = equation.replace(" ", "").partition("->")
    terms = inputs.split(",")
    counts = [x.ndim - len(term.replace("...", "")) for term, x in zip(terms, arrays, strict=True)]
    spare = "".join(c for c in string.ascii_letters if c not in equation)[: max(counts)]
    if not arrow:
        result = "..." + "".join(sorted(c for c in inputs if c.isalpha() and inputs.count(c) == 1))
    own = [t.replace("...", spare[len(spare) - n :]) for t, n in zip(terms, counts, strict=True)]
    return own, result.replace("...", spare)


@rule("Einsum")
def _einsum(g: Any, arrays: Any, equation: str) -> Any:
    terms, result = _spelled_out(equation, arrays)

    def of_operand(i: int) -> Any:
        x, others = arrays[i], [j for j in range(len(arrays)) if j != i]
        sizes = dict(zip(terms[i], x.shape, strict=True))
        inputs = ",".join([result, *(terms[j] for j in others)])
        kept = "".join(c for c in sizes if c in inputs and sizes[c] != 1)
        sums = fh.einsum(f"{inputs}->{kept}", g, *(conj(arrays[j]) for j in others))
        whole = sums[tuple(slice(None) if c in kept else None for c in sizes)]
        if len(sizes) == x.ndim:
            return whole
        diagonal = fh.einsum(f"{terms[i]}->{''.join(sizes)}", places_of(x, 1))
        return sent_back(summed_to(whole, diagonal.shape), diagonal, x)

    return [functools.partial(of_operand, i) for i in range(len(arrays))]


def _unpacked(weight: Any, rows: int) -> Any:
    """Each int32 holds eight signed numbers, along one axis or the other."""
    if weight.shape[0] != rows:
        return _unpacked(weight.mT, weight.shape[1]).mT
    highest = ops.bitwise_left_shift(
        weight[..., None], _sequences.arange(28, -1, -4, dtype=torch.int32)
    )
    return ops.bitwise_right_shift(highest, 28).flatten(1)


@rule("WeightQuantBatchMatmulV2")
def _quantized_matmul(g: Any, x: Any, weight: Any, *others: Any) -> Any:
    scale, offset, _, _, bias, group_size = others
    rows = x.shape[-1]
    weight = _unpacked(weight, rows) if weight.dtype == torch.int32 else weight

    def by_row(table: Any) -> Any:
        if not group_size or table.numel() == 1:
            return table.reshape(-1)
        return fh.repeat_interleave(table, group_size, 0)[:rows]

    def formula(x: Any, scale: Any, offset: Any, bias: Any) -> Any:
        levels = weight if offset is None else ops.add(weight, by_row(offset))
        product = fh.matmul(x, times(levels, by_row(scale)))
        return product if bias is None else ops.add(product, bias.reshape(-1))

    of_x, of_scale, of_offset, of_bias = replayed(formula, g, x, scale, offset, bias)
    return of_x, None, of_scale, of_offset, None, None, of_bias
