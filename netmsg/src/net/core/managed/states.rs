//! Turns the frames of `sync` back into whole messages, on a client.
//!
//! They wait in the inbox as they arrived, and are expanded only as the game takes them. A few bytes can
//! stand for a whole frame, so a backlog of them would otherwise be many times its size.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Managed;
use crate::Frame;
use crate::net::config::Config;
use crate::net::core::{Core, Input, Received};
use crate::net::error::Error;
use crate::net::frames::control_key;
use crate::sync::{Receiver, is_sync_frame};
use crate::wire::error::Key;

/// How many bytes are expanded before the game gets them.
const BATCH: usize = 64 << 10;

impl Managed {
    /// Whether this control frame is one of `sync`, which counts as a message.
    pub(super) fn is_state(&mut self, frame: &Frame<'_>, config: &Config) -> bool {
        let is_state = self.is_client() && is_sync_frame(frame, &config.recv_framing);
        if is_state && self.states.is_none() {
            self.states =
                Some(Box::new(Receiver::new(config.recv_framing.max_body(), &config.limits)));
        }
        is_state
    }
}

impl Core {
    /// Takes frames for a client's game. More may be left in the inbox.
    #[inline]
    pub(in crate::net) fn take_frames(&mut self) -> Received {
        let Some(states) = self.managed.as_mut().and_then(|managed| managed.states.as_mut()) else {
            return self.inbox.take();
        };
        let config = &self.config;
        let (frames, outcome) = self.inbox.take_mapped(BATCH, config, |frame, bytes, out| {
            expand(frame, bytes, states, config, out)
        });
        if let Err(error) = outcome {
            // The error replaces a goodbye that came after this frame.
            if matches!(self.input, Input::Ended(_)) {
                self.input = Input::Open;
            }
            drop(self.inbox.take());
            self.on_violation(error);
        }
        frames
    }
}

fn expand(
    frame: Frame<'_>,
    bytes: &[u8],
    states: &mut Receiver,
    config: &Config,
    out: &mut Vec<u8>,
) -> Result<(), Error> {
    let framing = &config.recv_framing;
    if frame.key != control_key(framing) {
        out.extend_from_slice(bytes);
        return Ok(());
    }
    let bad = |error: &dyn core::fmt::Display| {
        Error::violation(format_args!("bad synced state: {error}"))
    };
    let Some(state) = states.read(frame.body()).map_err(|error| bad(&error))? else {
        return Ok(());
    };
    let key = Key::new(state.group, state.id);
    if !framing.holds(key) {
        return Err(bad(&framing.no_room_for(key)));
    }
    framing.write_keyed(key, state.body, out).map_err(|error| bad(&error))
}
