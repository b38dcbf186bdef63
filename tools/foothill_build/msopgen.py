"""`msopgen gen`: an empty operator project from a JSON file, as the vendor's command makes one."""

import argparse
import json
import re
import shlex
import sys
from pathlib import Path

from . import op_json, presets
from .description import snake_case
from .errors import BuildError

TILING_HEADER = """\
#include "register/tilingdata_base.h"

namespace optiling {{
BEGIN_TILING_DATA_DEF({name}TilingData)
  TILING_DATA_FIELD_DEF(uint32_t, size);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS({name}, {name}TilingData)
}}  // namespace optiling
"""

HOST = """\
#include "{snake}_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {{
static ge::graphStatus TilingFunc(gert::TilingContext* context) {{
  {name}TilingData tiling;
  tiling.set_size(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(8);
}}
}}  // namespace optiling

namespace ge {{
static graphStatus InferShape(gert::InferShapeContext* context) {{
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return GRAPH_SUCCESS;
}}
}}  // namespace ge

namespace ops {{
class {name} : public OpDef {{
 public:
  explicit {name}(const char* name) : OpDef(name) {{
{calls}    this->SetInferShape(ge::InferShape);
    this->AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
  }}
}};

OP_ADD({name});
}}  // namespace ops
"""

KERNEL = """\
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void {snake}({addresses}GM_ADDR workspace, GM_ADDR tiling) {{
  GET_TILING_DATA(tiling_data, tiling);
  // The kernel's work goes here.
}}
"""

KERNEL_OPTIONS = """\
# The build reads only calls like this one:
# add_ops_compile_options(ALL OPTIONS -DNAME=1 --cce-auto-sync=off)
"""

BUILD_SCRIPT = """\
#!/usr/bin/env bash
# Builds the operators, and their installer in build_out.
set -euo pipefail
cd -- "$(dirname -- "${{BASH_SOURCE[0]}}")"
PATH={tools}:$PATH exec foothill-build . --output build_out --package --quiet
"""


def _files(op: op_json.Declared) -> dict[str, str]:
    for tensor in op.tensors:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", tensor):
            raise BuildError(f"a tensor's `name` must be a C identifier, but is {tensor!r}")
    snake = snake_case(op.name)
    names = ["workspace", "tiling", "tiling_data"]
    for tensor in op.tensors:
        names.append(f"{tensor}_{len(names)}" if tensor in names else tensor)
    words = {
        "name": op.name,
        "snake": snake,
        "calls": "".join(f"    this->{call}\n" for call in op.calls),
        "addresses": "".join(f"GM_ADDR {name}, " for name in names[3:]),
    }
    return {
        f"op_host/{snake}_tiling.h": TILING_HEADER.format(**words),
        f"op_host/{snake}.cpp": HOST.format(**words),
        f"op_kernel/{snake}.cpp": KERNEL.format(**words),
    }


def _generate(arguments: argparse.Namespace, root: Path) -> None:
    if not re.search(r"(?i)ai_core-ascend(910b|910_9[35]|950)", arguments.compute_unit):
        raise BuildError(
            f"-c must name a chip like ai_core-Ascend910B2, but is {arguments.compute_unit!r}"
        )
    operators = op_json.read(arguments.input, arguments.operator and [arguments.operator])
    if not operators:
        wanted = arguments.operator or "an operator"
        raise BuildError(f"{arguments.input} must declare {wanted}, but does not")
    files = {path: text for op in operators for path, text in _files(op).items()}
    if arguments.mode == "0":
        files["op_kernel/CMakeLists.txt"] = KERNEL_OPTIONS
        files[presets.FILE_NAME] = json.dumps(presets.TEMPLATE, indent=4) + "\n"
        files["build.sh"] = BUILD_SCRIPT.format(tools=shlex.quote(str(root / "bin")))
    paths = {arguments.output / name: text for name, text in files.items()}
    if taken := next((path for path in paths if path.exists()), None):
        raise BuildError(f"-out must have none of the project's files yet, but has {taken}")
    for path, text in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        if path.suffix == ".sh":
            path.chmod(0o755)
        print(path)


def main(words: list[str], root: Path) -> int:
    parser = argparse.ArgumentParser(prog="msopgen", description="make an empty operator project")
    parser.add_argument("command", choices=["gen"])
    parser.add_argument("-i", "--input", type=Path, required=True, help="the operators, as JSON")
    parser.add_argument("-c", "--compute_unit", required=True, help="such as ai_core-Ascend910B2")
    parser.add_argument("-out", "--output", type=Path, default=Path(), help="the project's folder")
    parser.add_argument("-op", "--operator", help="only this one of the file's")
    parser.add_argument("-m", "--mode", choices=["0", "1"], default="0", help="1 adds to a project")
    parser.add_argument("-lan", "--language", type=str.lower, choices=["cpp"], default="cpp")
    parser.add_argument("-f", "--framework", help="has no effect: there are only aclnn functions")
    try:
        _generate(parser.parse_args(words), root)
    except (BuildError, OSError) as error:
        print(f"msopgen: {error}", file=sys.stderr)
        return 1
    return 0
