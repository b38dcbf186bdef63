# shellcheck shell=bash
# How build.sh and the checks get what they need.

# shellcheck disable=SC2034
LIBRARY_PACKAGES=(g++ cmake ninja-build python3 libhwy-dev libfmt-dev nlohmann-json3-dev libxbyak-dev)

# Installs those of the named Debian packages that are missing. Where it cannot, it lists them and
# carries on, since they may be there in another form.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs what Debian calls: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Missing; as root, run: apt-get install ${missing[*]}" >&2
      return
    fi
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq || true # One broken repository need not matter.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# make_environment FOLDER REQUIREMENTS: a Python environment, redone when the file changes.
make_environment() {
  cmp -s "$2" "$1/requirements.txt" && return
  echo "Installing into $1: $(tr '\n' ' ' <"$2")" >&2
  python3 -m venv "$1"
  "$1/bin/python" -m pip install --quiet --requirement "$2"
  cp "$2" "$1/requirements.txt"
}

# unpack_packages ARCHITECTURE FOLDER PACKAGE...: Debian's files for another CPU, outside the system.
unpack_packages() {
  local architecture=$1 folder=$2 archive
  shift 2
  [[ -f $folder/packages && $(<"$folder/packages") == "$*" ]] && return
  echo "Unpacking for $architecture into $folder: $*" >&2
  rm -rf "$folder"
  mkdir -p "$folder/apt/lists/partial"
  local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o APT::Sandbox::User=root
    -o Dir::State::status=/dev/null -o Debug::NoLocking=1)
  "${apt[@]}" update || true # One broken repository need not matter.
  (cd "$folder/apt" && "${apt[@]}" download "$@")
  for archive in "$folder"/apt/*.deb; do dpkg-deb --extract "$archive" "$folder"; done
  rm -rf "$folder/apt"
  echo "$*" >"$folder/packages"
}

unpack_arm_libraries() {
  unpack_packages arm64 "$1" libhwy-dev libhwy1 libfmt-dev libfmt9 libgtest-dev libgmock-dev \
    libmpc-dev libmpc3 libmpfr-dev libmpfr6 libgmp-dev libgmp10 nlohmann-json3-dev
}
