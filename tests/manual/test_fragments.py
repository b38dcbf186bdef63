"""C, C++ and CMake fragments are built inside their harnesses, against an installation, and run.

A harness takes the fragment's #include lines from includes.inc, and the rest from body.inc.
"""

import os
import re
import shutil

import pytest
from pages import FIXTURES, ROOT, treated_as

COMPILERS = {
    "c": (os.environ.get("CC", "cc"), "-std=c99"),
    "cpp": (os.environ.get("CXX", "c++"), "-std=c++11"),
}
INCLUDE = re.compile(r"(?m)^#include .*")


@pytest.mark.parametrize("block", treated_as("fragment"), ids=str)
def test_a_fragment_works(block, work, installation, run):
    (work / "includes.inc").write_text("\n".join(INCLUDE.findall(block.text)) + "\n")
    body = INCLUDE.sub("", block.text).replace("/* parameters */", "PARAMETERS")
    (work / "body.inc").write_text(body)
    if block.language == "cmake":
        shutil.copy(block.harness, work / "CMakeLists.txt")
        run("cmake", ".", "-GNinja", f"-DCMAKE_PREFIX_PATH={installation}")
        run("cmake", "--build", ".")
    else:
        source = shutil.copy(block.harness, work / block.harness.stem)
        flags = ("-Wall", "-Werror", "-IDIR/include", f"-I{FIXTURES}", f"-I{ROOT}/examples")
        library = ("-LDIR/lib64", f"-Wl,-rpath,{installation}/lib64", "-lfoothill")
        run(*COMPILERS[block.language], *flags, source, *library, "-o", "app")
    run("./app")
