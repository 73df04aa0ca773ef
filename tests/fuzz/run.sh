#!/bin/sh
# Fuzzes with libFuzzer: run.sh [SECONDS [PARSER...]]. What it learns and finds is kept in target/fuzz.
set -eu
cd "$(dirname "$0")/../.."
packaging/setup.sh g++
seconds=${1:-300}
[ $# -eq 0 ] || shift
# shellcheck disable=SC2046 # One word for each parser.
[ $# -gt 0 ] || set -- $(ls tests/fuzz/seeds)

# As the tests do, this shares the release build's libraries.
CARGO_BUILD_BUILD_DIR=$PWD/target RUSTC_WORKSPACE_WRAPPER=$PWD/tests/fuzz/instrument.sh \
    cargo build --locked --release --config tests/profile.toml --target-dir target/fuzz --features fuzz --example fuzz
status=0
for parser in "$@"; do
    work=target/fuzz/$parser
    mkdir -p "$work/corpus"
    # The parsers' own string literals are the words worth trying.
    cat src/book/name.rs src/manifest/*.rs src/source/epub/*.rs src/source/pdf/*.rs src/text/*.rs |
        grep -o '"[!#-Za-z]\{1,40\}"' | sort -u >"$work/words"
    RIFFLE_FUZZ=$parser target/fuzz/release/examples/fuzz "$work/corpus" "tests/fuzz/seeds/$parser" -dict="$work/words" \
        -artifact_prefix="$work/" -max_total_time="$seconds" -timeout=5 -verbosity=0 -print_funcs=0 -print_final_stats=1 ||
        status=1
done
exit $status
