"""Dask arrays and pickles, on a cluster of two worker processes."""

import math
import os
import pickle
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from extras import need

import foothill
from foothill import _native

cloudpickle = need("cloudpickle")
dask = need("dask")
da = need("dask.array")
distributed = need("distributed")

X = np.linspace(-0.9, 0.9, 42).reshape(7, 6)
Y = np.linspace(0.5, 3, 42).reshape(7, 6)


@contextmanager
def cluster(**config):
    # The nanny sets its workers' variables in this process too.
    with (
        mock.patch.dict(os.environ),
        dask.config.set(config),
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as workers,
        distributed.Client(workers, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def client():
    with cluster() as client:
        yield client


@pytest.fixture
def check(client):
    def check(lazy, expected):
        assert isinstance(lazy, da.Array)
        found = client.compute(lazy).result()
        assert lazy.dtype == found.dtype == expected.dtype
        assert lazy.ndim == expected.ndim
        assert math.isnan(lazy.size) or lazy.shape == expected.shape
        assert found.shape == expected.shape
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-12)

    return check


@foothill.fuse
def wave(x, y):
    return np.sin(x) * y + 1


def test_nothing_runs_until_compute(client, tmp_path):
    def block(i):
        (tmp_path / str(i)).write_text(str(os.getpid()))
        return X

    blocks = [da.from_delayed(dask.delayed(block)(i), X.shape, X.dtype) for i in range(3)]
    lazy = wave(foothill.acos(da.concatenate(blocks)), 2)
    assert not list(tmp_path.iterdir())
    found = client.compute(lazy[7:14]).result()
    np.testing.assert_allclose(found, np.sin(np.arccos(X)) * 2 + 1)
    (ran,) = tmp_path.iterdir()
    assert ran.name == "1"
    assert int(ran.read_text()) in set(client.run(os.getpid).values()) - {os.getpid()}


@pytest.mark.parametrize(
    ("y", "chunks"),
    [
        (Y, ((1, 6), (5, 1))),
        (Y, ((3, 0, 4), 6)),
        (Y[0], 4),
        (Y[:, :1], 2),
        (np.stack([Y, Y + 1]), 1),
        (np.array(2.5), ()),
        (Y.astype(">f8"), 3),
        (Y.astype(np.int16), 3),
    ],
    ids=["unequal", "empty", "row", "column", "higher rank", "rank 0", "swapped", "integers"],
)
def test_chunks_and_broadcasting(check, y, chunks):
    x, lazy_y = da.from_array(X, (3, 4)), da.from_array(y, chunks)
    check(foothill.atan2(x, lazy_y), np.arctan2(X, y))
    check(wave(x, y=lazy_y), np.sin(X) * y + 1)


def test_chunks_are_kept():
    x = da.from_array(X, ((1, 4, 2), 4))
    assert foothill.add(x, Y[0]).chunks == x.chunks


@pytest.mark.parametrize("other", [Y, Y[0], [[2.0]], 2, 2.5, 1j, np.float64(2), np.array(2.0)])
def test_numpy_operands_and_numbers(check, other):
    x = X.astype(np.float32)
    check(foothill.subtract(other, da.from_array(x, 4)), np.subtract(other, x))


def test_rank_0_and_empty_arrays(check):
    x = da.from_array(X, 4)
    check(foothill.divide(x, x.max()), X / X.max())
    check(foothill.acos(x.max()), np.arccos(X.max()))
    check(foothill.add(x[:0], x[:1]), X[:0])


def test_masked_fill_with_a_value_of_one_element(check):
    x = da.from_array(X, 4)
    for value in (7, x.max() * 0 + 7, np.full((1, 1, 1), 7.0)):
        check(foothill.masked_fill(x, x > 0, value), np.where(X > 0, 7, X))


def test_cross_with_its_axis_in_chunks(check):
    a, b = X[:, :3], Y[:, :3] ** 2
    check(foothill.cross(da.from_array(a, 2), da.from_array(b, (3, 1))), np.cross(a, b))
    check(foothill.cross(da.from_array(a.T, 1), b.T, axis=0), np.cross(a.T, b.T, axis=0))
    check(foothill.cross([1, 2, 3], da.from_array(b, 2)), np.cross([1, 2, 3], b))


def test_several_results(check):
    fused = foothill.fuse(lambda x, row, k: (x + row, x > 0, row * 2, np.sin(k), x + row))
    lazy = fused(da.from_array(X, 4), da.from_array(Y[0], 5), Y[:2])
    expected = (X + Y[0], X > 0, Y[0] * 2, np.sin(Y[:2]), X + Y[0])
    for pair in zip(lazy, expected, strict=True):
        check(*pair)


def test_results_of_one_shape_share_a_pass():
    lazy = foothill.fuse(lambda x: (x + 1, x * 2))(da.from_array(X, 4))
    first, second = (set(x.dask.layers) for x in lazy)
    assert len(first & second) == 2  # The input, and the pass.


def test_captured_arrays_are_split_like_the_arguments(check):
    weights = Y.copy()
    lazy = foothill.fuse(lambda x: x * weights + Y[0])(da.from_array(X, 4))
    weights[:] = 0
    check(lazy, X * Y + Y[0])


def test_shape_is_that_of_the_whole_array(check):
    fused = foothill.fuse(lambda x: x / x.shape[0])
    check(fused(da.from_array(X, 2)), X / 7)
    check(fused(da.from_array(X[:5], 2)), X[:5] / 5)


def test_unknown_chunk_sizes(check):
    x = da.from_array(X[:, :3], 2)
    rows, expected = x[x[:, 0] > -0.5], X[X[:, 0] > -0.5, :3]
    check(wave(rows, rows), np.sin(expected) * expected + 1)
    check(foothill.cross(rows, Y[:1, :3], axis=1), np.cross(expected, Y[0, :3]))
    apart = foothill.fuse(lambda a, b: (a * 2, b * 2))(rows, x[:1])
    check(apart[0], expected * 2)
    check(apart[1], X[:1, :3] * 2)
    for refused in (foothill.fuse(lambda x: x / len(x)), lambda x: foothill.cross(x, x, axis=0)):
        with pytest.raises(ValueError, match=r"shape \[nan, 3\]; call compute_chunk_sizes"):
            refused(rows)


def test_bfloat16(client):
    x = X.astype(need("ml_dtypes").bfloat16)
    lazy = foothill.multiply(da.from_array(x, 4), x[0])
    found = client.compute(lazy).result()
    assert lazy.dtype == found.dtype == x.dtype
    assert found.tobytes() == (x * x[0]).tobytes()


def test_the_engine_is_that_of_the_call(client, check):
    def launches(lazy):
        # A worker has one thread, on which its tasks' launches add up.
        def take():
            return sum(
                client.submit(lambda: _native.take_launches(), workers=[w], pure=False).result()
                for w in client.nthreads()
            )

        take()
        check(lazy, np.arccos(x))
        return take()

    x = X.astype(np.float32)
    on_cpu = foothill.acos(da.from_array(x, 4))
    with foothill.engine("aicore"):
        on_model = foothill.acos(da.from_array(x, 4))
        assert launches(on_cpu) == 0
    assert launches(on_model) == on_model.npartitions
    assert launches(on_cpu) == 0


def task_names():
    x = da.from_array(X, 4)
    lazy = [foothill.add(x, k) for k in (1, 2, 0.0, -0.0, 1j, Y, Y + 1)]
    lazy += [foothill.add(x, 1, alpha=2), foothill.subtract(x, 1), foothill.subtract(1, x)]
    lazy += [foothill.fuse(lambda x, k=k: x * k)(x) for k in (1, 2, Y, Y + 1)]
    lazy += [foothill.astype(x, dtype) for dtype in ("int32", "uint32")]
    lazy += [foothill.acos(x), foothill.acos(x, saturate=True), wave(x, x)]
    with foothill.engine("aicore"):
        lazy.append(foothill.acos(x))
    return [array.name for array in lazy]


def test_task_names_are_distinct_and_the_same_in_every_process(client):
    with dask.config.set({"tokenize.ensure-deterministic": True}):
        names = task_names()
    assert len(set(names)) == len(names)
    assert names[0].startswith("add-")
    assert names == task_names() == client.submit(task_names).result()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: foothill.add(x, x[:5]), r"add: .*\[7, 6\].*\[5, 6\].* broadcast"),
        (lambda x: wave(x, Y[0, :4]), r"\[7, 6\].*\[4\].* broadcast"),
        (lambda x: foothill.cross(x, x), r"cross: `a` must have size 3 .*\[7, 6\]"),
        (lambda x: foothill.cross(x[:, :3], x[:5, :3]), r"\[7, 3\].*\[5, 3\] must broadcast"),
        (lambda x: foothill.cross(x[:, :3], x[:, :3], axis=2), r"`axis` must .*\[7, 3\], but is 2"),
        (lambda x: foothill.cross(x[:, :3] > 0, x[:, :3] > 0), "cross: .*bool"),
        (lambda x: foothill.cross(da.ones((10**6, 10**6), chunks=-1), 1), "1000000, 1000000"),
        (lambda x: foothill.masked_fill(x[:1], x > 0, 1), r"masked_fill: .*\[7, 6\]"),
        (lambda x: foothill.add(x.astype("int8"), 300), "add: .*300"),
        (lambda x: foothill.gcd(x, x), "gcd: .*float64"),
        (lambda x: foothill.sin(x.astype(object)), "sin: `x` must have .*object"),
        (lambda x: foothill.sin(da.ma.masked_less(x, 0)), "MaskedArray"),
        (lambda x: foothill.sin(x, out=X.copy()), "sin: `out` must be None"),
        (lambda x: foothill.sin(X, out=x), "sin: `out` must be an array in memory"),
    ],
)
def test_errors_come_from_the_call(call, message):
    x = da.from_array(X, 4)
    # With these signatures traced, the checks of a trace no longer run.
    foothill.add(x, x), foothill.add(x.astype("int8"), 1), foothill.masked_fill(x, x > 0, 1)
    with pytest.raises((TypeError, ValueError), match=message):
        call(x)


def test_a_block_of_another_dtype_than_its_array_claims(client):
    x = da.from_array(X, 4).map_blocks(np.float32, dtype=np.float64)
    with pytest.raises(TypeError, match=r"sin: each block .* float64, but one has float32"):
        client.compute(foothill.sin(x)).result()


@pytest.mark.parametrize("pickler", [pickle, cloudpickle])
def test_functions_of_modules_pickle_by_name(pickler):
    public = [x for name, x in vars(foothill).items() if callable(x) and name[0] != "_"]
    assert foothill.acos in public
    for function in (*public, wave):
        assert pickle.loads(pickler.dumps(function)) is function


def test_functions_run_as_tasks(client, check):
    k, weights = 3, Y.copy()

    @foothill.fuse
    def closure(x):
        return wave(x, weights) * k

    for function, expected in [
        (foothill.acos, np.arccos(X)),
        (foothill.fuse(lambda x: x * x), X * X),
        (closure, (np.sin(X) * Y + 1) * 3),
    ]:
        np.testing.assert_allclose(function(X), expected)
        np.testing.assert_allclose(client.submit(function, X).result(), expected)
    check(da.from_array(X, 4).map_blocks(foothill.acos), np.arccos(X))
    check(da.from_array(X, 4).map_blocks(wave, 2), np.sin(X) * 2 + 1)


def test_tasks_of_different_lambdas_do_not_collide(check):
    x = da.from_array(X, 4)
    a, b = (x.map_blocks(foothill.fuse(lambda x, k=k: x * k)) for k in (2, 5))
    check(a + b, X * 7)


SCRIPT = """
import pickle, sys
import cloudpickle, foothill

OFFSET = 1

@foothill.fuse
def shifted(x):
    return foothill.sqrt(x) + OFFSET

assert pickle.loads(pickle.dumps(shifted))(4.0) == 3
sys.stdout.buffer.write(cloudpickle.dumps(shifted))
"""


def test_a_function_of_main_runs_in_another_process(client):
    pickled = subprocess.run([sys.executable, "-c", SCRIPT], check=True, stdout=subprocess.PIPE)
    found = client.submit(lambda: pickle.loads(pickled.stdout)(Y)).result()
    np.testing.assert_allclose(found, np.sqrt(Y) + 1)


def pool_threads():
    names = []
    for thread in Path("/proc/self/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            names.append((thread / "comm").read_text())
    return names.count("foothill\n")


def pool_threads_after(client, function):
    """Of each worker, once it has had a block that is worth many threads."""
    for i, worker in enumerate(client.nthreads()):
        x = da.full(1 << 22, i / 2, chunks=-1)
        total = client.compute(function(x).sum(), workers=[worker]).result()
        assert total == pytest.approx(x.size * math.acos(i / 2))
    return list(client.run(pool_threads).values())


def by_blocks(x):
    return x.map_blocks(foothill.acos)


def test_workers_stay_on_one_thread(client):
    assert set(client.run(os.getenv, "OMP_NUM_THREADS").values()) == {"1"}
    assert pool_threads_after(client, foothill.acos) == [0, 0]
    assert pool_threads_after(client, by_blocks) == [0, 0]


def test_workers_without_omp_num_threads_stay_on_one_thread():
    with mock.patch.dict(os.environ):
        os.environ.pop("OMP_NUM_THREADS", None)
        with cluster(**{"distributed.nanny.pre-spawn-environ.OMP_NUM_THREADS": None}) as client:
            assert set(client.run(os.getenv, "OMP_NUM_THREADS").values()) == {None}
            client.run(foothill.set_num_threads, 2)  # As on a machine with two cores.
            assert pool_threads_after(client, foothill.acos) == [0, 0]
            # The control: given a plain block, a function cannot tell that it is in a task.
            assert pool_threads_after(client, by_blocks) == [1, 1]
