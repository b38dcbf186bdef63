#!/usr/bin/env bash
# check_wheel.sh WHEEL: does each reader's main job with nothing but the wheel and a compiler.
set -euo pipefail
(($# == 1)) || { echo "usage: $0 WHEEL" >&2 && exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
if [[ $1 != --installed ]]; then
  unset PYTHONPATH LD_LIBRARY_PATH FOOTHILL_CHECK
  exec "$root/tools/run_on_wheel.sh" "$1" "$(printf %q "$root/tools/check_wheel.sh") --installed"
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$work"
[[ $FOOTHILL_CHECK == 1 ]]
export FOOTHILL_CACHE="$work/cache"
environment=$(dirname "$(realpath "$(command -v foothill)")")/..
"$environment/bin/python" "$root/tests/install/use_package.py"

outside=$(ldd "$ASCEND_HOME_PATH"/{lib64/libfoothill.so.0,_native*.so} |
  awk '$2 == "=>" && $3 !~ /site-packages/ { print $1 }' | sort -u)
echo "It needs of the system: ${outside//$'\n'/ }"
grep -q '^libc\.so' <<<"$outside"
if grep -vE '^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so' <<<"$outside"; then false; fi

# Software for Ascend: linked by the vendor's names, loaded by them, built by CMake, and with a kernel.
cp "$root"/examples/{polar.cc,kernel.cc,helpers.h} "$root/tests/install/"{CMakeLists.txt,settings.c} .
prints_as_stated() { "$root/tests/example_test.sh" "$@"; }
g++ polar.cc -lascendcl -lnnopbase -lopapi -o by_flags
prints_as_stated polar.cc ./by_flags
gcc settings.c -lascendcl -lopapi -ldl -o settings
FOOTHILL_THREADS=3 ./settings | grep '3 .* Ascend910B2'
cmake -S . -B by_cmake -G Ninja >/dev/null
cmake --build by_cmake >/dev/null
prints_as_stated polar.cc by_cmake/polar
foothill-cc kernel.cc -o kernel
prints_as_stated kernel.cc ./kernel
npu-smi info | grep 910B

# An operator of one's own.
foothill new MyOp
foothill test MyOp
foothill profile MyOp -o profile.html
grep -q '<html' profile.html
printf '#include "aclnn_my_op.h"\nint main() { return !aclnnMyOp(0, 0, 0, 0); }\n' >app.cc
eval "$(foothill build MyOp | tail -n 1)"
FOOTHILL_CHECK='' ./a.out
msopgen gen -i MyOp/MyOp.json -c ai_core-Ascend910B2 -lan cpp -out Project
Project/build.sh
echo "The wheel works."
