#!/bin/sh
# Installs what is missing, and runs the tests whose names contain these arguments, or all of them.
set -eu
cd "$(dirname "$0")/.."
packaging/setup.sh mesa-vulkan-drivers xvfb xdotool libjpeg-turbo-progs p7zip-full qpdf mount
# The software driver complains at every start without one.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}"
exec cargo test --locked --test suite -- "$@"
