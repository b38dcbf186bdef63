"""Which objects count as arrays, and what is copied, allocated and freed."""

import gc
import resource
import sys
import tracemalloc
import weakref
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from extras import need
from numpy.testing import assert_allclose, assert_array_equal

import foothill
from foothill import _native


class Exporter:
    """An array that has nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class StandardArray(Exporter):
    def __array_namespace__(self):
        return type("Namespace", (), {"asarray": StandardArray})


def test_dlpack_is_read_and_written_in_place():
    x, out = np.arange(6.0)[::-2], np.zeros(3)
    assert_array_equal(foothill.negative(Exporter(x)), -x)
    foothill.negative(Exporter(x), out=Exporter(out))
    assert_array_equal(out, -x)


def test_the_result_is_of_the_inputs_library():
    result = foothill.add(StandardArray(np.ones(2)), 1)
    assert type(result) is StandardArray
    assert_array_equal(result.array, [2, 2])


def test_another_device_is_refused():
    class OnGpu(Exporter):
        def __dlpack_device__(self):
            return 2, 0

    with pytest.raises(ValueError, match="sin: `x` must be on the CPU"):
        foothill.sin(OnGpu(np.ones(2)))


def test_a_memory_map_is_an_array(tmp_path):
    mapped = np.lib.format.open_memmap(tmp_path / "x.npy", "w+", float, (3,))
    assert foothill.add(mapped, 1, out=mapped) is mapped
    assert_array_equal(np.load(tmp_path / "x.npy"), [1, 1, 1])


class WithUnits(np.ndarray):
    def __array_ufunc__(self, *args, **kwargs):
        return NotImplemented


@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        (np.ma.masked_array([1.0], [True]), TypeError, "MaskedArray, whose class, mask"),
        (np.ones(1).view(WithUnits), TypeError, "WithUnits"),
        (np.ones(1, np.longdouble), TypeError, "at most double precision, but has float128"),
        (np.array(["a"]), TypeError, "but has <U1"),
        (np.ones(1, "M8[s]"), TypeError, "but has datetime64"),
        (np.ones(1, ml_dtypes.float8_e5m2), TypeError, "but has float8_e5m2"),
        (np.ones((1,) * 9), ValueError, "rank 8 or less, but shape .* has rank 9"),
        ([[1], [1, 2]], ValueError, "must be convertible to an array"),
        ({1: 2}, TypeError, "an array or a number, but is {1: 2}"),
        (None, TypeError, "an array or a number, but is None"),
    ],
)
def test_what_is_no_plain_array_is_refused(value, error, message):
    with pytest.raises(error, match=f"add: `x2` .*{message}"):
        foothill.add(np.ones(1), value)


def test_a_result_that_memory_cannot_hold_is_refused():
    column = np.broadcast_to(np.float32(1), (1 << 24, 1))
    with pytest.raises(MemoryError):
        foothill.add(column, column.T)


def test_a_result_has_its_inputs_order_of_axes():
    x = np.ones((2, 3, 4, 5)).transpose(0, 3, 1, 2)
    assert foothill.add(np.ones(4), x).strides == x.strides
    assert foothill.sin(x[::-1, :, :, ::2]).strides == np.sin(x[::-1, :, :, ::2]).strides


def peak_rise(function):
    """Of the process's resident memory, in MiB."""

    def mebibytes(field):
        status = Path("/proc/self/status").read_text()
        return int(status.partition(field)[2].split()[0]) / 1024

    Path("/proc/self/clear_refs").write_text("5")
    before = mebibytes("VmRSS:")
    function()
    return mebibytes("VmHWM:") - before


COUNT = 12_000_000  # As float32, more than the C library keeps of freed memory.


def test_no_view_or_dtype_is_copied():
    unaligned = np.ones(4 * COUNT + 1, np.uint8)[1:].view(np.float32)
    unaligned.flags.writeable = False
    out = np.ones(COUNT)
    assert peak_rise(lambda: out + 1) > 80
    for x in (unaligned, np.ones(2 * COUNT, np.int32)[::-2], Exporter(np.ones(COUNT, np.float32))):
        assert peak_rise(lambda x=x: foothill.add(x, out, out=out)) < 20


def test_no_lazy_tensor_is_copied():
    torch = need("torch")
    z = torch.full((COUNT,), 1 + 2j).conj()
    out = torch.ones(COUNT)
    assert peak_rise(lambda: foothill.imag(z, out=out)) < 20
    assert peak_rise(lambda: foothill.add(z.imag, out, out=out)) < 20
    assert (out == -4).all()


@pytest.mark.parametrize("kibibytes", [64, 512, 1900])
def test_results_of_middling_size_come_without_fresh_pages(kibibytes):
    x = np.ones(kibibytes << 7)

    def faults():
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        results = [foothill.negative(x) for _ in range(50)]
        assert all(result[-1] == -1 for result in results)
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    faults()
    assert faults() < 50


def test_a_large_result_is_reused_once_it_is_freed_and_not_before():
    x = np.ones(1 << 20)
    view = foothill.add(x, 1)[::2]
    for _ in range(3):
        foothill.add(x, 2)
    faults = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    addresses = {foothill.add(x, 2).ctypes.data for _ in range(50)}
    assert resource.getrusage(resource.RUSAGE_SELF).ru_minflt - faults < 50
    assert len(addresses) == 1
    assert (view == 2).all()


def traced_bytes_in_use():
    gc.collect()
    # Python's cache of attributes holds names that NumPy makes anew for each lookup. How many
    # depends on their addresses, and so differs from run to run.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    return tracemalloc.get_traced_memory()[0]


def test_calls_keep_nothing_alive():
    x = np.ones(8)
    fused = foothill.fuse(lambda a, k: (a * k, a + 1))

    def calls(count):
        for i in range(count):
            foothill.add(x, np.float64(i), out=foothill.sin(x))
            fused(x, float(i))
            with pytest.raises(ValueError, match="broadcast"):
                foothill.add(x, x[:3])

    calls(10)
    gc.collect()
    references = sys.getrefcount(x)
    tracemalloc.start()
    calls(2000)
    grown = traced_bytes_in_use()
    tracemalloc.stop()
    assert grown < 2000 * 4  # The smallest object has 16 bytes.
    assert sys.getrefcount(x) == references


def test_a_fused_function_is_freed_with_what_it_captured():
    def make():
        weights = np.ones(3)
        fused = foothill.fuse(lambda x: x * weights)
        fused(weights)
        return weakref.ref(weights)

    captured = make()
    gc.collect()
    assert captured() is None


def test_tensors_that_are_not_plain_memory_are_refused():
    torch = need("torch")
    for tensor, message in [
        (torch.ones(2, device="meta"), "must be on the CPU, but is on meta"),
        (torch.ones(2).to_sparse(), "must be a dense tensor"),
        (torch.ones(2, dtype=torch.float8_e5m2), "but has torch.float8_e5m2"),
        (torch.ones((1,) * 9), "rank 8 or less"),
    ]:
        with pytest.raises((TypeError, ValueError), match=f"sin: `x` .*{message}"):
            foothill.sin(tensor)


@pytest.mark.parametrize("count", [0, 5, 100_000])
def test_tensors_also_pass_through_capsules_as_before_pytorch_2_10(count):
    torch = need("torch")
    x = torch.linspace(0, 1, 2 * count)[::2]
    foothill.sin(x)
    _native.bind_torch(torch, use_exchange=False)
    try:
        z = foothill.polar(2.0, x)
        assert_allclose(foothill.imag(z.conj()), -2 * x.sin(), rtol=1e-6)
        assert_array_equal(foothill.less(x, 0.5), x < 0.5)
    finally:
        _native.bind_torch(torch)


def test_a_cycle_through_a_cached_graph_is_collected():
    torch = need("torch")

    def make():
        weight = torch.ones(1)
        weight.user = foothill.fuse(lambda x: x * weight)
        weight.user(torch.ones(1))
        return weakref.ref(weight)

    captured = make()
    gc.collect()
    assert captured() is None


def test_a_list_beside_a_double_tensor_is_not_rounded():
    torch = need("torch")
    assert foothill.multiply(torch.ones(2).double(), [0.1, 1e300]).tolist() == [0.1, 1e300]
    assert foothill.multiply(torch.ones(1), [0.1]).dtype == torch.float32
    assert foothill.multiply(torch.ones(1), [1j]).dtype == torch.complex64


def test_an_integer_is_not_wrapped_by_a_library_of_32_bits():
    class Narrow(Exporter):
        dtype = "int32"

        def __array_namespace__(self):
            return type("Namespace", (), {"asarray": lambda x: Narrow(x.astype(np.int32))})

    one = Narrow(np.ones(1, np.int32))
    assert foothill.add(one, [1]).array == 2
    with pytest.raises(ValueError, match=r"must fit in the int32 .* but needs int64"):
        foothill.add(one, [2**40])


def test_multiply_each_writes_nothing_if_a_later_output_is_refused():
    first = np.zeros(3)
    with pytest.raises(ValueError, match="`out` must have shape"):
        foothill.multiply_each([np.ones(3)] * 2, 2, out=[first, np.zeros(2)])
    assert not first.any()
