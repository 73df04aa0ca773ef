//! A book as a flip-book for the web.
//!
//! Both forms are one HTML document, with the player from `web/` and a plain list of the pages. The player takes its
//! pictures from that list. One file has them as `data:` addresses; a site has files in several sizes beside it.

mod document;
mod folder;
mod markup;
mod paper;
mod pictures;
pub mod single;
pub mod site;
mod words;

/// How a flip-book is laid down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One file.
    Page,
    /// A folder for a static host.
    Site,
}
