#!/bin/sh
# Records docs/turn.webp from the real renderer, with the sample book. Needs img2webp, from Debian's webp.
set -eu
cd "$(dirname "$0")/.."
cargo bench --locked --bench bench -- --film target/film --size 1100 800
img2webp -lossy -q 72 -m 6 -d 40 target/film/frame-*.png -o docs/turn.webp
