"""PyTorch's part in tracing a fused function."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


class _ParameterWatch(TorchFunctionMode):
    """A result of the trace is kept, so one of a parameter would miss training, even if that is
    frozen for now."""

    saw_one_used = False

    def __torch_function__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        parameters = [x for x in args if isinstance(x, torch.nn.Parameter)]
        if parameters and torch.is_tensor(result) and all(result is not x for x in parameters):
            self.saw_one_used = True  # An operator would swallow a TypeError from here.
        return result


@contextmanager
def watched() -> Iterator[None]:
    """Gradients are on, so that whatever is derived from a tensor that has one shows it."""
    watch = _ParameterWatch()
    with torch.inference_mode(False), torch.enable_grad(), watch:
        yield
    if watch.saw_one_used:
        raise TypeError(
            "a fused function computes with a parameter on its own, which later calls would not "
            "repeat; the result of that must be an argument instead"
        )
