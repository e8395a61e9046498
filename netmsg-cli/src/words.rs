//! Small helpers for English text and for lists of names.

use std::fmt::Display;

/// Whether `name` is one of `words`, a list with spaces between its names.
pub fn is_in(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// A count with its noun: `1 byte`, `2 bytes`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
