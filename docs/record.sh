#!/bin/sh
# Records the README's pictures from the real renderer. Needs Debian's webp, and the Python packages that .ci/run installs.
set -eu
cd "$(dirname "$0")/.."
frames=$(mktemp -d)
trap 'rm -r "$frames"' EXIT
target/python-tools/bin/python assets/shelf.py "$frames/Comics"
cargo bench --locked --features asm --bench bench -- --readme "$frames"
# Every frame stands alone, since the encoder otherwise leaves stale blocks in slow gradients.
for film in turn guided; do
    img2webp -kmax 1 -lossy -q 75 -m 6 -d 40 "$frames/$film"-*.png -o "docs/$film.webp"
done
cwebp -quiet -q 90 "$frames/library.png" -o docs/library.webp
