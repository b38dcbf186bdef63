#!/usr/bin/env bash
# run_on_wheel.sh WHEEL COMMANDS: runs COMMANDS in bash, with that wheel of Foothill in the place of
# the vendor's toolkit, and stops at the first that fails. action.yml calls this.
set -euo pipefail
(($# == 2)) || { echo "usage: $0 WHEEL COMMANDS" >&2 && exit 2; }
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"
install_packages g++ python3-venv

# An environment of its own leaves the project's Python packages alone.
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
python3 -m venv "$home/python"
"$home/python/bin/pip" install --quiet "$1"
mkdir "$home/bin"
ln -s "$home/python/bin/foothill" "$home/bin"
PATH="$home/bin:$PATH"
variables=$(foothill env)
eval "$variables"
export FOOTHILL_CHECK=${FOOTHILL_CHECK-1}
bash -e -o pipefail -c "$2"
