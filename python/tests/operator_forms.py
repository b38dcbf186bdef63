"""The package with the operators' own meanings, which are PyTorch's, for NumPy's arrays too."""

import types

import foothill

fh = types.SimpleNamespace(
    **{name: getattr(x, "for_torch", x) for name, x in vars(foothill).items() if name[0] != "_"}
)
