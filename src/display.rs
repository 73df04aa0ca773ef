//! Messages for a terminal.

use std::io::{self, Write};

/// Names come from other people's archives, so their control characters are kept from the terminal.
pub fn printable(message: &str) -> String {
    message.replace(char::is_control, "\u{FFFD}")
}

pub fn complain(message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "riffle: {}", printable(message));
}
