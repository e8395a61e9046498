//! Names the control frames of a managed connection. docs/wire-format.md describes them.

use netmsg::sync::is_control_frame;
use netmsg::{Frame, Framing};

const KINDS: [&str; 6] = ["greeting", "resume", "welcome", "ping", "pong", "goodbye"];

/// `None` for a frame of the game. Only the kind is shown, since some hold the token that resumes a connection.
pub(super) fn kind_of(frame: &Frame<'_>, framing: &Framing) -> Option<&'static str> {
    let index = frame.body().first().and_then(|kind| usize::from(*kind).checked_sub(1));
    is_control_frame(frame, framing)
        .then(|| index.and_then(|index| KINDS.get(index)).copied().unwrap_or("unknown"))
}
