//! An EPUB's contents, printed page numbers and panels.

use super::{Item, document};
use crate::book::{Book, Heading, Panel};
use crate::manifest::guided;
use crate::xml::escaped;

fn link(href: &str, text: &str) -> String {
    format!("<a href=\"{href}\">{}</a>", escaped(text))
}

fn list(kind: &str, entries: &str) -> String {
    format!("<nav epub:type=\"{kind}\"><ol>\n{entries}</ol></nav>\n")
}

/// Each chapter with its deeper followers inside it.
fn nested(chapters: &[(&Item, &Heading)]) -> String {
    let mut markup = String::new();
    for ((item, heading), inner) in Heading::nested(chapters) {
        let inner = if inner.is_empty() { String::new() } else { format!("<ol>\n{}</ol>", nested(inner)) };
        let title = Some(heading.title.trim()).filter(|title| !title.is_empty()).unwrap_or(&item.stem);
        markup += &format!("<li>{}{inner}</li>\n", link(&item.document(), title));
    }
    markup
}

/// An EPUB must list at least one chapter, so a book without any lists itself.
pub fn contents(book: &Book, items: &[Item]) -> String {
    let whole = Heading::new(&book.metadata.title, 0);
    let mut chapters: Vec<_> =
        book.chapters().into_iter().map(|(position, heading)| (&items[position.0], heading)).collect();
    if chapters.is_empty() {
        chapters.push((&items[0], &whole));
    }
    let labels =
        book.pages.iter().zip(items).flat_map(|(page, item)| page.labels.iter().map(move |label| (item, label)));
    let labels: String =
        labels.map(|(item, label)| format!("<li>{}</li>\n", link(&item.document(), &label.title))).collect();
    let labels = if labels.is_empty() { labels } else { list("page-list", &labels) };
    document(book, &book.metadata.title, "", &(list("toc", &nested(&chapters)) + &labels))
}

/// `None` for a book without panels.
pub fn regions(book: &Book, items: &[Item]) -> Option<String> {
    let entry = |item: &Item, panel: &Panel| {
        let to = |rect, text: &str| link(&guided::image_reference(&item.document(), rect), text);
        let balloon = |panel_text: &crate::book::PanelText| {
            format!("<li epub:type=\"balloon\">{}</li>", to(panel_text.rect.unwrap_or(panel.rect), &panel_text.text))
        };
        let balloons: String = panel.texts.iter().map(balloon).collect();
        let balloons = if balloons.is_empty() { balloons } else { format!("<ol>{balloons}</ol>") };
        format!("<li epub:type=\"panel\">{}{balloons}</li>\n", to(panel.rect, &panel.description))
    };
    let pages = book.pages.iter().zip(items);
    let entries: String =
        pages.flat_map(|(page, item)| page.listed_panels.iter().map(move |panel| entry(item, panel))).collect();
    (!entries.is_empty()).then(|| document(book, &book.metadata.title, "", &list("region-based", &entries)))
}
