//! Lists of reserved names, written as one string with spaces between them.

pub fn is_in(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}
