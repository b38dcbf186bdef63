"""A tensor that requires a gradient gets one or an error, from every function."""

import inspect
import math

import numpy as np
import pytest
from extras import need

import foothill
from foothill._declarations import ARRAY_OPERATORS, OPERATORS
from foothill._forms import standard_linalg
from foothill._support.catalog import ARRAY_FUNCTIONS

torch = need("torch")
forward_ad = torch.autograd.forward_ad

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")

# Every public function that is not listed here must pass gradcheck.
SETTINGS = {"engine", "fuse", "get_num_threads", "info", "profile", "set_num_threads"}
FILLS = {
    "arange": lambda x: foothill.arange(x),
    "copyto": lambda x: foothill.copyto(torch.empty(2), x),
    "eye": lambda x: foothill.eye(1, out=x.reshape(1, 1)),
    "fill_diagonal": lambda x: foothill.fill_diagonal(torch.empty(2, 2), x),
    "full": lambda x: foothill.full(2, x),
    "linspace": lambda x: foothill.linspace(0, x),
    "logspace": lambda x: foothill.logspace(0, 1, base=x),
    "ones": lambda x: foothill.ones((), out=x),
    "zeros": lambda x: foothill.zeros((), out=x),
}
PREDICATES = {op.function for op in OPERATORS.values() if op.result == "bool"} | {
    f"logical_{name}" for name in ("and", "or", "xor", "not")
}
PUBLIC = {name for name, x in vars(foothill).items() if callable(x) and name[0] != "_"}
OF_INTEGERS = {name for name in PUBLIC if name.startswith("bitwise_")} | {"gcd"}
OF_ARRAYS = {
    op.function for op in ARRAY_OPERATORS.values()
} | ARRAY_FUNCTIONS.keys()  # See test_array_operators.py.
OF_ARRAYS |= set(standard_linalg.__all__)
DIFFERENTIABLE = sorted(PUBLIC - SETTINGS - FILLS.keys() - PREDICATES - OF_INTEGERS - OF_ARRAYS)

MASK = torch.tensor([True, False, True])
# For what takes more than operands, or has more than one form, or another domain.
FORMS = {
    "acos": [lambda x: foothill.acos(x), lambda x: foothill.acos(2 * x.real, saturate=True)],
    "acos_affine": [
        lambda x: foothill.acos_affine(x, 2.5, 1),
        lambda x: foothill.acos_affine(2 * x, -2, 1.0, saturate=True),
    ],
    "acosh": [lambda x: foothill.acosh(x + 1)],
    "add": [lambda a, b: foothill.add(a, b), lambda a, b: foothill.add(a, b, alpha=-1.5)],
    "addcdiv": [lambda x, a, b: foothill.addcdiv(x, a, b, value=3)],
    "addcmul": [lambda x, a, b: foothill.addcmul(x, a, b, value=3)],
    "astype": [
        lambda x: foothill.astype(x, "complex128"),
        lambda x: foothill.astype(x, torch.float64),
    ],
    "cbrt": [foothill.cbrt, lambda x: foothill.cbrt(-x)],
    "clip": [
        lambda x, low, high: foothill.clip(x, low, high),
        lambda x, high: foothill.clip(x, max=high),
    ],
    "divide": [
        foothill.divide,
        lambda a, b: foothill.divide(a.real, b.real, rounding_mode="floor"),
        lambda a, b: foothill.divide(a.real, b.real, rounding_mode="trunc"),
    ],
    "gelu": [foothill.gelu, lambda x: foothill.gelu(3 * x, approximate="tanh")],
    "heaviside": [lambda x, at_zero: foothill.heaviside(x * MASK, at_zero)],
    "logit": [foothill.logit, lambda x: foothill.logit(x, eps=0.3)],
    "masked_fill": [lambda x, value: foothill.masked_fill(x, MASK, value[:1])],
    "multiply_each": [lambda a, b: tuple(foothill.multiply_each([a, b], 2.5))],
    "nan_to_num": [lambda x: foothill.nan_to_num(x.where(MASK, math.nan), nan=2.0)],
    "round": [foothill.round, lambda x: foothill.round(x, 1)],
    "rsub": [foothill.rsub, lambda a, b: foothill.rsub(a, b, alpha=3)],
    "subtract": [foothill.subtract, lambda a, b: foothill.subtract(a, b, alpha=3)],
    "threshold": [lambda x: foothill.threshold(x, 0.45, 2)],
    "where": [lambda a, b: foothill.where(MASK, a, b)],
}
# They broadcast, lie in (0, 1), and are clear of every function's jumps and kinks.
OPERANDS = [[[0.13, 0.52, 0.87], [0.71, 0.38, 0.22]], [0.29, 0.61, 0.41], [[0.67], [0.47]]]
NUMBERS = [0.33, 0.57, 0.79]


def leaf(data, dtype=torch.float64):
    return torch.tensor(data, dtype=dtype, requires_grad=True)


def operands(function, dtype=torch.float64):
    parameters = inspect.signature(function).parameters.values()
    count = sum(p.default is p.empty for p in parameters)
    factor = 1 + 0.4j if dtype.is_complex else 1
    return [leaf(factor * np.array(data), dtype) for data in OPERANDS[:count]]


def forms(name):
    return FORMS.get(name, [getattr(foothill, name)])


def results(function, inputs):
    result = function(*inputs)
    return result if isinstance(result, tuple) else (result,)


def check(function, *inputs, twice=False):
    """gradcheck alone passes a detached result, if it is flat or is one of several."""
    assert all(y.requires_grad for y in results(function, inputs))
    assert torch.autograd.gradcheck(function, inputs)
    assert not twice or torch.autograd.gradgradcheck(function, inputs, fast_mode=True)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_first_and_second_derivatives(name):
    for function in forms(name):
        check(function, *operands(function), twice=True)


REAL_ONLY = {op.function for op in OPERATORS.values()} - {
    op.function for op in OPERATORS.values() if "complex128" in op.dtypes
}


@pytest.mark.parametrize("name", [name for name in DIFFERENTIABLE if name not in REAL_ONLY])
def test_complex_and_conjugate_operands(name):
    for function in forms(name):
        first, *others = operands(function, torch.complex128)
        check(function, first.detach().conj().requires_grad_(), *others)


@pytest.mark.parametrize(
    "name", [n for n in DIFFERENTIABLE if len(operands(forms(n)[0])) > 1 and n != "multiply_each"]
)
def test_numbers_and_numpy_arrays_in_each_place(name):
    function = forms(name)[0]
    tensors = operands(function)
    for place, x in enumerate(tensors):
        constants = [x.detach().numpy()]
        if name not in ("cross", "heaviside", "masked_fill"):  # Their forms need arrays.
            constants += [NUMBERS[place], np.float64(NUMBERS[place]), 2]
        elif name == "heaviside" and place == 0:
            continue
        for constant in constants:

            def with_constant(*others, place=place, constant=constant):
                return function(*others[:place], constant, *others[place:])

            check(with_constant, *tensors[:place], *tensors[place + 1 :])


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_narrow_gradients_are_the_rounded_wide_ones(dtype):
    lacking = {op.function for op in OPERATORS.values() if str(dtype)[6:] not in op.dtypes}
    for name in set(DIFFERENTIABLE) - lacking - {"complex"}:
        function = forms(name)[0]
        narrow = operands(function, dtype)
        wide = [x.detach().double().requires_grad_() for x in narrow]
        for inputs in (narrow, wide):
            sum(y.real.sum() for y in results(function, inputs)).backward()
        tolerance = 16 * torch.finfo(dtype).eps
        for x, exact in zip(narrow, wide, strict=True):
            assert x.grad.dtype == dtype
            assert torch.allclose(x.grad.double(), exact.grad, tolerance, tolerance), name


@pytest.mark.parametrize("name", sorted(PREDICATES))
def test_predicates_give_bools(name):
    function = getattr(foothill, name)
    inputs = operands(function)
    result = function(*inputs)
    assert result.dtype == torch.bool
    assert torch.equal(result, function(*(x.detach() for x in inputs)))


@pytest.mark.parametrize("name", sorted(OF_INTEGERS))
def test_functions_of_integers_refuse_floats(name):
    function = getattr(foothill, name)
    with pytest.raises(TypeError, match="float64"):
        function(*operands(function))


@pytest.mark.parametrize("name", FILLS)
def test_fills_refuse(name):
    with pytest.raises(ValueError, match="must not require a gradient"):
        FILLS[name](leaf(2.0))


@pytest.mark.parametrize(
    "call",
    [
        lambda x, k: foothill.add(x, x, alpha=k),
        lambda x, k: foothill.acos_affine(x, k, 0),
        lambda x, k: foothill.logit(x, k),
        lambda x, k: foothill.nan_to_num(x, nan=k),
    ],
)
def test_an_attribute_refuses_a_tensor(call):
    with pytest.raises(TypeError, match="number"):
        call(torch.ones(2), leaf(0.25))


@pytest.mark.parametrize(
    "call",
    [
        lambda x: foothill.sin([x, x]),
        lambda x: foothill.add(torch.ones(2), [x, x]),
        lambda x: foothill.fuse(lambda y: y + [x, x])(torch.ones(2)),  # noqa: RUF005
    ],
)
def test_tensors_in_a_list_are_not_detached(call):
    x = leaf(0.25)
    try:
        result = call(x)
    except (TypeError, ValueError) as error:
        assert "grad" in str(error)
    else:
        assert result.requires_grad


def test_polar_at_zero_and_negative_lengths_and_saturated_acos():
    r = leaf([0.0, -2.0])
    foothill.real(foothill.polar(r, 1.0)).sum().backward()
    assert r.grad.tolist() == pytest.approx([math.cos(1)] * 2)
    x = leaf([-2.0, -1.0, 0.0, 1.0, 2.0])
    foothill.acos(x, saturate=True).sum().backward()
    assert x.grad.tolist() == [0, 0, -1, 0, 0]


@pytest.mark.parametrize(
    ("name", "at", "others"),
    [
        ("abs", 0.0, ()),
        ("relu", 0.0, ()),
        ("clip", 1.0, (0, 1)),
        ("clamp_min", 1.0, (1,)),
        ("clamp_max", 1.0, (1,)),
        ("clip", 1.0, (torch.tensor(1.0), torch.tensor(2.0))),
        ("clip", 1.0, (None, torch.tensor(1.0))),
        ("clamp_max", 1.0, (torch.tensor(1.0),)),
        ("maximum", 1.0, (torch.tensor(1.0),)),
        ("pow", 0.0, (0,)),
        ("pow", 0j, (1,)),
    ],
)
def test_a_kink_has_the_gradient_that_pytorch_gives_it(name, at, others):
    x = torch.tensor(at, requires_grad=True)
    ours, theirs = (getattr(module, name)(x, *others).real for module in (foothill, torch))
    assert torch.autograd.grad(ours, x) == torch.autograd.grad(theirs, x)


def test_mixed_dtypes():
    a, b, z = leaf([1.0, 2.0], torch.half), leaf(3.0), leaf([1j, 2 + 1j], torch.cfloat)
    fused = foothill.fuse(lambda a, b, n, z: (a * b * n * z).imag)
    fused(a, b, torch.tensor([5, 7]), z).sum().backward()
    assert (a.grad.dtype, b.grad.dtype, z.grad.dtype) == (a.dtype, b.dtype, z.dtype)
    assert (a.grad.tolist(), b.grad.item(), z.grad.tolist()) == ([15, 21], 19, [15j, 42j])


def test_a_number_beyond_the_range_of_half():
    x = leaf([2.0**-10], torch.half)
    foothill.multiply(x, 2.0**20).backward(torch.tensor([2.0**-8]).half())
    assert x.grad.item() == 2.0**12


@foothill.fuse
def several(x, y, k):
    distance = foothill.hypot(x, y)
    return distance, np.where(x > y, np.sin(k * x), y**2 / distance), distance, x


def test_fused_function_with_several_results():
    check(lambda x, y: several(x, y, 3), leaf(OPERANDS[0]), leaf(OPERANDS[1]), twice=True)


def test_a_result_that_is_left_out_does_not_spoil_the_gradient():
    x = leaf([0.0, -1.0])
    doubled, _ = foothill.fuse(lambda x: (2 * x, np.sqrt(x)))(x)
    doubled.sum().backward()
    assert x.grad.tolist() == [2, 2]


def test_only_results_that_depend_on_the_tensor_require_a_gradient():
    fused = foothill.fuse(lambda x, y: (x + y, y * 2, x > y, x.to(torch.int32)))
    assert [y.requires_grad for y in fused(leaf([1.0]), torch.ones(1))] == [True] + [False] * 3


def test_long_chain():
    @foothill.fuse
    def chain(x):
        for _ in range(50):
            x = x * 1.01
        return x

    x = leaf(1.0)
    chain(x).backward()
    assert x.grad.item() == pytest.approx(1.01**50)


def test_one_tensor_passed_twice_or_derived_from_the_other():
    check(lambda x: foothill.pow(x, x), leaf(OPERANDS[1]), twice=True)
    check(lambda x: foothill.pow(x, x.sin()), leaf(OPERANDS[1]), twice=True)


def test_a_hook_runs_once():
    x, seen = leaf(3.0), []
    x.register_hook(lambda gradient: seen.append(gradient.item()))
    foothill.multiply(x, x).backward()
    assert seen == [6]


def test_a_later_change_of_a_numpy_operand_does_not_reach_the_gradient():
    x, factors = leaf([1.0, 1.0]), np.array([2.0, 3.0])
    y = foothill.multiply(x, factors)
    factors[:] = 0
    y.sum().backward()
    assert x.grad.tolist() == [2, 3]


def test_the_backward_pass_uses_the_forward_values():
    for step, value in ((lambda x: foothill.round(x, 1), 0.35), (lambda x: x // 0.1, 0.5)):
        k, x = torch.ones(1, requires_grad=True), torch.tensor([value], requires_grad=True)
        (y := foothill.fuse(lambda k, x, step=step: k * step(x))(k, x)).backward()
        assert k.grad == y


def test_a_gradient_without_memory_is_zeros():
    x = leaf([1.0, 2.0, 3.0])
    (zeros,) = torch.autograd.grad(torch.sgn(x).sum(), x)
    assert foothill.add(zeros[1:], 1).tolist() == [1, 1]
    assert foothill.sum(zeros) == 0
    with pytest.raises(ValueError, match="with no memory"):
        foothill.add(torch.ones(3), 1, out=zeros)
    with pytest.raises(TypeError, match="has no memory"):
        torch.func.functionalize(lambda x: foothill.sin(x[1:]))(torch.ones(4))


def test_a_subclass_gets_its_gradient():
    class Tagged(torch.nn.Parameter):
        pass

    check(lambda x: foothill.sin(x.as_subclass(Tagged)), leaf(OPERANDS[1]))


class Wave(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.tensor(1.0))
        self.phase = torch.nn.Parameter(torch.zeros(2))
        self.fused = foothill.fuse(lambda x: self.scale * foothill.sin(x + self.phase))

    def plain(self, x):
        return self.scale * torch.sin(x + self.phase)


@pytest.mark.parametrize("first_call", [torch.enable_grad, torch.no_grad, torch.inference_mode])
def test_an_optimiser_trains_captured_parameters(first_call):
    x = torch.linspace(0, 3, 8).reshape(4, 2)
    trained = {}
    for method in ("fused", "plain"):
        model = Wave()
        with first_call():
            getattr(model, method)(x)
        optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
        for _ in range(5):
            optimiser.zero_grad()
            (getattr(model, method)(x) - 2 * x.cos()).square().mean().backward()
            optimiser.step()
        trained[method] = model.state_dict()
    assert trained["plain"]["phase"].abs().min() > 0.1
    torch.testing.assert_close(trained["fused"], trained["plain"])


def test_a_parameter_that_thaws_after_the_first_call():
    model, x = Wave().requires_grad_(False), torch.ones(2)
    assert not model.fused(x).requires_grad
    model.requires_grad_().fused(x).sum().backward()
    assert model.scale.grad.item() == pytest.approx(2 * math.sin(1))


class Subclass(torch.nn.Parameter):
    pass


@pytest.mark.parametrize(
    ("kind", "derive"),
    [
        (torch.nn.Parameter, lambda w: 2 * w),
        (torch.nn.Parameter, lambda w: w[0]),
        (torch.nn.Parameter, lambda w: foothill.sin(w)),
        (Subclass, lambda w: w),
    ],
    ids=["product", "view", "foothill", "subclass"],
)
@pytest.mark.parametrize(
    ("first_call", "requires_grad"),
    [
        (torch.enable_grad, False),
        (torch.enable_grad, True),
        (torch.no_grad, False),
        (torch.inference_mode, False),
    ],
)
def test_what_a_fused_function_derives_from_a_parameter(kind, derive, first_call, requires_grad):
    weight, x = kind(torch.ones(1)), torch.ones(1, requires_grad=requires_grad)
    fused = foothill.fuse(lambda x: x * derive(weight))
    try:
        with first_call():
            fused(x)
        fused(x).sum().backward()
    except TypeError as error:
        assert "must be an argument" in str(error)
    else:
        assert weight.grad is not None


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_modes_without_gradients(mode):
    x, out = leaf([0.5]), torch.empty(1).double()
    with mode():
        assert not foothill.sin(x).requires_grad
        foothill.sin(x, out=out)
    assert out.item() == pytest.approx(math.sin(0.5))
    check(foothill.sin, x)


def test_out_is_refused_with_gradients():
    x, plain = leaf([1.0, 2.0]), torch.zeros(2).double()
    with pytest.raises(ValueError, match="`out` must be None, since an input requires a gradient"):
        foothill.sin(x, out=plain)
    with pytest.raises(ValueError, match="`out` must be None"):
        Wave().fused(plain, out=plain)
    with pytest.raises(ValueError, match="`out` must not require a gradient"):
        foothill.sin(plain, out=x)
    assert (x.tolist(), plain.tolist()) == ([1, 2], [0, 0])


@pytest.mark.parametrize("multiply", [torch.mul, foothill.multiply])
@pytest.mark.parametrize(
    "write",
    [
        lambda t: foothill.sin(t, out=t),
        lambda t: foothill.sin(t[0], out=t[1]),
        lambda t: foothill.cross(t.clone(), t.clone(), out=t),
        lambda t: foothill.fuse(lambda x: (x + 1, x * 2))(t, out=(t.clone(), t)),
        lambda t: foothill.multiply_each([t], 2, out=[t]),
        lambda t: foothill.copyto(t, 2),
        lambda t: foothill.zeros((3, 3), out=t),
        lambda t: foothill.fill_diagonal(t, 2),
    ],
)
def test_writing_into_a_saved_tensor_is_noticed(multiply, write):
    for _ in range(2):  # The second call takes the cached path.
        saved = torch.ones(3, 3)
        y = multiply(leaf(1.0), saved)
        write(saved)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            y.sum().backward()


def with_dual(function, x):
    with forward_ad.dual_level():
        return function(forward_ad.make_dual(x, x))


@pytest.mark.parametrize(
    "function", [foothill.sin, foothill.fuse(lambda x: x * 2), lambda x: foothill.full(2, x)]
)
@pytest.mark.parametrize(
    "transform",
    [
        with_dual,
        lambda f, x: with_dual(f, x.requires_grad_()),
        lambda f, x: torch.func.jvp(f, (x,), (x,)),
        lambda f, x: torch.func.grad(lambda x: f(x).sum())(x),
        lambda f, x: torch.vmap(f)(x),
        lambda f, x: torch.jit._trace.trace(f, x),  # New releases lack torch.jit.trace.
    ],
    ids=["dual", "dual with gradient", "jvp", "grad", "vmap", "jit.trace"],
)
def test_what_would_not_see_the_call_is_refused(transform, function):
    function(torch.ones(1))
    with pytest.raises((TypeError, ValueError), match=r"ordinary tensor|not require a gradient"):
        transform(lambda x: function(x), torch.ones(1))


def test_checkpointing_and_vectorised_jacobians():
    x = leaf(OPERANDS[1])
    checkpoint = need("torch.utils.checkpoint").checkpoint
    check(lambda x: checkpoint(foothill.acos, x, use_reentrant=False), x)
    jacobian = torch.autograd.functional.jacobian(foothill.acos, x, vectorize=True)
    torch.testing.assert_close(jacobian, torch.diag(-1 / (1 - x * x).sqrt()))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_torch_compile_takes_a_module_whose_forward_is_fused():
    class Line(torch.nn.Module):
        @foothill.fuse
        def forward(self, x):
            return x * 2 + 1

    torch.compiler.reset()
    x = leaf([1.0, -3.0])
    y = torch.compile(Line(), backend="eager")(x)
    y.sum().backward()
    assert (y.tolist(), x.grad.tolist()) == ([3, -5], [2, 2])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_plain_functions_inside_torch_compile():
    squared = foothill.fuse(lambda x: x * x)

    def function(r, angle):
        return squared(foothill.polar(2 * r, angle).real) + 1

    torch.compiler.reset()
    compiled = torch.compile(function, backend="aot_eager")
    angle = 0.5
    for data in OPERANDS[0]:
        r = leaf(data)
        expected = (2 * r * math.cos(angle)) ** 2 + 1
        torch.testing.assert_close(compiled(r.detach(), angle), expected)
        compiled(r, angle).sum().backward()
        torch.testing.assert_close(r.grad, 8 * r * math.cos(angle) ** 2)


def test_make_fx_gets_an_error_and_not_a_constant():
    from torch.fx.experimental.proxy_tensor import make_fx

    x = torch.tensor([0.5])
    foothill.acos(x)
    with pytest.raises(TypeError, match="or a tracer"):
        make_fx(lambda x: foothill.acos(x))(x)
