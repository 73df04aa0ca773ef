//! The system's fonts, for a PDF that does not embed its own.

use std::sync::{Arc, LazyLock};

use fontique::{
    Attributes, Collection, CollectionOptions, FontStyle, FontWeight, FontWidth, QueryFamily, QueryFont, QueryStatus,
    Script, SourceCache,
};
use hayro::hayro_interpret::font::{FallbackFontQuery, FontData, FontQuery};
use hayro::hayro_interpret::hayro_cmap::CidFamily;
use parking_lot::Mutex;

/// Listing them takes a while, so it waits for the first page that needs one.
static FONTS: LazyLock<Mutex<(Collection, SourceCache)>> =
    LazyLock::new(|| Mutex::new((Collection::new(CollectionOptions::default()), SourceCache::default())));

/// A language that the fonts built into Riffle cannot write.
struct Language {
    name: &'static str,
    tag: &'static str,
    script: [u8; 4],
    /// A font that has this character will do.
    sample: char,
    /// Families with serifs, of Linux, Windows and macOS. The system's own choice for a script has none.
    serif: [&'static str; 3],
}

fn language_of(query: &FallbackFontQuery) -> Option<Language> {
    let (name, tag, script, sample, serif) = match query.character_collection.as_ref()?.family {
        CidFamily::AdobeJapan1 => {
            ("Japanese", "ja", *b"Hani", 'の', ["Noto Serif CJK JP", "Yu Mincho", "Hiragino Mincho ProN"])
        }
        CidFamily::AdobeGB1 => ("Chinese", "zh-CN", *b"Hani", '这', ["Noto Serif CJK SC", "SimSun", "Songti SC"]),
        CidFamily::AdobeCNS1 => ("Chinese", "zh-TW", *b"Hani", '這', ["Noto Serif CJK TC", "PMingLiU", "Songti TC"]),
        CidFamily::AdobeKorea1 => ("Korean", "ko", *b"Hang", '한', ["Noto Serif CJK KR", "Batang", "AppleMyungjo"]),
        _ => return None,
    };
    Some(Language { name, tag, script, sample, serif })
}

/// A font, and its index in its file. `on_missing` is told of a language for which the system has none.
pub fn resolve(query: &FontQuery, on_missing: impl Fn(&'static str)) -> (FontData, u32) {
    let query = match query {
        FontQuery::Standard(font) => return font.get_font_data(),
        FontQuery::Fallback(query) => query,
    };
    let language = language_of(query);
    match from_system(query, language.as_ref()) {
        Some(font) => (Arc::new(font.blob), font.index),
        None => {
            if let Some(language) = language {
                on_missing(language.name);
            }
            query.pick_standard_font().get_font_data()
        }
    }
}

/// `DejaVuSerif-Bold` is of the family `DejaVu Serif`.
fn is_of_family(post_script_name: &str, family: &str) -> bool {
    let plain = |name: &str| name.replace([' ', '-'], "").to_lowercase();
    let own = post_script_name.rsplit('+').next().unwrap_or_default();
    let without_style = own.split(['-', ',']).next().unwrap_or_default().trim_end_matches("MT").trim_end_matches("PS");
    [own, without_style].map(plain).contains(&plain(family))
}

fn from_system(wanted: &FallbackFontQuery, language: Option<&Language>) -> Option<QueryFont> {
    let (collection, sources) = &mut *FONTS.lock();
    let name = wanted.post_script_name.as_deref().or(wanted.font_name.as_deref()).unwrap_or_default();
    let family = collection.family_names().find(|family| is_of_family(name, family)).map(String::from);
    let serif = language.filter(|_| wanted.is_serif).into_iter().flat_map(|language| language.serif);
    let mut query = collection.query(sources);
    query.set_families(
        family.as_deref().into_iter().chain(wanted.font_family.as_deref()).chain(serif).map(QueryFamily::Named),
    );
    let style = if wanted.is_italic { FontStyle::Italic } else { FontStyle::Normal };
    let weight = if wanted.is_bold { FontWeight::BOLD } else { FontWeight::NORMAL };
    query.set_attributes(Attributes::new(FontWidth::NORMAL, style, weight));
    if let Some(language) = language {
        query.set_fallbacks((Script::from_bytes(language.script), language.tag));
    }
    let mut found = None;
    query.matches_with(|font| {
        let will_do =
            language.is_none_or(|it| font.charmap().and_then(|map| map.map(it.sample)).is_some_and(|glyph| glyph > 0));
        found = will_do.then(|| font.clone());
        if will_do { QueryStatus::Stop } else { QueryStatus::Continue }
    });
    found
}
