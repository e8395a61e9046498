//! The server's end: makes the bodies of the control frames for one message.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::baseline::{Baseline, HeldView};
use super::diff::{Diff, Differ, ViewWalk, Views};
use super::motion::{Motion, Spans};
use super::{CHANGES, TABLE, Table, WHOLE};
use crate::EncodeBody;
use crate::delta::{BitReader, BitWriter};
use crate::view::View;

pub struct Encoder {
    table: Table,
    /// The short number that stands for the message in each frame.
    slot: usize,
}

impl Encoder {
    /// `None` for a table that clients would refuse.
    pub fn new(table: Table, slot: usize) -> Option<Self> {
        Table::read(&mut BitReader::new(&table.to_bytes())).ok().map(|_| Self { table, slot })
    }

    pub(crate) fn slot(&self) -> usize {
        self.slot
    }

    /// What a client must get before its first state.
    pub fn table_body(&self, group: i32, id: i32) -> Vec<u8> {
        let mut bits = self.begin(TABLE, 0);
        [group, id].into_iter().for_each(|code| bits.bits((code as u32).into(), 32));
        self.table.write(&mut bits);
        bits.to_bytes()
    }

    /// Encodes the ordinary `body` of a state for a client that has a baseline from so many syncs before.
    /// Also returns what that client then holds. `None` if the bytes do not have the table's shapes.
    pub fn encode(
        &self,
        body: &Arc<[u8]>,
        baseline: Option<(&Baseline, u8)>,
    ) -> Option<(Vec<u8>, Baseline)> {
        let baseline = baseline.filter(|(old, _)| old.view.is_none());
        let (diff, span) =
            shorter(body.len(), baseline, |from| self.differ(body, from).run(from.is_none()))?;
        Some((diff.bytes, Baseline { body: body.clone(), moving: diff.moving, span, view: None }))
    }

    /// As `encode`, for one client's view. It gives the bits that the view's ordinary encoding would.
    pub(crate) fn encode_view(
        &self,
        view: &View<'_>,
        views: &mut Views,
        baseline: Option<(&Baseline, u8)>,
    ) -> Option<(Vec<u8>, Baseline)> {
        let (parts, baseline) =
            (views.parts.clone(), baseline.filter(|(old, _)| old.view.is_some()));
        let (diff, span) = shorter(view.body_len(), baseline, |from| {
            let old = from.and_then(|(old, _)| old.view.as_ref());
            let walk = ViewWalk { views, picked: &view.picked, old, seen: Vec::new() };
            self.differ(&parts.outline, from).with_view(walk, &parts).run(from.is_none())
        })?;
        let (body, view) = (parts.outline.clone(), Some(HeldView { parts, maps: diff.seen }));
        Some((diff.bytes, Baseline { body, moving: diff.moving, span, view }))
    }

    fn differ<'a>(&'a self, body: &'a [u8], from: Option<(&'a Baseline, u8)>) -> Differ<'a> {
        let Some((old, span)) = from else {
            return Differ::new(
                &self.table,
                &[],
                body,
                Motion::none(),
                self.begin(WHOLE, 4 * body.len()),
            );
        };
        let mut bits = self.begin(CHANGES, body.len().max(1 << 10));
        bits.count(usize::from(span) - 1);
        let motion = Motion::new(&old.moving, Spans { new: span, old: old.span });
        Differ::new(&self.table, &old.body, body, motion, bits)
    }

    fn begin(&self, kind: u8, state_len: usize) -> BitWriter {
        let mut bits = BitWriter::for_state_of(state_len);
        bits.bits(kind.into(), 8);
        bits.count(self.slot);
        bits
    }
}

/// Returns the changes to a state of `len` bytes with their span, or else the whole state.
fn shorter<'a>(
    len: usize,
    baseline: Option<(&'a Baseline, u8)>,
    mut diff: impl FnMut(Option<(&'a Baseline, u8)>) -> Option<Diff>,
) -> Option<(Diff, u8)> {
    let (first, span) = (diff(baseline)?, baseline.map_or(1, |(_, span)| span));
    // A whole state forgets what is moving, so it must be clearly shorter to be worth it.
    let is_worth_it = |whole: &Diff| whole.bytes.len() * 9 / 8 + 2 < first.bytes.len();
    let whole = (baseline.is_some() && first.bytes.len() > len / 2).then(|| diff(None)).flatten();
    Some(whole.filter(is_worth_it).map_or((first, span), |whole| (whole, 1)))
}
