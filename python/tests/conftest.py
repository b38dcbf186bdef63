import json
import os
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

import foothill

settings.register_profile(
    "seeded",
    derandomize="FOOTHILL_TEST_SEED" not in os.environ,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    config.option.hypothesis_seed = os.environ.get("FOOTHILL_TEST_SEED")


@pytest.fixture
def profiled(tmp_path):
    """`with profiled() as calls:` leaves each call's operator and engine in the list."""

    @contextmanager
    def profile():
        calls = []
        with foothill.profile(tmp_path / "calls.json"):
            yield calls
        events = json.loads((tmp_path / "calls.json").read_text())["traceEvents"]
        calls += [(e["name"], e["args"]["engine"]) for e in events if "engine" in e["args"]]

    return profile


@pytest.fixture(scope="session", autouse=True)
def _own_build_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOOTHILL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(params=[1, 3])
def one_and_three_threads(request):
    before = foothill.get_num_threads()
    foothill.set_num_threads(request.param)
    yield
    foothill.set_num_threads(before)
