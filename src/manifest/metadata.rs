//! The manifest's `metadata` object, whose fields each have several spellings.

use serde_json::{Value, json};

use crate::book::{Direction, ExtraFields, Metadata, Role, language_tag, series_number};

const DIVINA: &str = "https://readium.org/webpub-manifest/profiles/divina";

const RIGHTS_KEY: &str = "http://purl.org/dc/terms/rights";
/// `published` must be a whole day, so this says how much of it is known.
const PUBLISHED_KEY: &str = "urn:riffle:published";

const ROLES: [(Role, &str); 9] = [
    (Role::Author, "author"),
    (Role::Penciller, "penciler"),
    (Role::Inker, "inker"),
    (Role::Colourist, "colorist"),
    (Role::Letterer, "letterer"),
    (Role::CoverArtist, "artist"),
    (Role::Editor, "editor"),
    (Role::Translator, "translator"),
    (Role::Publisher, "publisher"),
];

/// The schema lets most lists be written as their only item.
pub(super) fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        item => std::slice::from_ref(item),
    }
}

pub(super) fn list_value(mut items: Vec<Value>) -> Value {
    if items.len() > 1 { items.into() } else { items.pop().unwrap_or_default() }
}

/// Sets a key in place, or removes it for a null.
pub(super) fn set(object: &mut ExtraFields, key: &str, value: impl Into<Value>) {
    match value.into() {
        Value::Null => object.shift_remove(key),
        value => object.insert(key.into(), value),
    };
}

/// Plain text, the first of a map from languages to text, or either as an object's `name`.
fn text(value: &Value) -> &str {
    match value {
        Value::Object(object) => object.get("name").or(object.values().next()).map_or("", text),
        value => value.as_str().unwrap_or_default(),
    }
}

fn first(value: &Value) -> &Value {
    list(value).first().unwrap_or(&Value::Null)
}

pub(super) fn read(raw: &Value) -> Metadata {
    let series = first(&raw["belongsTo"]["series"]);
    let progression = text(&raw["readingProgression"]).to_lowercase();
    let mut metadata = Metadata {
        title: text(&raw["title"]).into(),
        series: text(series).into(),
        number: series["position"].as_f64().or_else(|| series_number(text(&series["position"]))),
        language: language_tag(text(first(&raw["language"]))).unwrap_or_default(),
        description: text(&raw["description"]).into(),
        direction: if progression == "rtl" { Direction::RightToLeft } else { Direction::LeftToRight },
        // Drafts of Divina marked a webtoon by its progression.
        is_scrolled: if progression == "ttb" {
            Some(true)
        } else {
            raw["layout"].as_str().map(|it| it.eq_ignore_ascii_case("scrolled"))
        },
        identifier: text(&raw["identifier"]).into(),
        rights: text(&raw[RIGHTS_KEY]).into(),
        says_left_to_right: progression == "ltr",
        ..Metadata::default()
    };
    let (published, known) = (text(&raw["published"]), text(&raw[PUBLISHED_KEY]));
    metadata.set_date(if !known.is_empty() && published.starts_with(known) { known } else { published });
    metadata.set_tags(list(&raw["subject"]).iter().map(text));
    for (role, key) in ROLES {
        metadata.set_people(role, list(&raw[key]).iter().map(text));
    }
    metadata
}

pub(super) fn write(metadata: &Metadata, raw: &Value) -> ExtraFields {
    let before = read(raw);
    let mut object = raw.as_object().cloned().unwrap_or_default();
    let optional = |text: &str| if text.is_empty() { Value::Null } else { text.into() };

    let mut profiles = list(&raw["conformsTo"]).to_vec();
    if !profiles.contains(&DIVINA.into()) {
        profiles.push(DIVINA.into());
        set(&mut object, "conformsTo", list_value(profiles));
    }
    if metadata.title != before.title || before.title.is_empty() {
        set(&mut object, "title", metadata.title.as_str());
    }
    for (role, key) in ROLES.into_iter().filter(|&(role, _)| metadata.people(role) != before.people(role)) {
        // A person who stays keeps their identifier and other details.
        let entry =
            |name: &String| list(&raw[key]).iter().find(|entry| text(entry) == name).cloned().unwrap_or(json!(name));
        set(&mut object, key, list_value(metadata.people(role).iter().map(entry).collect()));
    }
    if (&metadata.series, metadata.number) != (&before.series, before.number) {
        let mut collections = raw["belongsTo"].as_object().cloned().unwrap_or_default();
        let others = list(&raw["belongsTo"]["series"]).iter().skip(1).cloned();
        set(&mut collections, "series", list_value(series(metadata, raw).into_iter().chain(others).collect()));
        set(&mut object, "belongsTo", Some(collections).filter(|it| !it.is_empty()));
    }
    let language = language_tag(&metadata.language).unwrap_or_default();
    if !language.eq_ignore_ascii_case(text(first(&raw["language"]))) {
        set(&mut object, "language", optional(&language));
    }
    let texts = [
        ("description", &metadata.description, &before.description),
        ("identifier", &metadata.identifier, &before.identifier),
        (RIGHTS_KEY, &metadata.rights, &before.rights),
    ];
    for (key, text, _) in texts.into_iter().filter(|(_, text, before)| text != before) {
        set(&mut object, key, optional(text));
    }
    if metadata.tags != before.tags {
        set(&mut object, "subject", list_value(metadata.tags.iter().map(|tag| json!(tag)).collect()));
    }
    if metadata.date != before.date {
        let day = format!("{}-01-01", metadata.date);
        set(&mut object, "published", day.get(..10));
        set(&mut object, PUBLISHED_KEY, Some(&*metadata.date).filter(|date| (1..10).contains(&date.len())));
    }
    set(&mut object, "layout", metadata.is_scrolled.map(|is_scrolled| if is_scrolled { "scrolled" } else { "fixed" }));
    set(&mut object, "readingProgression", json!(metadata.direction));
    object
}

fn series(metadata: &Metadata, raw: &Value) -> Option<Value> {
    let before = first(&raw["belongsTo"]["series"]);
    let mut series = before.as_object().cloned().unwrap_or_default();
    if text(before) != metadata.series || series.is_empty() {
        set(&mut series, "name", metadata.series.as_str());
    }
    // A whole number is written without `.0`.
    set(&mut series, "position", metadata.number.and_then(|number| number.to_string().parse::<Value>().ok()));
    (!metadata.series.is_empty()).then(|| series.into())
}
