//! The schema names of generic types' instances, such as `Page<Item>`.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;

/// Chooses names, and learns from each attempt at describing a protocol.
///
/// An argument usually keeps its Rust name, even if it is renamed. Only where that gives two
/// different instances one name are their arguments written by their schema names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    /// The usual names that turned out to be ambiguous.
    ambiguous: BTreeSet<String>,
    /// The schema name of each type that was described, by its Rust path.
    declared: BTreeMap<&'static str, String>,
}

impl Names {
    /// The name of the Rust type `rust_name`, whose derive calls it `declared`.
    pub(super) fn choose(&mut self, declared: &str, rust_name: &'static str) -> String {
        let path = rust_name.split('<').next().unwrap_or(rust_name);
        self.declared.entry(path).or_insert_with(|| declared.into());
        let usual = instance_name(declared, rust_name, last_segment);
        if !self.ambiguous.contains(&usual) {
            return usual;
        }
        instance_name(declared, rust_name, |path| {
            self.declared.get(path).map_or_else(|| last_segment(path), String::clone)
        })
    }

    /// Takes note of names that different types were given. Returns whether another attempt may
    /// tell them apart.
    pub(super) fn avoid(&mut self, clashes: BTreeSet<String>) -> bool {
        let known = self.ambiguous.len();
        self.ambiguous.extend(clashes.into_iter().filter(|name| name.ends_with('>')));
        self.ambiguous.len() > known
    }
}

fn last_segment(path: &str) -> String {
    path.rsplit("::").next().unwrap_or(path).into()
}

/// `Page<Item, 3>` for `game::Page<'_, game::Item, 3>`. Paths and lifetimes are left out, since
/// they change with the compiler and with moves between modules.
fn instance_name(declared: &str, rust_name: &str, shorten: impl Fn(&str) -> String) -> String {
    let bare = rust_name.replace("'_, ", "").replace("<'_>", "").replace("'_ ", "");
    let Some(start) = bare.find('<').filter(|_| bare.ends_with('>')) else {
        return declared.into();
    };
    let is_delimiter = |c: char| "<>,;()[]& ".contains(c);
    let words = bare[start..].split_inclusive(is_delimiter).map(|word| {
        let (path, delimiter) = word.split_at(word.trim_end_matches(is_delimiter).len());
        shorten(path) + delimiter
    });
    format!("{declared}{}", words.collect::<String>())
}
