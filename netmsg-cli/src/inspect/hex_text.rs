//! Reads hex in the forms that people paste, and writes it.

use anyhow::{bail, ensure};

fn is_separator(c: char) -> bool {
    c.is_whitespace() || "-:,;|_[]{}()\"'\\\u{feff}".contains(c)
}

/// Accepts spaces, line breaks, `0x`, `\x`, either case, and the punctuation of arrays and dumps.
pub(super) fn parse(text: &str) -> anyhow::Result<Vec<u8>> {
    let mut digits = String::new();
    for (line, number) in text.lines().zip(1..) {
        let mut words = line.split(is_separator).filter(|word| !word.is_empty()).peekable();
        while let Some(word) = words.next() {
            let prefixed = ["0x", "0X", "x"].iter().find_map(|prefix| word.strip_prefix(prefix));
            let run = prefixed.unwrap_or(word).replace("0x", "").replace("0X", "");
            if let Some(other) = run.chars().find(|c| !c.is_ascii_hexdigit()) {
                bail!("line {number} of the hex: {other:?} is not a hex digit");
            }
            if prefixed.is_some() && run.len() == 1 {
                digits.push('0');
            }
            digits.push_str(&run);
            // A terminal may wrap a long run in the middle of a byte.
            let may_be_wrapped = words.peek().is_none() && run.len() > 2;
            ensure!(
                digits.len().is_multiple_of(2) || may_be_wrapped,
                "line {number} of the hex: `{word:.40}` has an odd number of digits"
            );
        }
    }
    ensure!(!digits.is_empty(), "the hex is empty");
    ensure!(digits.len().is_multiple_of(2), "the hex has an odd number of digits");
    Ok(hex::decode(digits)?)
}

/// Bytes as hex with spaces between them: `e9 03`.
pub(super) fn spaced(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}
