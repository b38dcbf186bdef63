"""Arrays large enough for several chunks, tiles and threads, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from operator_forms import fh

SHAPES = [(300_001,), (3, 70_001), (70_001, 3), (9001, 37), (37, 9001), (61, 70, 53), (2, 1100, 90)]

pytestmark = pytest.mark.usefixtures("one_and_three_threads")


@pytest.fixture(params=SHAPES, ids=str)
def arrays(request):
    """Whole numbers with many ties, so that sums are exact and order shows."""
    values = np.random.default_rng(len(request.param)).integers(-3000, 3000, request.param)
    return [
        values.astype("float32"),
        values.astype("float64", "F"),
        np.repeat(values.astype("int16"), 2, -1)[..., ::-2],
    ]


def test_reductions(arrays):
    for x in arrays:
        exact = x.astype(float)
        for axis in (None, *range(x.ndim), *[(0, 2)] * (x.ndim == 3)):
            assert_array_equal(fh.sum(x, axis, dtype=float), exact.sum(axis))
            assert_array_equal(fh.amin(x, axis), x.min(axis))
            assert_allclose(fh.var(x, axis), exact.var(axis, ddof=1), 1e-7)
            if not isinstance(axis, tuple):
                assert_array_equal(fh.argmax(x, axis), x.argmax(axis))


def test_scans_and_softmax(arrays):
    for x in arrays:
        for axis in range(x.ndim):
            assert_array_equal(fh.cumsum(x, axis, float), x.cumsum(axis, float))
            assert_array_equal(fh.cummax(x, axis)[0], np.maximum.accumulate(x, axis))
            small = x / 256
            powers = np.exp(small.astype(float))
            ulp = 2**-23 if small.dtype == "float32" else 2**-46
            assert_allclose(
                fh.softmax(small, axis), powers / powers.sum(axis, keepdims=True), 5 * ulp
            )
            assert_allclose(fh.logsumexp(small, axis), np.log(powers.sum(axis)), ulp, 2**-44)


def test_orders(arrays):
    for x in arrays[:2]:
        for axis in {0, x.ndim - 1}:
            order = np.argsort(x, axis, stable=True)
            values, indices = fh.sort(x, axis)
            assert_array_equal(indices, order)
            assert_array_equal(values, np.take_along_axis(x, order, axis))
            for k in {1, min(x.shape[axis], 300)}:
                assert_array_equal(fh.topk(x, k, axis, False)[1], order.take(range(k), axis))
            assert_array_equal(fh.median(x, axis)[0], values.take((x.shape[axis] - 1) // 2, axis))


@pytest.mark.parametrize("values", [np.arange(200_000.0), -np.arange(200_000), np.ones(200_000)])
def test_orders_of_lines_that_are_in_order(values):
    assert_array_equal(fh.argsort(values), np.argsort(values, stable=True))
    assert_array_equal(fh.topk(values, 50)[1], np.argsort(-values, stable=True)[:50])


def test_indices_and_shapes(arrays):
    for x in arrays:
        assert_array_equal(fh.permute(x, range(x.ndim)[::-1]), x.T)
        assert_array_equal(fh.nonzero(x > 2000), np.argwhere(x > 2000))
        assert_array_equal(fh.masked_select(x, x > 0), x[x > 0])
        for axis in range(x.ndim):
            index = abs(x.astype(int)) % x.shape[axis]
            assert_array_equal(fh.gather(x, axis, index), np.take_along_axis(x, index, axis))
            assert_array_equal(
                fh.concat([x, x[..., ::-1]], axis), np.concat([x, x[..., ::-1]], axis)
            )


@pytest.mark.parametrize("shape", [(150, 150), (3, 90, 90), (700, 6, 6)], ids=str)
@pytest.mark.parametrize("dtype", [float, complex])
def test_linear_algebra(shape, dtype):
    a, b = np.random.default_rng(1).normal(size=(2, *shape))
    x = a + 1j * b if dtype is complex else a
    assert_allclose(fh.matmul(x, b.mT), x @ b.mT, atol=1e-11)
    assert_allclose(fh.inv(x), np.linalg.inv(x), 1e-7, 1e-9)
    assert_allclose(fh.slogdet(x), np.linalg.slogdet(x), 1e-9, 1e-9)
    assert_allclose(fh.qr(x), np.linalg.qr(x), atol=1e-9)
    whole = (a * 2**40).astype(int)
    assert_array_equal(fh.matmul(whole, whole), whole @ whole)
