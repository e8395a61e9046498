//! Follows the states that a server syncs, and turns their frames back into whole messages.

use netmsg::sync::{Receiver, Spent};
use netmsg::{DecodeErrorKind, Frame, Framing, Limits, UnknownFrame};

use super::event::Event;

#[derive(Default)]
pub(super) struct SyncedStates {
    receiver: Option<Box<Receiver>>,
    /// Set if the input may lack earlier frames. It says why, for the note.
    gap: Option<&'static str>,
    has_noted_gap: bool,
}

/// A state as an ordinary frame, and what its values cost.
pub(super) struct WholeState {
    pub(super) frame: Vec<u8>,
    pub(super) spent: Vec<Spent>,
}

impl SyncedStates {
    pub(super) fn memory(&self) -> usize {
        self.receiver.as_ref().map_or(0, |receiver| receiver.memory())
    }

    /// Records that frames may be missing. Changes to an earlier state would then give wrong values.
    pub(super) fn mark_gap(&mut self, cause: &'static str) {
        self.receiver.iter_mut().for_each(|receiver| receiver.forget_states());
        self.gap = Some(cause);
    }

    /// Returns the state, or else what there is to say of the frame.
    pub(super) fn expand(
        &mut self,
        frame: &Frame<'_>,
        framing: &Framing,
        is_datagram: bool,
    ) -> Result<WholeState, Box<Event<'static>>> {
        let receiver = self
            .receiver
            .get_or_insert_with(|| Receiver::new(framing.max_body(), &Limits::new()).into());
        let bad = |reason: &dyn std::fmt::Display| {
            Event::Loss(format!("bad synced state: {reason}")).into()
        };
        // Nothing shows that a datagram is missing.
        let (gap, mut spent) =
            (self.gap.or(is_datagram.then_some("the capture lacks")), Vec::new());
        let state = match (receiver.read_noting(frame.body(), Some(&mut spent)), gap) {
            (Ok(state), _) => state.ok_or(Event::Overhead("the table of a synced message"))?,
            (Err(error), Some(cause)) if error.kind() == DecodeErrorKind::WrongBaseline => {
                let is_first = !std::mem::replace(&mut self.has_noted_gap, true);
                let note = is_first.then(|| {
                    format!("{cause} the start of a synced state, so its values are unknown")
                });
                return Err(Event::UnknownState { note }.into());
            }
            (Err(error), _) => return Err(bad(&error)),
        };
        self.has_noted_gap = false;
        let mut whole = Vec::new();
        let written =
            framing.write(&UnknownFrame::new(state.group, state.id, state.body), &mut whole);
        written.map(|()| WholeState { frame: whole, spent }).map_err(|error| bad(&error))
    }
}
