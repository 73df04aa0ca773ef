//! hOCR and ALTO, the formats in which programs such as Tesseract give the words that they recognise.

use std::fmt::Write;

use glam::Vec2;
use quick_xml::escape::escape;

use super::{Builder, Flow, PageText, is_unspaced};
use crate::geometry::Rect;
use crate::xml::{Document, Element};

const HOCR_LINES: [&str; 5] = ["ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"];
/// The size of a page that is written, since boxes are whole numbers.
const WRITTEN_PAGE: f32 = 10_000.0;

/// The words of one page, and the path of the picture that they were found in, if that is given.
pub struct Recognised {
    pub picture: String,
    pub text: PageText,
}

/// The pages of a file in either format. Any other file has none.
pub fn read(bytes: &[u8]) -> Vec<Recognised> {
    pages_of(&Document::parse(bytes))
}

/// The pages of a document in either format.
pub fn pages_of(document: &Document) -> Vec<Recognised> {
    let is_alto = document.all("alto").next().is_some();
    let mut pages = Vec::new();
    let mut elements = document.elements.iter();
    while let Some(page) = elements.find(|it| if is_alto { it.name == "page" } else { has_class(it, "ocr_page") }) {
        let inside = document.inside(page);
        pages.push(if is_alto { alto_page(page, inside) } else { hocr_page(document, page) });
        elements = document.elements[page.index + 1 + inside.len()..].iter();
    }
    if let (true, [only]) = (is_alto, &mut pages[..]) {
        only.picture = document.text_of("filename").into();
    }
    pages
}

fn has_class(element: &Element, class: &str) -> bool {
    element.get("class").split_whitespace().any(|it| it == class)
}

fn property<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.get("title").split(';').find_map(|property| property.trim().strip_prefix(name)?.strip_prefix(' '))
}

fn hocr_box(element: &Element) -> Option<Rect> {
    let numbers: Vec<f32> = property(element, "bbox")?.split_whitespace().map_while(|it| it.parse().ok()).collect();
    let [left, top, right, bottom] = numbers.try_into().ok()?;
    Some(Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) })
}

/// Neither format says reliably that a line is vertical.
pub fn flow_of(line: Rect, text: &str) -> Flow {
    if line.size().y > 1.5 * line.size().x && text.chars().any(is_unspaced) { Flow::Down } else { Flow::Right }
}

fn hocr_page(document: &Document, page: &Element) -> Recognised {
    let mut builder = Builder::new(hocr_box(page).unwrap_or_default());
    let mut line = None::<Rect>;
    let mut taken_until = 0;
    for element in document.inside(page) {
        let is_line = HOCR_LINES.iter().any(|class| has_class(element, class));
        if is_line {
            builder.end_line();
            line = hocr_box(element);
        } else if has_class(element, "ocr_par") || has_class(element, "ocr_carea") {
            builder.end_paragraph();
        }
        let is_word = has_class(element, "ocrx_word");
        let has_no_words = || !document.inside(element).iter().take(4).any(|inner| has_class(inner, "ocrx_word"));
        if element.index >= taken_until && (is_word || is_line && has_no_words()) {
            // A word's characters may each be an element, with white space between them.
            let text =
                document.text(element).split_whitespace().collect::<Vec<_>>().join(if is_word { "" } else { " " });
            let rect = hocr_box(element).or(line).unwrap_or_default();
            builder.push(&text, rect, flow_of(line.unwrap_or(rect), &text));
            taken_until = element.index + 1 + document.inside(element).len();
        }
    }
    Recognised { picture: property(page, "image").unwrap_or_default().trim_matches('"').into(), text: builder.finish() }
}

fn alto_page(page: &Element, inside: &[Element]) -> Recognised {
    let rect_of = |element: &Element| {
        let [left, top, width, height] =
            ["hpos", "vpos", "width", "height"].map(|name| element.get(name).parse().unwrap_or(0.0));
        Rect::new(Vec2::new(left, top), Vec2::new(width, height))
    };
    let extent = || inside.iter().map(|element| rect_of(element).max).fold(Vec2::ZERO, Vec2::max);
    let size = Some(rect_of(page).size()).filter(|size| size.min_element() > 0.0).unwrap_or_else(extent);
    let mut builder = Builder::new(Rect::new(Vec2::ZERO, size));
    let mut line = Rect::default();
    for (index, element) in inside.iter().enumerate() {
        match element.name.as_str() {
            "textblock" => builder.end_paragraph(),
            "textline" => {
                builder.end_line();
                line = rect_of(element);
            }
            "string" => {
                let is_broken = inside.get(index + 1).is_some_and(|next| next.name == "hyp");
                let text = format!("{}{}", element.get("content"), if is_broken { "-" } else { "" });
                builder.push(&text, rect_of(element), flow_of(line, &text));
            }
            _ => {}
        }
    }
    Recognised { picture: String::new(), text: builder.finish() }
}

/// One page's words as an hOCR file.
pub fn write(page: &PageText) -> String {
    let title = |rect: Rect| {
        let [left, top, right, bottom] = rect.to_array().map(|share| (share * WRITTEN_PAGE).round());
        format!("title=\"bbox {left} {top} {right} {bottom}\"")
    };
    let mut file = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<html xmlns=\"http://www.w3.org/1999/xhtml\"><head><title></title>\
         <meta name=\"ocr-system\" content=\"Riffle\"/>\
         <meta name=\"ocr-capabilities\" content=\"ocr_page ocr_par ocr_line ocrx_word\"/></head>\n\
         <body><div class=\"ocr_page\" {}>\n",
        title(Rect::UNIT)
    );
    let indices: Vec<_> = (0..page.words.len()).collect();
    let rect_of =
        |words: &[usize]| words.iter().map(|&word| page.words[word].rect).reduce(Rect::union).unwrap_or_default();
    for paragraph in indices.chunk_by(|_, &next| page.gap_before(next) != "\n\n") {
        file += "<p class=\"ocr_par\">\n";
        for line in paragraph.chunk_by(|_, &next| !page.gap_before(next).contains('\n')) {
            let _ = write!(file, "<span class=\"ocr_line\" {}>", title(rect_of(line)));
            for word in line.chunk_by(|_, &next| page.gap_before(next).is_empty()) {
                let text = &page.text[page.words[word[0]].bytes.start..page.words[word[word.len() - 1]].bytes.end];
                let _ = write!(file, "<span class=\"ocrx_word\" {}>{}</span> ", title(rect_of(word)), escape(text));
            }
            file += "</span>\n";
        }
        file += "</p>\n";
    }
    file + "</div></body></html>\n"
}
