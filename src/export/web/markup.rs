//! Putting text, data and pictures into HTML so that they stay what they are.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

/// For an element's content, or an attribute. Controls become spaces, so that each element keeps to one line.
pub fn escaped(text: &str) -> String {
    crate::xml::escaped(&text.replace(char::is_control, " "))
}

/// Data within the document. It has no `<`, so nothing in it can end its element.
pub fn data_element(name: &str, value: &Value) -> String {
    let json = value.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" id=\"{name}-data\">{json}</script>\n")
}

/// Data as a file of its own. It is a script, since that is all that a page opened from a disk may read.
pub fn data_script(value: &Value) -> String {
    format!("document.currentScript.riffleData = {value};\n")
}

pub fn jpeg_address(jpeg: &[u8]) -> String {
    format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg))
}

/// Replaces each `{{name}}` of a template, in one pass, so that a value is never taken for a name.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split("{{");
    let mut filled = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (name, rest) = piece.split_once("}}").expect("the template closes its braces");
        let (_, value) = values.iter().find(|(known, _)| *known == name).expect("the template's names have values");
        filled.push_str(value);
        filled.push_str(rest);
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_padded_base64() {
        for (bytes, digits) in [(&b"f"[..], "Zg=="), (b"fo", "Zm8="), (b"foobar", "Zm9vYmFy"), (b"\xfb\xff", "+/8=")] {
            assert_eq!(jpeg_address(bytes), format!("data:image/jpeg;base64,{digits}"));
        }
    }

    #[test]
    fn a_value_is_not_filled_in_again() {
        assert_eq!(fill("{{a}} {{b}}", &[("a", "{{b}}"), ("b", "x")]), "{{b}} x");
    }
}
