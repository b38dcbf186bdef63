#!/usr/bin/env bash
# Installs the committed Python package in each way that users do, outside the checkout, and runs it.
# It compiles the library twice.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/tools/setup.sh"
install_packages git
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at line $LINENO" >&2' ERR
cd "$work"
unset PYTHONPATH LD_LIBRARY_PATH

git clone --quiet "$root" source
source/tools/build_wheel.sh dist >/dev/null
source/tools/check_wheel.sh dist/*.whl

python3 -m venv python
python/bin/pip install --quiet "git+file://$root"
python/bin/python source/tests/install/use_package.py
echo "The package works from the repository."

# A source build without Highway says how to get it.
if python/bin/pip wheel --no-deps -C cmake.define.CMAKE_DISABLE_FIND_PACKAGE_hwy=ON ./source >log 2>&1; then
  false
fi
grep -E 'sudo (apt-get|dnf) install .*(libhwy-dev|highway-devel)' log
