//! What `verify` counts, in memory that does not grow with the input.

mod kept_tags;
mod row;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;

use self::kept_tags::KeptTags;
use self::row::{COLUMNS, Row, Verdict};
use super::event::{ENCRYPTED, Event, Origin};
use super::reading::{FollowedDelta, Message};
use crate::model::Key;
use crate::terminal::{Plain, write_line};
use crate::words::counted;

/// The most unknown ids that get a row. Under a wrong framing, every frame has a new id.
const MAX_UNKNOWN_IDS: usize = 100;

/// The most errors, and the most notes, that are printed. The rest are only counted.
const MAX_REMARKS: usize = 20;

/// Errors or notes: the text of the first few, and the count of all.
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
    /// Whether an undeclared tag other than 0 is a finding.
    is_strict: bool,
    kept_tags: KeptTags,
    rows: BTreeMap<RowKey, Row>,
    frames: u64,
    unknown_ids: usize,
    unlisted_frames: u64,
    ambiguous_frames: u64,
    deltas: u64,
    /// Deltas that could not be checked, because the input lacks their baseline.
    unapplied_deltas: u64,
    unknown_states: u64,
    losses: Remarks,
    notes: Remarks,
}

impl Tally {
    pub(super) fn new(is_strict: bool) -> Self {
        Self { is_strict, ..Self::default() }
    }

    pub(super) fn add(&mut self, origin: Origin, event: Event<'_>) {
        match event {
            Event::Message(reading) => {
                let message = reading.message;
                reading.deltas.iter().for_each(|delta| self.add_delta(origin, message, delta));
                let key = (message.key, Some((message.name.into(), message.set.into())));
                self.rows.entry(key).or_default().add(origin, &reading);
                if let Ok(node) = &reading.result {
                    self.kept_tags.add(node, |path| origin.prefix(format_args!("{message}{path}")));
                }
                self.frames += 1;
                self.ambiguous_frames += u64::from(reading.rival.is_some());
            }
            Event::Unknown { key, .. } => self.add_unknown(origin, key),
            Event::UnknownState { note } => {
                self.unknown_states += 1;
                note.iter().for_each(|text| self.notes.add(origin, text));
            }
            Event::Control(..) | Event::Overhead(_) => {}
            Event::Loss(text) => self.losses.add(origin, &text),
            Event::Encrypted => self.losses.add(origin, ENCRYPTED),
            Event::Note(text) => self.notes.add(origin, &text),
        }
    }

    fn add_delta(&mut self, origin: Origin, message: Message<'_>, delta: &FollowedDelta<'_>) {
        self.deltas += 1;
        match &delta.state {
            Some(state) => self
                .kept_tags
                .add(state, |path| origin.prefix(format_args!("{message}{}{path}", delta.path))),
            None => self.unapplied_deltas += 1,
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

    /// How many undeclared tags are findings.
    fn wrong_tags(&self) -> u64 {
        if self.is_strict { self.kept_tags.non_zero() } else { 0 }
    }

    /// Whether there is no finding. An input with no frames counts as a finding, since it verifies
    /// nothing.
    pub(super) fn is_clean(&self) -> bool {
        self.has_frames()
            && self.same() == self.frames
            && self.losses.count == 0
            && self.unknown_states == 0
            && self.wrong_tags() == 0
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
        self.kept_tags.write(self.is_strict, out)?;
        self.losses.write("error", out)?;
        self.notes.write("note", out)?;
        self.write_summary(out)
    }

    fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.unlisted_frames > 0 {
            let frames = counted(self.unlisted_frames, "frame");
            writeln!(out, "error: {frames} with yet other unknown ids")?;
        }
        if self.unknown_states > 0 {
            let states = counted(self.unknown_states, "synced state");
            writeln!(
                out,
                "error: {states} could not be verified: start the capture before the clients connect"
            )?;
        }
        if self.ambiguous_frames > 0 {
            let frames = counted(self.ambiguous_frames, "frame");
            writeln!(out, "note: {frames} fit another set's message too: choose with --set")?;
        }
        if self.deltas > 0 {
            let (applied, deltas) =
                (self.deltas - self.unapplied_deltas, counted(self.deltas, "delta"));
            let others =
                if applied < self.deltas { "; the others lack their baseline" } else { "" };
            writeln!(out, "note: applied {applied} of {deltas}{others}")?;
        }
        if !self.has_frames() {
            return writeln!(out, "no frames found: nothing was verified");
        }
        let unread =
            if self.losses.count > 0 { "; some of the input could not be read" } else { "" };
        let (same, frames) = (self.same(), counted(self.frames, "frame"));
        let tags = match self.kept_tags.count() {
            0 => String::new(),
            count => format!("; `unknown` variants kept {}", counted(count, "undeclared tag")),
        };
        let verb = if same == 1 { "encodes" } else { "encode" };
        writeln!(out, "{same} of {frames} {verb} to the same bytes{unread}{tags}")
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
            "deltas": self.deltas, "unapplied_deltas": self.unapplied_deltas, "unknown_states": self.unknown_states,
            "kept_tag_count": self.kept_tags.count(), "kept_tags": self.kept_tags.to_json(),
        });
        write_line(out, &whole)
    }
}
