//! Prints the changes since one shipped version.

use std::io::{self, Write};

use serde_json::json;

use super::change::{Breaks, Change};
use crate::terminal::Plain;
use crate::terminal::write_line;
use crate::words::counted;

fn headline(Change { set, place, what, .. }: &Change) -> String {
    let text =
        if place.is_empty() { format!("{set}: {what}") } else { format!("{set}: {place}: {what}") };
    Plain(&text).to_string()
}

pub(super) fn write_text(shipped: &str, changes: &[Change], out: &mut dyn Write) -> io::Result<()> {
    let (safe, broken): (Vec<_>, Vec<_>) =
        changes.iter().partition(|change| change.breaks == Breaks::NEITHER);
    let verdict =
        if broken.is_empty() { "compatible".into() } else { counted(broken.len(), "break") };
    writeln!(out, "{}: {verdict}", Plain(shipped))?;
    let directions = [
        (Breaks::OLD_TO_NEW, "shipped writes, current reads"),
        (Breaks::NEW_TO_OLD, "current writes, shipped reads"),
    ];
    for (direction, title) in directions.into_iter().filter(|_| !broken.is_empty()) {
        let mut found = broken.iter().filter(|it| it.breaks.or(direction) == it.breaks).peekable();
        writeln!(out, "  {title}:{}", if found.peek().is_none() { " nothing breaks" } else { "" })?;
        for change in found {
            writeln!(out, "    {}\n      instead: {}", headline(change), change.kind.advice())?;
        }
    }
    safe.iter().try_for_each(|change| writeln!(out, "  safe: {}", headline(change)))
}

pub(super) fn write_json(shipped: &str, changes: &[Change], out: &mut dyn Write) -> io::Result<()> {
    changes.iter().try_for_each(|Change { set, place, kind, what, breaks }| {
        let directions =
            [("shipped_to_current", breaks.old_to_new), ("current_to_shipped", breaks.new_to_old)];
        let broken: Vec<_> = directions.iter().filter(|it| it.1).map(|it| it.0).collect();
        let instead = (!broken.is_empty()).then(|| kind.advice());
        let line = json!({
            "against": shipped, "set": set, "place": place, "kind": kind, "what": what,
            "breaks": broken, "instead": instead,
        });
        write_line(out, &line)
    })
}
