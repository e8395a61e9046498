//! Takes the control frames out of what arrives.

use super::control::Control;
use super::greeting::{NO_GREETING, NO_WELCOME};
use super::{Managed, Stage};
use crate::Frame;
use crate::net::config::{Config, Side};
use crate::net::core::{Core, Input, Watchdog};
use crate::net::error::{Cause, Error};
use crate::net::frames::control_key;

/// How many control frames a client may send at first. It earns more with each message that it sends,
/// and with each ping that it is sent.
pub(super) const FIRST_ALLOWANCE: u64 = 100;

/// No greeting or welcome is longer, so nobody can make the other end keep more before it is known.
const MAX_FIRST_FRAME: usize = 1 << 10;

impl Core {
    #[inline]
    pub(in crate::net::core) fn on_managed_bytes(&mut self, bytes: &[u8]) {
        let Self { managed: Some(managed), inbox, config, traffic, closing, .. } = self else {
            return;
        };
        if managed.farewell.is_peer_done() {
            return;
        }
        managed.on_sign_of_life();
        let (control_key, received_before) = (control_key(&config.recv_framing), managed.received);
        // Frames that nobody wants any more are still counted, since the peer counts them.
        let (is_receiving, mut frames) = (matches!(self.input, Input::Open), 0);
        let mut is_unanswered = false;
        let mut outcome = inbox.push_sifted(bytes, config, |frame, len| {
            let is_message = frame.key != control_key;
            #[cfg(feature = "schema")]
            let is_message = is_message || managed.notice_state(&frame, config);
            is_unanswered = is_message && matches!(managed.stage, Stage::Greeting);
            if is_message
                && matches!(managed.stage, Stage::Open)
                && !managed.farewell.is_peer_done()
                || managed.on_other_frame((frame, len), is_message, config, closing)?
            {
                managed.received += len as u64;
                managed.allowance += 1;
                frames += 1;
                #[cfg(feature = "schema")]
                if let Some(datagrams) = &mut managed.datagrams {
                    return Ok(datagrams.admit_from_stream(&frame, config) && is_receiving);
                }
                return Ok(is_receiving);
            }
            Ok(false)
        });
        traffic.frames_received += frames;
        traffic.bytes_received += managed.received - received_before;
        let partial_len = inbox.partial_frame().len();
        if frames > 0 || partial_len > MAX_FIRST_FRAME {
            self.idle.reset();
        }
        if matches!(managed.stage, Stage::Greeting) && partial_len > MAX_FIRST_FRAME {
            let cause = if managed.side == Side::Server { NO_GREETING } else { NO_WELCOME };
            is_unanswered |= outcome.is_ok();
            outcome = outcome.and(Err(Error::violation(cause)));
        }
        match outcome {
            _ if managed.farewell.is_peer_done() => self.on_peers_goodbye(),
            // The server has taken a resume that came late for a client that does not greet.
            Err(error) if is_unanswered && managed.resumes() => self.on_link_end(Err(error.into())),
            Err(Error(Cause::Frame(error))) => self.on_violation(self.explain(error)),
            Err(error) => self.on_violation(error),
            Ok(()) => {}
        }
    }
}

impl Managed {
    /// Takes a control frame, or a message on a link that is not simply open. Returns whether it is a
    /// message that counts.
    fn on_other_frame(
        &mut self,
        (frame, len): (Frame<'_>, usize),
        is_message: bool,
        config: &Config,
        closing: &mut Watchdog,
    ) -> Result<bool, Error> {
        if self.farewell.is_peer_done() {
            return Ok(false);
        }
        let control = (!is_message).then(|| Control::read(frame.body())).transpose()?;
        match (&self.stage, &control) {
            (Stage::Greeting, Some(Control::Goodbye { .. })) if self.side == Side::Client => {}
            (Stage::Greeting, _) => return self.on_first_frame(control, config).map(|()| false),
            (Stage::Welcomed, _) => self.stage = Stage::Open,
            _ => {}
        }
        let Some(control) = control else { return Ok(true) };
        if let (Control::Unreliable { number }, Some(datagrams)) = (&control, &mut self.datagrams) {
            self.received += len as u64;
            return datagrams.announce(*number).map(|()| false);
        }
        if self.side == Side::Server {
            let left = self.allowance.checked_sub(1);
            self.allowance = left.ok_or_else(|| Error::violation("a flood of control frames"))?;
        }
        match control {
            Control::Ping { sent, .. } if sent != self.received => {
                return Err(Error::violation(format_args!(
                    "the peer has sent {sent} bytes by its own count, but {} have arrived",
                    self.received
                )));
            }
            Control::Ping { sent, stamp, round_trip_us } => {
                self.pings.on_ping(sent, stamp, round_trip_us, self.side);
            }
            Control::Pong { received, stamp } => {
                if self.ledger.acknowledge(received)? && self.side == Side::Client {
                    closing.reset();
                }
                self.pings.on_pong(stamp);
            }
            Control::Goodbye { code, text } => self.farewell.on_goodbye(code, text, config),
            Control::Acknowledgement { .. } | Control::Unknown => {}
            Control::Unreliable { .. } => {
                return Err(Error::violation(
                    "a numbered message, though the greeting named no datagrams",
                ));
            }
            Control::Greeting { .. } | Control::Resume { .. } | Control::Welcome { .. } => {
                return Err(Error::violation("a second greeting on one link"));
            }
        }
        Ok(false)
    }
}
