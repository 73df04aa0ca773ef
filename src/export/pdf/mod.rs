//! A book as a PDF.

mod file;
mod links;
mod page;
mod words;

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use super::edition::Contents;
use super::{Edition, Error, Target};
use crate::book::numbering::{self, Style};
use crate::book::spread::Seat;
use crate::book::{Book, Direction, Heading, Metadata, Problem, Role};
use crate::work::Progress;
use crate::xml::escaped;
use file::{File, Id, text};
use page::{Prepared, Shared};

pub fn write(edition: &Edition<'_>, target: &Target, progress: &Progress) -> Result<Vec<Problem>, Error> {
    let failed = |error| target.failed(error);
    target.write_with(|output| {
        let mut file = File::start(BufWriter::with_capacity(256 << 10, output)).map_err(failed)?;
        let (tree, fonts) = (file.reserve(), file.reserve());
        let mut shared = Shared::default();
        let mut ids = HashMap::new();
        let Contents { book, problems } =
            edition.each_page(target.path(), progress, Prepared::of, |_, page, prepared| {
                ids.insert(page.id, prepared.write(&mut file, &mut shared, tree, fonts).map_err(failed)?);
                Ok(())
            })?;
        words::write_fonts(&mut file, fonts, &shared.fonts).map_err(failed)?;
        // A link to a split scan leads to its first half.
        let by_name = book.pages.iter().rev().map(|page| (&page.name, ids[&page.id])).collect();
        for (id, link) in &shared.links {
            link.write(&mut file, *id, &by_name).map_err(failed)?;
        }
        let pages: Vec<_> = book.pages.iter().map(|page| ids[&page.id]).collect();
        finish(file, &book, tree, &pages).map_err(failed)?;
        Ok(problems)
    })
}

fn finish(mut file: File<impl Write>, book: &Book, tree: Id, pages: &[Id]) -> io::Result<()> {
    let metadata = &book.metadata;
    let kids: String = pages.iter().map(|id| format!("{id} ")).collect();
    file.set(tree, &format!("/Type/Pages/Count {}/Kids[{kids}]", pages.len()))?;

    let layout = match book.pages[0].side.map(|side| side.seat(metadata.direction)) {
        _ if metadata.is_scrolled == Some(true) => "OneColumn",
        Some(Seat::Verso) => "TwoPageLeft",
        _ => "TwoPageRight",
    };
    let direction = if metadata.direction == Direction::RightToLeft { "R2L" } else { "L2R" };
    let description = file.add_stream("/Type/Metadata/Subtype/XML", description(metadata).as_bytes())?;
    let mut catalogue = format!(
        "/Type/Catalog/Pages {tree}/PageLayout/{layout}/ViewerPreferences<</Direction/{direction}/DisplayDocTitle true>>/Metadata {description}{}{}",
        entry("Lang", &metadata.language),
        labels(book),
    );
    let chapters: Vec<_> =
        book.chapters().into_iter().map(|(position, heading)| (pages[position.0], heading)).collect();
    if !chapters.is_empty() {
        let outline = file.reserve();
        let children = write_outline(&mut file, outline, &chapters)?;
        catalogue += &format!("/Outlines {}", file.set(outline, &format!("/Type/Outlines{children}"))?);
    }
    let catalogue = file.add(&catalogue)?;
    let facts = [
        ("Title", &*metadata.title),
        ("Author", &metadata.people(Role::Author).join("; ")),
        ("Subject", &metadata.description),
        ("Producer", "Riffle"),
    ];
    let information = file.add(&facts.map(|(key, value)| entry(key, value)).concat())?;
    file.finish(catalogue, information)
}

/// Nothing for empty text.
fn entry(key: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!("/{key}{}", text(value)) }
}

/// Writes each chapter with its deeper followers, and returns the entries by which `parent` leads to them.
fn write_outline(file: &mut File<impl Write>, parent: Id, chapters: &[(Id, &Heading)]) -> io::Result<String> {
    let level = Heading::nested(chapters);
    let ids: Vec<_> = level.iter().map(|_| file.reserve()).collect();
    for (index, ((page, heading), inner)) in level.into_iter().enumerate() {
        let neighbours = [("Prev", index.wrapping_sub(1)), ("Next", index + 1)];
        let neighbours: String =
            neighbours.iter().filter_map(|(key, at)| Some(format!("/{key} {}", ids.get(*at)?))).collect();
        let children = write_outline(file, ids[index], inner)?;
        file.set(
            ids[index],
            &format!("/Title{}/Parent {parent}/Dest[{page}/Fit]{neighbours}{children}", text(&heading.title)),
        )?;
    }
    let ends = ids.first().zip(ids.last());
    Ok(ends.map(|(first, last)| format!("/First {first}/Last {last}/Count {}", chapters.len())).unwrap_or_default())
}

/// A range starts wherever a page's number does not follow from the one before.
fn labels(book: &Book) -> String {
    let mut ranges = String::new();
    let mut expected = None;
    for (index, page) in book.pages.iter().enumerate() {
        let label = page.label().unwrap_or_default();
        let number = numbering::read(label);
        if number.is_none() || number != expected {
            let range = number.map_or(entry("P", label), |(style, number)| {
                let style = match style {
                    Style::Arabic => 'D',
                    Style::Roman { is_capital } => {
                        if is_capital {
                            'R'
                        } else {
                            'r'
                        }
                    }
                    Style::Letters { is_capital } => {
                        if is_capital {
                            'A'
                        } else {
                            'a'
                        }
                    }
                };
                format!("/S/{style}/St {number}")
            });
            ranges += &format!("{index}<<{range}>>");
        }
        expected = number.map(|(style, number)| (style, number + 1));
    }
    if book.pages.iter().any(|page| page.label().is_some()) {
        format!("/PageLabels<</Nums[{ranges}]>>")
    } else {
        String::new()
    }
}

/// As XMP, which has room for what the dictionary of information has not.
fn description(metadata: &Metadata) -> String {
    let field = |name: &str, kind: &str, values: &[&String]| {
        let language = if kind == "Alt" { " xml:lang=\"x-default\"" } else { "" };
        let items: String = values
            .iter()
            .filter(|it| !it.is_empty())
            .map(|it| format!("<rdf:li{language}>{}</rdf:li>", escaped(it)))
            .collect();
        if items.is_empty() { items } else { format!("<dc:{name}><rdf:{kind}>{items}</rdf:{kind}></dc:{name}>\n") }
    };
    let people = |has: fn(Role) -> bool| -> Vec<_> {
        metadata.people.iter().filter(|(role, _)| has(**role)).flat_map(|(_, names)| names).collect()
    };
    let identifier = (!metadata.identifier.is_empty())
        .then(|| format!("<dc:identifier>{}</dc:identifier>\n", escaped(&metadata.identifier)));
    let fields = [
        field("title", "Alt", &[&metadata.title]),
        field("creator", "Seq", &people(|role| role == Role::Author)),
        field("contributor", "Bag", &people(|role| role != Role::Author && role != Role::Publisher)),
        field("publisher", "Bag", &people(|role| role == Role::Publisher)),
        field("description", "Alt", &[&metadata.description]),
        field("date", "Seq", &[&metadata.date]),
        field("rights", "Alt", &[&metadata.rights]),
        field("language", "Bag", &[&metadata.language]),
        identifier.unwrap_or_default(),
    ];
    format!(
        "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">\n\
         <rdf:Description rdf:about=\"\" xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\n{}</rdf:Description></rdf:RDF></x:xmpmeta>",
        fields.concat()
    )
}
