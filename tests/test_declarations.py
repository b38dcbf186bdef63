"""The generator's reading of `ops.toml`. Its output is tested by being compiled and called."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from tools.generate import declarations, python_binding

VALID = """
[Scale]
doc = "Scales."
signature = "Tensor self, Tensor other, Output out"
header = "scale"
dtypes = ["float"]
"""


def load(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ops.toml")
        path.write_text(text)
        return declarations.load_folder(path)


class DeclarationsTest(unittest.TestCase):
    def test_forms_follow_from_one_declaration(self):
        [op] = load(VALID + 'in_place = true\nscalar_forms = { Scales = "other", Of = "self" }')
        forms = {f.name: [f"{p.role} {p.name}" for p in f.parameters] for f in op.forms()}
        self.assertEqual(
            forms,
            {
                "Scale": ["Tensor self", "Tensor other", "Output out"],
                "InplaceScale": ["InOut selfRef", "Tensor other"],
                "Scales": ["Tensor self", "ScalarInput other", "Output out"],
                "InplaceScales": ["InOut selfRef", "ScalarInput other"],
                "Of": ["ScalarInput self", "Tensor other", "Output out"],
            },
        )

    def test_an_array_operator_has_more_roles_and_outputs_and_does_not_fuse(self):
        text = VALID.replace("Tensor other", "Ints? dim, Output rest")
        [op] = load(text + 'plan = "PlanScale"')
        self.assertEqual(
            [(p.c_type, p.optional) for p in op.parameters()[1:]],
            [("const aclIntArray*", True), ("aclTensor*", False), ("aclTensor*", False)],
        )
        self.assertEqual(op.fused_forms(), [])

    def test_mistakes_are_named(self):
        for text, message in [
            (VALID + "inplace = true", "Scale: .*'inplace'"),
            (VALID + 'promotion = "up"', "`promotion` must be among common, .* but has 'up'"),
            (VALID + 'scalar_forms = { S = "out" }', "`out` is not a Tensor parameter"),
            (VALID.replace("Tensor self", "Tensr self"), "but has 'Tensr'"),
            (VALID.replace(", Output out", ""), "one Output"),
            (VALID.replace("Tensor other", "Output other"), "one Output"),
            (VALID.replace("Tensor other", "Ints dim"), "but has 'Ints'"),
            (VALID.replace('"float"', '"fp32"'), "but has 'fp32'"),
            (VALID + "cost =", "ops.toml"),
        ]:
            with (
                self.subTest(message),
                self.assertRaisesRegex(declarations.DeclarationError, message),
            ):
                load(text)

    def test_a_python_function_has_a_usual_name_or_the_declared_one(self):
        def read(key):
            [op] = load(VALID.replace("Scale", "ScaleUp") + key)
            found = python_binding.binding(op)
            return found.name, [(p.name, p.default, p.keyword_only) for p in found.parameters]

        self.assertEqual(read(""), ("scale_up", [("x1", None, False), ("x2", None, False)]))
        self.assertEqual(
            read('python = "grow(x, *, by=2)"'), ("grow", [("x", None, False), ("by", "2", True)])
        )
        for text in ("grow(x)", "grow(x, by", "grow(a, b, c, d)"):
            with self.assertRaisesRegex(declarations.DeclarationError, "`python` must be"):
                read(f'python = "{text}"')

    def test_operators_are_chosen_by_folder_or_by_name(self):
        self.assertEqual(
            list(declarations.load("Polar, sub,cross")),
            ["arithmetic", "copy", "cross", "division", "polar"],
        )
        with self.assertRaisesRegex(declarations.DeclarationError, re.escape("but has 'polr'")):
            declarations.load("polr")


class Output(unittest.TestCase):
    def test_a_header_that_is_no_longer_generated_is_removed(self):
        with tempfile.TemporaryDirectory() as folder:
            headers = Path(folder, "include/foothill")
            headers.mkdir(parents=True)
            for name in ("stale.h", "release_mark.h"):
                (headers / name).touch()
            command = [sys.executable, "-B", "-m", "tools.generate", folder, "--ops=real"]
            subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parents[1])
            self.assertFalse((headers / "stale.h").exists())
            self.assertTrue((headers / "release_mark.h").exists())
