import importlib
import os

import pytest


def need(module):
    """An optional package. Without it the caller is skipped, except in CI."""
    return importlib.import_module(module) if os.environ.get("CI") else pytest.importorskip(module)
