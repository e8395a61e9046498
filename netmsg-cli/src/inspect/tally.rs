//! What `verify` counts, in memory that does not grow with the input.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::counted;
use super::difference::first_difference;
use super::event::{Event, Origin};
use super::protocol::{Key, Reading};
use crate::terminal::{Plain, write_line};

/// Past these, the rest are only counted: under a wrong framing every frame has a new id.
const MAX_UNKNOWN_IDS: usize = 100;
const MAX_REMARKS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Same,
    Differ,
    LeftOver,
    Bad,
    Unknown,
}

const COLUMNS: [(Verdict, &str); 5] = [
    (Verdict::Same, "same"),
    (Verdict::Differ, "differ"),
    (Verdict::LeftOver, "left over"),
    (Verdict::Bad, "bad"),
    (Verdict::Unknown, "unknown"),
];

#[derive(Default)]
struct Row {
    frames: u64,
    /// By `Verdict`. A frame may both differ and have bytes left over.
    counts: [u64; COLUMNS.len()],
    first: BTreeMap<Verdict, String>,
}

impl Row {
    fn count(&mut self, verdict: Verdict, describe: impl FnOnce() -> String) {
        self.counts[verdict as usize] += 1;
        self.first.entry(verdict).or_insert_with(describe);
    }

    fn add(&mut self, origin: Origin, reading: &Reading<'_>) {
        let Reading { message, body, result, .. } = reading;
        self.frames += 1;
        let fault = match result {
            Ok(node) => first_difference(node, body),
            Err(fault) => {
                return self.count(Verdict::Bad, || origin.prefix(format!("{message}{fault}")));
            }
        };
        if let Some(fault) = &fault {
            self.count(Verdict::Differ, || origin.prefix(format!("{message}{fault}")));
        }
        match reading.left_over().len() {
            0 => self.counts[Verdict::Same as usize] += u64::from(fault.is_none()),
            left => self.count(Verdict::LeftOver, || {
                let (offset, left) = (body.len() - left, counted(left, "byte"));
                origin.prefix(format!("{message} at byte {offset}: {left} left over"))
            }),
        }
    }
}

/// The first few of what may be many.
#[derive(Default)]
struct Remarks {
    first: Vec<String>,
    count: usize,
}

impl Remarks {
    fn add(&mut self, origin: Origin, text: &str) {
        self.count += 1;
        if self.count <= MAX_REMARKS {
            self.first.push(origin.prefix(text));
        }
    }

    fn write(&self, label: &str, out: &mut dyn Write) -> io::Result<()> {
        self.first.iter().try_for_each(|text| writeln!(out, "{label}: {}", Plain(text)))?;
        match self.count - self.first.len() {
            0 => Ok(()),
            more => writeln!(out, "{label}: and {more} more, which `netmsg decode` shows"),
        }
    }
}

/// A message's key, then its name and set unless it is unknown.
type RowKey = (Key, Option<(String, String)>);

#[derive(Default)]
pub(super) struct Tally {
    rows: BTreeMap<RowKey, Row>,
    frames: u64,
    unknown_ids: usize,
    unlisted_frames: u64,
    ambiguous_frames: u64,
    losses: Remarks,
    notes: Remarks,
}

impl Tally {
    pub(super) fn add(&mut self, origin: Origin, event: Event<'_>) {
        match event {
            Event::Message(reading) => {
                let message = reading.message;
                let key = (message.key, Some((message.name.into(), message.set.into())));
                self.rows.entry(key).or_default().add(origin, &reading);
                self.frames += 1;
                self.ambiguous_frames += u64::from(reading.rival.is_some());
            }
            Event::Unknown { key, .. } => self.add_unknown(origin, key),
            Event::Loss(text) => self.losses.add(origin, &text),
            Event::Note(text) => self.notes.add(origin, &text),
        }
    }

    fn add_unknown(&mut self, origin: Origin, key: Key) {
        self.frames += 1;
        if !self.rows.contains_key(&(key, None)) {
            if self.unknown_ids == MAX_UNKNOWN_IDS {
                self.unlisted_frames += 1;
                return;
            }
            self.unknown_ids += 1;
        }
        let row = self.rows.entry((key, None)).or_default();
        row.frames += 1;
        row.count(Verdict::Unknown, || origin.prefix(format!("unknown message id {key}")));
    }

    fn same(&self) -> u64 {
        self.rows.values().map(|row| row.counts[Verdict::Same as usize]).sum()
    }

    pub(super) fn has_frames(&self) -> bool {
        self.frames > 0
    }

    /// An input with no frames has shown nothing.
    pub(super) fn is_clean(&self) -> bool {
        self.has_frames() && self.same() == self.frames && self.losses.count == 0
    }

    pub(super) fn write_table(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.has_frames() {
            let titles = COLUMNS.map(|(_, title)| format!("{title:>10}")).concat();
            writeln!(out, "{:>11}{:>10}{titles}  message", "id", "frames")?;
            for ((key, message), row) in &self.rows {
                let counts = row.counts.map(|count| format!("{count:>10}")).concat();
                let name =
                    message.as_ref().map_or("?".into(), |(name, set)| format!("{name} of {set}"));
                writeln!(
                    out,
                    "{:>11}{:>10}{counts}  {}",
                    key.to_string(),
                    row.frames,
                    Plain(&name)
                )?;
            }
            writeln!(out)?;
        }
        for text in self.rows.values().flat_map(|row| row.first.values()) {
            writeln!(out, "first: {}", Plain(text))?;
        }
        self.losses.write("error", out)?;
        self.notes.write("note", out)?;
        self.write_summary(out)
    }

    fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.unlisted_frames > 0 {
            let frames = counted(self.unlisted_frames, "frame");
            writeln!(out, "error: {frames} with yet other unknown ids")?;
        }
        if self.ambiguous_frames > 0 {
            let frames = counted(self.ambiguous_frames, "frame");
            writeln!(out, "note: {frames} fit another set's message too: choose with --set")?;
        }
        if !self.has_frames() {
            return writeln!(out, "no frames found: nothing was verified");
        }
        let unread =
            if self.losses.count > 0 { "; some of the input could not be read" } else { "" };
        let (same, frames) = (self.same(), counted(self.frames, "frame"));
        writeln!(out, "{same} of {frames} encode to the same bytes{unread}")
    }

    pub(super) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        for ((Key { group, id }, message), Row { frames, counts, first }) in &self.rows {
            let (name, set) = message.clone().unzip();
            let [same, differ, left_over, bad, unknown] = counts;
            let line = json!({
                "id": id, "group": group, "name": name, "set": set, "frames": frames, "same": same,
                "differ": differ, "left_over": left_over, "bad": bad, "unknown": unknown, "first": first,
            });
            write_line(out, &line)?;
        }
        let whole = json!({
            "ok": self.is_clean(), "frames": self.frames, "same": self.same(),
            "ambiguous": self.ambiguous_frames, "error_count": self.losses.count,
            "errors": self.losses.first, "notes": self.notes.first,
        });
        write_line(out, &whole)
    }
}
