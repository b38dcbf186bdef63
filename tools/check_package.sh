#!/usr/bin/env bash
# Installs the committed Python package in each way that users do, outside the checkout, and runs it.
# It compiles the library three times.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/tools/setup.sh"
install_packages git g++ libhwy-dev libfmt-dev nlohmann-json3-dev libxbyak-dev \
  python3-dev python3-venv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$work"
unset PYTHONPATH LD_LIBRARY_PATH

# try NAME REQUIREMENT
try() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet "$2"
  "$1/bin/python" -c '
import foothill, importlib.resources, numpy
angle = numpy.linspace(-9, 9, 100_000)
numpy.testing.assert_allclose(foothill.polar(2.0, angle), 2 * numpy.exp(1j * angle), 1e-14)
matrix = numpy.vander([1.0, 2.0, 3.0])
numpy.testing.assert_allclose(foothill.matmul(matrix, foothill.inv(matrix)), numpy.eye(3), atol=1e-13)
numpy.save("angle.npy", angle)
for name in "py.typed", "_operators.pyi":
    assert (importlib.resources.files(foothill) / name).is_file(), name'
  "$1/bin/foothill" run polar angle.npy angle.npy -o "$1.npy"
  [[ -s $1.npy ]]
  echo "Polar runs from the $1."
}

python3 -m venv tools
tools/bin/pip install --quiet auditwheel build patchelf
PATH="$work/tools/bin:$PATH"
git clone --quiet "$root" source
pyproject-build --sdist --wheel --outdir built source >/dev/null
auditwheel repair --wheel-dir repaired built/*.whl

try wheel repaired/*.whl
# The other *.so files are scripts for the linker.
outside=$(find "$work"/wheel/lib/*/site-packages/foothill* \
  \( -name '*.so.*' -o -name '_native*.so' \) -exec ldd {} + |
  awk -v inside="$work/wheel/" '$2 == "=>" && index($3, inside) != 1 { print $1 }' | sort -u)
echo "It needs of the system: ${outside//$'\n'/ }"
grep -q '^libc\.so' <<<"$outside"
if grep -vE '^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so' <<<"$outside"; then false; fi

# The operator author's kit, with nothing but the wheel and a compiler.
export FOOTHILL_CACHE="$work/cache"
wheel/bin/foothill new MyOp
wheel/bin/foothill test MyOp
wheel/bin/foothill profile MyOp -o profile.html
grep -q '<html' profile.html
printf '#include "aclnn_my_op.h"\nint main() { return !aclnnMyOp(0, 0, 0, 0); }\n' >app.cc
eval "$(wheel/bin/foothill build MyOp | tail -n 1)"
./a.out

try sdist built/*.tar.gz
try repository "git+file://$root"

# A source build without Highway says how to get it.
if wheel/bin/pip wheel --no-deps -C cmake.define.CMAKE_DISABLE_FIND_PACKAGE_hwy=ON ./source >log 2>&1; then
  false
fi
grep -E 'sudo (apt-get|dnf) install .*(libhwy-dev|highway-devel)' log
