"""foothill.torch, against PyTorch's own checks, finite differences and formulas."""

import math
import re
import runpy
from functools import partial
from pathlib import Path

import pytest
from extras import need

torch = need("torch")
ft = need("foothill.torch")
ops = torch.ops.foothill

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")


def values(*shape, dtype=torch.float64, scale=0.9):
    generator = torch.Generator().manual_seed(sum(shape) + len(shape))
    return scale * (2 * torch.rand(shape, dtype=dtype, generator=generator) - 1)


def complex_values(*shape):
    return values(*shape, dtype=torch.complex128) + 1j


def reference_polar(length, angle):
    return torch.complex(length * angle.cos(), length * angle.sin())


def reference_cross(a, b, axis):
    return torch.linalg.cross(*torch.broadcast_tensors(a, b), dim=axis % a.ndim - a.ndim)


def reference_acos(x, saturate):
    if not saturate:
        return x.acos()
    inside = x.abs() < 1
    return torch.where(inside, x.where(inside, 0).acos(), math.pi * (x < 0).to(x.dtype))


REFERENCES = {
    "polar": reference_polar,
    "real": torch.real,
    "cross": reference_cross,
    "acos": reference_acos,
}
CASES = {
    "polar": lambda: (torch.tensor([0.0, -2.0, 1.5]).double(), values(3, scale=7)),
    "polar broadcast": lambda: (values(2, 1), values(3)),
    "polar transposed": lambda: (values(2, 3).T, values()),
    "real": lambda: (complex_values(2, 2).T,),
    "real conjugate": lambda: (complex_values(3).conj(),),
    "real of real": lambda: (values(3),),
    "cross": lambda: (values(2, 3), values(3, 2).T, -1),
    "cross broadcast": lambda: (values(3, 1), values(2, 3, 2), -2),
    "cross broadcast along its axis": lambda: (values(2, 3), values(2, 1), 1),
    "cross conjugate": lambda: (complex_values(2, 3).conj(), complex_values(1, 3), 1),
    "acos": lambda: (values(2, 4)[:, ::2], False),
    "acos negated": lambda: (values(3, dtype=torch.complex128, scale=0.4).conj().imag, False),
    "acos conjugate": lambda: (complex_values(4).conj(), False),
    "acos saturated": lambda: (torch.tensor([-3, -0.9, 0, 0.4, 1.2]).double(), True),
}


class Case:
    def __init__(self, title):
        self.name = title.split()[0]
        self.arguments = CASES[title]()
        self.tensors = tuple(x for x in self.arguments if torch.is_tensor(x))
        self.attributes = self.arguments[len(self.tensors) :]

    def __call__(self, *tensors):
        return getattr(ft, self.name)(*tensors, *self.attributes)

    def reference(self, *tensors):
        return REFERENCES[self.name](*tensors, *self.attributes)

    def leaves(self):
        return tuple(x.detach().requires_grad_() for x in self.tensors)


@pytest.fixture(params=CASES)
def case(request):
    return Case(request.param)


def test_values(case):
    torch.testing.assert_close(case(*case.tensors), case.reference(*case.tensors))


def test_opcheck(case):
    op = getattr(ops, case.name).default
    report = torch.library.opcheck(op, (*case.leaves(), *case.attributes))
    assert set(report.values()) == {"SUCCESS"}


def test_first_and_second_derivatives_in_both_modes(case):
    assert torch.autograd.gradcheck(case, case.leaves(), check_forward_ad=True)
    assert torch.autograd.gradgradcheck(case, case.leaves(), check_fwd_over_rev=True)


@pytest.mark.parametrize("length", [0.0, -2.0])
def test_polar_gradient_at_zero_and_negative_lengths(length):
    r, angle = torch.tensor(length, requires_grad=True), torch.tensor(1.0, requires_grad=True)
    ft.real(ft.polar(r, angle)).backward()
    assert r.grad.item() == pytest.approx(0.5403023)
    assert angle.grad.item() == pytest.approx(-length * math.sin(1))


def test_polar_takes_a_number_in_the_dtype_of_the_tensor():
    x = values(3)
    torch.testing.assert_close(ft.polar(0.1, x), 0.1 * (1j * x).exp(), rtol=1e-15, atol=0)
    torch.testing.assert_close(ft.polar(x.float(), 0), x.cfloat())


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64])
def test_saturated_acos_is_flat_at_and_beyond_one(dtype):
    x = torch.tensor([-math.inf, -2, -1, 1, 1.5, math.inf], dtype=dtype, requires_grad=True)
    (first,) = torch.autograd.grad(ft.acos(x, saturate=True).sum(), x, create_graph=True)
    (second,) = torch.autograd.grad(first.sum(), x)
    _, tangent = torch.func.jvp(partial(ft.acos, saturate=True), (x,), (torch.ones_like(x),))
    assert first.tolist() == second.tolist() == tangent.tolist() == [0] * 6


def test_acos_gradient_does_not_hide_nan_or_a_pole():
    x = torch.tensor([1.0, 2.0, math.nan], requires_grad=True)
    (plain,) = torch.autograd.grad(ft.acos(x).sum(), x)
    (saturated,) = torch.autograd.grad(ft.acos(x, saturate=True).sum(), x)
    assert str(plain.tolist()) == "[-inf, nan, nan]"
    assert saturated[2].isnan()


@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_complex_acos_gradient_is_from_the_same_side_of_a_cut(zero):
    x = torch.tensor([-2.0, 2.0], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(
        lambda x: ft.acos(torch.complex(x, torch.full_like(x, zero))), x
    )


def jacfwd_twice(function):
    return torch.func.jacfwd(torch.func.jacfwd(function))


def jacrev_twice(function):
    return torch.func.jacrev(torch.func.jacrev(function))


def jacrev_of_jacfwd(function):
    return torch.func.jacrev(torch.func.jacfwd(function))


@pytest.mark.filterwarnings("error:There is a performance drop")
@pytest.mark.parametrize(
    "transform",
    [
        *(getattr(torch.func, name) for name in ("grad", "jacfwd", "hessian", "functionalize")),
        jacfwd_twice,
        jacrev_twice,
        jacrev_of_jacfwd,
    ],
)
def test_torch_func(transform):
    def loss(x, polar, real, cross, acos):
        turned = real(polar(x, acos(x, False)) * (1 + 2j))
        return (cross(turned, acos(2 * x, True), -1) * x).sum()

    x = values(2, 3)
    found = transform(lambda x: loss(x, ft.polar, ft.real, ft.cross, ft.acos))(x)
    expected = transform(lambda x: loss(x, *REFERENCES.values()))(x)
    assert expected.count_nonzero() > 0
    torch.testing.assert_close(found, expected)


@pytest.mark.filterwarnings("error:There is a performance drop")
def test_vmap_over_each_tensor(case):
    for place, x in enumerate(case.tensors):
        before, after = case.tensors[:place], case.tensors[place + 1 :]
        items = [x, x / 2, x / 3]
        axes = tuple(-1 if i == place else None for i in range(len(case.tensors)))
        found = torch.vmap(case, axes)(*before, torch.stack(items, -1), *after)
        expected = torch.stack([case.reference(*before, item, *after) for item in items])
        torch.testing.assert_close(found, expected)


def test_vmap_does_not_take_the_batch_for_the_axis_of_cross():
    with pytest.raises(ValueError, match="`axis` must name an axis of `a`"):
        torch.vmap(lambda a: ft.cross(a, a, -2))(torch.ones(3, 2))


def model(a, b):
    angle = ft.acos(ft.cross(a, b), saturate=True) + ft.acos(a / 2)
    return ft.real(ft.polar(b, angle)) + ft.real(ft.polar(0.5, a))


def reference_model(a, b):
    angle = reference_acos(reference_cross(a, b, -1), True) + (a / 2).acos()
    return b * angle.cos() + 0.5 * a.cos()


def assert_acts_as_the_model(function, rows):
    inputs = values(3, rows, scale=1.9).T.requires_grad_(), values(3).requires_grad_()
    found, expected = function(*inputs), reference_model(*inputs)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), inputs) for y in (found, expected)))


def test_one_compiled_graph_serves_every_size():
    graphs = []

    def backend(graph, inputs):
        graphs.append(graph)
        return torch._dynamo.lookup_backend("aot_eager")(graph, inputs)

    torch.compiler.reset()
    compiled = torch.compile(model, backend=backend, fullgraph=True, dynamic=True)
    for rows in (5, 8, 11):
        assert_acts_as_the_model(compiled, rows)
    (graph,) = graphs
    assert all(f"torch.ops.foothill.{name}" in graph.code for name in REFERENCES)


@pytest.mark.filterwarnings("ignore:Torchinductor does not support code generation for complex")
def test_default_compiler():
    torch.compiler.reset()
    # Its cache would hold the gradient formulas of an earlier run.
    with torch._functorch.config.patch(enable_autograd_cache=False):
        assert_acts_as_the_model(torch.compile(model, fullgraph=True), 5)


def test_export():
    class Model(torch.nn.Module):
        def forward(self, a, b):
            return model(a, b)

    sizes = ({0: torch.export.Dim("rows")}, None)
    program = torch.export.export(Model(), (values(4, 3), values(3)), dynamic_shapes=sizes)
    assert_acts_as_the_model(program.module(), 7)


def on(device, arguments):
    return [x.to(device) if torch.is_tensor(x) else x for x in arguments]


def outcome(function, arguments):
    try:
        result = function(*arguments)
    except (TypeError, ValueError) as error:
        return str(error)
    return result.dtype, result.shape, result.stride()


@pytest.mark.filterwarnings("ignore:ComplexHalf")
def test_fake_implementation_agrees_on_every_dtype():
    names = "bool uint8 int32 uint64 float8_e5m2 half bfloat16 float double chalf cfloat cdouble"
    refused = set()
    for dtype in names.split():
        x = torch.zeros(3, 3).to(getattr(torch, dtype)).T
        calls = [(ft.real, [x]), (ft.acos, [x]), (ft.acos, [x, True])]
        calls += [(f, [x, y]) for f in (ft.polar, ft.cross) for y in (x, torch.zeros(()))]
        for function, arguments in calls:
            real = outcome(function, arguments)
            assert outcome(function, on("meta", arguments)) == real
            refused.add(isinstance(real, str))
    assert refused == {False, True}


@pytest.mark.parametrize("device", ["cpu", "meta"])
@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ft.polar, [torch.ones(2), torch.ones(3)], "broadcast"),
        (ft.cross, [torch.ones(2, 3), torch.ones(4, 3)], "broadcast"),
        (ft.cross, [torch.ones(3, 2), torch.ones(3, 2)], r"size 3 .*\[3, 2\]"),
        (ft.cross, [torch.ones(1), torch.ones(3)], "size 3"),
        (ft.cross, [torch.ones(3), torch.ones(3), 1], "`axis` must"),
        (ft.cross, [torch.ones(3), torch.ones(2, 3), 0], "`axis` must be negative"),
        (ft.cross, [torch.ones(()), torch.ones(3)], "`axis` must"),
        (ft.real, [torch.ones([1] * 40)], "rank"),
        (ft.real, [[1.0]], r"real: `z` must be a tensor, but is \[1.0\]"),
        (ft.polar, [1.0, 2.0], "polar: `abs` must be a tensor, but is 1.0"),
        (ft.polar, [torch.ones(2), 1j], "polar: `angle` must be a tensor, but is 1j"),
    ],
)
def test_real_and_fake_implementations_refuse_bad_input(device, function, arguments, message):
    with pytest.raises((TypeError, ValueError, RuntimeError), match=message):
        function(*on(device, arguments))


def test_pose_example(capsys):
    with torch.random.fork_rng():
        runpy.run_path(str(Path(__file__).parents[2] / "examples/pose.py"), run_name="__main__")
    plain, saturated = capsys.readouterr().out.splitlines()
    assert int(re.fullmatch(r"torch.acos: NaN at step (\d+)", plain)[1]) > 10
    assert float(re.fullmatch(r"saturated acos: mean error of (\S+) degrees .*", saturated)[1]) < 1
