#!/usr/bin/env bash
# Runs the tests of the core operators and the reductions under AddressSanitizer and UBSan.
set -euo pipefail
cd "$(dirname "$0")/.."
CI=true ./build.sh --preset=sanitize --ops=polar,real,cross,acos,foreach,reduce --test
