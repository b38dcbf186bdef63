"""The gradients of the array operators, for PyTorch's autograd.

The array functions are made of those operators, of element-wise functions and of PyTorch's views,
so they need no rules of their own. The rules are made of the same, and so have gradients too.
"""

from . import factors, layers, moves, products, reductions  # noqa: F401
from .recording import recorded as recorded
