#!/bin/sh
# Records the README's pictures from the real renderer. Needs Debian's webp, and the Python packages that .ci/run installs.
set -eu
cd "$(dirname "$0")/.."
frames=$(mktemp -d)
trap 'rm -r "$frames"' EXIT
target/python-tools/bin/python assets/shelf.py "$frames/Comics"
cargo bench --locked --features asm --bench bench -- --readme "$frames"
for film in turn guided; do
    img2webp -lossy -q 72 -m 6 -d 40 "$frames/$film"-*.png -o "docs/$film.webp"
done
cwebp -quiet -q 90 "$frames/library.png" -o docs/library.webp
