"""`foothill test` on one operator, whose attributes switch faults on."""

import io
import json
import os
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from test_command import PROGRAM

from foothill._command import main

HOST = """
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(Plan)
TILING_DATA_FIELD_DEF(int64_t, length);
TILING_DATA_FIELD_DEF(int64_t, fault);
TILING_DATA_FIELD_DEF(int64_t, at);
TILING_DATA_FIELD_DEF(int64_t, has_bias);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Faulty, Plan)
static ge::graphStatus Tile(gert::TilingContext* context) {
  Plan plan;
  plan.set_length(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  plan.set_fault(*context->GetAttrs()->GetInt(0));
  plan.set_at(*context->GetAttrs()->GetInt(1));
  plan.set_has_bias(context->GetOptionalInputDesc(1) != nullptr);
  if (plan.get_fault() == 8 && plan.get_length() % 8 != 0) return ge::GRAPH_FAILED;
  plan.SaveToBuffer(context->GetRawTilingData()->GetData(), plan.GetDataSize());
  context->GetRawTilingData()->SetDataSize(plan.GetDataSize());
  return context->SetBlockDim(plan.get_fault() == 9 && plan.get_length() < 8 ? 0 : 5);
}
}
namespace ops {
struct Faulty : OpDef {
  explicit Faulty(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
    Input("more").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
    Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Output("count").ParamType(REQUIRED).DataType({ge::DT_INT32});
    Attr("fault").AttrType(OPTIONAL).Int(0);
    Attr("at").AttrType(OPTIONAL).Int(0);
    SetInferShape([](gert::InferShapeContext* context) {
      *context->GetOutputShape(0) = *context->GetInputShape(0);
      *context->GetOutputShape(1) = *context->GetInputShape(0);  // Sloppy: it has one element.
      return ge::GRAPH_SUCCESS;
    });
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Faulty);
}
"""
KERNEL = """
#include <csignal>
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void faulty(GM_ADDR x, GM_ADDR bias, GM_ADDR more, GM_ADDR z,
                                             GM_ADDR count, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  constexpr int64_t kTile = 200;
  if (plan.fault == 3 && plan.length > plan.at) printf("last words\\n"), raise(SIGSEGV);
  for (volatile bool spins = plan.fault == 4; spins;) {}
  ListTensorDesc list(more);
  float sum = plan.has_bias ? *reinterpret_cast<float*>(bias) : 0;
  for (uint32_t i = 0; i < list.GetSize(); ++i) sum += *list.GetDataPtr<float>(i);
  *reinterpret_cast<int32_t*>(count) = list.GetSize();
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<float*>(x));
  to.SetGlobalBuffer(reinterpret_cast<float*>(z));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> ins;
  TQue<TPosition::VECOUT, 1> outs;
  pipe.InitBuffer(ins, 1, 4096);  // Larger than a tile, so that it does not give the tile away.
  pipe.InitBuffer(outs, 1, 4096);
  for (int64_t at = GetBlockIdx() * kTile; at < plan.length; at += GetBlockNum() * kTile) {
    const uint32_t n = min(kTile, plan.length - at);
    const bool is_hit = at <= plan.at && plan.at < at + n;
    if (plan.fault == 2 && is_hit) continue;
    const DataCopyExtParams row = {1, n * 4, 0, 0, 0};
    LocalTensor<float> in = ins.AllocTensor<float>(), out = outs.AllocTensor<float>();
    DataCopyPad(in, from[at], row, {});
    if (plan.fault != 5) ins.EnQue(in), in = ins.DeQue<float>();
    if (plan.fault == 6) Reciprocal(out, in, n);
    Adds(out, in, sum, n);
    if (plan.fault == 1 && is_hit) out.SetValue(plan.at - at, 1000);
    if (plan.fault == 7 && at > 0 && n == 1) out.SetValue(0, 1000);
    ins.FreeTensor(in);
    outs.EnQue(out);
    out = outs.DeQue<float>();
    DataCopyPad(to[at], out, row);
    outs.FreeTensor(out);
  }
}
"""
GOLDEN = """
import os

def golden(x, bias, more):
    x += sum(item[0] for item in more) + (0 if bias is None else bias[0])
    return x, len(more)

def with_a_gap(x, bias, more, at):
    z, count = golden(x, bias, more)
    z[at : at + 200] = 0
    return z, count

def raising(x, bias, more):
    print("<\\x1b[2J&>")
    raise ValueError("]]> \\x00 \\ud800")

def leaving(x, bias, more):
    os._exit(0)

def miscased(x, bias, more, At=0):
    return golden(x, bias, more)

def short(x, bias, more):
    return x
"""
WRONG, GAP, CRASH, HANG, RACE, WARNING, LONE_TAIL, ALIGNED_ONLY, NO_BLOCKS = range(1, 10)
ODD_NAME = '<a b="c">&\x1b[31m\n'


def floats(*shape, **more):
    return {"dtype": "float32", "shape": list(shape), **more}


def case(name, fault=0, at=0, *, x=None, z=None, inputs=None, **more):
    return {
        "name": name,
        "inputs": {"x": x or floats(1500), "more": [floats(1)], **(inputs or {})},
        "outputs": {"count": {"shape": [1]}, "z": z or {}},
        "attributes": {"fault": fault, "at": at},
        **more,
    }


@pytest.fixture(scope="module", autouse=True)
def shared_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOOTHILL_CACHE", str(tmp_path_factory.getbasetemp() / "cases-cache"))
        yield


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Faulty")
    for name, text in {"op_host": HOST, "op_kernel": KERNEL}.items():
        (folder / name).mkdir()
        (folder / name / "faulty.cpp").write_text(text)
    return folder


def write_cases(folder, cases):
    (folder / "golden.py").write_text(GOLDEN)
    content = {"version": 1, "golden": "golden.py:golden", "cases": cases}
    (folder / "cases.json").write_text(json.dumps(content))
    return folder / "cases.json"


def run(folder, *words):
    reports = ("--json", folder / "out.json", "--junit", folder / "out.xml")
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main(["test", *map(str, (*words, *reports))])
    assert (folder / "out.json").exists(), err.getvalue()
    report = json.loads((folder / "out.json").read_text())
    return SimpleNamespace(
        status=status,
        out=out.getvalue(),
        report=report,
        cases={entry["name"]: entry for entry in report["cases"]},
        xml=ElementTree.parse(folder / "out.xml").getroot(),
    )


@pytest.fixture(scope="module")
def ran(faulty, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    np.save(folder / "x.npy", np.asfortranarray(np.arange(6, dtype=">f4").reshape(2, 3)))
    np.arange(10, 16, dtype=np.float32).tofile(folder / "z.bin")
    np.save(folder / "count.npy", [1])
    stored = case("files", x={"file": "x.npy"}, golden="golden.py:raising")
    stored["inputs"]["more"] = [{"dtype": "float", "values": [10]}]
    stored["outputs"] = {
        "z": {"file": "z.bin", "dtype": "float"},
        "count": {"file": "count.npy", "shape": [1]},
    }
    cases = [
        case("wrong", WRONG, 1 * 500 + 123, x=floats(3, 500)),
        case("excused", WRONG, 3, err_threshold=[1e-4, 1e-3]),
        case("not excused", WRONG, 3, err_threshold=[1e-4, 1e-4]),
        case("gap", GAP, 400, x=floats(1500, special=True), tolerance={"ulp": 1, "share": 0.9}),
        case("zeroed", GAP, 400, z={"zeroed": True}, golden="golden.py:with_a_gap"),
        case("zeroed and wrong", GAP, 400, z={"zeroed": True}),
        case("crash", CRASH),
        case("hang", HANG, timeout=1),
        case("race", RACE),
        case("warning", WARNING),
        case("refused", ALIGNED_ONLY),
        case(ODD_NAME, golden="golden.py:raising"),
        case("leaving", golden="golden.py:leaving"),
        case("short", golden="golden.py:short"),
        case("misspelt", golden="golden.py:goldne"),
        case("sloppy", outputs={}),
        case("lists", inputs={"bias": floats(1), "more": [floats(1), floats(2), floats(3)]}),
        case("special", x=floats(99, special=True), inputs={"bias": None}),
        case("empty", x=floats(0, 3)),
        stored,
    ]
    return run(folder, faulty, "--cases", write_cases(folder, cases))


def test_each_case_has_its_own_fate(ran):
    assert ran.status == 1
    assert {name: entry["fault"] for name, entry in ran.cases.items()} == {
        **dict.fromkeys(["excused", "zeroed", "warning", "lists", "special", "empty", "files"]),
        **dict.fromkeys(["wrong", "not excused", "gap", "zeroed and wrong"], "mismatch"),
        **dict.fromkeys(["crash", "leaving"], "crash"),
        **dict.fromkeys([ODD_NAME, "short", "misspelt"], "golden"),
        "hang": "timeout",
        "race": "checker",
        "refused": "refused",
        "sloppy": "shape",
    }
    assert (ran.report["passed"], ran.report["failed"]) == (7, 13)


def test_the_worst_element_has_its_core(ran):
    z, count = ran.cases["wrong"]["outputs"]
    assert (z["misses"], z["worst"]["index"], z["worst"]["got"]) == (1, [1, 123], "1000.0")
    assert z["worst"]["core"] == 623 // 200
    assert count["passed"]
    assert "z[1, 123] = 1000.0, expected" in ran.out
    assert "written by core 3" in ran.out


def test_no_share_and_no_nan_excuses_an_unwritten_element(ran):
    z = ran.cases["gap"]["outputs"][0]
    assert (z["unwritten"], z["misses"], z["worst"]["index"]) == (200, 0, [400])
    assert "first unwritten: z[400]" in ran.out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("crash", "the operator crashed with signal 11"),
        ("hang", "the operator was still running at the time limit, 1 s"),
        ("leaving", "the golden function ended its process with status 0"),
        ("short", "must return a tuple of z, count"),
        ("misspelt", "cases[14].golden: golden.py must have a function goldne"),
        ("sloppy", "count is expected to have shape [], but has [1500]"),
    ],
)
def test_a_failure_says_why(ran, name, text):
    assert text in ran.cases[name]["message"]
    assert text in ran.out


def test_source_lines_are_shown(ran):
    line = KERNEL.splitlines().index("    Adds(out, in, sum, n);") + 1
    assert f"op_kernel/faulty.cpp:{line} | Adds(out, in, sum, n);" in ran.out
    assert "error[pipe-race]" in ran.out
    assert "warning[approximate]" in ran.out
    assert "in raising" in ran.out
    assert ran.cases["crash"]["printed"] == "last words\n"


def test_text_stays_text(ran):
    assert all(line.isprintable() for line in ran.out.split("\n"))
    escaped = r'<a b="c">&\x1b[31m\n'
    assert f"FAIL  {escaped}" in ran.out
    tests = {test.get("name"): test for test in ran.xml.iter("testcase")}
    assert tests[escaped].find("failure").get("message").endswith(r"]]> \x00 \ud800")
    assert tests[escaped].find("system-out").text == r"<\x1b[2J&>"
    assert len(tests) == int(ran.xml[0].get("tests")) == 20
    assert len(list(ran.xml.iter("failure"))) == int(ran.xml[0].get("failures")) == 13


@pytest.fixture(scope="module")
def swept(faulty, tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    cases = [
        case("tail", LONE_TAIL, x=floats(4, 25)),
        case("same", LONE_TAIL, x=floats(64)),
        case("fixed", LONE_TAIL, 1, sweep=False),
        case("rows", x=floats(3, 16), sweep_axis=0),
        case("aligned", ALIGNED_ONLY, x=floats(64)),
        case("idle", NO_BLOCKS, x=floats(64)),
        case("warned", WARNING, x=floats(64)),
        case("far", WRONG, 1234, x=floats(100_000)),
    ]
    return run(folder, faulty, "--cases", write_cases(folder, cases), "--sweep")


def lengths(swept, name, *statuses):
    found = ((key.partition(", length "), entry) for key, entry in swept.cases.items())
    return {int(n) for (base, _, n), x in found if n and base == name and x["status"] in statuses}


def test_a_sweep_finds_the_tile_and_the_cores(swept):
    assert "tail, other lengths  (tiles of 200, 5 cores)" in swept.out
    assert lengths(swept, "tail", "passed") >= {1, 4, 5, 6, 7, 8, 9, 199, 200, 999, 1000}
    assert lengths(swept, "tail", "failed") == {201, 401, 1001}
    assert swept.cases["tail"]["status"] == "passed"
    assert swept.status == 1


def test_a_warning_is_shown_once(swept):
    assert swept.out.count("warning[approximate]") == 1
    assert swept.cases["warned, length 9"]["reports"][0]["name"] == "approximate"


def test_what_a_sweep_changes(swept):
    assert swept.cases["tail, length 9"]["inputs"]["x"][0]["shape"] == [1, 9]
    assert swept.cases["rows, length 9"]["inputs"]["x"][0]["shape"] == [9, 16]
    assert not any(name.startswith(("same,", "fixed,")) for name in swept.cases)


def test_lengths_that_the_operator_refuses_are_skipped(swept):
    assert lengths(swept, "aligned", "skipped") >= {1, 7, 9, 201}
    assert lengths(swept, "aligned", "passed") >= {8, 200}
    assert not lengths(swept, "aligned", "failed")
    assert len(list(swept.xml.iter("skipped"))) == swept.report["skipped"]


def test_a_tiling_that_breaks_is_no_refusal(swept):
    assert lengths(swept, "idle", "failed") == {1, 4, 5, 6, 7}


def test_a_golden_function_that_is_misnamed_or_misnames_fails(faulty, tmp_path):
    cases = [case("module", golden="golden:golden"), case("at", golden="golden.py:miscased")]
    ran = run(tmp_path, faulty, "--cases", write_cases(tmp_path, cases))
    assert "is written as golden.py" in ran.cases["module"]["message"]
    assert "calls it `At`" in ran.cases["at"]["message"]


def test_results_do_not_overwrite_the_golden_function(faulty, tmp_path):
    cases, golden = write_cases(tmp_path, [case("one")]), tmp_path / "golden.py"
    assert main(["test", str(faulty), "--cases", str(cases), "--json", str(golden)]) == 2
    assert golden.read_text() == GOLDEN


def test_cases_below_an_operator_never_test_a_built_in_of_its_name(faulty, capsys):
    (folder := faulty / "tests").mkdir()
    cases = [{"name": "one", "inputs": {"x": floats(8)}}]
    content = {"version": 1, "operator": "Acos", "golden": "numpy:arccos", "cases": cases}
    (folder / "cases.json").write_text(json.dumps(content))
    assert main(["test", str(folder / "cases.json")]) == 1
    assert "Faulty" in capsys.readouterr().err


def test_a_failure_shrinks_to_the_shortest_length(swept):
    assert swept.cases["far"]["shrunk"]["inputs"]["x"][0]["shape"] == [1235]
    assert "shrunk to float32 1235, 1:" in swept.out


def test_polar_comes_with_cases(tmp_path):
    chosen = ("--case=SMALL", "--case=two-way broadcast", "--case=high rank unaligned")
    ran = run(tmp_path, "aclnnPolar", *chosen)
    assert (ran.status, ran.report["passed"]) == (0, 3)
    for entry in ran.cases.values():
        (out,) = entry["outputs"]
        assert 0 < out["worst"]["error"] < 1e-5
        assert out["worst"]["core"] in range(48)


def test_a_file_may_name_a_built_in(tmp_path):
    cases = [
        {"name": "right", "inputs": {"x": floats(5000)}},
        {"name": "wrong", "inputs": {"x": floats(5000)}, "golden": "numpy:arcsin"},
        {"name": "double", "inputs": {"x": floats(5, dtype="double")}},
    ]
    content = {"version": 1, "operator": "ACOS", "golden": "numpy:arccos", "cases": cases}
    (tmp_path / "Cases.JSON").write_text(json.dumps(content))
    ran = run(tmp_path, tmp_path)
    assert [entry["status"] for entry in ran.cases.values()] == ["passed", "failed", "passed"]
    assert ["ran on the CPU" in entry["note"] for entry in ran.cases.values()] == [0, 0, 1]


def test_a_hung_kernel_ends_with_the_command(faulty, tmp_path):
    cases = write_cases(tmp_path, [case("first"), case("hang", HANG)])
    command = [*PROGRAM, "test", faulty, "--cases", cases, "--junit", tmp_path / "out.xml"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"PASS  first")
        (child,) = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        process.terminate()
    with pytest.raises(ProcessLookupError):
        os.kill(int(child), 0)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cases.json", "golden.py"]


FLAGS_HOST = """
#include "register/op_def_registry.h"
namespace ops {
struct Flags : OpDef {
  explicit Flags(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT8});
    Output("spare").ParamType(OPTIONAL).DataType({ge::DT_INT8});
    Output("flags").ParamType(DYNAMIC).DataType({ge::DT_BOOL});
    AICore().SetTiling([](gert::TilingContext* context) { return context->SetBlockDim(1); });
  }
};
OP_ADD(Flags);
}
"""
FLAGS_KERNEL = """
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
extern "C" __global__ __aicore__ void flags(GM_ADDR x, GM_ADDR spare, GM_ADDR out,
                                            GM_ADDR, GM_ADDR) {
  if (spare != nullptr) *spare = *x;
  AscendC::ListTensorDesc list(out);
  for (uint32_t i = 0; i < list.GetSize(); ++i) {
    AscendC::GlobalTensor<uint8_t> flag;
    flag.SetGlobalBuffer(list.GetDataPtr<uint8_t>(i));
    flag.SetValue(0, 1);
  }
}
"""


def test_list_and_optional_outputs_with_no_inference(tmp_path):
    for name, text in {"op_host": FLAGS_HOST, "op_kernel": FLAGS_KERNEL}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "flags.cpp").write_text(text)
    (tmp_path / "golden.py").write_text("def f(x): return x[0], [[True], [True] * len(x)]")
    one, two = ({"x": {"dtype": "int8", "values": values}} for values in ([7], [7, 8]))
    cases = [
        {"name": "all", "inputs": one},
        {"name": "no spare", "inputs": one, "outputs": {"spare": None, "flags": [{}, {}]}},
        {"name": "half", "inputs": two},
    ]
    content = {"version": 1, "golden": "golden.py:f", "cases": cases}
    (tmp_path / "cases.json").write_text(json.dumps(content))
    ran = run(tmp_path, tmp_path)
    assert [entry["message"] for entry in ran.cases.values()] == [
        "",
        "",
        "flags[1] has 2 elements: 1 never written",
    ]
    assert [x["output"] for x in ran.cases["all"]["outputs"]] == ["spare", "flags[0]", "flags[1]"]
    assert [x["worst"]["core"] for x in ran.cases["no spare"]["outputs"]] == [0, 0]
