//! Prints the changes since one shipped version.

use std::io::{self, Write};

use serde_json::json;

use super::allow::AllowList;
use super::change::{Breaks, Change};
use crate::terminal::{Plain, write_line};
use crate::words::counted;

/// Each direction, with its title in the text and its name in JSON.
const DIRECTIONS: [(Breaks, &str, &str); 2] = [
    (Breaks::OLD_TO_NEW, "shipped writes, current reads", "shipped_to_current"),
    (Breaks::NEW_TO_OLD, "current writes, shipped reads", "current_to_shipped"),
];

pub(super) struct Comparison<'a> {
    /// The path of the shipped schema.
    pub(super) name: String,
    pub(super) changes: Vec<Change>,
    pub(super) allowed: &'a AllowList,
}

impl Comparison<'_> {
    pub(super) fn passes(&self) -> bool {
        self.changes.iter().all(|change| !change.is_break() || self.allowed.allows(change))
    }

    pub(super) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let (breaks, harmless): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.is_break());
        let (allowed, refused): (Vec<&Change>, Vec<&Change>) =
            breaks.into_iter().partition(|change| self.allowed.allows(change));
        let verdict = match (refused.len(), allowed.len()) {
            (0, 0) => "compatible".into(),
            (0, allowed) => counted(allowed, "allowed break"),
            (refused, 0) => counted(refused, "break"),
            (refused, allowed) => format!("{}, and {allowed} allowed", counted(refused, "break")),
        };
        writeln!(out, "{}: {verdict}", Plain(&self.name))?;
        if !refused.is_empty() {
            write_breaks(&refused, out)?;
        }
        for change in allowed {
            writeln!(out, "  allowed: {}", change.headline())?;
        }
        for change in harmless {
            let label = if change.kind.is_note() { "note" } else { "safe" };
            writeln!(out, "  {label}: {}", change.headline())?;
        }
        Ok(())
    }

    pub(super) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.changes.iter().try_for_each(|change| {
            let broken = DIRECTIONS.iter().filter(|(direction, ..)| change.breaks.has(*direction));
            let broken: Vec<_> = broken.map(|(.., name)| name).collect();
            let line = json!({
                "against": self.name, "set": change.set, "place": change.place,
                "kind": change.kind, "what": change.what, "breaks": broken,
                "instead": change.is_break().then(|| change.kind.advice()),
                "allowed": self.allowed.allows(change),
            });
            write_line(out, &line)
        })
    }
}

fn write_breaks(breaks: &[&Change], out: &mut dyn Write) -> io::Result<()> {
    for (direction, title, _) in DIRECTIONS {
        let mut found = breaks.iter().filter(|change| change.breaks.has(direction)).peekable();
        writeln!(out, "  {title}:{}", if found.peek().is_none() { " nothing breaks" } else { "" })?;
        for change in found {
            writeln!(out, "    {}\n      instead: {}", change.headline(), change.kind.advice())?;
        }
    }
    Ok(())
}
