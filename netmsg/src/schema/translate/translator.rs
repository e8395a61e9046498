//! Translates whole frames, by the plan for their message.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::findings::{PlaceId, Places};
use super::machine::{Failure, Machine, TOO_LARGE, translate_plain};
use super::steps::Steps;
use crate::dispatch::key_map::KeyMap;
use crate::frame::Framing;
use crate::frame::translation::{Incoming, Outgoing, Translate};
use crate::wire::error::Key;
use crate::{DecodeError, DecodeErrorKind, Limits};

/// The server's own messages may nest as deep as the stack allows. Their reader has its own limits.
const OWN_LIMITS: Limits = Limits::UNLIMITED.with_max_stack(Limits::DEFAULT_MAX_STACK);

/// Translates between the current version of a protocol and one that has shipped.
pub struct Translator {
    /// The shipped version, as errors name it.
    pub(super) version: String,
    pub(super) outgoing: Direction,
    pub(super) incoming: Direction,
}

/// The plan for what one side sends.
pub(super) struct Direction {
    /// The current version's.
    pub(super) framing: Framing,
    /// The largest body that the reader accepts.
    pub(super) max_body: usize,
    /// A frame with any other key passes as it is.
    pub(super) routes: KeyMap<Route>,
    pub(super) routines: Vec<Steps>,
    pub(super) places: Places,
}

pub(super) enum Route {
    Translate(Message),
    /// The reader does without it.
    Drop,
    /// The writer's version has no message with this key, but the reader's has.
    Refuse,
}

pub(super) struct Message {
    pub(super) name: String,
    pub(super) steps: Steps,
    /// Whether the writer's version allows no bytes after the last field.
    pub(super) is_exact: bool,
}

impl Direction {
    #[inline]
    fn route(&self, key: Option<Key>) -> Option<&Route> {
        self.routes.get(key?)
    }

    /// Translates the frame `frames[..len]`. Returns how many bytes of its body were left over.
    #[inline(always)]
    fn translate(
        &self,
        message: &Message,
        (frames, len): (&[u8], usize),
        limits: &Limits,
        out: &mut Vec<u8>,
    ) -> Result<usize, Box<Failure>> {
        let (start, header_len) = (out.len(), self.framing.header_len());
        let room = header_len + self.max_body;
        let plain = translate_plain(&message.steps, (frames, len), header_len, out);
        let left_over = match plain.filter(|_| out.len() - start <= room) {
            Some(left_over) => left_over,
            None => {
                out.truncate(start);
                self.run_machine(message, (frames, len), limits, out)?
            }
        };
        self.framing.restate_len(&mut out[start..]);
        Ok(left_over)
    }

    #[inline(never)]
    fn run_machine(
        &self,
        message: &Message,
        input: (&[u8], usize),
        limits: &Limits,
        out: &mut Vec<u8>,
    ) -> Result<usize, Box<Failure>> {
        let header_len = self.framing.header_len();
        Machine::new(&self.routines, input, (out, header_len + self.max_body), limits)
            .translate(header_len, &message.steps)
    }

    /// The message, and the field in it.
    #[cold]
    fn place(&self, message: &Message, place: PlaceId) -> String {
        match self.places.name(place) {
            field if field.is_empty() || field == message.name => message.name.clone(),
            field => format!("{field} in {}", message.name),
        }
    }
}

impl Translate for Translator {
    fn outgoing(&self, mut frames: &[u8], out: &mut Vec<u8>) -> Outgoing {
        let (plan, mut sent) = (&self.outgoing, Outgoing::default());
        while let Ok(Some(header)) = plan.framing.whole_frame(frames) {
            let (start, len) = (out.len(), header.frame_len());
            let outcome = match plan.route(header.key) {
                Some(Route::Translate(message)) => plan
                    .translate(message, (frames, len), &OWN_LIMITS, out)
                    .map(|_| sent.frames += 1)
                    .map_err(|it| self.cannot_hold(&plan.place(message, it.place), &it.reason)),
                Some(Route::Drop | Route::Refuse) => {
                    sent.left_out += 1;
                    Ok(())
                }
                None if len - header.len > plan.max_body => {
                    let id = header.key.unwrap_or(Key::new(0, 0));
                    Err(self.cannot_hold(&format!("message {id}"), TOO_LARGE))
                }
                None => {
                    out.extend_from_slice(&frames[..len]);
                    sent.frames += 1;
                    Ok(())
                }
            };
            if let Err(failure) = outcome {
                out.truncate(start);
                return Outgoing { failure: Some(failure), ..sent };
            }
            frames = &frames[len..];
        }
        sent
    }

    fn incoming(&self, frames: &[u8], limits: &Limits, out: &mut Vec<u8>) -> Incoming {
        let plan = &self.incoming;
        let Ok(Some(header)) = plan.framing.whole_frame(frames) else { return Incoming::Unchanged };
        let (version, len) = (&self.version, header.frame_len());
        let error = match plan.route(header.key) {
            None => return Incoming::Unchanged,
            Some(Route::Drop) => return Incoming::Retired,
            Some(Route::Refuse) => {
                let id = header.key.unwrap_or(Key::new(0, 0));
                DecodeError::new(
                    DecodeErrorKind::UnknownId,
                    format_args!("{version} has no message {id}"),
                )
            }
            Some(Route::Translate(message)) => {
                let (kind, offset, place, reason) =
                    match plan.translate(message, (frames, len), limits, out) {
                        Ok(left_over @ 1..) if message.is_exact => {
                            let reason = "bytes are left over".into();
                            (
                                DecodeErrorKind::TrailingBytes,
                                len - left_over,
                                PlaceId::MESSAGE,
                                reason,
                            )
                        }
                        Ok(_) => return Incoming::Translated,
                        Err(failure) => {
                            (failure.kind, failure.offset, failure.place, failure.reason)
                        }
                    };
                let place = plan.place(message, place);
                DecodeError::at(
                    offset - header.len,
                    kind,
                    format_args!("{place}, from {version}: {reason}"),
                )
            }
        };
        Incoming::Bad(error.of_frame(header.key))
    }
}

impl Translator {
    #[cold]
    fn cannot_hold(&self, place: &str, reason: &str) -> String {
        format!("{} cannot hold {place}: {reason}", self.version)
    }
}

impl fmt::Debug for Translator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Translator").field(&self.version).finish()
    }
}
