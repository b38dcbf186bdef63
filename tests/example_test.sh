#!/usr/bin/env bash
# example_test.sh PROGRAM SOURCE: the program prints what the source's "Prints" comment says.
set -euo pipefail
expected=$(sed -n '/^\/\/ Prints:/,/^#/s|^//   ||p' "$2")
actual=$("$1")
[[ -n $expected ]]
diff <(echo "$expected") <(echo "$actual")
