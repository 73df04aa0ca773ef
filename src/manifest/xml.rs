//! XML as a flat list of elements, read leniently: real `ComicInfo.xml` and EPUB files are often not well formed.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// A parsed XML file: its elements, and the text inside them.
#[derive(Default)]
pub struct Document {
    /// In the order in which they open.
    pub elements: Vec<Element>,
    text: String,
}

/// One element of a [`Document`]. Names are in lower case, without their namespace prefix.
pub struct Element {
    pub name: String,
    pub depth: usize,
    attributes: Vec<(String, String)>,
    text: Range<usize>,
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
        loop {
            match reader.read_event() {
                Ok(Event::Start(start)) => {
                    open.push(document.elements.len());
                    document.elements.push(Element::new(&start, open.len(), document.text.len()));
                }
                Ok(Event::End(_)) => {
                    if let Some(index) = open.pop() {
                        document.elements[index].text.end = document.text.len();
                    }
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
        // HTML's `<img>` and `<br>` are never closed, and so leave the elements around them open.
        for index in open {
            let element = &mut document.elements[index];
            if matches!(element.name.as_str(), "html" | "body") {
                element.text.end = document.text.len();
            }
        }
        document
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.elements.iter().filter(move |element| element.name == name)
    }

    /// All the text inside an element, trimmed.
    pub fn text(&self, element: &Element) -> &str {
        self.text[element.text.clone()].trim()
    }

    /// The text inside an element, in pieces, without that of the descendants for which `is_left_out` holds.
    pub fn text_without(&self, element: &Element, is_left_out: impl Fn(&Element) -> bool) -> Vec<&str> {
        let mut pieces = Vec::new();
        let mut from = element.text.start;
        for inner in &self.elements {
            if from <= inner.text.start && inner.text.end <= element.text.end && is_left_out(inner) {
                pieces.push(&self.text[from..inner.text.start]);
                from = inner.text.end;
            }
        }
        pieces.push(&self.text[from..element.text.end]);
        pieces
    }

    /// The text of the first element with this name, or nothing.
    pub fn text_of(&self, name: &str) -> &str {
        self.elements.iter().find(|element| element.name == name).map_or("", |element| self.text(element))
    }
}

impl Element {
    fn new(start: &BytesStart<'_>, depth: usize, text_start: usize) -> Self {
        let mut attributes = start.html_attributes();
        // Looking for duplicates takes quadratic time.
        let attributes = attributes.with_checks(false).map_while(Result::ok).map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.unwrap_or_else(|_| String::from_utf8_lossy(&attribute.value));
            (lower(attribute.key.local_name().as_ref()), value.into_owned())
        });
        let name = lower(start.local_name().as_ref());
        Self { name, depth, attributes: attributes.collect(), text: text_start..text_start }
    }

    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| name == attribute)
    }

    /// The attribute's trimmed value, or nothing.
    pub fn get(&self, attribute: &str) -> &str {
        self.attributes.iter().find(|(name, _)| name == attribute).map_or("", |(_, value)| value.trim())
    }
}
