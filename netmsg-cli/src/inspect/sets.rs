//! The sets that one sender's frames may belong to, and the choice among them.

use std::cmp::Reverse;
use std::collections::HashMap;

use netmsg::net::__inspect::Control;
use netmsg::sync::{control_id, is_control_frame, is_sync_frame};
use netmsg::{Frame, Framing, HeaderField, HeaderInt};

use super::reading::{Fit, Message, Reading};
use crate::codec::Codec;
use crate::model::{Key, Protocol, Set};

/// The sets that share one framing.
pub(super) struct Dialect<'p> {
    pub(super) framing: Framing,
    header: &'p [HeaderField],
    /// The id of control frames, if the protocol is managed.
    control_id: Option<i32>,
    /// Keyed by the group and id in the header, which are 0 if it has none.
    messages: HashMap<Key, Vec<Message<'p>>>,
    sets: Vec<&'p Set>,
}

impl<'p> Dialect<'p> {
    fn add(&mut self, protocol: &'p Protocol, set: &'p Set) {
        self.sets.push(set);
        for def in set.messages.iter().map(|id| &protocol[*id]) {
            let key = def.message.map(|message| message.key).unwrap_or_default();
            let in_header = if set.has_id() { key } else { Key::default() };
            let message = Message { set: &set.name, key, name: &def.name, ty: def.id };
            self.messages.entry(in_header).or_default().push(message);
        }
    }

    /// Whether `bytes` start with a header that has a message's key, or that of control frames. Its body need not be there.
    pub(super) fn knows_header(&self, mut bytes: &[u8]) -> bool {
        let mut key = Key::default();
        let whole = self.header.iter().try_for_each(|field| {
            match *field {
                HeaderField::Id(int) => key.id = take_int(int, &mut bytes)?,
                HeaderField::Group(int) => key.group = take_int(int, &mut bytes)?,
                HeaderField::Len(int) | HeaderField::Spare(int) => _ = take_int(int, &mut bytes)?,
                _ => return None,
            }
            Some(())
        });
        whole.is_some()
            && (self.messages.contains_key(&key)
                || (key.group, Some(key.id)) == (0, self.control_id))
    }

    pub(super) fn is_control(&self, frame: &Frame<'_>) -> bool {
        self.control_id.is_some() && is_control_frame(frame, &self.framing)
    }
}

fn take_int(int: HeaderInt, bytes: &mut &[u8]) -> Option<i32> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
        bytes.split_off(..N)?.try_into().ok()
    }
    Some(match int {
        HeaderInt::U8 => u8::from_le_bytes(take(bytes)?).into(),
        HeaderInt::U16Le => u16::from_le_bytes(take(bytes)?).into(),
        HeaderInt::U16Be => u16::from_be_bytes(take(bytes)?).into(),
        HeaderInt::I32Le => i32::from_le_bytes(take(bytes)?),
        HeaderInt::I32Be => i32::from_be_bytes(take(bytes)?),
        _ => return None,
    })
}

/// For each set, how many of one sender's frames fit that set better than any other.
#[derive(Default)]
pub(super) struct Evidence<'p>(HashMap<&'p str, u64>);

impl Evidence<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, set: &str) -> u64 {
        self.0.get(set).copied().unwrap_or(0)
    }
}

/// The sets that a sender may use, grouped by framing. There is at least one dialect.
pub(super) struct Sets<'p> {
    pub(super) codec: Codec<'p>,
    pub(super) dialects: Vec<Dialect<'p>>,
}

impl<'p> Sets<'p> {
    /// Takes those of `sets` that the sender `may_send`. If there are none, it keeps the framings of
    /// all, so that the sender's frames are still found, and reported as unknown.
    pub(super) fn new(
        protocol: &'p Protocol,
        codec: Codec<'p>,
        sets: &[&'p Set],
        may_send: impl Fn(&Set) -> bool,
    ) -> Self {
        let sends_none = !sets.iter().any(|set| may_send(set));
        let mut dialects: Vec<Dialect<'p>> = Vec::new();
        for set in sets.iter().filter(|set| sends_none || may_send(set)) {
            let known = dialects.iter().position(|dialect| dialect.framing == set.framing);
            let index = known.unwrap_or_else(|| {
                let (messages, sets) = Default::default();
                dialects.push(Dialect {
                    framing: set.framing,
                    header: &set.header,
                    control_id: protocol.version.as_ref().and(control_id(&set.framing)),
                    messages,
                    sets,
                });
                dialects.len() - 1
            });
            if !sends_none {
                dialects[index].add(protocol, set);
            }
        }
        Self { codec, dialects }
    }

    fn candidates(&self, dialect: usize, frame: &Frame<'_>) -> &[Message<'p>] {
        let key = Key { group: frame.group(), id: frame.id() };
        self.dialects[dialect].messages.get(&key).map_or(&[], Vec::as_slice)
    }

    fn read_as<'b>(&self, message: Message<'p>, frame: &Frame<'b>) -> Reading<'p, 'b> {
        let (body, spares) = (frame.body(), frame.into());
        Reading {
            message,
            spares,
            body,
            result: self.codec.decode(message.ty, body),
            rival: None,
            deltas: Vec::new(),
            spent: None,
        }
    }

    pub(super) fn best_fit(&self, dialect: usize, frame: &Frame<'_>) -> Option<Fit> {
        let found = &self.dialects[dialect];
        if found.is_control(frame) {
            let is_known =
                || Control::read(frame.body()).is_ok_and(|control| control != Control::Unknown);
            return Some(if is_sync_frame(frame, &found.framing) || is_known() {
                Fit::Exact
            } else {
                Fit::Refused
            });
        }
        let candidates = self.candidates(dialect, frame).iter();
        candidates.map(|message| self.read_as(*message, frame).fit()).max()
    }

    /// Decodes a frame, or returns `None` if no set has its key. If several have, it takes the set
    /// that the sender has used so far, and failing that the message that the body fits best.
    pub(super) fn read<'b>(
        &self,
        dialect: usize,
        frame: &Frame<'b>,
        evidence: &mut Evidence<'p>,
    ) -> Option<Reading<'p, 'b>> {
        let candidates = self.candidates(dialect, frame);
        let mut ranked: Vec<_> = match candidates {
            [only] => vec![((0, Fit::Exact), *only)],
            _ => {
                let rank = |message: Message<'p>| {
                    (evidence.of(message.set), self.read_as(message, frame).fit())
                };
                candidates.iter().map(|message| (rank(*message), *message)).collect()
            }
        };
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        let ((rank, best), others) = ranked.split_first()?;
        let mut reading = self.read_as(*best, frame);
        if reading.result.is_ok() {
            let mut tied = others.iter().filter(|other| other.0 == *rank);
            reading.rival = tied.find(|other| other.1.ty != best.ty).map(|other| other.1);
            if others.iter().all(|((_, fit), _)| *fit < rank.1) {
                *evidence.0.entry(best.set).or_default() += 1;
            }
        }
        Some(reading)
    }

    /// Whether the sets that the sender most likely uses keep frames with unknown keys.
    pub(super) fn keeps_unknown(&self, dialect: usize, evidence: &Evidence<'p>) -> bool {
        let sets = self.dialects[dialect].sets.iter();
        let likeliest = sets.max_by_key(|set| (evidence.of(&set.name), !set.keeps_unknown));
        likeliest.is_some_and(|set| set.keeps_unknown)
    }
}
