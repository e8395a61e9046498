//! The report for a schema that has a version. It prints the findings of the plan that the server makes,
//! so it fails exactly where `with_shipped` does.

use std::io::{self, Write};

use netmsg::schema::translate::{self, Finding, Level};
use serde_json::json;

use super::change::{Change, headline};
use super::compare::outside_sets;
use crate::model::{Protocol, Sender, Version};
use crate::terminal::{Plain, write_line};
use crate::words::counted;

pub(super) struct Plan {
    /// The path of the shipped schema.
    name: String,
    findings: Vec<Finding>,
    pub(super) is_served: bool,
    /// Changes to what the server never sees, and so cannot translate.
    notes: Vec<Change>,
}

impl Plan {
    /// `earlier` has the versions of the shipped schemas before this one.
    pub(super) fn new(
        name: String,
        [current, shipped]: [&Protocol; 2],
        earlier: &[Option<Version>],
    ) -> anyhow::Result<Self> {
        let translate::Comparison { findings, translator } =
            translate::compare(current, shipped, earlier);
        let mut notes = outside_sets(shipped, current)?;
        for note in notes.iter_mut().filter(|note| note.is_break()) {
            note.what += " (no message holds this type, so it is not translated)";
        }
        Ok(Self { name, findings, is_served: translator.is_ok(), notes })
    }

    pub(super) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let verdict = match self.findings.iter().filter(|it| it.level == Level::Missing).count() {
            0 => "compatible".into(),
            faults => format!("cannot be served, with {}", counted(faults, "fault")),
        };
        writeln!(out, "{}: {verdict}", Plain(&self.name))?;
        for Finding { level, set, place, what, advice, .. } in &self.findings {
            let label = match level {
                Level::Missing => "missing",
                Level::Incompatible => "can end in `Incompatible`",
                Level::Translated => "translated",
            };
            writeln!(out, "  {label}: {}", headline(set, place, what))?;
            if !advice.is_empty() {
                writeln!(out, "    to mend it: {}", Plain(advice))?;
            }
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "  note: {}", note.headline()))
    }

    pub(super) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let findings =
            self.findings.iter().map(|Finding { level, set, sender, place, what, advice }| {
                let is_fault = *level == Level::Missing;
                let directions = [
                    (Sender::Client, "shipped_to_current"),
                    (Sender::Server, "current_to_shipped"),
                ];
                let broken =
                    directions.iter().filter(|it| is_fault && sender.is_none_or(|own| own == it.0));
                (
                    set,
                    place,
                    json!(level),
                    what,
                    broken.map(|it| it.1).collect(),
                    is_fault.then_some(advice),
                )
            });
        let notes = self
            .notes
            .iter()
            .map(|it| (&it.set, &it.place, json!("note"), &it.what, Vec::new(), None));
        findings.chain(notes).try_for_each(|(set, place, kind, what, breaks, instead)| {
            let line = json!({
                "against": self.name, "set": set, "place": place, "kind": kind, "what": what,
                "breaks": breaks, "instead": instead, "allowed": false,
            });
            write_line(out, &line)
        })
    }
}
