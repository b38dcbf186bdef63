"""An installation's foothill-cc and CMake function, as a stranger would use them.

BUILD is the build folder to install from.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"

KERNEL = """\
#include "kernel_operator.h"
struct Settings { int32_t first; bool ordered; };
extern "C" __global__ __aicore__ void count_up(GM_ADDR out, Settings settings, float scale) {
  AscendC::GlobalTensor<float> global;
  global.SetGlobalBuffer((__gm__ float*)out + 8 * AscendC::GetBlockIdx());
  AscendC::LocalTensor<float> local(AscendC::TPosition::VECCALC, 0, 8);
  AscendC::CreateVecIndex(local, settings.first + 8 * AscendC::GetBlockIdx(), 8);
  AscendC::Muls(local, local, scale, 8);
  if (settings.ordered) AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(global, local, 8);
  if (TILING_KEY_IS(7)) ((__gm__ float*)out)[15 + settings.first] = 0;
  if (TILING_KEY_IS(8)) local.GetPhyAddr()[7 + settings.first] = 0;
}
"""

MAIN = """\
#include <cstdio>
#include <cstdlib>
#include "acl/acl.h"
struct Settings { int32_t first; bool ordered; };
#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void count_up(GM_ADDR, Settings, float);
#else
#include "aclrtlaunch_count_up.h"
#endif
int main(int argc, char** argv) {
  const char mode = argc > 1 ? argv[1][0] : 0;
  Settings settings = {1, mode != 'r'};
  void* out = nullptr;
  aclrtMalloc(&out, 64, ACL_MEM_MALLOC_HUGE_FIRST);
#ifdef ASCENDC_CPU_DEBUG
  ICPU_SET_TILING_KEY(mode == 'p' ? 7 : mode == 'u' ? 8 : 0);
  ICPU_RUN_KF(count_up, 2, (uint8_t*)out, settings, 2);
#else
  if (mode == 'a') ACLRT_LAUNCH_KERNEL(count_up)(2, nullptr, out, 1.5, 2);
  ACLRT_LAUNCH_KERNEL(count_up)(2, nullptr, out, &settings, 2);
#endif
  std::printf("%d %g\\n", aclrtSynchronizeStream(nullptr), static_cast<float*>(out)[15]);
  aclrtFree(out);
}
"""

HABITS = """\
#if __CCE_AICORE__ == 220
#include "kernel_operator.h"
#endif
__global__ __aicore__ void show(GM_ADDR workspace, uint32_t count, int more) {
  switch (more) {
    case 1: ++count;  // Falls through.
    default: more = count ASSERT(count > 0, "a message");
  }
  AscendC::printf("%d %d\\n", more, workspace == nullptr);
}
void launch() { return show<<<1, nullptr, nullptr>>>(NULL, 1, 1); }
int main() { launch(); }
"""

ASSERTS = """\
#include "kernel_operator.h"
#define CHECKED(value) ASSERT(value != misspelt)
__global__ __aicore__ void check(int count) {
  ASSERT(GetBlockNum() != 0 &&
         "no namespace (");
  if (count > 0) CHECKED(count); else return;
  ASSERT(count != 2)
  assert(count != 3, "count is %d", count);
  AscendC::printf("line %d\\n", __builtin_LINE());
}
int main(int count, char**) {
  assert(count != 4);
  check<<<1, nullptr, nullptr>>>(count);
}
"""

DIALECT = """\
#include "kernel_operator.h"
#define GM_ADDR uint8_t*
[aicore] inline float Total(const AscendC::LocalTensor<float>& x) {
  ReduceSum<float>(x[8], x, x[16], 2);
  return x.GetValue(8);
}
using namespace AscendC;
extern "C" __global__ __aicore__ void acos(GM_ADDR unused) {
  const LocalTensor<float> x(TPosition::VECCALC, 0, 64);
  Duplicate(x, PI, TWO);
  const half h = 1.5f;
  const int block = block_idx, blocks = block_num;
  AscendC::printf("%d of %d: %.2f %g\\n", block, blocks, Total(x), block == 0 ? h : 0.25f);
}
int main(int count, char**) {
  acos<<<2, nullptr, nullptr>>>(static_cast<void*>(nullptr));
  AscendC::printf("%g\\n", acos(1.0 * count));
}
"""

REFUSED = """\
#include <vector>
#include "kernel_operator.h"
float OnHost(uint32_t n, GM_ADDR x) { return expf(static_cast<float>(n)) + *(float*)x; }
template <class T> __aicore__ inline T Twice(T x) {
  return x + x;  // refuses scalar arithmetic in half
}
template <class T> __aicore__ inline T Thrice(T x) { return x + x + x; }
constexpr uint32_t kCount = 8;
__aicore__ inline uint32_t Count() { return AscendC::GetBlockNum(); }
__aicore__ inline float More(uint32_t n, half h) {
  const uint32_t lanes = 4 * kCount, twice = 2 * n;
  float f = static_cast<float>(lanes) + static_cast<float>(sizeof(n) * 2) + 2.0f * h;
  f += static_cast<float>(twice);  // refuses a cast from an unsigned integer to float
  f += static_cast<float>(Count());  // refuses a cast from an unsigned integer to float
  return 2 * h;  // refuses scalar arithmetic in half
}
__global__ __aicore__ void kernel(GM_ADDR x, uint32_t n, float f) {
  float fine = Thrice(*(__gm__ float*)x) * n + static_cast<float>(kCount) + (float)(int)n + sqrt(f);
  auto* bare = reinterpret_cast<float*>(x);  // refuses a cast that drops __gm__
  fine = static_cast<float>(n);  // refuses a cast from an unsigned integer to float
  n = (uint16_t)f;  // refuses a cast from float to an unsigned integer
  fine = expf(Twice<half>(f));  // refuses a call of expf
  fine = std::log(f);  // is believed to refuse a call of the C maths library
  double wide = f;  // is believed to refuse a variable of type double
  int block_idx = 0;  // is believed to refuse a variable named block_idx or block_num
  std::vector<int> list;  // is believed to refuse memory from the heap
  delete new int;  // is believed to refuse memory from the heap
  OnHost(n, x);  // is believed to refuse a call of a function that lacks __aicore__
}
int main() { kernel<<<1, nullptr, nullptr>>>(nullptr, 1, 2); }
"""

THREADS = """\
#if __NPU_ARCH__ == 3510 && __CCE_AICORE__ == 310 && defined(__DAV_C310__) && defined(__CCE__)
#include "kernel_operator.h"
#endif
#include <cstdio>
#include "acl/acl.h"
#include "simt_api/asc_simt.h"
template <int kBound>
__simt_vf__ __aicore__ LAUNCH_BOUND(kBound) inline void Reverse(__gm__ int* data, int last) {
  const int own = data[last - threadIdx.x];
  asc_syncthreads();
  data[threadIdx.x] = own + __shfl_xor(1, 1);
}
__global__ __aicore__ void reverse(__gm__ int* data, int last) {
  asc_vf_call<Reverse<32>>(dim3{64}, data, last);
}
int main(int count, char**) {
  int* data;
  aclrtMalloc((void**)&data, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  for (int i = 0; i < 64; ++i) data[i] = i;
  reverse<<<1, 1024, nullptr>>>(data, 62 + count);
  const int status = aclrtSynchronizeStream(nullptr);
  std::printf("%d %d\\n", status, data[0]);
  aclrtFree(data);
}
"""

PLAIN_THREADS = """\
#include <cstdio>
#include "kernel_operator.h"
#include "acl/acl.h"
__simt_vf__ __aicore__ inline void Work(__gm__ int* data, char mode) {
  const int own = threadIdx.x;
  volatile int* turn = data;
  if (mode == 's' || mode == 'd') {
    while (*turn != 63 - own + (mode == 'd')) {}
    __threadfence();
    *turn = *turn + 1;
  }
  if (mode == 'r') data[0] += 1;
  if (mode == 'a') atomicAdd(data, data[own / 2 + 1] + 1);
  if (mode == 'o') data[own + 1] = data[0];
  if (mode == 'u' && own == 0) data[0] = data[5] != 0;
}
__global__ __aicore__ void work(__gm__ int* data, char mode) {
  asc_vf_call<Work>(dim3{64}, data, mode);
}
int main(int, char** words) {
  int* data;
  aclrtMalloc((void**)&data, 256, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(data, 256, 0, words[1][0] == 'u' ? 4 : 256);
  work<<<1, nullptr, nullptr>>>(data, words[1][0]);
  const int status = aclrtSynchronizeStream(nullptr);
  printf("%d %d\\n", status, data[0]);
  aclrtFree(data);
}
"""

TWINS = """\
#include <cstdio>
#include "kernel_operator.h"
struct Loud { Loud() { printf("made "); } ~Loud() { printf("gone"); } };
int Seven() { volatile int seven = 7; return seven; }
#ifdef LATE
const int kSeven = Seven();
#else
[[maybe_unused]] const int kSeven = 7;
Loud loud;
#endif
template <int kMore>
__global__ __aicore__ void show() {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
#ifdef __DAV_C220_CUBE__
  AscendC::printf("%d ", kSeven + kMore);
#endif
}
int main() { show<1><<<1, nullptr, nullptr>>>(); }
"""

PROJECT = """\
cmake_minimum_required(VERSION 3.16)
project(Kernels CXX)
find_package(Foothill REQUIRED)
add_library(kernels STATIC)
foothill_target_kernels(kernels kernel.asc)
add_executable(app main.cpp)
foothill_target_kernels(app)
target_link_libraries(app kernels)
"""

OPERATORS = """\
#include "helpers.h"
#include "aclnnop/aclnn_polar.h"
int main() {
  const DeviceTensor x({1 << 20}, std::vector<float>(1 << 20, 1));
  const DeviceTensor z({1 << 20}, std::vector<float>(2 << 20), ACL_COMPLEX64);
  const DeviceTensor wide({1}, {0, 0}, ACL_DOUBLE), wider({1}, {0, 0, 0, 0}, ACL_COMPLEX128);
  Run(aclnnPolarGetWorkspaceSize, aclnnPolar, wide.get(), wide.get(), wider.get());
  for (int i = 0; i < 30; ++i)
    Run(aclnnPolarGetWorkspaceSize, aclnnPolar, x.get(), x.get(), z.get());
}
"""


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.work = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / 'a "b", c'
        cls.root = cls.work.parent / "an installation"
        cls.work.mkdir()
        cls.must("cmake", "--install", os.environ["BUILD"], "--prefix", cls.root)
        for name, text in {"kernel.asc": KERNEL, "main.cpp": MAIN, "ops.cc": OPERATORS}.items():
            (cls.work / name).write_text(text)
        for name in ("kernel.cc", "helpers.h"):
            shutil.copy(EXAMPLES / name, cls.work)

    @classmethod
    def call(cls, *command, **variables):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("FOOTHILL_")}
        return subprocess.run(
            command, cwd=cls.work, env=environment | variables, capture_output=True, text=True
        )

    @classmethod
    def must(cls, *command, **variables):
        result = cls.call(*command, **variables)
        assert result.returncode == 0, f"{command}\n{result.stdout}{result.stderr}"
        return result

    def cc(self, *arguments):
        strict = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
        self.assertEqual(self.must(self.root / "bin/foothill-cc", *strict, *arguments).stderr, "")

    def test_a_stub_links_across_separate_compilations(self):
        self.cc("-c", "kernel.asc")
        self.cc("-c", "-std=c++11", "-MD", "main.cpp", "-o", "first.o")
        self.cc("first.o", "kernel.o", "-o", "stub")
        self.assertEqual(self.must("./stub").stdout, "0 32\n")
        rules = (self.work / "first.d").read_text()
        self.assertRegex(rules, r"^first.o: main.cpp")
        self.assertNotIn("aclrtlaunch", rules)

        raced = self.must("./stub", "race")
        self.assertRegex(raced.stdout, r"^500003 ")
        self.assertRegex(raced.stderr, r"(?s)^error\[pipe-race\].*kernel.asc:8\n.*kernel.asc:10\n")
        refused = self.must("./stub", "argument")
        self.assertRegex(refused.stdout, r"^107000 ")
        self.assertIn("argument 2 of kernel count_up must be a struct", refused.stderr)

    def test_cpu_debug_exits_on_an_error_and_works_with_the_sanitizer(self):
        program = "../sanitized"  # LLVM's symbolizer cannot open a path with quotes.
        options = ["-DASCENDC_CPU_DEBUG", "-fsanitize=address", "-g", "-o", program]
        self.cc(*options, "main.cpp", "kernel.asc")
        self.assertEqual(self.must(program).stdout, "0 32\n")
        raced = self.call(program, "race")
        self.assertEqual((raced.returncode, raced.stdout), (1, ""))
        self.assertIn("error[pipe-race]", raced.stderr)
        for memory, line in (("pointer to global", 11), ("unified", 12)):
            wild = self.call(program, memory)
            self.assertRegex(wild.stderr, rf"(?s)AddressSanitizer.*count_up .*kernel.asc:{line}")

    def test_threads_run_on_their_own_chip_and_work_with_the_sanitizer(self):
        (self.work / "threads.cc").write_text(THREADS)
        program = "../threads"
        self.cc("--npu-arch=dav-3510", "-fsanitize=address", "-g", "threads.cc", "-o", program)
        ran = self.must(program, FOOTHILL_SOC="ascend950")
        self.assertEqual(ran.stdout, "0 64\n")
        self.assertRegex(ran.stderr, r"(?s)^warning.*bound to 32 threads.*threads.cc:8\n")
        self.assertNotIn("ASan", ran.stderr)
        wild = self.call(program, "wild", FOOTHILL_SOC="ascend950")
        self.assertRegex(wild.stderr, r"(?s)AddressSanitizer.*Reverse.*threads.cc:9")
        on_a2 = self.must(program)
        self.assertEqual(on_a2.stdout, "500003 0\n")
        self.assertRegex(on_a2.stderr, r"(?s)^error\[wrong-chip\].*FOOTHILL_SOC=ascend950")

    def test_the_model_sees_what_threads_do_through_plain_pointers(self):
        (self.work / "plain.cc").write_text(PLAIN_THREADS)
        self.cc("--npu-arch=dav-3510", "-O1", "-g", "plain.cc", "-o", "plain")
        expected = {
            "spin": ("0 64", r"\A\Z"),
            "atomic": ("0 64", r"\A\Z"),
            "deadlock": ("500003 0", r"^error\[deadlock\].*plain.cc:8\n"),
            "race": ("0 64", r"(?s)^warning\[thread-race\].*thread 1's read at .*plain.cc:12\n"),
            "overrun": ("500003 0", r"^error\[out-of-bounds\].*plain.cc:14\n"),
            "unwritten": ("0 1", r"^warning\[uninitialized\].*plain.cc:15\n"),
        }
        for mode, (output, reports) in expected.items():
            with self.subTest(mode):
                ran = self.must("./plain", mode, FOOTHILL_SOC="ascend950")
                self.assertEqual(ran.stdout, output + "\n")
                self.assertRegex(ran.stderr, reports)

    def test_a_source_for_both_kinds_of_core_makes_the_hosts_objects_once(self):
        (self.work / "twins.cc").write_text(TWINS)
        for option, output in (("-O2", "made 8 gone"), ("-DLATE", "8 ")):
            self.cc("-Wno-device-compiler", option, "twins.cc", "-o", "twins")
            self.assertEqual(self.must("./twins").stdout, output)

    def test_takes_what_a_devices_compiler_does(self):
        (self.work / "habits.cc").write_text(HABITS)
        self.cc("habits.cc", "-o", "habits")
        self.assertEqual(self.must("./habits").stdout, "2 1\n")

    def test_takes_what_only_the_vendors_compiler_and_headers_would(self):
        (self.work / "dialect.cc").write_text(DIALECT)
        chip = ("--npu-arch=dav-2201", "-mllvm", "-cce-aicore-stack-size=0x8000", "-xasc")
        self.must(self.root / "bin/bisheng", *chip, "dialect.cc", "-o", "dialect")
        self.assertEqual(self.must("./dialect").stdout, "0 of 2: 6.28 1.5\n1 of 2: 6.28 0.25\n0\n")
        refused = self.call(self.root / "bin/bisheng", "--npu-arch=dav-2002", "dialect.cc")
        self.assertRegex(refused.stderr, "--npu-arch must .* but is 'dav-2002'")

    def test_what_the_vendors_compiler_refuses_is_named_at_its_line(self):
        (self.work / "refused.cc").write_text(REFUSED)
        command = self.root / "bin/foothill-cc", "-Werror", "-fsyntax-only", "refused.cc"
        pattern = r"refused.cc:(\d+): warning\[device-compiler\]: the vendor's compiler (.*)"
        found = re.findall(pattern, self.must(*command).stderr)
        marks = [(str(n), x.partition("// ")[2]) for n, x in enumerate(REFUSED.splitlines(), 1)]
        self.assertEqual(found, [mark for mark in marks if mark[1]])
        self.assertEqual(self.must(*command, "-Wno-device-compiler").stderr, "")

    def test_only_the_asserts_that_do_not_compile_are_left_out(self):
        (self.work / "asserts.cc").write_text(ASSERTS)
        messages = self.must(self.root / "bin/foothill-cc", "asserts.cc", "-o", "asserts").stderr
        self.assertEqual(
            re.findall(r"asserts.cc:(\d+): warning: this ASSERT", messages), ["4", "6"]
        )
        self.assertNotIn("error", messages)
        self.assertEqual(self.must("./asserts").stdout, "line 9\n")
        self.assertRegex(self.must("./asserts", "2").stderr, r"(?s)count != 2 fails.*asserts.cc:7")
        self.assertRegex(self.must("./asserts", *"23").stderr, r"(?s)count is 3\n.*asserts.cc:8")
        on_host = self.call("./asserts", *"234")
        self.assertEqual(on_host.returncode, -signal.SIGABRT)
        self.assertEqual(on_host.stderr, "asserts.cc:12: the assertion count != 4 fails\n")

        (self.work / "asserts.cc").write_text(ASSERTS.replace("else return", "else oops"))
        result = self.call(self.root / "bin/foothill-cc", "-c", "asserts.cc")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"asserts.cc:6:\d+: error: .*oops")

    def test_auto_sync_can_be_off(self):
        self.cc("--cce-auto-sync=off", "main.cpp", "kernel.asc", "-o", "strict")
        self.assertRegex(self.must("./strict").stderr, r"(?s)pipe-race.*asc:7\n.*asc:8\n")

    def test_the_compilers_errors_keep_their_lines(self):
        text = (self.work / "kernel.cc").read_text().replace("int wrong = 0;", "oops;")
        (self.work / "broken.cc").write_text(text)
        result = self.call(self.root / "bin/foothill-cc", "-c", "broken.cc")
        self.assertEqual(result.returncode, 1)
        self.assertIn(f"broken.cc:{text[: text.index('oops')].count(chr(10)) + 1}:", result.stderr)

    def test_the_cmake_function_builds_once(self):
        project = self.work.parent / "project"
        shutil.copytree(self.work, project, ignore=shutil.ignore_patterns("*.o"))
        (project / "CMakeLists.txt").write_text(PROJECT)
        build = project / "build"
        self.must(
            "cmake", "-S", project, "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={self.root}"
        )
        self.must("cmake", "--build", build)
        self.assertEqual(self.must(build / "app").stdout, "0 32\n")
        self.assertIn("no work to do", self.must("cmake", "--build", build).stdout)

    def trace(self, program, **variables):
        summary = self.must(program, FOOTHILL_PROFILE="trace.json", **variables).stderr
        return summary, json.loads((self.work / "trace.json").read_text())["traceEvents"]

    def test_a_profile_has_a_track_for_each_core_and_pipe(self):
        self.cc(self.work / "kernel.cc", "-o", "example")
        summary, events = self.trace("./example")
        self.assertRegex(summary, r"ScaleAndAdd +1 +800024 +400012 +49152 +[\d.]+ +MTE2\n")
        self.assertIn("estimates", summary)
        names = {
            (e["pid"], e["tid"]): e["args"]["name"] for e in events if e["name"] == "thread_name"
        }
        self.assertEqual(sorted(names.values()), sorted(["MTE2", "V", "MTE3", "S"] * 8))
        ends = {}
        for event in (e for e in events if "line" in e["args"]):
            track = event["pid"], event["tid"]
            self.assertEqual(names[track] == "V", event["name"] in ("Muls", "Add"))
            self.assertRegex(event["args"]["line"], re.escape(str(self.work)) + r"/kernel.cc:\d+")
            self.assertGreaterEqual(event["ts"], ends.get(track, 0))
            ends[track] = event["ts"] + event["dur"]
        self.assertEqual(len(ends), 3 * 8)

        failed = self.call("./example", FOOTHILL_PROFILE="missing/trace.json")
        self.assertIn("`FOOTHILL_PROFILE` must name a file that can be written", failed.stderr)

    def test_a_profile_names_each_calls_engine_and_is_bounded(self):
        self.cc("ops.cc", "-o", "ops")
        summary, events = self.trace("./ops", FOOTHILL_ENGINE="aicore")
        engines = [event["args"]["engine"] for event in events if "engine" in event["args"]]
        self.assertEqual(engines, ["cpu"] + ["aicore"] * 30)
        self.assertRegex(summary, r"Polar +30 +251658240 +251658240 +122880 ")
        self.assertIn("leaves out 0 calls", summary)
        self.assertLess((self.work / "trace.json").stat().st_size, 13 << 20)
