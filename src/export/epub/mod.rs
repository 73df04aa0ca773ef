//! A book as a fixed-layout EPUB 3.

mod navigation;
mod package;

use std::collections::HashMap;
use std::fmt::Write;

use glam::UVec2;

use super::archive::Archive;
use super::edition::Contents;
use super::packed_page::PackedPage;
use super::{Edition, Error, Target};
use crate::book::{Book, FileInfo, Problem};
use crate::picture::{self, Format};
use crate::work::Progress;
use crate::xml::escaped;

const CONTAINER: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
"#;
const STYLE: &str = "html, body { margin: 0; overflow: hidden }
img { position: absolute; left: 0; top: 0; width: 100%; height: 100% }
p { position: absolute; margin: 0; color: transparent; white-space: pre; line-height: 1 }
";

/// A page as it lies in the EPUB.
struct Item {
    /// Its document and its picture are named by this.
    stem: String,
    format: Format,
    size: UVec2,
    record: FileInfo,
}

pub fn write(edition: &Edition<'_>, target: &Target, progress: &Progress) -> Result<Vec<Problem>, Error> {
    let digits = edition.digits();
    target.write_with(|file| {
        let mut archive = Archive::new(file, target);
        archive.store("mimetype", b"application/epub+zip")?;
        archive.deflate("META-INF/container.xml", CONTAINER)?;
        let mut items = HashMap::new();
        let read = |packed: &PackedPage<'_>| {
            // Older reading systems have no WebP.
            let bytes = packed.file(|format| matches!(format, Some(Format::Jpeg | Format::Png | Format::Gif)))?;
            let format = Format::sniff(&bytes).filter(|_| packed.is_decoded());
            let format = format.ok_or(crate::source::Error::from(picture::Error::Unknown))?;
            Ok((
                Item { stem: String::new(), format, size: packed.size(), record: packed.record_of(&bytes) },
                bytes,
                lettering(packed),
            ))
        };
        let Contents { book, problems } =
            edition.each_page(target.path(), progress, read, |place, page, (item, bytes, lettering)| {
                let item = Item { stem: format!("{:0digits$}", place + 1), ..item };
                archive.store(&format!("book/{}", item.picture()), &bytes)?;
                let title = format!("Page {}", page.label().unwrap_or(&(place + 1).to_string()));
                archive.deflate(
                    &format!("book/{}", item.document()),
                    page_document(edition.book, &item, &title, &lettering),
                )?;
                items.insert(page.id, item);
                Ok(())
            })?;

        let items: Vec<_> = book.pages.iter().filter_map(|page| items.remove(&page.id)).collect();
        let regions = navigation::regions(&book, &items);
        archive.deflate("book/package.opf", package::write(&book, &items, regions.is_some()))?;
        archive.deflate("book/contents.xhtml", navigation::contents(&book, &items))?;
        regions.map_or(Ok(()), |regions| archive.deflate("book/regions.xhtml", regions))?;
        archive.deflate("book/style.css", STYLE)?;
        archive.finish()?;
        Ok(problems)
    })
}

impl Item {
    fn picture(&self) -> String {
        format!("{}.{}", self.stem, self.format.extensions()[0])
    }

    fn document(&self) -> String {
        format!("{}.xhtml", self.stem)
    }
}

/// `title` is text, and `head` and `body` are markup.
fn document(book: &Book, title: &str, head: &str, body: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE html>\n\
         <html xmlns=\"http://www.w3.org/1999/xhtml\" xmlns:epub=\"http://www.idpf.org/2007/ops\" xml:lang=\"{}\">\n\
         <head><title>{}</title>{head}</head>\n<body>\n{body}</body>\n</html>\n",
        package::language(book),
        escaped(title),
    )
}

fn page_document(book: &Book, item: &Item, title: &str, lettering: &str) -> String {
    let UVec2 { x, y } = item.size;
    let head =
        format!(r#"<meta name="viewport" content="width={x}, height={y}"/><link rel="stylesheet" href="style.css"/>"#);
    document(book, title, &head, &format!("<img src=\"{}\" alt=\"{}\"/>\n{lettering}", item.picture(), escaped(title)))
}

/// Each line of the page's words, unseen, where it is printed.
fn lettering(packed: &PackedPage<'_>) -> String {
    let mut markup = String::new();
    for line in packed.text.lines() {
        let [corner, size] = [line.rect.min, line.rect.size()].map(|share| (share * packed.size().as_vec2()).round());
        let mode = if line.is_vertical() { "; writing-mode: vertical-rl" } else { "" };
        let em = if line.is_vertical() { size.x } else { size.y }.max(1.0);
        let place = format!("left: {}px; top: {}px; font-size: {em}px{mode}", corner.x, corner.y);
        let _ = writeln!(markup, "<p style=\"{place}\">{}</p>", escaped(line.text));
    }
    markup
}
