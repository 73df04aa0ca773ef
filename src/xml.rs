//! XML as a flat list of elements, read leniently: real `ComicInfo.xml` and EPUB files are often not well formed.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// An end tag is matched among this many open elements, which keeps the time linear.
const MOST_LEFT_OPEN: usize = 16;

/// A parsed XML file: its elements, and the text inside them.
#[derive(Default)]
pub struct Document {
    /// In the order in which they open.
    pub elements: Vec<Element>,
    text: String,
    /// Whether it has a root element, and breaks off before that ends.
    pub is_cut: bool,
}

/// One element of a [`Document`]. Names are in lower case, without their namespace prefix.
pub struct Element {
    pub name: String,
    pub depth: usize,
    /// Its own index among the elements.
    pub index: usize,
    pub parent: Option<usize>,
    /// The index after those of the elements inside it.
    end: usize,
    attributes: Vec<(String, String)>,
    text: Range<usize>,
}

/// XML 1.0 has no way to write most control characters.
pub fn writable(text: &str) -> String {
    text.chars().filter(|it| matches!(it, '\t' | '\n' | ' '..='\u{FFFD}' | '\u{10000}'..)).collect()
}

/// Text as it stands in an element or an attribute.
pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(writable(text)).into()
}

fn lower(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

/// A declaration that can be read as ASCII is not in UTF-16, whatever it says.
fn declared_encoding(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(bytes).read_event() else { return None };
    Some(encoding_rs::Encoding::for_label(&declaration.encoding()?.ok()?)?.output_encoding())
}

impl Document {
    /// Keeps what stands before the first fault that it cannot read past.
    pub fn parse(bytes: &[u8]) -> Self {
        let (source, ..) = declared_encoding(bytes).unwrap_or(encoding_rs::UTF_8).decode(bytes);
        let mut reader = quick_xml::Reader::from_str(&source);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.allow_unmatched_ends = true;
        config.check_end_names = false;
        config.expand_empty_elements = true;

        let mut document = Self::default();
        let mut open = Vec::new();
        let mut has_ended = false;
        loop {
            match reader.read_event() {
                Ok(Event::Start(start)) => {
                    let index = document.elements.len();
                    let element = Element::new(&start, index, &open, document.text.len());
                    if !document.is_void(&element.name) {
                        open.push(index);
                    } else if element.name == "br" {
                        document.text.push('\n');
                    }
                    document.elements.push(element);
                }
                Ok(Event::End(end)) => {
                    let name = lower(end.local_name().as_ref());
                    let is_named = |&index: &usize| document.elements[index].name == name;
                    // An end tag closes what was left open inside its element, and a misspelt one the innermost.
                    let named = open.iter().rev().take(MOST_LEFT_OPEN).position(is_named);
                    let count = named.map_or(usize::from(!document.is_void(&name)), |inner| inner + 1);
                    for index in open.drain(open.len().saturating_sub(count)..) {
                        document.close(index);
                    }
                    has_ended |= open.is_empty() || document.elements[0].name == name;
                }
                Ok(Event::Text(text)) => document.text += &text.xml10_content().unwrap_or_default(),
                Ok(Event::CData(text)) => document.text += &text.xml10_content().unwrap_or_default(),
                Ok(Event::GeneralRef(name)) => {
                    let reference = format!("&{};", name.decode().unwrap_or_default());
                    document.text += &unescape(&reference).unwrap_or(Cow::Borrowed(&reference));
                }
                Ok(Event::Eof) | Err(_) => break,
                Ok(_) => {}
            }
        }
        document.is_cut = !has_ended && !open.is_empty();
        // Other elements that never end have lost some of their text, so none of it counts.
        for index in open {
            document.elements[index].end = document.elements.len();
            if document.is_html() {
                document.close(index);
            }
        }
        document
    }

    fn is_html(&self) -> bool {
        self.elements.first().is_some_and(|root| root.name == "html")
    }

    /// Whether it is one of HTML's elements that need no end tag.
    fn is_void(&self, name: &str) -> bool {
        self.is_html() && ["img", "br", "hr", "meta", "link", "area", "input"].contains(&name)
    }

    fn close(&mut self, index: usize) {
        self.elements[index].text.end = self.text.len();
        self.elements[index].end = self.elements.len();
    }

    /// All the elements inside one, at any depth.
    pub fn inside(&self, element: &Element) -> &[Element] {
        &self.elements[element.index + 1..element.end]
    }

    pub fn children<'a>(&'a self, element: &'a Element) -> impl Iterator<Item = &'a Element> {
        let at = |index: usize| self.elements[..element.end].get(index);
        std::iter::successors(at(element.index + 1), move |child| at(child.end))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.elements.iter().filter(move |element| element.name == name)
    }

    /// All the text inside an element, trimmed.
    pub fn text(&self, element: &Element) -> &str {
        self.text[element.text.clone()].trim()
    }

    /// Whether an element has text that lies in none of its children.
    pub fn has_own_text(&self, element: &Element) -> bool {
        let mut from = element.text.start;
        let ends = self
            .children(element)
            .map(|child| child.text.clone())
            .chain(std::iter::once(element.text.end..element.text.end));
        ends.into_iter().any(|child| {
            self.text.get(std::mem::replace(&mut from, child.end)..child.start).is_some_and(|it| !it.trim().is_empty())
        })
    }

    /// How many characters there are, but for spaces and those inside the elements for which `is_left_out` holds.
    pub fn characters_without(&self, is_left_out: impl Fn(&Element) -> bool) -> usize {
        // Unknown entities are kept as they are written.
        let count = |text: &str| {
            text.replace("&nbsp;", "").chars().filter(|it| !it.is_whitespace() && *it != '\u{FEFF}').count()
        };
        let mut characters = 0;
        let mut from = 0;
        for element in &self.elements {
            if from <= element.text.start && is_left_out(element) {
                characters += count(&self.text[from..element.text.start]);
                from = element.text.end;
            }
        }
        characters + count(&self.text[from..])
    }

    /// The text of the first element with this name, or nothing.
    pub fn text_of(&self, name: &str) -> &str {
        self.elements.iter().find(|element| element.name == name).map_or("", |element| self.text(element))
    }
}

impl Element {
    fn new(start: &BytesStart<'_>, index: usize, open: &[usize], text_start: usize) -> Self {
        let mut attributes = start.html_attributes();
        // Looking for duplicates takes quadratic time.
        let attributes = attributes.with_checks(false).map_while(Result::ok).map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.unwrap_or_else(|_| String::from_utf8_lossy(&attribute.value));
            (lower(attribute.key.local_name().as_ref()), value.into_owned())
        });
        let name = lower(start.local_name().as_ref());
        Self {
            name,
            depth: open.len() + 1,
            index,
            parent: open.last().copied(),
            end: index + 1,
            attributes: attributes.collect(),
            text: text_start..text_start,
        }
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| name == attribute)
    }

    /// The attribute's trimmed value, or nothing.
    pub fn get(&self, attribute: &str) -> &str {
        self.attributes.iter().find(|(name, _)| name == attribute).map_or("", |(_, value)| value.trim())
    }
}
