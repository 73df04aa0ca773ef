#!/bin/sh
# Installs what is missing of the Debian packages that Riffle needs, and of any others that are named.
set -eu

needed="gcc libc6-dev nasm libvulkan1 libfontconfig1 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 $*"
# A machine with a Vulkan driver of its own needs no software one.
if ! ls /usr/share/vulkan/icd.d/*.json >/dev/null 2>&1; then
    needed="$needed mesa-vulkan-drivers"
fi
if ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed. Riffle needs the equivalents of: $needed" >&2
    exit 0
fi

missing=""
for package in $needed; do
    if [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
        missing="$missing $package"
    fi
done
if [ -n "$missing" ]; then
    echo "Installing what is missing:$missing" >&2
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # One word for each package.
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
fi
