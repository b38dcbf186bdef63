"""The check of folders' order, on small made-up trees."""

import tempfile
import unittest
from pathlib import Path

from tools.lint_folders import violations

TREE = {
    "docs/architecture.md": "## Folders\n| `src/low/` | |\n| `src/ops/*/` | |\n"
    "| `python/foothill/` | |\n| `python/foothill/_top/` | |\n",
    "src/low/a.h": "",
    "src/low/a_test.cc": '#include "ops/x/x.h"',
    "src/ops/x/x.h": '#include "low/a.h"\n#include "ops/y/generated.h"',
    "src/ops/y/y.h": "",
    "python/foothill/_base.py": "import sys",
    "python/foothill/_top/main.py": "from .. import _base",
}


def found_with(changes):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for name, text in (TREE | changes).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        return list(violations(root))


class Folders(unittest.TestCase):
    def test_may_use_those_above(self):
        self.assertEqual(found_with({}), [])

    def test_each_fault_is_named(self):
        for name, text, expected in [
            ("src/low/a.h", "#include <ops/x/x.h>", "but uses src/ops/x/"),
            ("src/low/a.h", '#include "../ops/y/y.h"', "but uses src/ops/y/"),
            ("src/ops/y/y.h", '#include "ops/x/x.h"', "form a circle"),
            ("src/new/b.h", "", "must have a row"),
            ("python/foothill/_base.py", "def f():\n  from . import _top", "_top/"),
            ("python/foothill/_base.py", "import foothill._top.main", "_top/"),
        ]:
            with self.subTest(text):
                (message,) = found_with({name: text})
                self.assertIn(expected, message)
