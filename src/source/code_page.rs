//! The names of an archive that was made on a system without Unicode.

use std::collections::HashMap;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::book::Name;

/// The one code page of an archive's names.
pub struct CodePage(&'static Encoding);

impl CodePage {
    /// `None` if all of the names are UTF-8.
    pub fn of<'a>(names: impl Iterator<Item = &'a Name>) -> Option<Self> {
        let mut legacy = names.filter(|name| !name.is_unicode()).peekable();
        legacy.peek()?;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for name in legacy {
            detector.feed(name.as_bytes(), false);
            detector.feed(b"\n", false);
        }
        detector.feed(&[], true);
        Some(Self(detector.guess(None, Utf8Detection::Deny)))
    }

    /// Gives a name its characters, and notes what it was. One that this code page cannot hold stays as it is.
    pub fn decode(&self, name: &mut Name, former_names: &mut HashMap<Name, Name>) {
        let text = self.0.decode_without_bom_handling_and_without_replacement(name.as_bytes());
        if let Some(decoded) = text.filter(|_| !name.is_unicode()).map(|text| Name::from_entry(text.as_bytes())) {
            former_names.insert(decoded.clone(), std::mem::replace(name, decoded));
        }
    }
}
