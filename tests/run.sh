#!/bin/sh
# Installs what is missing, and runs the tests whose names contain these arguments, or all of them.
set -eu
cd "$(dirname "$0")/.."
packaging/setup.sh mesa-vulkan-drivers xvfb xdotool libjpeg-turbo-progs p7zip-full qpdf webp mount zip \
    libtiff-tools libopenjp2-tools libavif-bin djvulibre-bin liblcms2-utils libgs-common fonts-wqy-microhei tesseract-ocr \
    chromium poppler-utils epubcheck default-jre-headless
# The software driver complains at every start without one.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}"
# The tests share the release build's libraries. Their own `riffle` goes elsewhere, so that it replaces no release binary.
export CARGO_BUILD_BUILD_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
export RUSTC_WORKSPACE_WRAPPER="$PWD/tests/rustc.sh"
exec cargo test --locked --release --features asm --config tests/profile.toml --target-dir "$CARGO_BUILD_BUILD_DIR/tests" \
    --lib --test suite -- "$@"
