"""The speed that Foothill aims at, as ratios within one run."""

from dataclasses import dataclass

from .results import FRAMEWORKS, Rivals

BEST = Rivals("best framework", FRAMEWORKS)
TORCH = Rivals("PyTorch", ("PyTorch",))
TORCH_POLAR = Rivals("`torch.polar`", ("PyTorch",), "polar")
JAX = Rivals("JAX", ("JAX",))
STREAM = Rivals("streaming loop", ("stream",))
LARGE = (1 << 24,)


@dataclass(frozen=True)
class Target:
    case: str
    rivals: Rivals
    ratio: float
    sizes: tuple[int, ...] = (1 << 16, *LARGE)


TARGETS = (
    Target("Polar float32", TORCH_POLAR, 10),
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
    Target("Add, 8 elements", Rivals("`np.add`", ("NumPy",)), 2, (8,)),
)
