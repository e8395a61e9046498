//! Follows the states that a server syncs, and turns their frames back into whole messages.

use netmsg::sync::Receiver;
use netmsg::{DecodeErrorKind, Frame, Framing, Limits, UnknownFrame};

use super::event::Event;

pub(super) struct SyncedStates {
    receiver: Option<Receiver>,
    /// Set if the input may lack earlier frames. It says why, for the note.
    gap: Option<&'static str>,
    has_noted_gap: bool,
}

impl SyncedStates {
    pub(super) const NONE: Self = Self { receiver: None, gap: None, has_noted_gap: false };

    pub(super) fn memory(&self) -> usize {
        self.receiver.as_ref().map_or(0, Receiver::memory)
    }

    /// Records that frames may be missing. Changes to an earlier state would then give wrong values.
    pub(super) fn mark_gap(&mut self, cause: &'static str) {
        self.receiver.iter_mut().for_each(Receiver::forget_states);
        (self.gap, self.has_noted_gap) = (Some(cause), false);
    }

    /// Returns the whole frame of a state, or else what there is to say of the frame.
    pub(super) fn expand(
        &mut self,
        frame: &Frame<'_>,
        framing: &Framing,
    ) -> Result<Vec<u8>, Option<Box<Event<'static>>>> {
        let receiver =
            self.receiver.get_or_insert_with(|| Receiver::new(framing.max_body(), &Limits::new()));
        let bad = |reason: &dyn std::fmt::Display| {
            Some(Event::Loss(format!("bad synced state: {reason}")).into())
        };
        let state = match (receiver.read(frame.body()), self.gap) {
            (Ok(state), _) => state.ok_or(None)?,
            (Err(error), Some(cause)) if error.kind() == DecodeErrorKind::WrongBaseline => {
                let note =
                    format!("{cause} the start of a synced state, so its values are unknown");
                let is_first = !std::mem::replace(&mut self.has_noted_gap, true);
                return Err(is_first.then(|| Event::Note(note).into()));
            }
            (Err(error), _) => return Err(bad(&error)),
        };
        let mut whole = Vec::new();
        let written =
            framing.write(&UnknownFrame::new(state.group, state.id, state.body), &mut whole);
        written.map(|()| whole).map_err(|error| bad(&error))
    }
}
