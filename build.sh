#!/usr/bin/env bash
# Installs what is missing, then drives CMake. Plain CMake works too: see docs/building.md.
set -euo pipefail

usage() {
  cat <<'END'
usage: ./build.sh [--ops=LIST] [--preset=NAME] [ACTION]

With no action, builds the library.

  --example NAME     build and run examples/NAME.cc
  --test, --run      build and run the tests; those of the Python package only without --ops
  --install DIR      build, and install into DIR
  --manual           build the manual and its reference as a site, in build/site
  --bench [--only TEXT] [--threads N...]
                     run the benchmark; its first run installs about 7 GB of peers
  --accuracy [--quick] [--dtype=NAME] [OPERATOR...]
                     measure the worst errors

  --ops=LIST         only these operators or folders of src/ops, such as polar,real
  --preset=NAME      release (the default), sanitize, tsan, clang, or arm, which runs under qemu
END
}

refuse() {
  echo "build.sh: $1; see ./build.sh --help" >&2
  exit 2
}

root="$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)"
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"

action=build ops="" preset=release operand=""
choose() {
  [[ $action == build || $action == "$1" ]] || refuse "--$action and --$1 cannot be combined"
  action=$1
}

while (($#)); do
  word=$1
  shift
  case $word in
    -h | --help) usage && exit ;;
    --test | --run) choose test ;;
    --manual) choose manual ;;
    --bench | --accuracy) choose "${word#--}" && break ;;
    --example | --install | --ops | --preset)
      (($#)) || refuse "$word needs a value"
      set -- "$word=$1" "${@:2}"
      ;;
    --example= | --install= | --ops= | --preset=) refuse "${word%=} needs a value" ;;
    --example=*) choose example && operand=${word#*=} ;;
    --install=*) choose install && operand=${word#*=} ;;
    --ops=*) ops=${word#*=} ;;
    --preset=*) preset=${word#*=} ;;
    *) refuse "unknown option '$word'" ;;
  esac
done
[[ $preset =~ ^(release|sanitize|tsan|clang|arm)$ ]] ||
  refuse "--preset must be release, sanitize, tsan, clang or arm, but is '$preset'"
[[ $preset != arm || $action =~ ^(build|test|install)$ ]] ||
  refuse "--preset=arm can only build, test or install, but the action is --$action"
[[ $action != manual || -z $ops ]] || refuse "--manual needs all operators, but --ops is '$ops'"

packages=("${LIBRARY_PACKAGES[@]}")
tests=OFF bench=OFF python=OFF targets=(foothill)
case $action in
  example)
    if [[ $operand == */* || ! -f $root/examples/$operand.cc ]]; then
      names=$(cd "$root/examples" && echo *.cc)
      refuse "--example must be one of: ${names//.cc/}; but is '$operand'"
    fi
    # Real is the smallest folder, for an example that calls no operator.
    needed=$(sed -n 's|^// Operators: ||p' "$root/examples/$operand.cc")
    ops=${ops:+$ops,}${needed:-real} targets=("example_$operand")
    ;;
  test | accuracy)
    packages+=(pkg-config libgtest-dev libgmock-dev libmpfr-dev libmpc-dev)
    tests=ON targets=(all)
    [[ $action == test ]] || targets=(foothill-accuracy)
    [[ $action != test || -n $ops || $preset != release ]] || python=ON
    ;;
  install) targets=(all) ;;
  manual) python=ON targets=(foothill_python) ;;
  bench)
    packages+=(libsleef-dev)
    bench=ON targets=(foothill_bench)
    [[ -n $ops ]] || python=ON targets+=(foothill_python)
    ;;
esac
[[ $python == OFF ]] || packages+=(python3-dev python3-venv)
[[ $action != test || $preset != release ]] || packages+=(clang-tools gdb)
[[ $preset != clang ]] || packages+=(clang-22 libclang-rt-22-dev llvm-22)
[[ $preset != arm ]] || packages+=(g++-aarch64-linux-gnu qemu-user)
install_packages "${packages[@]}"
[[ $preset != arm ]] || unpack_arm_libraries "$root/build/arm-libraries"
[[ $python == OFF ]] || make_environment "$root/build/python-env" "$root/tools/requirements.txt"

# A subset has a folder of its own, so that it does not undo a full build.
build="$root/build/$preset${ops:+-subset}"
cmake -S "$root" -B "$build" --preset "$preset" --log-level=WARNING --no-warn-unused-cli \
  "-DFOOTHILL_OPS=$ops" \
  "-DFOOTHILL_BUILD_TESTS=$tests" "-DFOOTHILL_BUILD_BENCH=$bench" -DFOOTHILL_BUILD_EXAMPLES=ON \
  "-DFOOTHILL_BUILD_PYTHON=$python" "-DPython_EXECUTABLE=$root/build/python-env/bin/python" \
  "-DFOOTHILL_WERROR=${CI:-OFF}" >/dev/null
cmake --build "$build" --target "${targets[@]}"

case $action in
  example) "$build/bin/example_$operand" ;;
  test) ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" ;;
  install) cmake --install "$build" --prefix "$(realpath -m -- "$operand")" >/dev/null &&
    echo "Installed. To use it: source $(printf %q "$(realpath -- "$operand")/set_env.sh")" ;;
  manual)
    cd "$root"
    NO_MKDOCS_2_WARNING=1 PYTHONPATH="$build/python" build/python-env/bin/python -m mkdocs build
    echo "To read it: python3 -m http.server --bind 127.0.0.1 -d $(printf %q "$root/build/site")"
    ;;
  accuracy) "$build/bin/foothill-accuracy" "$@" ;;
  bench)
    make_environment "$root/build/bench-env" "$root/bench/requirements.txt"
    cd "$root" && "$root/build/bench-env/bin/python" -m bench "$build" "$@"
    ;;
esac
