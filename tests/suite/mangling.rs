//! The fuzzer's trials, on its seeds and on seeded mutations of them.

use std::fs;
use std::path::Path;

use crate::effort;
use crate::parsers::PARSERS;

const TOKENS: [&str; 14] =
    ["null", "[]", "{}", "-1", "1e999", "99999999999999999999", "\"", "../", "#page=0", "%", "<", "</a>", "&#0;", "\\"];

fn mangled(luck: &mut fastrand::Rng, sound: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..luck.usize(1..4) {
        let start = luck.usize(..=bytes.len());
        let range = start..(start + luck.usize(..12)).min(bytes.len());
        let from = luck.usize(..sound.len());
        let with = match luck.u8(..3) {
            0 => vec![luck.u8(..)],
            1 => TOKENS[luck.usize(..TOKENS.len())].into(),
            _ => sound[from..(from + luck.usize(..80)).min(sound.len())].into(),
        };
        bytes.splice(range, with);
    }
    bytes
}

#[test]
fn whatever_is_mangled_is_refused_or_survives_being_drawn_and_written() {
    riffle::work::install_panic_hook();
    for (parser, trial) in PARSERS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz/seeds").join(parser);
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let seed = fs::read(&path).unwrap();
            let mut luck = fastrand::Rng::with_seed(8);
            trial(&seed);
            let taken = (0..1000 * effort()).filter(|_| trial(&mangled(&mut luck, &seed))).count();
            assert!(taken > 30, "only {taken} mutations of {} got past the parser", path.display());
        }
    }
}
