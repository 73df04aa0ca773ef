//! Which series a book is of and where in it, by what the book says, or else by its name and its folders.

mod fold;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;

use std::cmp::Ordering;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::book::{Metadata, Name};
use crate::display::{shortened, with_number};
use crate::source;
pub use fold::{fold, key};
pub use parse::without_leading_zeros;
use parse::{Parsed, parse};

/// A series' name is looked for in this many folders above a book: a chapter's, a volume's and its own.
const FOLDERS_ASKED: usize = 3;
/// What people call a folder of a book's other pictures.
const EXTRAS: [&str; 9] = ["cover", "covers", "front", "back", "prologue", "epilogue", "credits", "appendix", "pages"];

/// A book's place in its series. Empty text stands for what is not known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Naming {
    pub series: String,
    /// The year that tells this series from another of its name, if its folder gives one.
    pub run: Option<u16>,
    pub volume: String,
    pub number: String,
    /// Such as `Annual`, for a book outside the run.
    pub special: String,
    /// The book's own title, if it has one besides its series and number.
    pub subtitle: String,
    pub year: Option<u16>,
}

/// What the user has put right. It outlasts every scan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NameCorrection {
    pub series: Option<String>,
    pub volume: Option<String>,
    pub number: Option<String>,
    pub title: Option<String>,
}

/// What is known of a book's folder.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    /// The library folder that it lies in. Those above say nothing of it.
    pub root: Option<&'a Path>,
    /// Whether its folder's books are called `01 - One title`, `02 - Another`, so that only the folder names the series.
    pub is_among_titles: bool,
}

/// A book's name, without a container's extensions.
pub fn stem(path: &Path) -> String {
    let name = Name::of_file(path);
    let is_container =
        source::CONTAINER_EXTENSIONS.contains(&name.extension().as_str()) || source::is_named_as_container(&name);
    let own_title = || if is_container { source::container_title(&name) } else { name.to_string() };
    source::title_of_rar_set(&name).unwrap_or_else(own_title)
}

/// Whether a folder is named as a part of the book `book`, rather than as a book of its own.
pub fn is_chapter(folder: &str, book: &str) -> bool {
    let own = parse(folder, "");
    let is_nameless = own.series.is_empty() || own.is_chapter;
    let is_numbered_part = own.volume.is_empty() && own.has_number() && is_nameless;
    is_numbered_part || EXTRAS.contains(&key(folder).as_str()) || own.volume.is_empty() && is_volume(book)
}

pub fn is_volume(folder: &str) -> bool {
    !parse(folder, "").volume.is_empty()
}

/// Whether these names are numbered titles, of which no two have the same number and not all the same words.
pub fn are_titles<'a>(names: impl IntoIterator<Item = &'a str>) -> bool {
    let mut numbers = std::collections::HashSet::new();
    let mut titles = std::collections::HashSet::new();
    let is_numbered = |name: &str| {
        let parsed = parse(name, "");
        titles.insert(key(&parsed.subtitle));
        parsed.is_number_first && numbers.insert(parsed.number)
    };
    names.into_iter().all(is_numbered) && titles.len() > 1
}

/// The series that a folder is named for. A number without a word for it is part of that name.
fn parse_folder(name: &str) -> Parsed {
    let parsed = parse(name, "");
    let is_bare =
        parsed.volume.is_empty() && !parsed.is_chapter && parsed.special.is_empty() && !parsed.series.is_empty();
    let is_range = parsed.number.contains('-');
    if is_bare && !is_range {
        Parsed { series: tokens::clean(name).text, year: parsed.year, ..Parsed::default() }
    } else {
        parsed
    }
}

/// The key of the series that a folder is named for.
pub fn series_of_folder(folder: &Path) -> String {
    key(&parse_folder(&Name::of_file(folder).to_string()).series)
}

impl Naming {
    /// By the names alone.
    pub fn of_path(path: &Path, surroundings: Surroundings<'_>) -> Self {
        let is_inside = |folder: &&Path| surroundings.root.is_none_or(|root| folder.starts_with(root));
        let folders = path.ancestors().skip(1).take(FOLDERS_ASKED).take_while(is_inside);
        let mut folder = Parsed::default();
        for above in folders.map(|folder| parse_folder(&Name::of_file(folder).to_string())) {
            // `Name v01-20` holds many volumes, and says nothing of this one.
            let volume =
                if folder.volume.is_empty() && !above.volume.contains('-') { above.volume } else { folder.volume };
            let special = if folder.special.is_empty() { above.special } else { folder.special };
            folder = Parsed { volume, special, ..above };
            if !folder.series.is_empty() {
                break;
            }
        }

        let stem = stem(path);
        let mut own = parse(&stem, &folder.series);
        let is_named_after_number = own.is_number_first && !own.subtitle.is_empty() && folder.volume.is_empty();
        if is_named_after_number && !surroundings.is_among_titles {
            own.series = std::mem::take(&mut own.subtitle);
        }
        // In a volume's folder or among the specials, a name without a number is the book's own title.
        if !own.has_number()
            && (!folder.volume.is_empty() || !folder.special.is_empty())
            && key(&own.series) != key(&folder.series)
        {
            own.subtitle = std::mem::take(&mut own.series);
        }
        let is_of_folder = own.series.is_empty() || key(&own.series) == key(&folder.series);
        let or_folders = |own: String, of_folder: String| if own.is_empty() && is_of_folder { of_folder } else { own };
        let series = or_folders(own.series, folder.series);
        Self {
            series: if series.is_empty() { stem } else { series },
            run: folder.year.filter(|_| is_of_folder && folder.volume.is_empty()),
            volume: or_folders(own.volume, folder.volume),
            number: own.number,
            special: or_folders(own.special, folder.special),
            subtitle: own.subtitle,
            year: own.year,
        }
    }

    /// With whatever the book says of itself. `stem` is its name, which stands in for a title that it does not give.
    pub fn described_by(mut self, metadata: &Metadata, stem: &str) -> Self {
        let series = shortened(&metadata.series);
        if !series.is_empty() {
            self.run = self.run.filter(|_| key(&series) == key(&self.series));
            self.series = series.into();
        }
        // American comics give the year of their run as their volume.
        match metadata.volume.parse() {
            Ok(run @ 1880..) => self.run = Some(run),
            _ if metadata.volume.is_empty() => {}
            _ => self.volume = without_leading_zeros(&shortened(&metadata.volume)),
        }
        let number = metadata.number.map(|number| number.to_string());
        if let Some(number) = number.filter(|number| *number != self.volume || !self.number.is_empty()) {
            self.number = number;
        }
        self.year = metadata.year().or(self.year);
        let stated_title = shortened(&metadata.title);
        let title = parse(&stated_title, &self.series);
        if key(&title.series) == key(&self.series) || title.series.is_empty() && title.has_number() {
            self.subtitle = if title.subtitle.is_empty() { self.subtitle } else { title.subtitle };
        } else if metadata.title != stem && !metadata.title.is_empty() {
            self.subtitle = stated_title.into();
        }
        self
    }

    pub fn corrected(mut self, correction: &NameCorrection) -> Self {
        if let Some(series) = &correction.series {
            self.series.clone_from(series);
            self.run = None;
        }
        let fields = [
            (&mut self.volume, &correction.volume),
            (&mut self.number, &correction.number),
            (&mut self.subtitle, &correction.title),
        ];
        for (field, corrected) in fields {
            if let Some(corrected) = corrected {
                field.clone_from(corrected);
            }
        }
        self
    }

    /// The same for all books of one series. It sorts as the name does, with numbers by their value.
    pub fn series_key(&self) -> String {
        let name = Some(key(&self.series)).filter(|key| !key.is_empty()).unwrap_or_else(|| self.series.clone());
        let mut series_key = String::new();
        for run in name.chars().collect::<Vec<_>>().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            series_key.extend(run[0].is_ascii_digit().then(|| char::from(b'0' + run.len().min(9) as u8)));
            series_key.extend(run);
        }
        self.run.map_or(series_key.clone(), |run| format!("{series_key} {run}"))
    }

    pub fn is_numbered(&self) -> bool {
        !self.volume.is_empty() || !self.number.is_empty() || !self.special.is_empty()
    }

    /// What follows the series' name in a label, such as `3`, `v2 #13` or `Annual 1`.
    pub fn numbering(&self) -> String {
        let numbers = match (&*self.volume, &*self.number) {
            (only, "") | ("", only) => only.into(),
            (volume, number) => format!("v{volume} #{number}"),
        };
        with_number(&self.special, &numbers)
    }

    /// The series' name, with the year of its run if it has one.
    pub fn series_label(&self) -> String {
        self.run.map_or(self.series.clone(), |run| format!("{} ({run})", self.series))
    }

    /// Such as `Berserk 1`.
    pub fn label(&self) -> String {
        with_number(&self.series, &self.numbering())
    }

    /// The order of reading within a series. Chapters that are in no volume yet follow those that are, and specials
    /// come last.
    pub fn cmp_in_series(&self, other: &Self) -> Ordering {
        let value = |text: &str| {
            text[..text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len())].parse::<f64>().ok()
        };
        let rank = |naming: &Self| {
            let volume = value(&naming.volume).unwrap_or(if naming.number.is_empty() { 0.0 } else { f64::MAX });
            [f64::from(!naming.special.is_empty()), volume, value(&naming.number).unwrap_or(-1.0)]
        };
        rank(self).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal).then_with(|| self.number.cmp(&other.number))
    }
}
