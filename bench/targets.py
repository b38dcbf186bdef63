"""The speed that Foothill aims at, as ratios within one run."""

from dataclasses import dataclass, replace

from .results import FRAMEWORKS, Rivals

BEST = Rivals("best framework", FRAMEWORKS)
TORCH = Rivals("PyTorch", ("PyTorch",))
TORCH_POLAR = Rivals("`torch.polar`", ("PyTorch",), "polar")
JAX = Rivals("JAX", ("JAX",))
TORCH_AND_NUMPY = Rivals("PyTorch and NumPy", ("PyTorch", "NumPy"))
FUSERS = Rivals("PyTorch, numexpr and JAX", ("PyTorch", "numexpr", "JAX"))
AS_ACCURATE = Rivals("libraries as accurate", ("accurate library",))
STREAM = Rivals("streaming loop", ("stream",))
TORCH_ALLOCATING = Rivals("PyTorch", ("PyTorch",), "allocating")
LEAD_KEPT = replace(
    TORCH_ALLOCATING,
    label="PyTorch, as a share of C's lead",
    relative_to=(Rivals("C", ("C",)), Rivals("PyTorch", ("PyTorch",), "into out")),
)
LARGE = (1 << 24,)
MEMORY_BOUND = (
    *(f"{name} float32" for name in ("Mul", "Div", "EqTensor", "LtTensor", "Maximum", "SWhere")),
    *(f"{name} float32" for name in ("Clamp", "ClampTensor")),
    *(f"Cast float32 to {name}" for name in ("float16", "bfloat16", "float64", "int32")),
)
LAYOUTS = ("row", "column", "[N,3] with [3]", "stride 2", "transposed")

# The columns of the table of functions: dtype, rivals, target.
FUNCTION_TARGETS = (
    ("float32", BEST, 1),
    ("float32", AS_ACCURATE, 1),
    ("float64", TORCH_AND_NUMPY, 1),
    ("float16", TORCH, 1.5),
    ("bfloat16", TORCH, 1.5),
)
MEAN_TARGET = 1.8  # Of the transcendental functions in float32, against TORCH_AND_NUMPY.
NOT_TRANSCENDENTAL = (
    "Sqrt",
    "Rsqrt",
    "Cbrt",
    "Hypot",
    "Reciprocal",
    "FloorDivide",
    "FmodTensor",
    "RemainderTensorTensor",
)

# Every case of an array operator has this prefix, and counts against TORCH_AND_NUMPY.
ARRAY_PREFIX = "Array "
ARRAY_TARGET = 0.9
ARRAY_MEAN_TARGET = 1.5

# The cases of program_cases.py, which count against the best of COMPILERS.
PROGRAM_PREFIX = "Program "
PROGRAM_SIZES = (1 << 18, 1 << 24)  # On one thread, and on more.
COMPILERS = Rivals("best compiler", ("torch.compile", "JAX", "numba"))
WITH_GRADIENT = "haversine and its gradient"
PROGRAM_TARGETS = {
    "polynomial": 0.85,
    "arithmetic": 0.95,
    "haversine": 2,
    "squared distance": 0.9,
    "angles": 2,
    "RMS norm": 1,
    "entropy": 1.1,
    "tanh": 0.8,
    "complex exp": 2,
    WITH_GRADIENT: 1.5,
}

# The cases of layer_cases.py, by name. Each has one size.
OWN_SIZE = (1,)  # Stands for the sizes that a case has in its name.
PRODUCTS = {
    f"Product {dtype}, {side}" + f", {side_turned} transposed" * bool(side_turned): (
        dtype,
        side,
        side_turned,
    )
    for dtype in ("float32", "float64")
    for side in (256, 512, 1024, 2048)
    for side_turned in ("", "left", "right")
}
NORM_SHAPES: dict[str, list[tuple[int, ...]]] = {
    "layer_norm": [(64, 768), (4096, 1024)],
    "rms_norm": [(64, 768), (4096, 1024)],
    "group_norm": [(8, 128, 32, 32)],
}
NORMS = {
    f"Layer {name} {dtype}, {list(shape)}": (name, dtype, shape)
    for name, shapes in NORM_SHAPES.items()
    for dtype in ("float32", "float16")
    for shape in shapes
}
ATTENTIONS = {  # Heads, queries, keys and width.
    f"Layer attention {list(sizes)}" + ", causal" * is_causal: (sizes, is_causal)
    for sizes, is_causal in (
        ((12, 128, 128, 64), False),
        ((12, 512, 512, 64), False),
        ((8, 1024, 1024, 128), False),
        ((12, 1024, 1024, 64), True),
        ((32, 1, 2048, 128), False),
    )
}
CONVOLUTIONS = {  # Batch, channels in and out, side, kernel and stride, as in ResNet-50.
    f"Layer convolution {[batch, *sizes]}": (batch, *sizes)
    for batch in (1, 8)
    for sizes in (
        *((channels, channels, 3584 // channels, 3, 1) for channels in (64, 128, 256, 512)),
        (128, 128, 56, 3, 2),
        (64, 256, 56, 1, 1),
        (256, 64, 56, 1, 1),
        (1024, 256, 14, 1, 1),
        (512, 2048, 7, 1, 1),
        (256, 512, 56, 1, 2),
    )
}


@dataclass(frozen=True)
class Target:
    case: str
    rivals: Rivals
    ratio: float
    sizes: tuple[int, ...] = (1 << 16, *LARGE)


TARGETS = (
    Target("Polar float32", TORCH_POLAR, 10),
    Target("Polar, angles within ±π", TORCH_POLAR, 10),
    Target("Polar, angles from 0 to 1", TORCH_POLAR, 7),
    Target("Polar float32", BEST, 3),
    Target("Polar float32", Rivals("our Sin, Cos, Mul, Mul, Complex", ("chain",)), 2),
    Target("Polar, angle [1024]", BEST, 2),
    Target("Polar on the AI Core model", TORCH_POLAR, 0.667, LARGE),  # 1.5 times its time.
    Target("Acos float32", BEST, 2.2),
    Target("Acos float16", TORCH, 2.5),
    Target("Acos bfloat16", TORCH, 2.5),
    Target("Acos float64", TORCH, 1.5),
    Target("Cross [N,3]", TORCH, 5),
    Target("Cross [N,3]", JAX, 1),
    Target("Cross [3,N]", TORCH, 5),
    Target("Cross [3,N]", JAX, 1),
    Target("Real complex64", STREAM, 0.85, LARGE),
    Target("Add float32", STREAM, 0.85, LARGE),
    Target("Cross [N,3]", STREAM, 0.85, LARGE),
    Target("Cross [3,N]", STREAM, 0.85, LARGE),
    Target("Sin float32", TORCH, 1.3),
    Target("Cos float32", TORCH, 1.3),
    *(Target(name, STREAM, 0.85, LARGE) for name in MEMORY_BOUND),
    *(Target(f"Add, {name}", TORCH_AND_NUMPY, 1) for name in LAYOUTS),
    Target("Fused k acos(x) + b", FUSERS, 2),
    Target("Fused haversine", FUSERS, 2),
    *(Target(name, Rivals("NumPy", ("NumPy",)), 0.9, OWN_SIZE) for name in PRODUCTS),
    Target("Products of 3 by 3", BEST, 2, OWN_SIZE),
    *(Target(f"Product float16, by a {name}", BEST, 1, OWN_SIZE) for name in ("vector", "matrix")),
    *(Target(name, TORCH, 1, OWN_SIZE) for name in (*NORMS, *ATTENTIONS)),
    *(Target(name, TORCH, 0.7, OWN_SIZE) for name in CONVOLUTIONS),
    Target("Add, 8 elements", Rivals("`np.add`", ("NumPy",)), 2, (8,)),
    *(
        Target(f"Python {name}", rivals, ratio)
        for name in ("Polar", "Acos", "Cross")
        for rivals, ratio in ((TORCH_ALLOCATING, 1), (LEAD_KEPT, 0.8))
    ),
    *(
        Target(f"Python {name}, small {kind}", TORCH, 1, (8,))
        for kind in ("arrays", "tensors", "changing tensors")
        for name in ("Add", "Polar", "Acos", "Cross")
    ),
    *(
        Target(f"Python fused haversine, {dtype}", Rivals("NumPy", ("NumPy",)), 1, (1000,))
        for dtype in ("float32", "float64")
    ),
    Target("Python, torch.sin after Acos", Rivals("after Acos on one thread", ("control",)), 0.91),
)
