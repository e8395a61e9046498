//! What the game has been told about a client, and what it has yet to be told.

use alloc::boxed::Box;

use crate::net::server::event::DisconnectReason;
use crate::net::server::peer::Peer;

/// An event of a connected client, other than a message.
pub(in crate::net::server) enum Change {
    Away,
    /// With its new link, if it has one.
    Back(Option<Box<Peer>>),
    Left(DisconnectReason),
}

#[derive(Default)]
pub(super) struct Presence {
    /// Whether the game's `Connected` event is on its way, or has come.
    pub(super) is_introduced: bool,
    /// The client's latest link, until the game is told of it.
    pub(super) peer: Option<Box<Peer>>,
    /// Why the client is gone, until the game has been told.
    pub(super) reason: Option<DisconnectReason>,
    is_away: bool,
    /// How many `Away` and `Back` events wait. Of a longer run, only the first and the last are kept.
    untold: u8,
}

impl Presence {
    #[inline]
    pub(super) fn set_away(&mut self, is_away: bool) {
        if is_away != self.is_away && self.is_introduced {
            (self.is_away, self.untold) = (is_away, self.untold % 2 + 1);
        }
    }

    /// The game wants to hear nothing more of the client, except that it is gone.
    pub(super) fn mute(&mut self) {
        self.untold = 0;
    }

    #[inline]
    pub(super) fn has_news(&self) -> bool {
        self.untold > 0 || self.reason.is_some()
    }

    /// The change that comes before the frames in the inbox. No message comes between `Away` and `Back`.
    #[inline]
    pub(super) fn take(&mut self, has_frames: bool) -> Option<Change> {
        let change = match (self.untold, self.is_away) {
            (0, _) => return self.reason.take_if(|_| !has_frames).map(Change::Left),
            (1, true) if has_frames => return None,
            (1, true) | (2, false) => Change::Away,
            _ => Change::Back(self.peer.take()),
        };
        self.untold -= 1;
        Some(change)
    }
}
