//! libFuzzer's way into the parser that `RIFFLE_FUZZ` names. `run.sh` builds and runs it.

#![no_main]
#![allow(clippy::unwrap_used, reason = "a panic is the finding")]

mod parsers;

use std::sync::LazyLock;

use parsers::{PARSERS, Trial};

static CHOSEN: LazyLock<Trial> = LazyLock::new(|| {
    // libFuzzer's own hook would abort at a library's panic too.
    riffle::work::install_panic_hook();
    let wanted = std::env::var("RIFFLE_FUZZ").unwrap();
    PARSERS.iter().find(|(name, _)| *name == wanted).expect("a folder of tests/fuzz/seeds").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    CHOSEN(bytes);
});
