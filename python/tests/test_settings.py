import asyncio
import json
import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from extras import need
from numpy.testing import assert_allclose, assert_array_equal

import foothill

X = np.linspace(-1, 1, 100, dtype=np.float32)


def in_new_process(code, **variables):
    unset = ("FOOTHILL_", "OMP_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(unset)} | variables
    command = [sys.executable, "-c", f"import foothill, sys; {code}"]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_the_import_needs_only_numpy():
    code = "foothill.polar(1, [2]); print({'torch', 'dask', 'ml_dtypes'} & set(sys.modules))"
    assert in_new_process(code).stdout == "set()\n"


def test_all_cores_are_used_even_if_openmp_pins_the_main_thread():
    need("torch")
    code = (
        "import os, torch, foothill as f; print(len(os.sched_getaffinity(0)), f.get_num_threads())"
    )
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("FOOTHILL_", "OMP_"))}
    environment |= {"OMP_PROC_BIND": "true"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed == "1 " + in_new_process("print(foothill.info()['threads'])").stdout


def test_the_environment_sets_the_threads():
    code = "print(foothill.info()['threads'])"
    assert in_new_process(code, OMP_NUM_THREADS="1").stdout == "1\n"
    assert in_new_process(code, OMP_NUM_THREADS="1", FOOTHILL_THREADS="5").stdout == "5\n"
    assert in_new_process(code, OMP_NUM_THREADS="many").stdout == in_new_process(code).stdout
    refusal = 'ValueError: foothill: `FOOTHILL_ENGINE` must be cpu or aicore, but is "FLOAT"'
    assert refusal in in_new_process(code, FOOTHILL_ENGINE="FLOAT").stderr
    assert "sin: `FOOTHILL_SOC` must" in in_new_process("foothill.sin(1)", FOOTHILL_SOC="x").stderr
    command = "from foothill._command import main; sys.exit(main(['ops']))"
    assert in_new_process(command, FOOTHILL_SOC="x").stderr.startswith("foothill: `FOOTHILL_SOC`")


def test_set_num_threads():
    before = foothill.get_num_threads()
    try:
        foothill.set_num_threads(np.int8(3))
        for count, error in ((0, ValueError), (2**70, ValueError), (2.0, TypeError)):
            with pytest.raises(error, match=f"`count` must be .*, but is {count}"):
                foothill.set_num_threads(count)
        assert foothill.get_num_threads() == foothill.info()["threads"] == 3
    finally:
        foothill.set_num_threads(before)


def test_an_engine_holds_within_its_block(profiled):
    with profiled() as calls:
        foothill.acos(X)
        with foothill.engine("aicore"):
            assert foothill.info()["engine"] == "aicore"
            assert_allclose(foothill.acos(X), np.arccos(X), atol=1e-6)
            foothill.erf(X)
            with pytest.raises(ZeroDivisionError), foothill.engine("cpu"):
                foothill.acos(X) * (1 / 0)
            with ThreadPoolExecutor() as pool:
                pool.submit(foothill.acos, X).result()
            foothill.acos(X)
        foothill.acos(X)
    assert " ".join(engine for _, engine in calls) == "cpu aicore cpu cpu cpu aicore cpu"


def test_an_engine_does_not_leak_into_another_task():
    async def report(name):
        with foothill.engine(name):
            await asyncio.sleep(0)
            return foothill.info()["engine"]

    async def both():
        return await asyncio.gather(report("aicore"), report("cpu"))

    assert asyncio.run(both()) == ["aicore", "cpu"]


@pytest.mark.parametrize("name", ["npu", "cpu\0", "\ud800", ""])
def test_an_unknown_engine_is_refused(name):
    with pytest.raises(ValueError, match="`name` must be cpu or aicore"), foothill.engine(name):
        pass


def test_a_profile_is_written_where_it_began_even_after_an_error(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="must be stopped"), foothill.profile('a "b".json'):
        monkeypatch.chdir("/")
        with foothill.engine("aicore"):
            foothill.polar(X, X)
        with foothill.profile(tmp_path / "inner.json"):
            pass
    events = json.loads((tmp_path / 'a "b".json').read_text())["traceEvents"]
    assert {"Polar", "Gather"} <= {event["name"] for event in events}
    assert "operator calls on aicore: 1" in capfd.readouterr().err
    assert not (tmp_path / "inner.json").exists()


def test_a_profile_that_cannot_be_written_is_refused_at_once(tmp_path):
    for path in (tmp_path, tmp_path / "missing" / "trace.json", "", "a\0b"):
        with pytest.raises(ValueError, match="`path` must name a file"), foothill.profile(path):
            pytest.fail("the block ran")


def test_a_long_call_lets_other_threads_run():
    x = np.full(1 << 19, 1 + 1j)
    foothill.asin(x)
    turns, done = [], threading.Event()

    def take_turns():
        while not done.is_set():
            turns.append(None)
            time.sleep(0.0001)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that only a release of the GIL gives the other thread a turn.
    try:
        with ThreadPoolExecutor() as pool:
            pool.submit(take_turns)
            before = len(turns)
            for _ in range(1000):  # On a busy machine, the other thread may miss some chances.
                foothill.asin(x)
                if len(turns) > before:
                    break
            during = len(turns) - before
            done.set()
    finally:
        sys.setswitchinterval(interval)
    assert during > 0


def test_threads_share_functions():
    fused = foothill.fuse(lambda x, k: x * k + 1)

    def work(seed):
        random = np.random.default_rng(seed)
        for _ in range(200):
            x = random.integers(0, 99, random.choice([5, 5000, 70_000]))
            assert_array_equal(fused(x, 2), x * 2 + 1)
            assert_array_equal(foothill.add(x, seed), x + seed)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_carries_on():
    x = np.linspace(-1, 1, 1 << 20)
    expected = foothill.acos(x)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(foothill.acos, (x,)).get(60), expected)


@pytest.mark.parametrize(
    "function",
    [
        "foothill.sin",
        "foothill.fuse(lambda x: time.sleep(0.001) or x + x)",
        "foothill.fuse(lambda x: time.sleep(0.001) or type(x))",
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_is_in_a_call(function):
    code = f"""import itertools, threading, time
calls = map({function}, itertools.repeat(foothill.ones(100_000)))
threading.Thread(target=lambda: [None for _ in calls], daemon=True).start()
time.sleep(0.1)"""
    result = in_new_process(code)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_dtype_of_pytorchs_works_before_any_tensor():
    need("torch")
    assert (
        in_new_process("import torch; print(foothill.astype([1], torch.half))").stdout == "[1.]\n"
    )
