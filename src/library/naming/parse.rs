//! What one file's or folder's name says: a series, a volume, a number and a year.

use super::fold::key;
use super::tokens::{self, Kind, Token};

const VOLUME_WORDS: &str = "v vol vols volume volumes volumen tome tomo tom band bd deel том тома เล่ม เล่มที่";
const NUMBER_WORDS: &str = "# c ch chp chap chapter chapters chapitre capitulo capítulo capitolo cap kapitel episode \
    episodio épisode ep issue prog глава главы ตอนที่ บทที่";
/// These are words of titles too, as in `Kaiju No. 8`, so they count only before a name's one number.
const WEAK_VOLUME_WORDS: &str = "t s book livre libro season";
const WEAK_NUMBER_WORDS: &str = "no nr n nº № e part";
const VOLUME_COUNTERS: &str = "巻 卷 册 冊 권";
const NUMBER_COUNTERS: &str = "話 话 章 回 화";
/// Books outside a series' run.
const SPECIAL_WORDS: &str = "annual annuals special specials sp omake extra extras oneshot omnibus tpb bonus";
const YEARS: std::ops::RangeInclusive<u16> = 1880..=2039;

/// Empty text stands for what the name does not say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parsed {
    pub series: String,
    pub volume: String,
    pub number: String,
    /// Such as `Annual`.
    pub special: String,
    /// The words after the numbers.
    pub subtitle: String,
    pub year: Option<u16>,
    /// Whether a word such as `Chapter` said what the number is.
    pub is_chapter: bool,
    /// Whether the number came before the name, as in `04 - Name`.
    pub is_number_first: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Volume,
    Number,
}

/// A number that was found, and the tokens that it takes with the word for it.
struct Found {
    role: Role,
    value: String,
    first: usize,
    end: usize,
}

pub fn without_leading_zeros(number: &str) -> String {
    let trimmed = number.trim().trim_start_matches('0');
    if trimmed.starts_with(|it: char| it.is_ascii_digit()) || !number.trim().starts_with('0') {
        trimmed.into()
    } else {
        format!("0{trimmed}")
    }
}

fn year_of(token: &Token<'_>) -> Option<u16> {
    token.text.parse().ok().filter(|year| token.text.len() == 4 && YEARS.contains(year))
}

fn trimmed(text: &str) -> String {
    let is_filler = |it: char| it.is_whitespace() || "-–—:,;~#|+".contains(it);
    let text = text.trim_matches(is_filler);
    // The dot of `B.P.R.D.` or `Inc.` stays.
    let ends_a_short_word = text.rsplit([' ', '.']).nth(1).is_some_and(|word| word.chars().count() <= 3);
    if text.ends_with('.') && !ends_a_short_word {
        text.trim_end_matches('.').trim_matches(is_filler).into()
    } else {
        text.into()
    }
}

struct Name<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

impl<'a> Name<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, tokens: tokens::split(text) }
    }

    fn is(&self, index: usize, kind: Kind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    fn is_one_of(&self, index: usize, words: &str) -> bool {
        self.tokens.get(index).is_some_and(|token| token.is_one_of(words))
    }

    fn touches_last(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| !token.is_apart)
    }

    /// Whether the name ends here in a few capitals that stand out from it, as a scanning group's initials do.
    fn is_group_tag(&self, index: usize) -> bool {
        let tag = self.from(index);
        let is_initials = (2..=4).contains(&tag.len()) && tag.bytes().all(|it| it.is_ascii_uppercase());
        is_initials && self.before(index).chars().any(char::is_lowercase)
    }

    fn before(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or(self.text, |token| &self.text[..token.start])
    }

    fn from(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.start..])
    }

    /// The number at `index` with any letter or range after it, as in `12b` or `v01-v03`, and the token after that.
    fn number_at(&self, index: usize) -> Option<(String, usize)> {
        let mut value = without_leading_zeros(self.tokens.get(index).filter(|token| token.kind == Kind::Number)?.text);
        let mut end = index + 1;
        if self.touches_last(end)
            && self.is_one_of(end, "a b c d")
            && !(self.touches_last(end + 1) && self.is(end + 1, Kind::Number))
        {
            value += self.tokens[end].text;
            end += 1;
        } else if self.touches_last(end) && self.is_one_of(end, "- – ~") && self.touches_last(end + 1) {
            let last = end + 1 + usize::from(index > 0 && self.tokens[end + 1].text == self.tokens[index - 1].text);
            if self.is(last, Kind::Number) {
                value = format!("{value}-{}", without_leading_zeros(self.tokens[last].text));
                end = last + 1;
            }
        }
        Some((value, end))
    }

    /// A number that one of these words introduces at `index`.
    fn after_word(&self, index: usize, role: Role, words: &str) -> Option<Found> {
        let token = self.tokens[index];
        let continues_word = self.touches_last(index) && token.kind == Kind::Word && self.is_one_of(index - 1, "' ’");
        let is_hyphen = |next: usize| self.is_one_of(next, "-") && self.touches_last(next) && token.text.len() > 1;
        let is_joint = |&next: &usize| self.is_one_of(next, ". # ° :") || is_hyphen(next);
        let at = index + 1 + (index + 1..).take(2).take_while(is_joint).count();
        let is_lone_letter = token.kind == Kind::Word && token.text.chars().count() == 1;
        // `Gen V 01` and `Vitamin C 2` are titles with a number.
        let is_loose_letter = is_lone_letter && at == index + 1 && !self.touches_last(at) && token.text != "v";
        let (value, end) =
            self.number_at(at).filter(|_| token.is_one_of(words) && !continues_word && !is_loose_letter)?;
        let is_ordinal = self.touches_last(end) && self.is_one_of(end, "st nd rd th");
        (!is_ordinal).then_some(Found { role, value, first: index, end })
    }

    /// A number as in `第3巻`, `3권` or `卷3`.
    fn with_counter(&self, index: usize) -> Option<Found> {
        let (value, end) = self.number_at(index)?;
        let first = index - usize::from(index > 0 && self.is_one_of(index - 1, "第"));
        if self.is_one_of(end, VOLUME_COUNTERS) || self.is_one_of(end, "том") {
            Some(Found { role: Role::Volume, value, first, end: end + 1 })
        } else if self.is_one_of(end, NUMBER_COUNTERS) {
            Some(Found { role: Role::Number, value, first, end: end + 1 })
        } else {
            let follows_counter =
                index > 0 && self.is_one_of(index - 1, "卷 巻") && !(index > 1 && self.is(index - 2, Kind::Number));
            follows_counter.then(|| Found { role: Role::Volume, value, first: index - 1, end })
        }
    }

    /// The numbers that have a word to say what they are, in order.
    fn marked(&self) -> Vec<Found> {
        let mut found: Vec<Found> = Vec::new();
        for index in 0..self.tokens.len() {
            if found.last().is_none_or(|last| last.end <= index) {
                let volume = self.after_word(index, Role::Volume, VOLUME_WORDS);
                let number = || self.after_word(index, Role::Number, NUMBER_WORDS);
                found.extend(volume.or_else(number).or_else(|| self.with_counter(index)));
            }
        }
        found
    }

    fn weakly_marked(&self) -> Option<Found> {
        let at = |index| {
            let volume = self.after_word(index, Role::Volume, WEAK_VOLUME_WORDS);
            volume.or_else(|| self.after_word(index, Role::Number, WEAK_NUMBER_WORDS))
        };
        let found = (0..self.tokens.len()).find_map(at)?;
        let is_followed_by_number = self.is(found.end, Kind::Number) && year_of(&self.tokens[found.end]).is_none();
        let earlier = self.bare(0).is_some_and(|bare| bare.end <= found.first && bare.first > 0);
        // `S01 014` is a season and its episode.
        let is_one_word = self.tokens[found.first].text.len() == 1 && self.touches_last(found.first + 1);
        ((is_one_word || !is_followed_by_number) && !earlier).then_some(found)
    }

    /// The number from token `from` on that most likely is the book's, although nothing says so.
    fn bare(&self, from: usize) -> Option<Found> {
        let mut candidates = Vec::new();
        for index in from..self.tokens.len() {
            let token = self.tokens[index];
            let Some((value, end)) = self.number_at(index) else { continue };
            let is_padded = token.text.starts_with('0') && token.text.len() > 1 && !token.text.starts_with("0.");
            let ends_part = end == self.tokens.len()
                || self.is_one_of(end, "- – — : of") && self.tokens[end].is_apart
                || self.is_one_of(end, ": ,")
                || index > 0 && self.is_group_tag(end);
            // A word may run into a padded number, and one in a script without spaces into any.
            let joins_word = self.touches_last(index) && self.is(index - 1, Kind::Word);
            let may_join = if joins_word { is_padded || !self.tokens[index - 1].text.is_ascii() } else { is_padded };
            let stands_alone = (token.is_apart || may_join) && !(self.touches_last(end) && self.is(end, Kind::Word));
            let is_in_range = candidates.last().is_some_and(|(_, last): &(u8, Found)| last.end > index);
            if stands_alone && !is_in_range && (is_padded || ends_part) && (year_of(&token).is_none() || from > 0) {
                // One that starts the name, as in `009 Re-Cyborg 01`, is the last resort.
                let rank = if index == 0 { 3 } else { u8::from(!is_padded) };
                candidates.push((rank, Found { role: Role::Number, value, first: index, end }));
            }
        }
        candidates.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, found)| found)
    }

    /// How many tokens spell `series`, if the name starts with it and goes on with a number or not at all.
    fn length_of(&self, series: &str) -> Option<usize> {
        let series = key(series);
        let ends_it = |&end: &usize| !self.touches_last(end) || self.tokens[end].kind != self.tokens[end - 1].kind;
        let length = (1..=self.tokens.len()).filter(ends_it).rfind(|&end| key(self.before(end)) == series)?;
        (length == self.tokens.len() || self.is(length, Kind::Number)).then_some(length)
    }
}

/// `folder_series` is the series that the folder is named for. It tells `Fahrenheit 451` from a 451st issue.
pub fn parse(name: &str, folder_series: &str) -> Parsed {
    let cleaned = tokens::clean(name);
    let mut parsed = parse_text(&cleaned.text, folder_series);
    for note in &cleaned.notes {
        let note = Name::new(note);
        parsed.year = parsed.year.or_else(|| note.tokens.iter().find_map(year_of));
        // A note that only starts with `v2` is a release's second version, unless the name has no number at all.
        let is_version = note.text.len() == 2 && !parsed.number.is_empty();
        for found in note.marked().into_iter().filter(|_| !is_version) {
            parsed.take(found);
        }
    }
    // As in `[Group][Name][01]`, or `[Oshi no Ko] v01`.
    let is_wordy = |note: &&String| note.chars().any(char::is_alphabetic) && Name::new(note).marked().is_empty();
    if parsed.series.is_empty() && parsed.special.is_empty() && folder_series.is_empty() {
        let named: Vec<_> = cleaned.notes[..cleaned.leading_notes].iter().filter(is_wordy).collect();
        parsed.series = named.get(1).or(named.first()).map(|note| trimmed(note)).unwrap_or_default();
    }
    if parsed.number.is_empty() && parsed.volume.is_empty() {
        let is_count = |note: &&String| (1..=3).contains(&note.len()) && note.bytes().all(|it| it.is_ascii_digit());
        parsed.number = cleaned.notes.iter().find(is_count).map(|note| without_leading_zeros(note)).unwrap_or_default();
    }
    parsed
}

fn parse_text(text: &str, folder_series: &str) -> Parsed {
    let name = Name::new(text);
    let known = name.length_of(folder_series).filter(|_| !folder_series.is_empty());
    let mut found = name.marked();
    found.retain(|found| known.is_none_or(|known| found.first >= known));
    let mut parsed = Parsed { is_chapter: found.iter().any(|found| found.role == Role::Number), ..Parsed::default() };
    if let Some(known) = known.filter(|&known| found.first().is_none_or(|first| first.first > known)) {
        let bare = name.number_at(known).map(|(value, end)| Found { role: Role::Number, value, first: known, end });
        let is_year = |found: &Found| year_of(&name.tokens[found.first]).is_some();
        found.splice(
            ..0,
            bare.filter(|bare| !is_year(bare)).or_else(|| name.bare(known + 1).filter(|_| found.is_empty())),
        );
    } else if found.is_empty() {
        found.extend(name.weakly_marked().or_else(|| name.bare(0)));
    }
    // `Name v2 013` has both, and so has `Name 013 v2`.
    if let [only] = &found[..]
        && only.role == Role::Volume
    {
        let follows = |bare: &Found| bare.first <= only.end + 1 && year_of(&name.tokens[bare.first]).is_none();
        let precedes =
            |bare: &Found| bare.end == only.first && bare.first > 0 && name.tokens[bare.first].text.starts_with('0');
        found.extend(name.bare(only.end).filter(follows).or_else(|| name.bare(0).filter(precedes)));
        found.sort_by_key(|found| found.first);
    }

    let mut series_end = known.or(found.first().map(|found| found.first)).unwrap_or(name.tokens.len());
    let mut rest = found.last().map_or(name.tokens.len(), |found| found.end);
    let is_special = |index: usize| {
        let ends_name =
            index + 1 == series_end || name.is(index + 1, Kind::Number) || name.is_one_of(index + 1, "- – :");
        name.is_one_of(index, SPECIAL_WORDS) && ends_name && (index > 0 || name.tokens.len() <= 2)
    };
    if let Some(index) = (0..series_end).find(|&index| known.is_none() && is_special(index)) {
        let word = name.tokens[index].text;
        parsed.special = if word.eq_ignore_ascii_case("sp") { "Special".into() } else { word.into() };
        if found.is_empty() {
            (parsed.number, rest) = name.number_at(index + 1).unwrap_or((String::new(), index + 1));
        }
        series_end = index;
    }
    // `Name 2016 001` has the year of its run, and `Name 2016` that of the book.
    let has_year = series_end > 1 && known.is_none() && name.tokens[series_end - 1].is_apart;
    if let Some(year) = has_year
        .then(|| year_of(&name.tokens[series_end - 1]))
        .flatten()
        .filter(|&year| year >= 1930 && !found.is_empty())
    {
        parsed.year = Some(year);
        series_end -= 1;
    }
    parsed.series = trimmed(name.before(series_end));
    parsed.subtitle = trimmed(name.from(rest).trim_start_matches(['.', ' ']));
    parsed.is_number_first =
        series_end == 0 && !parsed.is_chapter && found.first().is_some_and(|it| it.role == Role::Number);
    for found in found {
        parsed.take(found);
    }
    parsed
}

impl Parsed {
    /// The first of each kind counts.
    fn take(&mut self, found: Found) {
        let value = if found.role == Role::Volume { &mut self.volume } else { &mut self.number };
        if value.is_empty() {
            *value = found.value;
        }
    }

    pub fn has_number(&self) -> bool {
        !self.volume.is_empty() || !self.number.is_empty() || !self.special.is_empty()
    }
}
