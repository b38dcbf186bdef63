"""Fast math operators with stated error bounds, for NumPy, PyTorch and Dask."""

import importlib as _importlib
from typing import TYPE_CHECKING as _TYPE_CHECKING

from . import _native, _settings, _ufuncs  # noqa: F401
from ._composites import *  # noqa: F403
from ._fills import *  # noqa: F403
from ._function import fuse as fuse
from ._operators import *  # noqa: F403
from ._settings import *  # noqa: F403

_settings.start()
__version__ = _native.version()

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "torch":  # Only on request, since importing PyTorch takes a second.
            return _importlib.import_module(".torch", __name__)
        raise AttributeError(f"module 'foothill' has no attribute {name!r}")
