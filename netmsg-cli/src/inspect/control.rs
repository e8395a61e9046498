//! Names the control frames of a managed connection. docs/wire-format.md describes them.

use netmsg::sync::is_control_frame;
use netmsg::{Frame, Framing};

/// `None` for a frame of the game. Only the kind is shown, since some hold the token that resumes a connection.
pub(super) fn kind_of(frame: &Frame<'_>, framing: &Framing) -> Option<&'static str> {
    is_control_frame(frame, framing).then(|| match frame.body().first() {
        Some(1) => "greeting",
        Some(2) => "resume",
        Some(3) => "welcome",
        Some(4) => "ping",
        Some(5) => "pong",
        Some(6) => "goodbye",
        Some(11) => "acknowledgement",
        Some(12) => "unreliable",
        _ => "unknown",
    })
}
