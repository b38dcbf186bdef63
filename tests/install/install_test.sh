#!/usr/bin/env bash
# install_test.sh BUILD CC CXX: installs, moves the installation, and uses it as a stranger would.
set -euo pipefail
build=$1 cc=$2 cxx=$3
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$work"
unset "${!FOOTHILL_@}"

cmake --install "$build" --prefix first >/dev/null
mv first "moved here"
cp "$here/CMakeLists.txt" "$here/settings.c" "$here/../../examples/polar.cc" .
expect_polar() { "$here/../example_test.sh" polar.cc "$1"; }
strict=(-Wall -Wextra -Wpedantic -Werror)

# With nothing set but the paths on the command line.
root="$work/moved here"
"$cxx" -std=c++11 "${strict[@]}" polar.cc -I"$root/include" -L"$root/lib64" -Wl,-rpath,"$root/lib64" \
  -lascendcl -lnnopbase -lopapi -lruntime -lacl_op_compiler -o by_flags
expect_polar ./by_flags
CXX=$cxx cmake -S . -B by_cmake -G Ninja "-DCMAKE_PREFIX_PATH=$root" >/dev/null
cmake --build by_cmake >/dev/null
expect_polar by_cmake/polar

# shellcheck source=cmake/set_env.sh
source "$root/set_env.sh"
[[ $ASCEND_HOME_PATH == "$root" && $ASCEND_TOOLKIT_HOME == "$root" && -d $root/bin ]]
pkg-config --cflags --libs foothill | xargs "$cxx" polar.cc -o by_pkg_config
expect_polar ./by_pkg_config

# Each header stands alone, as C and as C++.
cd "$root/include"
c_headers=(acl/*.h aclnn/*.h acltensor/acltensor.h foothill/{foothill,fusion,operators}.h)
for header in "${c_headers[@]}" aclnnop/{,level2/}aclnn_svd.h; do
  "$cc" -x c -std=c99 "${strict[@]}" -fsyntax-only "$header"
  "$cxx" -x c++ -std=c++11 "${strict[@]}" -fsyntax-only "$header"
done
"$cxx" -x c++ -std=c++11 "${strict[@]}" -fsyntax-only foothill/fused.h acltensor/elementwise_solution.h

# The library exports what the headers declare, and nothing else.
declared=$(sed '/^#include/d' "${c_headers[@]}" | "$cc" -w -E -P - |
  grep -oE '\b(acl|foothill)[A-Za-z0-9]+\(' | tr -d '(' | sort -u)
exported=$(nm -D --demangle --defined-only ../lib64/libfoothill.so | cut -d' ' -f3- | sort -u)
diff <(echo "$declared") <(grep -vE '^(void )?(foothill::model|l0op)::' <<<"$exported")
diff <(grep -rhPzo 'FOOTHILL_MODEL_API [^(;#]*?\K\w+(?=\()' ascendc | tr '\0' '\n' | grep -vx __attribute__ | sort -u) \
  <(grep -oP '^(void )?(foothill::model|l0op)::\K\w+' <<<"$exported" | sort -u)

cd "$work"
"$cc" -std=c99 "${strict[@]}" settings.c -lascendcl -lopapi -ldl -o settings
expect_output() {
  local output
  output=$("${@:2}" ./settings)
  [[ $output == *"$1"* ]] || { echo "expected '$1' from ${*:2}, but got '$output'" >&2 && false; }
}
expect_output '3 baseline Ascend910_9391' \
  env FOOTHILL_THREADS=3 FOOTHILL_SIMD=baseline FOOTHILL_SOC=ascend910_93 FOOTHILL_ENGINE=aicore
expect_output '1 baseline Ascend910B2' \
  taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" env FOOTHILL_THREADS= FOOTHILL_SIMD=baseline
expect_output '107000 aclnnPolarGetWorkspaceSize: ACLNN_ERR_PARAM_INVALID' env FOOTHILL_THREADS=0
expect_output 'must be a whole number from 1 to 1024, but is "2x"' env FOOTHILL_THREADS=2x
expect_output 'must be baseline, neon, avx2 or avx512, but is "{}%s\n"' env FOOTHILL_SIMD=$'{}%s\n'
expect_output 'must be cpu or aicore, but is "npu"' env FOOTHILL_ENGINE=npu
expect_output 'ascend910b4, ascend910_93 or ascend950' env FOOTHILL_SOC=ascend310
expect_output 'must be 0 or 1, but is "yes"' env FOOTHILL_CHECK=yes
