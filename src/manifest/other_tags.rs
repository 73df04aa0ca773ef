//! ComicBookInfo and MetronInfo. Each is turned into a `ComicInfo.xml`, which is then read and packed as any other.

use std::collections::BTreeMap;

use quick_xml::escape::escape;
use serde_json::Value;

use super::metadata::list;
use crate::xml::Document;

pub const METRON_FILE_NAME: &str = "MetronInfo.xml";

/// The roles of both formats, in lower case, and the elements that they count as.
const ROLES: [(&str, &str); 8] = [
    ("writer|script|scripter|story|plot|plotter|author", "Writer"),
    ("penciller|penciler|pencils|artist|illustrator|breakdowns|layouts", "Penciller"),
    ("inker|inks|artist|finishes|embellisher", "Inker"),
    ("colorist|colourist|colorer|colors", "Colorist"),
    ("letterer|letters", "Letterer"),
    ("cover|covers|cover artist|coverartist", "CoverArtist"),
    ("editor", "Editor"),
    ("translator", "Translator"),
];

/// The values of each element.
#[derive(Default)]
struct Fields(BTreeMap<&'static str, Vec<String>>);

impl Fields {
    fn add(&mut self, element: &'static str, value: &str) {
        if !value.is_empty() {
            self.0.entry(element).or_default().push(escape(value).into());
        }
    }

    fn credit(&mut self, person: &str, role: &str) {
        for (_, element) in
            ROLES.iter().filter(|(words, _)| words.split('|').any(|word| word.eq_ignore_ascii_case(role)))
        {
            self.add(element, person);
        }
    }

    fn into_xml(self) -> Option<Vec<u8>> {
        let element = |(name, values): (&&str, &Vec<String>)| {
            // A semicolon after each person lets a name have a comma in it.
            let is_credit = ROLES.iter().any(|(_, element)| element == name);
            let text = if is_credit { values.join(";") + ";" } else { values.join(", ") };
            format!("<{name}>{text}</{name}>")
        };
        let elements: String = self.0.iter().map(element).collect();
        (!elements.is_empty()).then(|| format!("<ComicInfo>{elements}</ComicInfo>").into())
    }
}

/// `comment` is a zip's, which may as well be anything else.
pub fn from_comic_book_info(comment: &[u8]) -> Option<Vec<u8>> {
    let json: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(comment).0).ok()?;
    let info = &json["ComicBookInfo/1.0"];
    let text = |value: &Value| match value {
        Value::Number(number) => number.to_string(),
        value => value.as_str().unwrap_or_default().trim().into(),
    };
    let mut fields = Fields::default();
    for (key, element) in [
        ("title", "Title"),
        ("series", "Series"),
        ("issue", "Number"),
        ("numberOfIssues", "Count"),
        ("volume", "Volume"),
        ("comments", "Summary"),
        ("publicationYear", "Year"),
        ("publicationMonth", "Month"),
        ("publisher", "Publisher"),
        ("genre", "Genre"),
        ("tags", "Tags"),
        ("language", "LanguageISO"),
    ] {
        for value in list(&info[key]) {
            fields.add(element, &text(value));
        }
    }
    for credit in list(&info["credits"]) {
        fields.credit(&text(&credit["person"]), &text(&credit["role"]));
    }
    fields.into_xml()
}

pub fn from_metron(bytes: &[u8]) -> Option<Vec<u8>> {
    let document = Document::parse(bytes);
    let mut fields = Fields::default();
    let has_own_title = !document.text_of("collectiontitle").is_empty();
    for element in &document.elements {
        let parent = element.parent.map_or("", |parent| &document.elements[parent].name);
        let text = document.text(element);
        let name = match (parent, element.name.as_str()) {
            ("metroninfo", "collectiontitle") => "Title",
            ("stories", "story") if !has_own_title => "Title",
            ("series", "name") => "Series",
            ("series", "volume") => "Volume",
            ("series", "issuecount") => "Count",
            ("publisher", "name") => "Publisher",
            ("publisher", "imprint") => "Imprint",
            ("metroninfo", "number") => "Number",
            ("metroninfo", "summary") => "Summary",
            ("metroninfo", "notes") => "Notes",
            ("genres", "genre") => "Genre",
            ("tags", "tag") => "Tags",
            ("characters", "character") => "Characters",
            ("metroninfo", "series") => {
                fields.add("LanguageISO", element.get("lang"));
                continue;
            }
            ("metroninfo", "coverdate") => {
                ["Year", "Month", "Day"]
                    .into_iter()
                    .zip(text.split('-'))
                    .for_each(|(name, part)| fields.add(name, part));
                continue;
            }
            ("credits", "credit") => {
                let inside = |name| document.inside(element).iter().filter(move |inner| inner.name == name);
                let person = inside("creator").next().map_or("", |creator| document.text(creator));
                inside("role").for_each(|role| fields.credit(person, document.text(role)));
                continue;
            }
            _ => continue,
        };
        fields.add(name, text);
    }
    fields.into_xml()
}
