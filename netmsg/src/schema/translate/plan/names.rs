//! Pairs fields or variants by name.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use std::collections::HashMap;

use super::Planner;
use crate::schema::translate::findings::Level;

/// A field or variant: its name, and those in its `was`.
pub(super) type Names<'a> = (&'a str, &'a [String]);

pub(super) struct Pairing {
    /// For each that is written, the position of the one that it is read as.
    pub(super) targets: Vec<Option<usize>>,
    /// For each that is read, whether one is written.
    pub(super) has_source: Vec<bool>,
    /// Whether the current version has a name that the old one lacks.
    pub(super) has_gained: bool,
}

impl Planner<'_> {
    pub(super) fn pair_names(&mut self, owner: &str, sides: [Vec<Names<'_>>; 2]) -> Pairing {
        let mut pairing = Pairing {
            targets: vec![None; sides[0].len()],
            has_source: vec![false; sides[1].len()],
            has_gained: false,
        };
        let [old, current] = self.by_age(sides);
        let positions: HashMap<_, _> = old.iter().map(|(name, _)| *name).zip(0..).collect();
        for (position, (name, was)) in current.into_iter().enumerate() {
            let candidates = [name].into_iter().chain(was.iter().map(String::as_str));
            let mut found = candidates.filter_map(|name| positions.get_key_value(name));
            let Some((&old_name, &old_position)) = found.next() else {
                pairing.has_gained = true;
                continue;
            };
            let place = || format!("{owner}.{name}");
            if let Some((other, _)) = found.next() {
                let what =
                    format!("could be `{old_name}` or `{other}`, and the shipped version has both");
                let advice =
                    "move one of them from `was` to `removed(...)`, under a new name if need be";
                self.findings.add(Level::Missing, &place(), &what, advice);
            } else if old_name != name {
                self.findings.add(
                    Level::Translated,
                    &place(),
                    &format!("was named `{old_name}`"),
                    "",
                );
            }
            let [from, to] = self.by_age([old_position, position]);
            (pairing.targets[from], pairing.has_source[to]) = (Some(to), true);
        }
        pairing
    }
}

impl Pairing {
    /// The advice for a name that is lost. `value` is what follows the name in `removed(...)` on `owner`.
    pub(super) fn advice_for_lost(&self, owner: &str, name: &str, value: &str) -> String {
        let is_word = name.chars().all(|char| char.is_alphanumeric() || char == '_');
        let entry = if is_word { name.into() } else { format!("{name:?}") };
        let remove = format!("write `#[msg(removed({entry}{value}))]` on `{owner}`");
        if self.has_gained {
            format!("{remove}, or `#[msg(was = {name:?})]` on its new name")
        } else {
            remove
        }
    }
}

/// What is wrong with a lost name that a type with new names does not account for.
pub(super) const UNACCOUNTED: &str =
    "is gone while other names are new, so it may have been renamed";
