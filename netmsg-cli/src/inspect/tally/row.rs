//! The counts for one message: a row of `verify`'s table.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::inspect::difference::first_difference;
use crate::inspect::event::Origin;
use crate::inspect::reading::Reading;
use crate::words::counted;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Same,
    Differ,
    LeftOver,
    Bad,
    Unknown,
}

pub(super) const COLUMNS: [(Verdict, &str); 5] = [
    (Verdict::Same, "same"),
    (Verdict::Differ, "differ"),
    (Verdict::LeftOver, "left over"),
    (Verdict::Bad, "bad"),
    (Verdict::Unknown, "unknown"),
];

#[derive(Default)]
pub(super) struct Row {
    pub(super) frames: u64,
    /// Indexed by `Verdict`. A frame may both differ and have bytes left over.
    pub(super) counts: [u64; COLUMNS.len()],
    /// The first example of each verdict but `Same`.
    pub(super) first: BTreeMap<Verdict, String>,
}

impl Row {
    pub(super) fn count(&mut self, verdict: Verdict, describe: impl FnOnce() -> String) {
        self.counts[verdict as usize] += 1;
        self.first.entry(verdict).or_insert_with(describe);
    }

    pub(super) fn add(&mut self, origin: Origin, reading: &Reading<'_, '_>) {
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
