"""Fast math operators with stated error bounds, for NumPy, PyTorch and Dask."""

import importlib as _importlib
from typing import TYPE_CHECKING as _TYPE_CHECKING
from typing import Any as _Any

from . import _native, _settings, _upcalls
from ._array_functions import *  # noqa: F403
from ._composites import *  # noqa: F403
from ._fills import *  # noqa: F403
from ._forms.standard import *  # noqa: F403
from ._forms.standard_linalg import *  # noqa: F403
from ._fusion.fused import fuse as fuse
from ._operators import *  # noqa: F403
from ._random import *  # noqa: F403
from ._sequences import *  # noqa: F403
from ._settings import *  # noqa: F403


def _on_demand(module: str, name: str) -> _Any:
    return lambda *args: getattr(_importlib.import_module(module, __name__), name)(*args)


_settings.start()
_upcalls.graph_with_gradient = _on_demand("._differentiation.autograd", "with_gradient")
_upcalls.operator_with_gradient = _on_demand("._gradients", "recorded")
_upcalls.dask_stand_ins = _on_demand("._lazy.graphs", "stand_ins")
_upcalls.graph_on_dask = _on_demand("._lazy.graphs", "lazily")
_upcalls.function_on_dask = _on_demand("._lazy.functions", "call")
__version__ = _native.version()

# Imported on request, since most programs build no kernel, and PyTorch takes a second.
_LAZY = {
    "BuildError": "._builder.errors",
    "KernelError": "._kit.launches",
    "KernelWarning": "._kit.launches",
    "load_kernel": "._kit.kernels",
    "load_op": "._kit.operators",
}

if _TYPE_CHECKING:
    from ._builder.errors import BuildError as BuildError
    from ._kit.kernels import load_kernel as load_kernel
    from ._kit.launches import KernelError as KernelError
    from ._kit.launches import KernelWarning as KernelWarning
    from ._kit.operators import load_op as load_op
else:

    def __getattr__(name: str) -> object:
        if name == "torch":
            return _importlib.import_module(".torch", __name__)
        if name in _LAZY:
            return getattr(_importlib.import_module(_LAZY[name], __name__), name)
        raise AttributeError(f"module 'foothill' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *_LAZY]
