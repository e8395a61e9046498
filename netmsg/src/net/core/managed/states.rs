//! Turns the frames of `sync` back into whole messages, on a client.
//!
//! They wait in the inbox as they arrived, and are expanded only as the game takes them. A few bytes can
//! stand for a whole frame, so a backlog of them would otherwise be many times its size.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt::Display;

use super::Managed;
use crate::net::config::Config;
use crate::net::core::{Core, Input, Received};
use crate::net::error::Error;
use crate::net::frames::{control_key, first_frame};
use crate::sync::{MAX_WAITING, Receiver, is_sync_frame, slot_of_state};
use crate::wire::error::Key;
use crate::{Frame, Framing};

impl Managed {
    /// Returns whether a control frame is one of `sync`, which counts as a message. The first one creates the `Receiver`.
    pub(super) fn notice_state(&mut self, frame: &Frame<'_>, config: &Config) -> bool {
        let is_state = self.is_client() && is_sync_frame(frame, &config.recv_framing);
        if is_state && self.states.is_none() {
            self.states =
                Some(Box::new(Receiver::new(config.recv_framing.max_body(), &config.limits)));
        }
        is_state
    }
}

impl Core {
    /// Whether this is a client that has been sent a synced state.
    #[inline]
    pub(in crate::net) fn has_states(&self) -> bool {
        self.managed.as_ref().is_some_and(|managed| managed.states.is_some())
    }

    /// Takes frames for a client's game. A synced state is taken by itself, so more frames may be left in the inbox.
    #[inline]
    pub(in crate::net) fn take_frames(&mut self) -> Received {
        let Some(states) = self.managed.as_mut().and_then(|managed| managed.states.as_mut()) else {
            return self.inbox.take();
        };
        let (mut rest, mut frames) = (self.inbox.whole_frames(), Vec::new());
        let outcome = take_batch(&mut rest, states, &self.config, &mut frames);
        self.inbox.remove(0..self.inbox.len() - rest.len());
        if let Err(error) = outcome {
            // The error replaces a goodbye that came after this frame.
            if matches!(self.input, Input::Ended(_)) {
                self.input = Input::Open;
            }
            drop(self.inbox.take());
            self.on_violation(error);
        }
        frames.into()
    }
}

/// Moves frames from `rest` to `out`: either one expanded state, or the ordinary messages before the next state.
fn take_batch(
    rest: &mut &[u8],
    states: &mut Receiver,
    config: &Config,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let framing = &config.recv_framing;
    let bad = |error: &dyn Display| Error::violation(format_args!("bad synced state: {error}"));
    while let Ok(Some((frame, len))) = first_frame(framing, &config.limits, rest) {
        let (bytes, later) = rest.split_at(len);
        if frame.key != control_key(framing) {
            out.extend_from_slice(bytes);
            *rest = later;
            continue;
        }
        let is_skipped = is_outdated(&frame, later, framing);
        if !is_skipped && !out.is_empty() {
            break;
        }
        *rest = later;
        let state = states.read(frame.body()).map_err(|error| bad(&error))?;
        if let Some(state) = state.filter(|_| !is_skipped) {
            let key = Key::new(state.group, state.id);
            if !framing.holds(key) {
                return Err(bad(&framing.no_room_for(key)));
            }
            return framing.write_keyed(key, state.body, out).map_err(|error| bad(&error));
        }
    }
    Ok(())
}

/// Whether the game is so far behind that it should not get this state.
fn is_outdated(state: &Frame<'_>, later: &[u8], framing: &Framing) -> bool {
    slot_of_state(state.body()).is_some_and(|slot| {
        let later =
            framing.frames(later).map_while(Result::ok).filter(|frame| frame.key == state.key);
        later
            .filter(|frame| slot_of_state(frame.body()) == Some(slot))
            .nth(MAX_WAITING - 1)
            .is_some()
    })
}
