//! Full names, such as `Gear.Stats`.

use std::collections::HashSet;

/// Splits a full name into its namespace, which may be empty, and its last part.
pub fn split_name(full_name: &str) -> (&str, &str) {
    full_name.rsplit_once('.').unwrap_or(("", full_name))
}

/// Returns `wanted`, with a number after it if one of the user's names is the same.
pub fn unused_name(wanted: &str, taken: &HashSet<&str>) -> String {
    let (mut name, mut number) = (wanted.to_string(), 1);
    while taken.contains(&*name) {
        number += 1;
        name = format!("{wanted}{number}");
    }
    name
}
