//! Parses names and numbers by C#'s rules, since the old generators paste them into C#.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::report::Quoted;

/// The longest name. It is copied to every use, and may become the name of a C# file.
const MAX_NAME_BYTES: usize = 200;
/// The most levels of a namespace. Each costs a level of recursion, and of indentation in the Rust.
const MAX_NAMESPACE_DEPTH: usize = 16;

/// A C# identifier, without the `@` that lets it be a keyword.
pub fn identifier(text: &str) -> Result<&str, String> {
    check_length(text)?;
    let name = text.strip_prefix('@').unwrap_or(text);
    let mut chars = name.chars();
    if chars.next().is_some_and(|c| c == '_' || is_xid_start(c)) && chars.all(is_xid_continue) {
        Ok(name)
    } else {
        Err(format!("{} is not a C# name: use letters, digits and `_`", Quoted(text)))
    }
}

pub fn namespace(text: &str) -> Result<String, String> {
    check_length(text)?;
    if text.split('.').count() > MAX_NAMESPACE_DEPTH {
        return Err(format!("{} nests more than {MAX_NAMESPACE_DEPTH} deep", Quoted(text)));
    }
    path(text).ok_or_else(|| {
        format!("{} is not a C# namespace: use names with dots between them", Quoted(text))
    })
}

/// Identifiers with dots between them, no longer than a namespace and a name can be.
pub fn path(text: &str) -> Option<String> {
    if text.len() > 2 * MAX_NAME_BYTES + 1 {
        return None;
    }
    let parts = text.split('.').map(|part| identifier(part.trim()).ok());
    Some(parts.collect::<Option<Vec<_>>>()?.join("."))
}

fn check_length(text: &str) -> Result<(), String> {
    if text.len() > MAX_NAME_BYTES {
        return Err(format!("{} is longer than {MAX_NAME_BYTES} bytes", Quoted(text)));
    }
    Ok(())
}

/// A C# `int` literal: decimal, `0x` or `0b`, with a sign and `_` where C# allows them.
pub fn int(text: &str) -> Result<i32, String> {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start().to_ascii_lowercase();
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, &unsigned[..]),
    };
    let digits = digits.replace('_', "");
    if unsigned.starts_with('_') || digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix))
    {
        return Err(format!("{} is not a whole number such as 300 or 0x12C", Quoted(text)));
    }
    i32::from_str_radix(&format!("{sign}{digits}"), radix)
        .map_err(|_| format!("{} does not fit in an int", Quoted(text)))
}
