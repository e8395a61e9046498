//! Clients that do not greet, on a managed server that has a shipped schema for them.
//!
//! Every link starts as a managed one. It becomes raw if its first frame is a message, or if it stays
//! silent. A greeting that comes after that ends the link, and its client dials again. The server
//! then waits longer for that address, or a client with a long round trip would never get in.

use alloc::boxed::Box;
use core::mem;
use core::time::Duration;
use std::io;
use std::time::Instant;

use super::managed::Greeting;
use super::{Core, Input};
use crate::net::config::{Config, Side};
use crate::net::error::{Error, ErrorKind};
use crate::net::frames::control_key;

/// A client that is silent for this long is waiting for the server to speak first.
const RAW_AFTER: Duration = Duration::from_secs(1);

/// The same for an address from which a greeting has just come too late.
const RAW_AFTER_FOR_LATE: Duration = Duration::from_secs(4);

pub(super) struct Ungreeted {
    /// Such clients are served, and this link's first header has not arrived.
    pub(super) is_possible: bool,
    pub(super) raw_after: Duration,
    was_late: bool,
    admission: Admission,
}

#[derive(PartialEq)]
enum Admission {
    /// The client has been admitted, or needs no admission here.
    Settled,
    /// The link has become raw, and the driver has not been told.
    Untold,
    Asked,
}

impl Ungreeted {
    pub(super) fn new(config: &Config, side: Side) -> Self {
        let is_possible = side == Side::Server && config.shipped_with(None).is_some();
        Self { is_possible, raw_after: RAW_AFTER, was_late: false, admission: Admission::Settled }
    }

    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        self.admission == Admission::Settled
    }

    #[inline]
    pub(super) fn is_untold(&self) -> bool {
        self.admission == Admission::Untold
    }

    pub(super) fn tell(&mut self) -> Box<Greeting> {
        self.admission = Admission::Asked;
        Box::new(Greeting::Absent)
    }

    pub(super) fn admit(&mut self) {
        self.admission = Admission::Settled;
    }
}

impl Core {
    /// Looks at the first header, of which `bytes` has just brought some more.
    #[cold]
    pub(super) fn look_for_greeting(&mut self, bytes: &[u8]) {
        let framing = &self.config.recv_framing;
        let head =
            [self.inbox.partial_frame(), &bytes[..bytes.len().min(framing.header_len())]].concat();
        let Some(header) = framing.read_header(&head).transpose() else { return };
        self.ungreeted.is_possible = false;
        match header.map(|header| header.key == control_key(framing)) {
            Ok(false) | Err(_) if self.awaits_goodbye() => self.become_raw(),
            Ok(true) if !self.is_managed() && self.is_receiving() => {
                let cause =
                    "its greeting came too late, so it was taken for a client that does not greet";
                self.input = Input::Ended(Err(Error::violation(cause)));
                self.ungreeted.was_late = true;
            }
            _ => {}
        }
    }

    /// Returns true once, after a greeting that came too late.
    #[inline]
    pub(in crate::net) fn take_lateness(&mut self) -> bool {
        mem::take(&mut self.ungreeted.was_late)
    }

    pub(in crate::net) fn expect_late_greeting(&mut self) {
        self.ungreeted.raw_after = RAW_AFTER_FOR_LATE;
    }

    pub(super) fn become_raw(&mut self) {
        if self.managed.take().is_some() {
            self.traffic.bytes_received += self.inbox.partial_frame().len() as u64;
            self.ungreeted.admission = Admission::Untold;
        }
    }
}

/// Whether a client that began to dial at `dialled_at` and got no welcome should dial again, because the
/// server may have taken it for one that does not greet.
pub(in crate::net) fn may_have_greeted_late(
    error: &Error,
    dialled_at: Instant,
    now: Instant,
) -> bool {
    let has_timed_out =
        error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::TimedOut);
    error.kind() != ErrorKind::Goodbye && !has_timed_out && now >= dialled_at + RAW_AFTER
}
