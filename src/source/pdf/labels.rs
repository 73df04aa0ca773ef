//! A PDF's printed page numbers.

use std::collections::BTreeMap;

use hayro::hayro_syntax::object::{Dict, Name, Object, String as PdfString};

use super::destinations::tree_entries;
use super::text::text;
use crate::book::numbering::Style;

const LONGEST_PREFIX: usize = 64;

/// One for each page, which may be empty. There are none if they would only count the pages.
pub fn of(root: &Dict<'_>, pages: usize) -> Vec<String> {
    let range = |[first, range]: [Object<'_>; 2]| {
        let range = range.into_dict()?;
        let style = range.get::<Name<'_>>("S").map(|style| match style.as_str() {
            "r" => Style::Roman { is_capital: false },
            "R" => Style::Roman { is_capital: true },
            "a" => Style::Letters { is_capital: false },
            "A" => Style::Letters { is_capital: true },
            _ => Style::Arabic,
        });
        let prefix = range.get::<PdfString<'_>>("P").map(|prefix| text(prefix.as_bytes())).unwrap_or_default();
        let prefix: String = prefix.chars().take(LONGEST_PREFIX).collect();
        Some((
            usize::try_from(first.into_number()?.as_i64()).ok()?,
            (prefix, style, range.get::<u32>("St").unwrap_or(1)),
        ))
    };
    let ranges: BTreeMap<_, _> = tree_entries(root.get("PageLabels"), "Nums").into_iter().filter_map(range).collect();
    let label = |index: usize| {
        let (first, (prefix, style, start)) = ranges.range(..=index).next_back()?;
        Some(format!("{prefix}{}", style.map(|style| style.spell(*start as usize + index - first)).unwrap_or_default()))
    };
    let labels: Vec<_> =
        (0..pages).filter(|_| !ranges.is_empty()).map(|index| label(index).unwrap_or_default()).collect();
    if labels.iter().zip(1..).all(|(label, number): (_, usize)| *label == number.to_string()) {
        Vec::new()
    } else {
        labels
    }
}
