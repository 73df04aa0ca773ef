//! Pages that are named for being a cover, among pages that are numbered.

use std::collections::HashSet;

use crate::book::{Book, Page, PageId};

const FRONT: [&str; 12] = [
    "cover",
    "front",
    "frontcover",
    "coverfront",
    "couverture",
    "portada",
    "capa",
    "copertina",
    "обложка",
    "表紙",
    "封面",
    "표지",
];
const BACK: [&str; 6] = ["back", "backcover", "coverback", "rearcover", "裏表紙", "封底"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Front,
    Between,
    Back,
}

/// `shared` is the length of what all the names in the page's folder start with.
fn place_of(page: &Page, shared: usize) -> Place {
    let stem = page.name.stem_and_extension().0;
    // A number before the word is the page's own place.
    let own = stem.chars().skip(shared).skip_while(|it| !it.is_alphanumeric()).take_while(|it| !it.is_numeric());
    let word: String = own.filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase).collect();
    match word.as_str() {
        word if FRONT.contains(&word) => Place::Front,
        word if BACK.contains(&word) => Place::Back,
        _ => Place::Between,
    }
}

/// How many characters all of the names start with, up to the end of a word.
fn shared_start(pages: &[Page]) -> usize {
    let first = pages[0].name.stem_and_extension().0;
    let shared_with =
        |page: &Page| first.chars().zip(page.name.stem_and_extension().0.chars()).take_while(|(a, b)| a == b).count();
    let shared: Vec<_> = first.chars().take(pages.iter().map(shared_with).min().unwrap_or(0)).collect();
    shared.iter().rposition(|it| !it.is_alphanumeric()).map_or(0, |last| last + 1)
}

/// Moves each folder's front cover before its other pages, and its back cover after them. The `settled` pages
/// stay where they are.
pub fn put_in_place(book: &mut Book, settled: &HashSet<PageId>) {
    let first = book.pages.first().map(|page| page.id);
    for pages in book.pages.chunk_by_mut(|a, b| a.name.folders().eq(b.name.folders())) {
        let shared = shared_start(pages);
        let count = |place| pages.iter().filter(|page| place_of(page, shared) == place).count();
        // Fronts and backs in such numbers are the two sides of each sheet.
        let covers = pages.len() - count(Place::Between);
        if settled.contains(&pages[0].id) || covers == 0 || covers > 4 && 2 * covers > pages.len() {
            continue;
        }
        let headings = std::mem::take(&mut pages[0].headings);
        pages.sort_by_cached_key(|page| place_of(page, shared));
        pages[0].headings.splice(..0, headings);
    }
    // Taggers mark the first page that they see, whatever it is.
    if book.cover == first && book.pages.first().map(|page| page.id) != first {
        book.cover = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ordered(names: &str) -> String {
        let mut book =
            Book { pages: names.split(',').map(|name| Page::named(name.into())).collect(), ..Book::default() };
        put_in_place(&mut book, &HashSet::new());
        book.pages.iter().map(|page| page.name.to_string()).collect::<Vec<_>>().join(",")
    }

    #[test]
    fn covers_go_to_the_ends_of_their_folder_unless_they_are_numbered() {
        assert_eq!(
            ordered("1.jpg,2.jpg,Back.jpg,Cover.jpg,a/1.jpg,a/表紙.jpg"),
            "Cover.jpg,1.jpg,2.jpg,Back.jpg,a/表紙.jpg,a/1.jpg"
        );
        assert_eq!(ordered("Tale v2 01.jpg,Tale v2 front_cover.jpg"), "Tale v2 front_cover.jpg,Tale v2 01.jpg");
        assert_eq!(ordered("c1.jpg,cover.jpg"), "cover.jpg,c1.jpg");
        for kept in [
            "1.jpg,2 cover.jpg,3.jpg",
            "1.jpg,cover gallery.jpg,discover.jpg",
            "back1,back2,back3,front1,front2,front3",
        ] {
            assert_eq!(ordered(kept), kept);
        }
    }
}
