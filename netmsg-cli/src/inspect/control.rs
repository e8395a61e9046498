//! Names the control frames of a managed connection. docs/wire-format.md describes them.

use netmsg::{Frame, Framing};

const KINDS: [&str; 6] = ["greeting", "resume", "welcome", "ping", "pong", "goodbye"];

/// `None` for a frame of the game. Only the kind is shown, since some hold the token that resumes a connection.
pub(super) fn kind_of(frame: &Frame<'_>, framing: &Framing) -> Option<&'static str> {
    let index = frame.body().first().and_then(|kind| usize::from(*kind).checked_sub(1));
    let is_control = (frame.group(), Some(frame.id())) == (0, framing.control_id());
    is_control.then(|| index.and_then(|index| KINDS.get(index)).copied().unwrap_or("unknown"))
}
