"""foothill-build and its CMake function, from an installation of the build in BUILD."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from tools.foothill_build import cache
from tools.foothill_build.project import Project

OPERATORS = Path(__file__).parent / "operators"

WRAPPER = """
#include "aclnnInner_scale.h"
extern "C" aclnnStatus aclnnScaleGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size,
                                                  aclOpExecutor** executor) {
  return aclnnInnerScaleGetWorkspaceSize(x, 3, false, y, size, executor);
}
extern "C" aclnnStatus aclnnScale(void* memory, uint64_t size, aclOpExecutor* executor,
                                  aclrtStream stream) {
  return aclnnInnerScale(memory, size, executor, stream);
}
"""
WRAPPER_CLIENT = """
#include <cstdio>
#include "aclnn/acl_meta.h"
extern "C" int aclnnScaleGetWorkspaceSize(aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**);
extern "C" int aclnnScale(void*, uint64_t, aclOpExecutor*, aclrtStream);
int main() {
  float x[16] = {7}, y[16] = {};
  const int64_t n = 16;
  const auto of = [&](float* data) {
    return aclCreateTensor(&n, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &n, 1, data);
  };
  uint64_t size;
  aclOpExecutor* executor;
  if (aclnnScaleGetWorkspaceSize(of(x), of(y), &size, &executor) != 0) return 1;
  aclnnScale(nullptr, size, executor, nullptr);
  std::printf("%g\\n", y[0]);
}
"""
FOR_950 = """
#include "scale_keys.h"
__simt_vf__ void Times(__gm__ float* x, __gm__ float* y, int factor) {
  y[threadIdx.x] = x[threadIdx.x] * factor + __NPU_ARCH__;
}
template <int kFactor, int kRace>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  AscendC::printf("%d ", kFactor);
  asc_vf_call<Times>(dim3{16}, (__gm__ float*)x, (__gm__ float*)y, kFactor);
}
"""
PROTOTYPE = """
#include "graph/operator_reg.h"
namespace ge {
REG_OP(Scale).INPUT(x, TensorType({DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT}))
    .ATTR(times, Int, 2).ATTR(race, Bool, false).OP_END_FACTORY_REG(Scale)
}
"""


class BuildTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "a $b #c"
        cls.root = cls.top.parent / "installed"
        command = ["cmake", "--install", os.environ["BUILD"], "--prefix", cls.root]
        subprocess.run(command, check=True, capture_output=True)
        cls.cache = cls.top / "cache"
        cls.environment = {k: v for k, v in os.environ.items() if not k.startswith("FOOTHILL_")}
        cls.environment["FOOTHILL_CACHE"] = str(cls.cache)

    def setUp(self):
        self.work = self.top / self._testMethodName
        shutil.copytree(OPERATORS, self.work)

    def start(self, *command, **variables):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.work, env=self.environment | variables, **options)

    def call(self, *command, status=0, **variables):
        with self.start(*command, **variables) as process:
            output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def build(self, *arguments, **options):
        return self.call(self.root / "bin/foothill-build", *arguments, **options)

    def edit(self, name, old, new):
        text = (self.work / name).read_text()
        self.assertIn(old, text)
        (self.work / name).write_text(text.replace(old, new))

    def entries(self):
        return set(self.cache.glob("*/*/manifest.json"))

    def test_a_program_calls_two_operators_that_cmake_built(self):
        self.work = shutil.copytree(
            self.work, self.top.parent / "plain path"
        )  # CMake's own limits.
        self.call("cmake", "-B", "out", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.root}")
        self.call("cmake", "--build", "out")
        lines = [line.partition("): ")[2] or line for line in self.call("out/client").splitlines()]
        self.assertEqual(
            lines,
            [
                "views -115.5 0 0 -136.5",
                "facts 4 0 4 48 30 3 0",
                "rebound -116.5 0 0 -137.5",
                "`x` must not be null",
                "`x` must have dtype DT_FLOAT, DT_FLOAT16 or DT_INT32, but has DT_INT8",
                "the tiling function of Blend must succeed, but returns 0xffffffff",
                "overlap 2 30",
            ],
        )
        # Phase one copies the strided input, which is host memory.
        report = self.call("out/client", status=1, FOOTHILL_CHECK="1")
        self.assertRegex(report, r"(?s)error\[host-pointer\]: `x`.*aclnnBlendGetWorkspaceSize at")
        self.assertNotIn("error[", self.call("out/hasty", "nothing", FOOTHILL_CHECK="1"))
        for name in ("sizes", "weights"):
            report = self.call("out/hasty", name, status=1, FOOTHILL_CHECK="1")
            self.assertIn(f"error[use-after-free]: the descriptor of `{name}`", report)
        self.assertNotIn("Linking", self.call("cmake", "--build", "out"))
        header = self.work / "out/blend_operator/include/aclnn_blend.h"
        self.call("cc", "-std=c99", "-Werror", "-fsyntax-only", f"-I{self.root}/include", header)

    def test_a_flat_folder_builds_and_each_key_gets_its_tiling_struct(self):
        self.build("Keyed", "-o", "out")
        linked = ("-Iout/include", "-Lout/lib", "-lcust_opapi")
        self.call(self.root / "bin/foothill-cc", "Keyed/main.cpp", *linked, "-o", "app")
        self.assertEqual(self.call("./app", LD_LIBRARY_PATH="out/lib"), "2 4 9\n101 16 9\n")

        # A kernel that names the other struct may use fields that only the usual one has.
        self.edit("Keyed/host.cpp", "(Usual)\n", "(Usual)\nTILING_DATA_FIELD_DEF(int32_t, own);")
        self.edit("Keyed/kernel.cpp", "sizeof data", "data.own + sizeof(Wide)")
        self.build("Keyed")

    def test_a_build_is_made_once_for_its_content(self):
        (self.work / "shared.h").write_text("// one\n")
        self.edit("Scale/op_kernel/scale.cpp", "using ", '#include "../../shared.h"\nusing ')
        before = self.entries()
        command = self.root / "bin/foothill-build"
        racing = [self.start(command, "Scale", "-o", f"out{i}") for i in range(3)]
        for process in racing:
            with process:
                self.assertIn("Built aclnnScale", process.communicate()[0])
        self.assertEqual(len(self.entries() - before), 1)

        (self.work / "Scale").rename(self.work / "Moved")
        (self.work / "Moved/cases.json").write_text("no part of the build")
        self.build("Moved")
        self.assertTrue((self.work / "Moved/build/lib/libcust_opapi.so").is_file())
        [entry] = self.entries() - before

        (entry.parent / "library.so").write_bytes(b"damaged")
        self.build("Moved")
        self.assertEqual(len(self.entries() - before), 2)

        (self.work / "shared.h").write_text("#error two\n")
        output = self.build("Moved", status=1)
        self.assertRegex(output, r"shared.h:1:\d+: error: (#error )?two")
        self.assertIn("op_kernel/scale.cpp does not compile for float32, float32", output)
        self.assertEqual(list(self.cache.glob("work-*")), [])

    def test_a_folder_that_cannot_be_built_is_named(self):
        self.assertIn(
            "'missing' is no folder", self.build("missing", status=1).replace(f"{self.work}/", "")
        )
        self.assertRegex(self.build(".", status=1), "must have a folder op_host.*did you mean")
        self.assertIn("--name must be", self.build("Scale", "--name", "../x", status=1))
        self.assertIn("sudo apt-get install g++", self.build("Scale", status=1, CXX="no-such++"))
        self.assertIn("FOOTHILL_CACHE", self.build("Blend", status=1, FOOTHILL_CACHE="/dev/null/x"))

    def test_mistakes_in_a_declaration_are_named(self):
        self.edit("Scale/Scale.json", '["float"]', '["float", "half"]')
        self.assertIn(
            "must list as many dtypes as `x`, 1, but lists 2", self.build("Scale", status=1)
        )
        self.edit("Scale/Scale.json", '["float", "half"]', '["flaot"]')
        self.assertRegex(self.build("Scale", status=1), "Scale.json: `type` must be .*'flaot'")
        self.edit("Scale/Scale.json", '["flaot"]', '["float"]')
        self.edit("Scale/Scale.json", '"name": "y"', '"name": "y */ \\" z"')
        self.assertIn("must be a C identifier, but is 'y */ \" z'", self.build("Scale", status=1))
        self.assertFalse((self.work / "Scale/build").exists())

    def test_whatever_the_compiler_would_read_is_part_of_a_build(self):
        self.edit("Scale/op_kernel/scale.cpp", "using ", '#include "value.h"\nusing ')
        (self.work / "system").mkdir()
        header = self.work / "system/value.h"
        header.write_text("#if ORIG_DTYPE_X == DT_FLOAT16\n#error half\n#endif\n")
        self.build("Scale", "--cxxflags=-I../system")
        (self.work / "Scale/op_kernel/value.h").write_text("#error shadow\n")
        self.assertIn("shadow", self.build("Scale", "--cxxflags=-I../system", status=1))
        (self.work / "Scale/op_kernel/value.h").unlink()
        header.write_text("")
        self.build("Scale", "--cxxflags=-isystem ../system")
        header.write_text("#error edited\n")
        self.assertIn("edited", self.build("Scale", "--cxxflags=-isystem ../system", status=1))

    def test_a_new_file_that_would_be_found_first_counts(self):
        probes = (
            '#include <sub/value.h>\n#if __has_include("extra.h")\n#error extra\n#endif\nusing '
        )
        self.edit("Scale/op_kernel/scale.cpp", "using ", probes)
        (self.work / "second/sub").mkdir(parents=True)
        (self.work / "second/sub/value.h").touch()
        flags = "--cxxflags=-I../first -I ../second"
        self.build("Scale", flags)
        for name in ("first/sub/value.h", "first/cstdint", "second/extra.h"):
            (path := self.work / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"#error {path.stem}\n")
            self.assertRegex(self.build("Scale", flags, status=1), f"error: (#error )?{path.stem}")
            path.unlink()

    def test_so_it_does_in_the_folders_that_the_environment_names(self):
        self.edit("Scale/op_kernel/scale.cpp", "using ", "#include <value.h>\nusing ")
        for folder in ("first", "second"):
            (self.work / folder).mkdir()
        (self.work / "second/value.h").write_text("#if __has_include(<x.h>)\n#error x\n#endif\n")
        folders = f"{self.work}/first:{self.work}/second"
        self.build("Scale", CPATH=folders)
        for name in ("first/value.h", "second/x.h"):
            (path := self.work / name).write_text("#error value\n")
            self.assertIn("#error", self.build("Scale", CPATH=folders, status=1))
            path.unlink()

    def test_a_probe_for_a_computed_name_is_made_every_time(self):
        probe = '#define NAME "extra.h"\n#if __has_include(NAME)\n#error extra\n#endif\nusing '
        self.edit("Scale/op_kernel/scale.cpp", "using ", probe)
        self.build("Scale")
        (self.work / "Scale/op_kernel/extra.h").touch()
        self.assertIn("extra", self.build("Scale", status=1))

    def test_whatever_the_linker_would_read_is_part_of_a_build(self):
        def archive(folder, text):
            (self.work / "helper.c").write_text(text)
            (self.work / folder).mkdir(exist_ok=True)
            self.call("cc", "-c", "-fPIC", "helper.c")
            self.call("ar", "rcs", f"{folder}/libhelper.a", "helper.o")

        def built():
            flags = "-L../first -Wl,-L,../second -Wl,--whole-archive,-lhelper,--no-whole-archive"
            self.build("Scale", f"--cxxflags={flags}")
            return (self.work / "Scale/build/lib/libcust_opapi.so").read_bytes()

        for folder, word in (("second", "apples"), ("second", "plums"), ("first", "pears")):
            archive(folder, f'const char fruit[] = "{word}";')
            self.assertIn(word.encode(), built())

    def test_an_own_function_replaces_the_generated_one_and_may_wrap_it(self):
        (api := self.work / "Scale/op_host/op_api").mkdir()
        (api / "aclnn_scale.h").write_text("/* The folder's own. */")
        (api / "aclnn_scale.cpp").write_text(WRAPPER)
        (self.work / "app.cc").write_text(WRAPPER_CLIENT)
        self.assertIn("Built aclnnScale into", self.build("Scale"))
        header = self.work / "Scale/build/include/aclnnop/aclnn_scale.h"
        self.assertIn("The folder's own", header.read_text())
        self.call(self.root / "bin/foothill-cc", "app.cc", "Scale/build/lib/libcust_opapi.so")
        self.assertEqual(self.call("./a.out"), "21\n")

    def test_the_chip_chooses_the_sources(self):
        (own := self.work / "Scale/op_kernel/arch35").mkdir()
        (own / "with_threads.cpp").write_text(FOR_950)
        (api := self.work / "Scale/op_api").mkdir()
        times = "op::GetCurrentPlatformInfo().GetCurNpuArch() == NpuArch::DAV_3510 ? 3 : 2"
        wrapper = WRAPPER.replace("x, 3,", f"x, {times},")
        (api / "aclnn_scale.cpp").write_text(f'#include "opdev/platform.h"{wrapper}')
        # The threads write what is there already, which is no unwritten output.
        client = WRAPPER_CLIENT.replace("y[16] = {};", "y[16];\nfor (float& own : y) own = 3510;")
        (self.work / "app.cc").write_text(client.replace("y[0])", "y[1])").replace("{7}", "{}"))
        self.build("Scale", FOOTHILL_SOC="ascend950")
        self.call(self.root / "bin/foothill-cc", "app.cc", "Scale/build/lib/libcust_opapi.so")
        self.assertEqual(self.call("./a.out", FOOTHILL_SOC="ascend950"), "3 3 3510\n")
        self.assertIn("error[wrong-chip]", self.call("./a.out"))
        shutil.rmtree(api)
        (self.work / "Scale/op_kernel/scale.cpp").unlink()
        self.assertIn("FOOTHILL_SOC=ascend950", self.build("Scale", status=1))

    def test_a_chips_own_host_code_replaces_what_registers_the_same(self):
        for inner in ("scale.cpp", "arch35/tiling.cpp", "arch22/older.cpp"):
            (path := self.work / "Scale/op_host" / inner).parent.mkdir(exist_ok=True)
            path.write_text("" if "older" in inner else "OP_ADD(Scale);")
        for number, expected in [(3510, ["tiling.cpp"]), (2201, ["older.cpp", "scale.cpp"])]:
            project = Project(self.work / "Scale", [f"--npu-arch=dav-{number}"])
            self.assertEqual([path.name for path in project.host_sources], expected)

    def test_each_chip_has_its_own_build_of_the_same_sources(self):
        def entry(chip):
            with mock.patch.dict(os.environ, FOOTHILL_SOC=chip, FOOTHILL_CACHE=str(self.work)):
                return cache.cached(self.root, self.work, [], [], lambda _tools, _result: None)

        self.assertNotEqual(entry("ascend950"), entry("ascend910b"))
        self.assertEqual(entry("ascend910_93"), entry("ascend910b"))

    def test_a_kernel_gets_the_options_of_its_cmake_file(self):
        self.edit(
            "Scale/op_kernel/scale.cpp", "using namespace", "static_assert(N == 2);using namespace"
        )
        (self.work / "Scale/op_host/CMakeLists.txt").write_text(
            "add_ops_compile_options(OP_NAME Scale OPTIONS -DN=2 -Werror)  # -DN=3)\n"
            "add_ops_compile_options(Other OPTIONS -DN=4)\n"
            "add_ops_compile_options(ALL COMPUTE_UNIT Ascend310P OPTIONS -DN=5)\n"
        )
        self.build("Scale")
        self.edit("Scale/op_host/CMakeLists.txt", "-DN=2", "-DN=6")
        self.assertIn("static", self.build("Scale", status=1))

    def test_a_prototype_in_a_header_counts_and_a_stale_launcher_does_not(self):
        (self.work / "Scale/Scale.json").unlink()
        (self.work / "Scale/op_proto").mkdir()
        (self.work / "Scale/op_proto/scale.h").write_text(PROTOTYPE)
        with (self.work / "Scale/op_kernel/scale.cpp").open("a") as kernel:
            kernel.write("#ifndef __CCE_KT_TEST__\nvoid launch() { long_gone(); }\n#endif\n")
        self.build("Scale")
        self.assertIn("/* times */", (self.work / "Scale/build/include/aclnn_scale.h").read_text())

    def test_nothing_is_chosen_silently(self):
        host = self.work / "Scale/op_host"
        shutil.copy(host / "scale.cpp", host / "scale copy.CPP")
        self.assertRegex(self.build("Scale", status=1), "multiple definition of .*OPTILING_Scale")
        self.edit("Scale/op_host/scale copy.CPP", "OPTILING(Scale)", "OPTILING(Other)")
        declared = json.loads((self.work / "Scale/Scale.json").read_text())
        (self.work / "Scale/Other.json").write_text(json.dumps(declared[0] | {"op": "Other"}))
        self.assertIn("warning: Other has no kernel here", self.build("Scale"))
        self.assertFalse((self.work / "Scale/build/include/aclnn_other.h").exists())
        self.edit("Scale/Other.json", "default_value", "default")
        self.assertRegex(self.build("Scale", status=1), "Other.json: a key must be .*'default'")
