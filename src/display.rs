//! Making text from other people's files safe to show, in a terminal or in the window.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

/// More than any title, name or message needs, and little enough to lay out in every frame.
pub const LONGEST_SHOWN: usize = 1000;

/// Control characters, and those that reorder or break the text around them.
fn steers_a_terminal(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text, cut after [`LONGEST_SHOWN`] characters. Laying out megabytes of it would take gigabytes.
pub fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// One line for a terminal.
pub fn printable(message: &str) -> String {
    message.replace(steers_a_terminal, "\u{FFFD}")
}

/// The same JSON, with escapes for whatever would steer a terminal. JSON itself asks for that only below U+0020.
pub fn printable_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character > ' ' && steers_a_terminal(character) {
            // Writing to a string cannot fail.
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Such as `1 page` or `3 pages`, for a noun whose plural ends in `s`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// Such as `Berserk 1`. Either part may be empty.
pub fn with_number(name: &str, number: &str) -> String {
    format!("{name} {number}").trim().into()
}

/// Prints a message on standard error.
pub fn complain(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "riffle: {}", printable(message));
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{202E}b\u{9B}c\u{7F}d\x1b é";

    #[test]
    fn nothing_that_steers_a_terminal_is_printed_raw() {
        assert_eq!(printable(HOSTILE), "a�b�c�d� é");
        let json = printable_json(&serde_json::to_string_pretty(&[HOSTILE]).unwrap());
        assert_eq!(json, "[\n  \"a\\u202eb\\u009bc\\u007fd\\u001b é\"\n]");
        assert_eq!(serde_json::from_str::<[String; 1]>(&json).unwrap(), [HOSTILE]);
    }

    #[test]
    fn long_text_is_cut_between_characters() {
        assert_eq!(shortened(&"é".repeat(LONGEST_SHOWN)), "é".repeat(LONGEST_SHOWN));
        assert_eq!(shortened(&"é".repeat(LONGEST_SHOWN + 1)), "é".repeat(LONGEST_SHOWN) + "…");
    }
}
