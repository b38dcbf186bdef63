#!/usr/bin/env bash
# build_wheel.sh FOLDER: writes the sdist into FOLDER, and a wheel that is built from it. The wheel
# is for this machine's architecture and Python, and needs only the C and C++ runtimes.
set -euo pipefail
(($# == 1)) || { echo "usage: $0 FOLDER" >&2 && exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/tools/setup.sh"
install_packages "${LIBRARY_PACKAGES[@]}" python3-dev python3-venv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv "$work/tools"
PATH="$work/tools/bin:$PATH"
pip install --quiet auditwheel build patchelf
pyproject-build --outdir "$work/built" "$root"
auditwheel repair --wheel-dir "$1" "$work"/built/*.whl
cp "$work"/built/*.tar.gz "$1"
