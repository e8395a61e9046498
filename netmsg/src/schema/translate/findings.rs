//! What planning has to say about each difference between two versions.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use std::collections::HashSet;

use serde::Serialize;

use crate::schema::resolved::Sender;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// The shipped version cannot be served until this is mended.
    Missing,
    /// Some values end the connection of a shipped client.
    Incompatible,
    Translated,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub level: Level,
    /// The current name of the set. Empty for the schema as a whole.
    pub set: String,
    pub sender: Option<Sender>,
    /// A message, or a type and its field. Empty for the set as a whole.
    pub place: String,
    pub what: String,
    /// What to write, for a finding that is `Missing`.
    pub advice: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [&self.set, &self.place, &self.what, &self.advice];
        let parts = parts.into_iter().filter(|part| !part.is_empty()).map(String::as_str);
        f.write_str(&Vec::from_iter(parts).join(": "))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PlaceId(usize);

impl PlaceId {
    /// A message as a whole, where the steps do not know which.
    pub(super) const MESSAGE: Self = Self(0);
}

/// What it means if the old version cannot hold a value at some place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overflow {
    /// A fault, because the field lacks `widened`.
    Fault,
    /// The game has accepted it.
    Widened,
    /// It is the size of a whole message, which has no field to mark.
    NoField,
    /// The value is a constant, so planning translates it to find out whether it fits.
    Tried,
}

/// The names of the places that steps and findings refer to.
#[derive(Clone, Debug)]
pub(super) struct Places(Vec<(String, Overflow)>);

impl Places {
    pub(super) fn add(&mut self, name: String, overflow: Overflow) -> PlaceId {
        self.0.push((name, overflow));
        PlaceId(self.0.len() - 1)
    }

    pub(super) fn name(&self, place: PlaceId) -> &str {
        &self.0[place.0].0
    }

    pub(super) fn overflow(&self, place: PlaceId) -> Overflow {
        self.0[place.0].1
    }
}

/// The findings about what one side sends.
pub(super) struct Findings {
    pub(super) list: Vec<Finding>,
    pub(super) places: Places,
    pub(super) sender: Sender,
    set: String,
    /// A type can be paired with several others, which may each find the same.
    seen: HashSet<Finding>,
}

impl Findings {
    pub(super) fn new(set: &str, sender: Sender) -> Self {
        let places = Places(vec![(String::new(), Overflow::NoField)]);
        Self { list: Vec::new(), places, sender, set: set.into(), seen: HashSet::new() }
    }

    pub(super) fn add(&mut self, level: Level, place: &str, what: &str, advice: &str) {
        let (set, sender) = (self.set.clone(), Some(self.sender));
        let (place, what, advice) = (place.into(), what.into(), advice.into());
        let finding = Finding { level, set, sender, place, what, advice };
        if self.seen.insert(finding.clone()) {
            self.list.push(finding);
        }
    }

    fn add_at(&mut self, level: Level, place: PlaceId, what: &str, advice: &str) {
        self.add(level, &String::from(self.places.name(place)), what, advice);
    }

    pub(super) fn missing(&mut self, place: PlaceId, what: &str, advice: &str) {
        self.add_at(Level::Missing, place, what, advice);
    }

    pub(super) fn translated(&mut self, place: PlaceId, what: &str) {
        if self.places.overflow(place) != Overflow::Tried {
            self.add_at(Level::Translated, place, what, "");
        }
    }

    /// Reports a change after which the reader cannot hold every value that the writer can.
    pub(super) fn may_not_fit(&mut self, place: PlaceId, what: &str) {
        let what = String::from(what);
        match (self.sender, self.places.overflow(place)) {
            (Sender::Client, _) | (_, Overflow::Tried) => {
                self.translated(place, &(what + "; a value that does not fit is a bad message"));
            }
            (Sender::Server, Overflow::Widened | Overflow::NoField) => {
                self.add_at(Level::Incompatible, place, &what, "")
            }
            (Sender::Server, Overflow::Fault) => self.missing(
                place,
                &(what + ", so the server could send a value that the shipped version cannot hold"),
                "write `#[msg(widened)]` on the field, and such a value will end that client's connection",
            ),
        }
    }
}
