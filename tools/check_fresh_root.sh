#!/usr/bin/env bash
# check_fresh_root.sh [MIRROR]: runs the README's first commands on the committed project, in a new
# Debian 12 that has only git. It needs root, and takes the host's settings for apt and pip.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
source "$project/tools/setup.sh"
install_packages debootstrap git
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

debootstrap --variant=minbase --include=git,ca-certificates bookworm "$root" "$@" >/dev/null
for file in /etc/{hosts,resolv.conf,pip.conf} /etc/ssl/certs/ca-certificates.crt; do
  [[ ! -f $file ]] || cp "$file" "$root$file"
done
cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
git clone --quiet --no-hardlinks "$project" "$root/foothill"
# shellcheck disable=SC2016
commands=$(sed -n '/^```sh$/,/^```$/{/^```$/q; /^```/!p}' "$root/foothill/README.md")
[[ $(wc -l <<<"$commands") == 2 ]]

# Any other variable, such as CXX, would describe the host.
mapfile -d '' network < <(env -0 | grep -ziE '^(PIP_\w+|\w+_proxy)=')

# The mounts end with their namespace.
# shellcheck disable=SC2016
unshare --mount bash -euc '
  mount -t proc proc "$1/proc"
  for folder in dev sys; do mount --rbind "/$folder" "$1/$folder"; done
  chroot "$1" env -i "${@:3}" HOME=/root PATH=/usr/sbin:/usr/bin bash -exc "cd /foothill; $2"
' - "$root" "$commands" "${network[@]}"
echo "Both commands work."
