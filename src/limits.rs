//! The largest input that Riffle takes. Each limit is checked before the memory is taken.

/// A bound on one kind of input. `docs/formats.md` lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: u64,
    wording: &'static str,
}

pub const PAGE_PIXELS: Limit = Limit { most: 300_000_000, wording: "300 megapixels a page" };
pub const ENTRY_BYTES: Limit = Limit { most: 1 << 30, wording: "1 GiB an entry" };
pub const PAGES: Limit = Limit { most: 100_000, wording: "100,000 pages" };
pub const FILES: Limit = Limit { most: 2_000_000, wording: "2,000,000 files beneath a folder" };
pub const NESTING: Limit = Limit { most: 3, wording: "archives 3 deep" };
pub const TEXT_BYTES: Limit = Limit { most: 64 << 20, wording: "64 MiB of JSON or XML" };

/// The error for input that is past a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("over the limit of {}", .0.wording)]
pub struct Exceeded(pub Limit);

impl Limit {
    pub fn check(self, amount: u64) -> Result<(), Exceeded> {
        if amount <= self.most { Ok(()) } else { Err(Exceeded(self)) }
    }
}
