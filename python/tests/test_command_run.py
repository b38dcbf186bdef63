import math
import os
import pickle
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from extras import need
from test_command import command_in_empty_folder  # noqa: F401

import foothill
from foothill._command import slabs

X = np.arange(-6, 6, dtype=np.float32).reshape(4, 3) / 4


@pytest.fixture(autouse=True)
def x_files(command):
    np.save("x.npy", X)
    X.tofile("x.bin")


def assert_saved(expected, path="o.npy"):
    np.testing.assert_array_equal(np.load(path), expected, strict=True)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("polar 2.0 x.npy", 2 * np.exp(1j * X)),
        ("Polar -1e-3 x.npy", -1e-3 * np.exp(1j * X)),
        ("aclnnMuls x.npy -1+2j", X * (-1 + 2j)),
        ("maximum -inf x.npy", X),
        ("add 1 2", np.int64(3)),
        ("add x.npy --alpha -2 x.npy --threads 1", -X),
        ("acos x.npy --saturate", np.arccos(X.clip(-1, 1))),
        ("AcosSaturated x.npy", np.arccos(X.clip(-1, 1))),
        ("gelu -2.5", np.float64(-0.015524163314440337)),
        ("aclnnGelu -2.5", np.float64(-0.015084266089998582)),
        ("acos_affine x.npy 2 --b 1 --saturate", 2 * np.arccos(X.clip(-1, 1)) + 1),
        ("clip x.npy --max 0.5", X.clip(max=0.5)),
        ("clip x.npy -1 x.npy", X),
        ("div x.npy 0.5 --rounding-mode floor", X // 0.5),
        ("astype x.npy int8", X.astype(np.int8)),
        ("where x.npy 7 x.npy", np.where(X, 7, X)),
        ("nan_to_num nan --nan 3", np.float64(3)),
        ("square x.bin --dtype float32", X.ravel() ** 2),
        ("add x.bin x.npy --dtype FLOAT32 --shape -1,3", 2 * X),
        ("add x.bin:float32:12x1 x.bin --dtype float32", X.reshape(12, 1) + X.ravel()),
        ("ReduceSum x.npy", X.sum()),
        ("var x.npy --axis 0 --ddof 1 --keepdims", X.var(0, ddof=1, keepdims=True)),
        ("mean x.npy --axis -1,0 --result-dtype float64", X.mean(dtype=float)),
        ("sort x.npy 0 --descending", X[::-1]),
        ("take x.npy 2,0 --axis 1", X[:, [2, 0]]),
        ("put x.npy 0 9", np.float32([9, *X.flat[1:]]).reshape(4, 3)),
        ("index_put x.npy [0] --values 5", np.float32([[5] * 3, *X[1:]])),
        ("concat x.npy x.npy --axis 1", np.hstack([X, X])),
        ("einsum ij,kj x.npy x.npy", X @ X.T),
        ("pad x.npy 1 --mode edge", np.pad(X, 1, "edge")),
        ("multiply x.npy [1,2,3]", X * [1, 2, 3]),
        ("positive x.bin:>i4", np.frombuffer(X, ">i4").astype(np.int32)),
    ],
)
def test_results(command, line, expected):
    command(f"run {line} -o o.npy")
    np.testing.assert_allclose(np.load("o.npy"), expected, rtol=1e-6, strict=True)


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (23,), (5, 4), (2, 3, 11)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f4", ">f8", ">i2", ">c8"])
def test_every_layout_in_slabs(command, monkeypatch, shape, order, dtype):
    monkeypatch.setattr(slabs, "SLAB_ELEMENTS", 8)
    a = np.arange(math.prod(shape)).reshape(shape).astype(dtype, order=order)
    b = np.arange(math.prod(shape[1:2])).reshape(shape[1:2] + (1,) * len(shape[2:])).astype(dtype)
    np.save("a.npy", a)
    np.save("b.npy", b)
    command("run subtract a.npy b.npy -o o.npy")
    command("run subtract a.npy b.npy -o o.bin")
    assert_saved(np.asarray(a - b))
    assert np.load("o.npy").flags[f"{order}_CONTIGUOUS"]
    assert Path("o.bin").read_bytes() == (a - b).tobytes()


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize("order", "CF")
def test_cross_keeps_its_axis_whole(command, monkeypatch, axis, order):
    monkeypatch.setattr(slabs, "SLAB_ELEMENTS", 2)
    a, b = np.moveaxis(np.random.default_rng(0).integers(-9, 9, (2, 3, 5, 2)), 1, axis % 3 + 1)
    np.save("a.npy", a.copy(order))
    np.save("b.npy", b.copy(order))
    command("run LinalgCross a.npy b.npy -o o.npy" + ("" if axis < 0 else f" --axis {axis}"))
    assert_saved(np.cross(a, b, axis=axis))


def test_cross_broadcasts_a_lower_rank_across_slabs(command, monkeypatch):
    monkeypatch.setattr(slabs, "SLAB_ELEMENTS", 2)
    np.save("row.npy", X[0])
    command("run cross row.npy x.npy --axis -1 -o o.npy")
    assert_saved(np.cross(X[0], X))


def test_memory_does_not_grow_with_a_byte_swapped_file(command, monkeypatch):
    monkeypatch.setattr(slabs, "SLAB_ELEMENTS", 1 << 14)
    np.save("big.npy", np.ones(1 << 21, ">f8"))
    tracemalloc.start()
    command("run negative big.npy -o o.npy")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 << 20
    assert_saved(np.full(1 << 21, -1.0))


def test_bfloat16(command):
    bfloat16 = need("ml_dtypes").bfloat16
    assert command("run astype x.npy bfloat16 -o h.bin").out == "h.bin: bfloat16, shape 4x3\n"
    assert Path("h.bin").read_bytes() == (X.view(np.uint32) >> 16).astype(np.uint16).tobytes()
    command("run negative h.bin:bf16:4x3 -o h.npy")
    assert np.array_equal(np.load("h.npy").view(bfloat16), -X)
    assert "h.npy:bfloat16" in command("run sin h.npy -o o.npy", status=1).err
    command("run astype h.npy:bfloat16 float32 -o o.npy")
    assert_saved(-X)


def test_bfloat16_without_ml_dtypes(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    assert "pip install ml_dtypes" in command("run sin x.bin:bfloat16 -o o.npy", status=1).err


def test_archives_in_and_out(command):
    np.savez_compressed("one.npz", X)
    np.savez("two.npz", a=X, b=-X)
    command("run add one.npz two.npz:b -o o.npy")
    assert_saved(0 * X)
    command("run topk two.npz:a 1 --no-largest -o best.npz")
    with np.load("best.npz") as best:
        assert best["values"].tolist() == X[:, :1].tolist()
        assert best["indices"].tolist() == [[0]] * 4


def test_a_small_result_is_printed(command):
    assert command("run sum x.npy").out == "-1.5\n"
    assert command("run divide 1,2 3").out == f"[{1 / 3} {2 / 3}]\n"
    assert command("run aminmax x.npy").out == "min:\n-1.5\nmax:\n1.25\n"
    assert "-o must be given" in command("run tile x.npy 100", status=2).err


def test_a_name_may_have_colons(command):
    X.tofile("12:30.bin")
    command("run positive 12:30.bin:float32:4x3 -o o.npy")
    assert_saved(X)


def test_engine(command):
    with foothill.engine("cpu"):
        assert command("run polar 1.0 x.npy --engine aicore -o o.npy").err == ""
        assert "it ran on cpu" in command("run erf x.npy --engine aicore -o e.npy").err
    np.testing.assert_allclose(np.load("o.npy"), np.exp(1j * X), rtol=1e-6)


@pytest.mark.parametrize(
    ("line", "status", "text"),
    [
        ("sin absent.npy", 1, "cannot read absent.npy: No such file"),
        ("sin .", 1, "is a folder"),
        ("sin fifo", 1, "is a pipe"),
        ("sin objects.npy", 1, "pickled objects"),
        ("sin pickle.npy", 1, "must start with a .npy header"),
        ("sin words.npy", 1, "but has <U1"),
        ("sin both.npz", 1, "be followed by :NAME"),
        ("sin both.npz:x", 1, "but has ['arr_0', 'arr_1']"),
        ("sin cut.npz", 1, "must be a .npz file"),
        ("sin model.bin --dtype uint8", 1, "is a zip archive"),
        ("sin weights.bin --dtype uint8", 1, "is a safetensors file"),
        ("sin pickle.bin --dtype uint8", 1, "is a pickle"),
        ("sin table.bin --dtype uint8", 1, "is text"),
        ("aclnnMedian x.npy", 2, "must be named median"),
        ("sin sound.wav --dtype uint8", 1, "is named .wav"),
        ("astype x.npy >f4", 2, "the machine's byte order"),
        ("topk x.npy 2", 2, "must be a .npz file for the 2 results"),
        ("sum x.npy --axis 2", 1, "`axis` must be in [-2, 1]"),
        ("sum x.npy --axis rows", 1, "`axis` must be an integer"),
        ("sin table.csv --dtype float32", 1, "is named .csv"),
        ("sin x.npy:int32", 1, "must agree"),
        ("sin x.bin:float32:5x3", 1, "must have 60 bytes for float32 with shape 5x3, but has 48"),
        ("sin x.bin:float32:-1x5", 1, "a multiple of 20 bytes"),
        ("add x.npy x.bin:float32", 1, "`x1` [4, 3] and `x2` [12]"),
        ("cross x.bin:float32 x.bin:float32", 1, "12"),
        ("cross x.npy x.npy --axis 2", 1, "`axis`"),
        ("gcd x.npy x.npy", 1, "float32"),
        ("sin x.bin", 2, "needs a dtype"),
        ("sin x.bin --dtype flaot32", 2, "did you mean float32?"),
        ("sin x.bin:float32 --shape 4y3", 2, "--shape must be"),
        ("sin x.npy --dtype float64", 2, "must describe a raw input"),
        ("sin x.npy --format raw --saturate", 2, "sin takes x, but got --saturate"),
        ("polar x.npy", 2, "`angle` is missing"),
        ("add x.npy 1 2", 2, "but got 3 operands"),
        ("round x.npy 1 --decimals 2", 2, "both"),
        ("round x.npy --decimals 1.5", 2, "`decimals` must be an integer, but is '1.5'"),
        ("divide x.npy 2 --rounding-mode up", 2, "trunc or floor"),
        ("zeros 3", 2, "from Python"),
    ],
)
def test_refusals_write_nothing(command, line, status, text):
    os.mkfifo("fifo")
    np.save("objects.npy", np.array([{}]))
    np.save("words.npy", np.array(["a"]))
    np.savez("both.npz", X, X)
    Path("cut.npz").write_bytes(Path("both.npz").read_bytes()[:-30])
    Path("model.bin").write_bytes(Path("both.npz").read_bytes())
    Path("weights.bin").write_bytes((8).to_bytes(8, "little") + b'{"x":{}}')
    Path("pickle.bin").write_bytes(pickle.dumps([1.0], 2))
    Path("table.bin").write_text("a,b\n1,2\n")
    Path("sound.wav").write_bytes(bytes(8))
    Path("pickle.npy").write_bytes(pickle.dumps(X))
    Path("table.csv").write_text("1,2\n")
    before = set(Path().iterdir())
    assert text in command(f"run {line} -o o.npy", status=status).err
    assert set(Path().iterdir()) == before


def test_every_truncation_is_refused(command):
    whole = Path("x.npy").read_bytes()
    for size in [*range(12), *range(12, len(whole), 7), len(whole) - 1]:
        Path("cut.npy").write_bytes(whole[:size])
        expected = "truncated" if size >= 6 else "header"
        assert expected in command("run sin cut.npy -o o.npy", status=1).err
