//! The sets that frames are read by, and the choice among them.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;

use anyhow::{bail, ensure};
use netmsg::schema::model::{FramingDef, MessageDef, SchemaFile};
use netmsg::{Frame, Framing, HeaderField, HeaderInt};

use super::codec::{Codec, Fault, Node};

/// A message's group and id. Shown as `1001`, or as `2:1001` in group 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub group: i32,
    pub id: i32,
}

impl From<MessageDef> for Key {
    fn from(MessageDef { group, id, .. }: MessageDef) -> Self {
        Self { group, id }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.group {
            0 => write!(f, "{}", self.id),
            group => write!(f, "{group}:{}", self.id),
        }
    }
}

pub fn has_id(framing: &FramingDef) -> bool {
    framing.header.iter().any(|field| matches!(field, HeaderField::Id(_)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message<'s> {
    pub set: &'s str,
    pub key: Key,
    pub name: &'s str,
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.key)
    }
}

/// The sets that share a framing.
pub(super) struct Dialect<'s> {
    pub(super) framing: Framing,
    def: &'s FramingDef,
    /// By the key in the header, which is 0 where it has none.
    messages: HashMap<Key, Vec<Message<'s>>>,
    /// Each set, and whether it has an `unknown` variant.
    sets: Vec<(&'s str, bool)>,
}

impl Dialect<'_> {
    /// Whether `bytes` start with a header that has a message's key. Its body need not be there.
    pub(super) fn knows_header(&self, mut bytes: &[u8]) -> bool {
        let mut key = Key::default();
        let whole = self.def.header.iter().try_for_each(|field| {
            match *field {
                HeaderField::Id(int) => key.id = take_int(int, &mut bytes)?,
                HeaderField::Group(int) => key.group = take_int(int, &mut bytes)?,
                HeaderField::Len(int) => _ = take_int(int, &mut bytes)?,
                _ => return None,
            }
            Some(())
        });
        whole.is_some() && self.messages.contains_key(&key)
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

/// How well a body matches a message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Refused,
    LeftOver,
    Exact,
}

/// For each set, how many frames of one sender it alone explained.
#[derive(Default)]
pub(super) struct Evidence<'s>(HashMap<&'s str, u64>);

impl Evidence<'_> {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn of(&self, set: &str) -> u64 {
        self.0.get(set).copied().unwrap_or(0)
    }
}

/// A frame whose key is known.
pub struct Reading<'a> {
    pub message: Message<'a>,
    pub body: &'a [u8],
    pub result: Result<Node<'a>, Fault<'a>>,
    /// Another message that the frame is as likely to be.
    pub rival: Option<Message<'a>>,
}

impl Reading<'_> {
    /// The bytes after the last field.
    pub fn left_over(&self) -> &[u8] {
        let span = self.result.as_ref().ok().and_then(|node| node.span.as_ref());
        span.map_or(&[], |span| &self.body[span.end..])
    }

    fn fit(&self) -> Fit {
        match (&self.result, self.left_over()) {
            (Err(_), _) => Fit::Refused,
            (Ok(_), []) => Fit::Exact,
            (Ok(_), _) => Fit::LeftOver,
        }
    }
}

/// A schema, with the sets that frames may be of.
pub struct Protocol<'s> {
    codec: Codec<'s>,
    pub(super) dialects: Vec<Dialect<'s>>,
}

impl<'s> Protocol<'s> {
    /// Takes the set `only`, or all of them.
    ///
    /// # Errors
    /// There is no such set, or as [`Codec::new`].
    pub fn new(schema: &'s SchemaFile, only: Option<&str>) -> anyhow::Result<Self> {
        ensure!(!schema.sets.is_empty(), "the schema has no message set");
        only.map_or(Ok(()), |name| require_set(schema, name))?;
        let mut dialects: Vec<Dialect<'s>> = Vec::new();
        for (set, def) in schema.sets.iter().filter(|set| only.is_none_or(|only| set.0 == only)) {
            let framing = def.framing.to_framing()?;
            let known = dialects.iter().position(|dialect| dialect.framing == framing);
            let index = known.unwrap_or(dialects.len());
            if known.is_none() {
                let (messages, sets) = Default::default();
                dialects.push(Dialect { framing, def: &def.framing, messages, sets });
            }
            dialects[index].sets.push((set, def.unknown));
            for name in &def.messages {
                let key = schema.types[name].message.map(Key::from).unwrap_or_default();
                let in_header = if has_id(&def.framing) { key } else { Key::default() };
                let messages = dialects[index].messages.entry(in_header).or_default();
                messages.push(Message { set, key, name });
            }
        }
        Ok(Self { codec: Codec::new(schema)?, dialects })
    }

    fn candidates(&self, dialect: usize, frame: &Frame<'_>) -> &[Message<'s>] {
        let key = Key { group: frame.group(), id: frame.id() };
        self.dialects[dialect].messages.get(&key).map_or(&[], Vec::as_slice)
    }

    fn read_as<'a>(&'a self, message: Message<'s>, body: &'a [u8]) -> Reading<'a> {
        Reading { message, body, result: self.codec.decode(message.name, body), rival: None }
    }

    pub(super) fn best_fit(&self, dialect: usize, frame: &Frame<'_>) -> Option<Fit> {
        let candidates = self.candidates(dialect, frame).iter();
        candidates.map(|message| self.read_as(*message, frame.body()).fit()).max()
    }

    /// Where sets share the frame's key, takes the one that its sender has been speaking, and
    /// failing that the message that the body fits best.
    pub(super) fn read<'a>(
        &'a self,
        dialect: usize,
        frame: &Frame<'a>,
        evidence: &mut Evidence<'s>,
    ) -> Option<Reading<'a>> {
        let (candidates, body) = (self.candidates(dialect, frame), frame.body());
        let mut ranked: Vec<_> = match candidates {
            [only] => vec![((0, Fit::Exact), *only)],
            _ => {
                let rank = |message: Message<'s>| {
                    (evidence.of(message.set), self.read_as(message, body).fit())
                };
                candidates.iter().map(|message| (rank(*message), *message)).collect()
            }
        };
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        let ((rank, best), others) = ranked.split_first()?;
        let mut reading = self.read_as(*best, body);
        if reading.result.is_ok() {
            let mut tied = others.iter().filter(|other| other.0 == *rank);
            reading.rival = tied.find(|other| other.1.name != best.name).map(|other| other.1);
            if others.iter().all(|((_, fit), _)| *fit < rank.1) {
                *evidence.0.entry(best.set).or_default() += 1;
            }
        }
        Some(reading)
    }

    /// Whether the sets that the sender is likeliest to speak keep frames with unknown keys.
    pub(super) fn keeps_unknown(&self, dialect: usize, evidence: &Evidence<'s>) -> bool {
        let sets = self.dialects[dialect].sets.iter();
        let likeliest = sets.max_by_key(|(set, keeps)| (evidence.of(set), !keeps));
        likeliest.is_some_and(|(_, keeps)| *keeps)
    }
}

fn require_set(schema: &SchemaFile, name: &str) -> anyhow::Result<()> {
    if schema.sets.contains_key(name) {
        return Ok(());
    }
    let names: Vec<_> = schema.sets.keys().map(String::as_str).collect();
    bail!("the schema has no set `{name}`; it has: {}", names.join(", "))
}
