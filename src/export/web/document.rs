//! The HTML document that both forms of flip-book share.

use glam::{UVec2, Vec2};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::markup::{data_element, escaped, fill};
use super::pictures::Pictures;
use super::words::{self, PageWords};
use super::{Form, paper};
use crate::book::spread::{self, Face, Part, Seat, Spread};
use crate::book::{Book, Direction, Page, Role, Shape};
use crate::export::packed_page::PackedPage;

/// Marks a site as one that Riffle wrote, and so may replace.
pub const GENERATOR: &str = r#"<meta name="generator" content="Riffle">"#;
pub const END: &str = "</body>\n</html>\n";
pub const LIST_END: &str = "</div>\n";

const TEMPLATE: &str = include_str!("../../../web/index.html");
const STYLE: &str = include_str!("../../../web/player.css");
/// Each comes after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("../../../web/document.js"),
    include_str!("../../../web/motion.js"),
    include_str!("../../../web/layout.js"),
    include_str!("../../../web/pictures.js"),
    include_str!("../../../web/paper.js"),
    include_str!("../../../web/stage.js"),
    include_str!("../../../web/reader.js"),
    include_str!("../../../web/gestures.js"),
    include_str!("../../../web/search.js"),
    include_str!("../../../web/controls.js"),
    include_str!("../../../web/main.js"),
];
/// Of the words that stand in for a description.
const MOST_ALT_CHARACTERS: usize = 300;

/// What the document says of a page, apart from where its pictures are.
pub struct Entry {
    size: UVec2,
    paper: [u8; 3],
    description: String,
    words: PageWords,
}

/// A book with an entry for each of its pages.
pub struct Document<'a> {
    pub book: &'a Book,
    pub entries: Vec<Entry>,
}

impl Entry {
    pub fn new(packed: &PackedPage<'_>, pictures: &Pictures) -> Self {
        let panels = packed.panels();
        let mut description = panels.iter().map(|panel| panel.description.as_str()).collect::<Vec<_>>().join(" ");
        if description.trim().is_empty() {
            description = packed.text.quote(packed.text.whole()).chars().take(MOST_ALT_CHARACTERS).collect();
        }
        let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { size: pictures.largest.size, paper: pictures.paper, description, words: PageWords::of(packed) }
    }
}

impl Document<'_> {
    /// All that comes before the first page. The player is in it, and so starts while the pages are still arriving.
    pub fn start(&self, form: Form) -> String {
        let metadata = &self.book.metadata;
        let title = if metadata.title.is_empty() { "Untitled" } else { &metadata.title };
        let people = metadata.people.iter().filter(|(role, _)| **role != Role::Publisher).flat_map(|(_, names)| names);
        let mut head = format!("{GENERATOR}\n");
        let mut add_meta = |name: &str, content: &str| {
            if !content.is_empty() {
                head += &format!("<meta name=\"{name}\" content=\"{}\">\n", escaped(content));
            }
        };
        people.for_each(|name| add_meta("author", name));
        metadata.people(Role::Publisher).iter().for_each(|name| add_meta("publisher", name));
        add_meta("description", &metadata.description);
        add_meta("dcterms.issued", &metadata.date);
        add_meta("dcterms.identifier", &metadata.identifier);
        add_meta("dcterms.rights", &metadata.rights);
        if form == Form::Site {
            let name = crate::manifest::FILE_NAME;
            head += &format!("<link rel=\"alternate\" type=\"application/divina+json\" href=\"{name}\">\n");
        }
        let mut data = data_element("book", &self.book_data(form));
        if form == Form::Page {
            data += &data_element("paper", &self.paper_data());
        }
        let values = [
            ("language", &*escaped(&metadata.language)),
            ("direction", if metadata.direction == Direction::RightToLeft { "rtl" } else { "ltr" }),
            ("title", &escaped(title)),
            ("authors", &escaped(&metadata.people(Role::Author).join(" · "))),
            ("sources", if form == Form::Site { " 'self' file:" } else { "" }),
            ("head", &head),
            ("style", &without_comments(STYLE)),
            ("data", &data),
            ("script", &script()),
        ];
        fill(TEMPLATE, &values)
    }

    /// A page in the plain list. `sources` are the attributes that say where its pictures are.
    pub fn picture(&self, index: usize, sources: &str) -> String {
        let Entry { size, description, .. } = &self.entries[index];
        let separator = if description.is_empty() { "" } else { ": " };
        let alt = escaped(&format!("Page {}{separator}{description}", self.label(index)));
        format!(
            "<img loading=\"lazy\" id=\"page={}\" width=\"{}\" height=\"{}\" alt=\"{alt}\" {sources}>\n",
            index + 1,
            size.x,
            size.y
        )
    }

    pub fn paper_data(&self) -> Value {
        paper::data(self.typical_sheet())
    }

    pub fn words_data(&self) -> Option<Value> {
        self.has_words().then(|| words::data(self.entries.iter().map(|entry| &entry.words)))
    }

    fn has_words(&self) -> bool {
        self.entries.iter().any(|entry| !entry.words.is_empty())
    }

    fn label(&self, index: usize) -> String {
        self.book.pages[index].label().map_or_else(|| (index + 1).to_string(), String::from)
    }

    /// The sheet of the middle proportions. A wide page lies on two.
    fn typical_sheet(&self) -> Vec2 {
        let sheet = |entry: &Entry| {
            let sheets = if Shape::of(entry.size).is_wide { 2.0 } else { 1.0 };
            entry.size.as_vec2() / Vec2::new(sheets, 1.0)
        };
        let mut sheets: Vec<_> = self.entries.iter().map(sheet).collect();
        sheets.sort_by(|a, b| (a.y / a.x).total_cmp(&(b.y / b.x)));
        sheets[sheets.len() / 2]
    }

    fn seat(&self, index: usize, page: &Page) -> Seat {
        Seat::of(index == 0, Shape::of(self.entries[index].size).is_wide, page.side, self.book.metadata.direction)
    }

    /// Mirrors `BookData` in `web/types.d.ts`.
    fn book_data(&self, form: Form) -> Value {
        let page =
            |(index, entry): (usize, &Entry)| json!([entry.size.x, entry.size.y, self.label(index), entry.paper]);
        let pages: Vec<_> = self.entries.iter().enumerate().map(page).collect();
        let seats = self.book.pages.iter().enumerate().map(|(index, page)| self.seat(index, page));
        let chapters = self.book.chapters().into_iter();
        let chapters: Vec<_> = chapters.map(|(at, heading)| json!([at.0, heading.depth, heading.title])).collect();
        let identity = json!([self.book.metadata.title, pages]).to_string();
        json!({
            "key": hex::encode(&Sha256::digest(identity)[..8]),
            "isSite": form == Form::Site,
            "hasWords": self.has_words(),
            "direction": self.book.metadata.direction.sign(),
            "pages": pages,
            "sheet": self.typical_sheet().to_array(),
            "pairs": spreads_data(spread::pairs(seats, false)),
            "singles": spreads_data(spread::singles(self.entries.iter().map(|_| false))),
            "chapters": chapters,
        })
    }
}

fn spreads_data(spreads: Vec<Spread>) -> Value {
    let face = |face: Face| match face.part {
        Part::Whole => [face.page.0, 0],
        Part::FirstHalf => [face.page.0, 1],
        Part::SecondHalf => [face.page.0, 2],
    };
    spreads.into_iter().map(|spread| json!([spread.verso.map(face), spread.recto.map(face)])).collect()
}

/// The modules as one script. Each `import` has a line to itself, and no two modules use one name at their top level.
fn script() -> String {
    let code = without_comments(&MODULES.concat());
    let lines = code.lines().filter(|line| !line.starts_with("import "));
    lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Leaves out indentation, and the lines that are all comment.
fn without_comments(code: &str) -> String {
    let is_comment = |line: &str| {
        let is_one_block = line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
        is_one_block || line.starts_with("//") || line.starts_with("* ") || line == "*" || line == "*/"
    };
    code.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).collect::<Vec<_>>().join("\n")
}
