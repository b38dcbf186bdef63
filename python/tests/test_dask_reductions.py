"""Reductions, scans and top-k of Dask arrays, against NumPy on the whole array."""

import os
import signal

import numpy as np
import pytest
from extras import need

import foothill as fh

da = need("dask.array")
dask = need("dask")

CHUNKS = ((2, 0, 1, 3, 1), (1,) * 9, (5,))


@pytest.fixture(autouse=True)
def small_trees():
    with dask.config.set(scheduler="synchronous", split_every=4):
        yield


def whole(dtype):
    random = np.random.default_rng(1)
    x = random.uniform(0.5, 4, (7, 9, 5)).round(1) * random.choice([1, -1], (7, 9, 5))
    if dtype == "complex64":
        return (x + 1j * x[::-1]).astype(dtype)
    return (abs(x) if dtype == "uint8" else x).astype(dtype)


def assert_lazy_equal(lazy, want):
    assert isinstance(lazy, da.Array)
    assert (lazy.dtype, lazy.shape) == (want.dtype, want.shape)
    got = lazy.compute()
    assert (got.dtype, got.shape) == (want.dtype, want.shape)
    tolerance = 1e-12 if got.dtype.itemsize == 8 and got.dtype.kind != "c" else 2e-5
    np.testing.assert_allclose(
        got, want, tolerance, tolerance
    ) if got.dtype.kind in "fc" else np.testing.assert_array_equal(got, want)


REFERENCES = {
    **{name: getattr(np, name) for name in ("sum", "nansum", "mean", "var", "std", "all", "any")},
    **{name: getattr(np, name) for name in ("max", "amin", "argmax", "argmin", "count_nonzero")},
    "vector_norm": np.linalg.vector_norm,
    "logsumexp": lambda x, **how: np.log(np.exp(x.astype(np.result_type(x, 1.0))).sum(**how)),
}


@pytest.mark.parametrize("dtype", ["float32", "float64", "uint8", "complex64"])
@pytest.mark.parametrize("name", REFERENCES)
def test_reductions(name, dtype):
    if dtype == "complex64" and name in ("max", "amin", "argmax", "argmin", "logsumexp"):
        with pytest.raises(TypeError, match="complex64"):
            getattr(fh, name)(da.ones(3, dtype=dtype))
        return
    x = whole(dtype)
    axes = [None, 0, -2] + [(0, 2), ()] * (not name.startswith("arg"))
    for number, axis in enumerate(axes):
        how = {"axis": axis, "keepdims": number % 2 == 1}
        want = np.asarray(REFERENCES[name](x, **how))
        assert_lazy_equal(getattr(fh, name)(da.from_array(x, CHUNKS), **how), want)


def test_options():
    x = whole("float64")
    lazy = da.from_array(x, CHUNKS)
    assert_lazy_equal(fh.prod(lazy, (0, 2)), x.prod((0, 2)))
    assert_lazy_equal(fh.sum(lazy, 1, "int8"), x.astype("int8").sum(1, "int8"))
    assert_lazy_equal(fh.std(lazy, 1, ddof=1.5), x.std(1, ddof=1.5))
    for order in (0, 1, 3, -np.inf):
        assert_lazy_equal(fh.vector_norm(lazy, order, 1), np.linalg.norm(x, order, 1))
    for axis in (0, 2):
        want = np.exp(x) / np.exp(x).sum(axis, keepdims=True)
        assert_lazy_equal(fh.softmax(lazy, axis), want)
        assert_lazy_equal(fh.log_softmax(lazy, axis), np.log(want))


def test_partial_results_keep_range_and_precision():
    def lazy(*items, dtype=None):
        return da.from_array(np.array(items, dtype), 2)

    assert fh.mean(lazy(*[1.5e308] * 5)).compute() == 1.5e308
    assert fh.std(lazy(1e200, 1e200, -1e200, -1e200)).compute() == pytest.approx(1e200)
    assert fh.var(lazy(*[0.1] * 7)).compute() == 0
    assert fh.sum(lazy(6e4, 6e4, -6e4, -6e4, 1, dtype="float16")).compute() == 1
    assert fh.cumsum(lazy(2**24, 1, 1, 0, dtype="float32")).compute()[-1] == 2**24 + 2
    assert fh.sum(lazy(1e308, 1e308, -1e308, -1e308, 1)).compute() == 1
    assert fh.mean(lazy(7, 5, 6, 7, 5, 1, 11), dtype="int64").compute() == 6
    assert fh.var(lazy(*range(2**60, 2**60 + 4))).compute() == 1.25
    assert fh.var(lazy(*(1e12 + np.arange(7) / 8))).compute() == pytest.approx(1 / 16, 1e-14)
    assert fh.prod(lazy(1e-200, 1e-200, 1e200, 1e200)).compute() == pytest.approx(1, 1e-15)
    assert fh.prod(lazy(0, 1, 1e200, 1e200)).compute() == 0
    assert fh.cumprod(lazy(0, 1, 1e200, 1e200)).compute()[-1] == 0
    assert fh.argmax(lazy(1, 9, 3, np.nan, np.nan)).compute() == 3


def test_empty_and_unknown_sizes():
    assert_lazy_equal(fh.sum(da.ones((0, 3)), 0), np.zeros(3))
    with pytest.raises(ValueError, match="must have an element"):
        fh.max(da.ones((0, 3)), 0)
    x = da.arange(20, chunks=4)
    assert fh.mean(x[x > 13]).compute() == 16.5
    assert fh.max(x[x < 3]).compute() == 2
    assert fh.cumsum(x[x % 6 == 1]).compute().tolist() == [1, 8, 21, 40]
    assert fh.fuse(lambda x: x[..., None] * 2)(x[x > 17]).compute().tolist() == [[36], [38]]
    assert fh.fuse(lambda x: x[-25::-1])(x).compute().size == 0
    assert fh.cumsum(da.zeros((0, 6), chunks=2)).shape == (0,)
    assert np.isnan(fh.var(x[x < 0]).compute())
    assert np.isnan(fh.mean(x[x < 0]).compute())
    for function in (fh.argmax, lambda x: fh.topk(x, 1)):
        with pytest.raises(ValueError, match="compute_chunk_sizes"):
            function(x[x > 3])
    with pytest.raises(TypeError, match="`out` must be None"):
        fh.sum(x, out=np.empty(()))


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
@pytest.mark.parametrize("axis", [0, -2, None])
def test_scans(axis, dtype):
    x = whole(dtype)
    lazy = da.from_array(x, CHUNKS)
    assert_lazy_equal(fh.cumsum(lazy, axis), x.cumsum(axis))
    if axis is not None:
        assert_lazy_equal(fh.cumprod(lazy, axis), x.cumprod(axis))
        later = np.flip(np.flip(x, axis).cumsum(axis), axis) - x
        assert_lazy_equal(fh.cumsum(lazy, axis, exclusive=True, reverse=True), later)


@pytest.mark.parametrize(
    ("k", "axis", "largest"), [(3, 0, True), (9, 1, False), (1, -1, True), (0, 1, True)]
)
def test_topk(k, axis, largest):
    x = whole("float32")
    places = np.argsort(-x if largest else x, axis, stable=True).take(range(k), axis)
    found = fh.topk(da.from_array(x, CHUNKS), k, axis, largest)
    assert_lazy_equal(found.indices, places)
    assert_lazy_equal(found.values, np.take_along_axis(x, places, axis))


@pytest.mark.parametrize(
    "program",
    [
        lambda x, w: ((x - w) ** 2).sum(),
        lambda x, w: x / np.sqrt((x * x).mean(1, keepdims=True)) * w - w.max(),
        lambda x, w: np.linalg.norm(np.cross(x[..., :3], w[2:]), axis=-1) + x[0, :, 1].std(ddof=1),
        lambda x, w: np.stack([x.argmax(0), x.prod(0) > 0], -1)[None],
    ],
)
def test_fused_functions(program):
    x, w = whole("float64"), np.arange(5.0)
    assert_lazy_equal(fh.fuse(program)(da.from_array(x, CHUNKS), w), np.asarray(program(x, w)))


def test_a_cluster_with_too_little_memory_loses_a_worker(tmp_path):
    distributed = need("distributed")
    block, count, limit = 1 << 21, 96, 400 << 20
    assert 8 * block * count > 1.5 * 2 * limit
    size = block * count

    def numbers(block_id=None):
        if block_id[0] == count // 2 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return np.arange(block_id[0] * block, (block_id[0] + 1) * block, dtype=float)

    x = da.map_blocks(numbers, chunks=((block,) * count,), meta=np.empty(0))
    distance = fh.fuse(lambda x: ((x - 1) * 2).mean())(x)
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        memory_limit=limit,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    )
    with cluster, distributed.Client(cluster) as client:
        found = client.compute([distance, fh.var(x), fh.topk(x, 2).indices], sync=True)
    assert (tmp_path / "killed").exists()
    assert found[:2] == pytest.approx([size - 3, (size**2 - 1) / 12], 1e-12)
    assert found[2].tolist() == [size - 1, size - 2]
