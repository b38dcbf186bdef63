"""What the package's core asks of the parts that are made of it. `__init__` connects them, and each
is imported at its first call, since PyTorch and Dask are optional."""

from collections.abc import Callable
from typing import Any

graph_with_gradient: Callable[..., Any]
operator_with_gradient: Callable[..., Any]
dask_stand_ins: Callable[..., Any]
graph_on_dask: Callable[..., Any]
function_on_dask: Callable[..., Any]
