"""The gradients of linear systems and factorisations."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import torch

from .. import _array_functions as fh
from .. import _fills
from .. import _operators as ops
from .._compute import Request, run
from .arithmetic import conj, is_nonzero_number, times, total, widened, zeros
from .recording import rule
from .reductions import products_of_others

factoring = partial(rule, reads_result=True, widens=True)


def _chain(*matrices: Any) -> Any:
    return reduce(fh.matmul, matrices)


def _is_diagonal(x: Any) -> Any:
    return _fills.eye(x.shape[-1], dtype=torch.bool)


def _or_zeros(g: Any, y: Any) -> Any:
    return zeros(y.shape, y.dtype) if g is None else g


def _divided_by_adjoint(x: Any, triangle: Any, is_upper: bool) -> Any:
    """`x @ inv(triangle.mH)`."""
    return fh.triangular_solve(x.mH, triangle, is_upper)[0].mH


def _leading_columns(g: Any, count: int, function: str) -> Any:
    if g.shape[-1] > count and fh.any(g[..., count:]):
        raise RuntimeError(
            f"{function}: a gradient must reach only the first {count} vectors of a square factor, "
            "since the matrix does not determine the others"
        )
    return g[..., :count]


@factoring("Inverse", reads_inputs=False)
def _inverse(g: Any, y: Any, _: Any) -> Any:
    return ops.negative(_chain(y.mH, g, y.mH))


@factoring("LinalgSolve")
def _solve(g: Any, y: Any, a: Any, _: Any) -> Any:
    of_b = run(Request("LinalgSolve", a.mH, g))
    return lambda: ops.negative(_chain(of_b, y.mH)), of_b


@factoring("TriangularSolve")
def _triangular_solve(grads: Any, results: Any, _: Any, a: Any, *flags: bool) -> Any:
    is_upper, transposes, is_unit = flags
    g, y = _or_zeros(grads[0], results[0]), results[0]
    of_b = fh.triangular_solve(g, conj(a), is_upper, not transposes, is_unit)[0]
    whole = ops.negative(_chain(of_b, y.mH))
    whole = whole.mT if transposes else whole
    of_a = fh.triu(whole, int(is_unit)) if is_upper else fh.tril(whole, -int(is_unit))
    return of_b, total(of_a, grads[1])


@factoring("LinalgCholesky", reads_inputs=False)
def _cholesky(g: Any, y: Any, _: Any, is_upper: bool) -> Any:
    """As in PyTorch, the input counts as Hermitian, and so is its gradient."""
    g, lower = (g.mH, y.mH) if is_upper else (g, y)
    inner = fh.tril(_chain(lower.mH, g))
    inner = times(ops.add(inner, fh.tril(inner, -1).mH), 0.5)
    inner = fh.triangular_solve(inner, lower.mH, True)[0]
    return _divided_by_adjoint(inner, lower.mH, True)


@factoring("LinalgDet")
def _det(g: Any, y: Any, x: Any) -> Any:
    if is_nonzero_number(y):
        return times(times(g, conj(y))[..., None, None], fh.inv(x).mH)
    left, values, right = fh.svd(x)  # A singular matrix has cofactors too.
    factor = times(g, conj(times(fh.det(left), fh.det(right))))
    return _chain(
        times(left, times(factor[..., None], products_of_others(values))[..., None, :]), right
    )


@factoring("Slogdet")
def _slogdet(grads: Any, results: Any, x: Any) -> Any:
    factor = _or_zeros(grads[1], results[1])
    if x.is_complex() and grads[0] is not None:
        factor = ops.complex(factor, times(grads[0], conj(results[0])).imag)
    return times(factor[..., None, None], fh.inv(x).mH)


@factoring("Svd")
def _svd(grads: Any, results: Any, x: Any, *_: Any) -> Any:
    if torch.is_tensor(grads):
        grads, results = (grads, None, None), run(Request("Svd", x, False, True))
    values, count = results[0], results[0].shape[-1]
    u, v = (y[..., :count] for y in results[1:])
    of_values = _or_zeros(grads[0], values)[..., None, :]
    if grads[1] is None and grads[2] is None:
        return _chain(times(u, of_values), v.mH)
    gu, gv = (_leading_columns(_or_zeros(grads[i], results[i]), count, "svd") for i in (1, 2))
    in_u, in_v = _chain(u.mH, gu), _chain(v.mH, gv)
    turn_u, turn_v = (ops.subtract(y, y.mH) for y in (in_u, in_v))
    row, column, is_diagonal = values[..., None, :], values[..., None], _is_diagonal(values)
    gaps = ops.where(is_diagonal, 1, times(ops.subtract(row, column), ops.add(row, column)))
    turns = ops.divide(ops.add(times(turn_u, row), times(column, turn_v)), gaps)
    if x.is_complex():  # A pair of vectors shares a phase that is arbitrary.
        of_values = ops.add(of_values, ops.divide(ops.subtract(turn_u, turn_v), times(row, 4)))
    gradient = _chain(u, ops.where(is_diagonal, of_values, turns), v.mH)
    if x.shape[-2] > count:
        return ops.add(gradient, _chain(ops.divide(ops.subtract(gu, _chain(u, in_u)), row), v.mH))
    if x.shape[-1] > count:
        return ops.add(gradient, _chain(u, ops.divide(ops.subtract(gv, _chain(v, in_v)), row).mH))
    return gradient


@factoring("LinalgQr")
def _qr(grads: Any, results: Any, x: Any, mode: int) -> Any:
    count = min(x.shape[-2:])
    if mode == 2:  # R alone.
        grads, results = (None, grads[1]), fh.qr(x)
    q, r = results[0][..., :count], results[1][..., :count, :]
    gq = _leading_columns(_or_zeros(grads[0], results[0]), count, "qr")
    gr = _or_zeros(grads[1], results[1])[..., :count, :]
    # The columns beyond a square part are only turned by Q.
    square, of_rest = r[..., :count], gr[..., count:]
    gq = ops.add(gq, _chain(x[..., count:], of_rest.mH))
    inner = ops.subtract(_chain(square, gr[..., :count].mH), _chain(gq.mH, q))
    below = fh.tril(inner, -1)
    inner = ops.where(_is_diagonal(inner), ops.real(inner), ops.add(below, below.mH))
    of_square = _divided_by_adjoint(ops.add(gq, _chain(q, inner)), square, True)
    return fh.concat([of_square, _chain(q, of_rest)], -1)


class PseudoInverse(torch.autograd.Function):
    """The gradient of an SVD's vectors is infinite where values repeat, but this one is not."""

    @staticmethod
    def forward(ctx: Any, pinv: Callable[..., Any], x: Any, rtol: Any) -> Any:
        y = pinv(x, rtol=rtol)
        ctx.save_for_backward(x, y)
        return y

    @staticmethod
    def backward(ctx: Any, grad: Any) -> Any:
        x, y, g = map(widened, (*ctx.saved_tensors, grad))
        is_tall = x.shape[-2] > x.shape[-1]
        x, y, g = (z.mH if is_tall else z for z in (x, y, g))  # So that the squares are small.
        of_rows = _chain(_chain(g.mH, y), y.mH)
        of_rows = ops.subtract(of_rows, _chain(_chain(x, y), of_rows))
        of_columns = _chain(_chain(y.mH, y), g.mH)
        of_columns = ops.subtract(of_columns, _chain(of_columns, y, x))
        gradient = ops.subtract(ops.add(of_rows, of_columns), _chain(y.mH, g, y.mH))
        return None, gradient.mH if is_tall else gradient, None


def with_pseudo_inverses_gradient(pinv: Callable[..., Any], x: Any, rtol: Any) -> Any:
    return PseudoInverse.apply(pinv, x, rtol)
