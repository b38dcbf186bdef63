#!/usr/bin/env bash
# Fails unless every constant that the Sollya scripts print stands in src/simd.
set -euo pipefail
cd "$(dirname "$0")"

count=0
for script in *.sollya; do
  for constant in $(sollya "$script" | grep -v '^//'); do
    [[ $constant == *0x* ]] || constant=$(printf '0x%016x' "$constant")
    if ! grep -qrF -- "$constant" ../../src/simd; then
      echo "$script gives $constant, which src/simd lacks" >&2
      exit 1
    fi
    count=$((count + 1))
  done
done
((count > 0)) && echo "$count fitted constants match"
