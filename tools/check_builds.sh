#!/usr/bin/env bash
# check_builds.sh [PRESET...]: tests the core operators in the builds that CI has no time for, and
# compares the bits of two of them with those of g++. Run it after .ci/run, whose build it needs.
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- sanitize tsan clang arm

for preset in "$@"; do
  ops=polar,real,cross,acos,add
  [[ $preset != sanitize ]] || ops+=,foreach,reduce # These use temporaries and fused reductions.
  CI=true ./build.sh --preset="$preset" --ops=$ops --test
  if [[ $preset == clang || $preset == arm ]]; then
    tools/check_same_bits.sh build/release "build/$preset-subset"
  fi
done
