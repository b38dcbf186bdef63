"""The vendor's ways to build, against an installation of the build in BUILD."""

import ctypes
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent


class VendorBuilds(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.work = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.root = cls.work / "installed"
        command = ["cmake", "--install", os.environ["BUILD"], "--prefix", cls.root]
        subprocess.run(command, check=True, capture_output=True)

    def shell(self, script, status=0):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("FOOTHILL_")}
        result = subprocess.run(
            ["bash", "-ec", f"source installed/set_env.sh; {script}"],
            cwd=self.work,
            env=environment | {"FOOTHILL_CACHE": str(self.work / "cache"), "TESTS": str(TESTS)},
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def test_cmake_has_ascendc_library_and_register_operator(self):
        for kind in ("STATIC", "SHARED"):
            self.shell(
                f'cmake "$TESTS/vendor" -B out -GNinja -DKIND={kind}'
                " -DASCEND_CANN_PACKAGE_PATH=$ASCEND_HOME_PATH; cmake --build out --target main"
            )
            self.assertEqual(self.shell("out/main"), "hello 7 0\n" * 2)
        self.assertTrue((self.work / "out/lib/libkernels.a").is_file())
        self.assertIn("1/1 Test", self.shell("cmake --build out; ctest --test-dir out"))

    def test_cmake_has_the_language_asc_and_each_kernel_gets_the_cores_that_it_uses(self):
        self.shell('cmake "$TESTS/vendor/language" -B asc -GNinja; cmake --build asc')
        self.shell('bisheng -O2 -g "$TESTS"/vendor/language/*.asc -o at_once')
        for program in ("asc/tasks", "./at_once"):
            self.assertEqual(self.shell(program), "vV cC bV bV bC tV V13 V13 C13 V24 V24 C24 ")

    def test_a_folder_of_solutions_builds_as_it_is(self):
        printed = self.shell('foothill-build "$TESTS/vendor/Square" -o square')
        command = printed.splitlines()[-1].replace("app.cc", '"$TESTS"/vendor/Square/tests/*.cpp')
        self.assertEqual(self.shell(f"{command}; FOOTHILL_CHECK=1 ./a.out"), "")

    def test_msopgen_makes_a_project_whose_package_installs(self):
        shutil.copy(TESTS / "operators/Scale/Scale.json", self.work)
        generate = "msopgen gen -i Scale.json -c ai_core-Ascend910B2 -lan cpp -out 'a $b'"
        self.shell(f"{generate}; 'a $b/build.sh'")
        self.shell(
            "cd 'a $b/build_out'; ./custom_opp_*.run; ./custom_opp_*.run --install-path='c d'"
        )
        own = self.root / "opp/vendors/customize/op_api"
        self.assertIn("aclnnScaleGetWorkspaceSize", (own / "include/aclnn_scale.h").read_text())
        self.assertTrue(ctypes.CDLL(str(own / "lib/libcust_opapi.so")).aclnnScale)
        vendor = self.work / "a $b/build_out/c d/vendors/customize"
        variable = self.shell(f"source '{vendor}/bin/set_env.bash'; echo $ASCEND_CUSTOM_OPP_PATH")
        self.assertEqual(variable.strip().partition(":")[0], str(vendor))

        self.shell(
            "cd 'a $b'; sed -i 's/customize/mine/; s/False/True/' CMakePresets.json; ./build.sh;"
            'build_out/*.run; cd ..; cmake "$TESTS/vendor/packed" -B packed -GNinja'
            ' "-Dmine_ROOT=$PWD/a \\$b/build_out/op_api"; '
            "cmake --build packed; packed/static; packed/shared"
        )
        self.assertTrue((self.root / "opp/vendors/mine/op_api/lib/libcust_opapi.so").is_file())
        shared = self.shell("nm -gjC --defined-only 'a $b/build_out/op_api/lib/libmine.a'").split()
        self.assertEqual(shared, ["aclnnScale", "aclnnScaleGetWorkspaceSize"])
        spoil = "sed -i 's/mine/..\\/x/' 'a $b/CMakePresets.json'; 'a $b/build.sh'"
        self.assertIn("`vendor_name` must be a plain file name", self.shell(spoil, status=1))

        self.assertIn("must have none of the project's files", self.shell(generate, status=1))
        other_chip = "msopgen gen -i Scale.json -c ai_core-Ascend310P3 -out other"
        self.assertIn("-c must name a chip", self.shell(other_chip, status=1))
        self.assertFalse((self.work / "other").exists())
