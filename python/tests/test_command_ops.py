import json
import sys

from test_command import command_in_empty_folder  # noqa: F401

from foothill._declarations import ARRAY_OPERATORS, C_OPERATORS, OPERATORS


def test_json_has_every_operator_and_the_kernels_of_the_manual(command):
    records = {record["c_name"]: record for record in json.loads(command("ops --json").out)}
    assert records.keys() == OPERATORS.keys() | ARRAY_OPERATORS.keys() | C_OPERATORS.keys()
    assert records["Acos"]["engines"]["cpu"]["max_ulp"]["float"] == 1
    assert records["Acos"]["engines"]["aicore"]["max_ulp"] == {"half": 0.501, "float": 2}
    kernels = {
        name: set(record["engines"].get("aicore", {}).get("dtypes", ())) - {"bfloat16"}
        for name, record in records.items()
    }
    assert kernels["Polar"] == {"float32"}
    assert kernels["Real"] == {"complex64", "float16", "float32"}
    assert kernels["Sin"] == kernels["IsClose"] == {"float16", "float32"}
    assert kernels["LinalgCross"] == {"float16", "float32", "int8", "int16", "int32", "uint8"}
    assert kernels["DivMod"] == kernels["Erf"] == kernels["Eye"] == set()


def test_table(command):
    rows = [" ".join(line.split()) for line in command("ops aclnnPOLAR anglev2").out.splitlines()]
    assert rows[:5] == [
        "OPERATOR C NAME ENGINE HALF FLOAT DOUBLE COMPLEX DTYPES",
        "angle AngleV2 cpu 0.501 2 2 parts all",
        "polar Polar cpu - 2.5 2.5 - f32 f64",
        "polar Polar aicore - 2.5 - - f32",
        "",
    ]


def test_array_operators_have_a_table_of_their_own(command):
    rows = [
        " ".join(line.split())
        for line in command("ops argsort inverse hardtanhback").out.splitlines()
    ]
    assert rows == [
        "ARRAY OPERATOR C NAME DTYPES ERROR",
        "argsort Argsort bool int float -",
        "inv Inverse all that of a factorisation",
        "- HardtanhBackward float -",
    ]


def test_a_filter_shows_what_the_ulp_is_of(command):
    assert "ULP of abs(k * acos(x)) + abs(b)" in command("ops affine").out


def test_without_ml_dtypes_bfloat16_is_said_to_be_unchecked(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "ml_dtypes", None)
    assert "pip install ml_dtypes" in command("ops sinh").out
