//! What a book is: named pages in an order, chapters and metadata. Nothing here reads a file.

mod arrange;
mod details;
mod index;
mod mend;
mod metadata;
mod mode;
mod name;
pub mod numbering;
pub mod order;
mod panel;
mod parts;
mod problem;
mod rebase;
mod shape;
pub mod spread;
mod tone;

use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};

pub use arrange::Edit;
pub use details::DetailsForm;
pub use index::{PageIndex, PageRange, Position, SpreadNumber};
pub use mend::Mend;
pub use metadata::{Metadata, Role, date_of, identifier_of, language_tag, series_number};
pub use mode::{Fit, Layout, Mode, WholePage};
pub use name::{Name, path_from_bytes};
pub use panel::{Panel, PanelEdit, PanelText, bounds_of};
pub use problem::{Problem, ProblemKind, Problems};
pub use shape::{Bounds, Shape};
pub use tone::{Adjustments, Levels, Tone};

/// Fields of a manifest as they were read, kept so that those unknown to Riffle are written again.
pub type ExtraFields = serde_json::Map<String, serde_json::Value>;

/// Names a page for as long as its book is open, wherever it is moved to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageId(pub usize);

/// Pages in an order, with chapters and metadata. It says nothing of where the pages are read from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Book {
    pub metadata: Metadata,
    /// In reading order, hidden ones included.
    pub pages: Vec<Page>,
    /// `None` stands for the first page.
    pub cover: Option<PageId>,
    pub extra_fields: ExtraFields,
}

/// One page of a book, and what the arrangement says of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub id: PageId,
    pub name: Name,
    /// What records and manifests may call it instead: its name's bytes in a legacy code page, or the picture that an
    /// EPUB's page is composed on.
    pub former_name: Option<Name>,
    /// The absolute URL that a manifest gave in place of a name. It is never followed.
    pub url: Option<String>,
    pub side: Option<Side>,
    pub is_hidden: bool,
    pub mend: Mend,
    /// The chapters that start here, outermost first.
    pub headings: Vec<Heading>,
    /// Its printed numbers. A scan of two pages may have two.
    pub labels: Vec<Heading>,
    /// The publisher's panels, in reading order and in fractions of the unmended file.
    pub listed_panels: Arc<[Panel]>,
    /// The user's corrections, which are saved with the manifest.
    pub own_panels: Arc<[Panel]>,
    /// What a manifest says of the page's file.
    pub recorded: FileInfo,
    pub extra_fields: ExtraFields,
}

/// A page's type, size and hash, as a manifest records them or as they are found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileInfo {
    pub media_type: Option<String>,
    pub size_px: Option<UVec2>,
    pub size_bytes: Option<u64>,
    /// In lower-case hexadecimal.
    pub sha256: Option<String>,
    /// Of a page that was found: the hash that an earlier Riffle recorded of it, if that was another.
    pub former_sha256: Option<String>,
}

/// Where a chapter starts, and where its heading is kept.
#[derive(Clone, Copy, Debug)]
pub struct ChapterStart {
    /// Of the chapter's first page that is shown.
    pub position: Position,
    /// The page that has the heading, which may be hidden.
    pub page: PageIndex,
    /// An index into that page's headings.
    pub heading: usize,
}

/// The title of a chapter or section, kept on the page that starts it, or a page's printed number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub title: String,
    /// 0 for a chapter, 1 for a section of it, and so on.
    pub depth: usize,
    pub extra_fields: ExtraFields,
}

/// A chapter, and those inside it.
pub type ChapterTree<'a, C> = (C, &'a [C]);

/// Where a page is pinned in a spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    Centre,
}

/// The direction in which a book is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    #[default]
    #[serde(rename = "ltr")]
    LeftToRight,
    #[serde(rename = "rtl")]
    RightToLeft,
}

impl Book {
    /// The pages that a reader sees.
    pub fn shown(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().filter(|page| !page.is_hidden)
    }

    pub fn cover(&self) -> Option<&Page> {
        self.shown().find(|page| Some(page.id) == self.cover).or_else(|| self.shown().next())
    }

    /// The position of a page among those shown. A blank one may be listed many times, and then the nearest counts.
    pub fn position_near(&self, is_the_page: impl Fn(&Page) -> bool, near: Position) -> Option<Position> {
        let positions = self.shown().enumerate().filter(|(_, page)| is_the_page(page)).map(|(position, _)| position);
        positions.min_by_key(|found| found.abs_diff(near.0)).map(Position)
    }

    /// Each chapter with the position of its first page among those shown.
    ///
    /// A chapter whose first page is hidden starts at the next one, unless another chapter does.
    pub fn chapters(&self) -> Vec<(Position, &Heading)> {
        let heading = |start: ChapterStart| (start.position, &self[start.page].headings[start.heading]);
        self.chapter_starts().into_iter().map(heading).collect()
    }

    /// The same, by where each heading is kept.
    pub fn chapter_starts(&self) -> Vec<ChapterStart> {
        let mut starts = Vec::new();
        let mut waiting = Vec::<(usize, usize)>::new();
        let mut position = 0;
        for (index, page) in self.pages.iter().enumerate() {
            if let Some(outermost) = page.headings.first() {
                waiting.retain(|&(page, heading)| self.pages[page].headings[heading].depth < outermost.depth);
            }
            waiting.extend((0..page.headings.len()).map(|heading| (index, heading)));
            if !page.is_hidden {
                starts.extend(waiting.drain(..).map(|(page, heading)| ChapterStart {
                    position: Position(position),
                    page: PageIndex(page),
                    heading,
                }));
                position += 1;
            }
        }
        starts
    }
}

impl std::ops::Index<PageIndex> for Book {
    type Output = Page;

    fn index(&self, index: PageIndex) -> &Page {
        &self.pages[index.0]
    }
}

impl Page {
    pub fn named(name: Name) -> Self {
        Self { name, ..Self::default() }
    }

    /// Its printed number, if it has one.
    pub fn label(&self) -> Option<&str> {
        self.labels.first().map(|label| label.title.as_str())
    }

    /// The user's, or else the publisher's, in fractions of the file.
    pub fn panels_in_file(&self) -> &[Panel] {
        if self.own_panels.is_empty() { &self.listed_panels } else { &self.own_panels }
    }

    /// As they lie on the mended page. Without any, they are found when they are needed.
    pub fn panels(&self) -> Vec<Panel> {
        self.panels_under(self.mend)
    }

    pub fn panels_under(&self, mend: Mend) -> Vec<Panel> {
        let kept = |panels: &[Panel]| -> Vec<_> {
            panels.iter().filter_map(|panel| panel.moved(|rect| mend.kept(rect))).collect()
        };
        Some(kept(&self.own_panels)).filter(|own| !own.is_empty()).unwrap_or_else(|| kept(&self.listed_panels))
    }

    /// Whether a stored name means this page.
    pub fn answers_to(&self, name: &Name) -> bool {
        self.name == *name || self.former_name.as_ref() == Some(name)
    }
}

impl FileInfo {
    /// Whether this is a record with a hash, and the file that was found has another.
    pub fn conflicts_with(&self, found: &Self) -> bool {
        self.sha256.is_some() && self.sha256 != found.sha256 && self.sha256 != found.former_sha256
    }
}

impl Heading {
    /// Folders make no deeper chapters, and deeper ones are written at this depth: JSON cannot nest without end.
    pub const DEEPEST: usize = 16;

    /// The outermost of these chapters, each with its deeper followers.
    pub fn nested<'a, 'h, T: Copy>(mut chapters: &'a [(T, &'h Self)]) -> Vec<ChapterTree<'a, (T, &'h Self)>> {
        let depth = |heading: &Self| heading.depth.min(Self::DEEPEST);
        let mut level = Vec::new();
        while let [first, after @ ..] = chapters {
            let (inner, rest) =
                after.split_at(after.iter().take_while(|(_, next)| depth(next) > depth(first.1)).count());
            level.push((*first, inner));
            chapters = rest;
        }
        level
    }

    pub fn new(title: impl Into<String>, depth: usize) -> Self {
        Self { title: title.into(), depth, extra_fields: ExtraFields::new() }
    }
}

impl Direction {
    /// 1 where later pages lie to the right, -1 where they lie to the left.
    pub fn sign(self) -> f32 {
        match self {
            Self::LeftToRight => 1.0,
            Self::RightToLeft => -1.0,
        }
    }

    pub fn reversed(self) -> Self {
        match self {
            Self::LeftToRight => Self::RightToLeft,
            Self::RightToLeft => Self::LeftToRight,
        }
    }
}

impl Side {
    pub fn seat(self, direction: Direction) -> spread::Seat {
        match (self, direction) {
            (Self::Centre, _) => spread::Seat::Across,
            (Self::Left, Direction::LeftToRight) | (Self::Right, Direction::RightToLeft) => spread::Seat::Verso,
            (Self::Left | Self::Right, _) => spread::Seat::Recto,
        }
    }
}
