#!/bin/sh
# Installs what is missing, builds Riffle, and runs it with these arguments.
set -eu
here=$(dirname "$0")
"$here/setup.sh"
exec cargo run --locked --release --features asm --manifest-path "$here/../Cargo.toml" -- "$@"
