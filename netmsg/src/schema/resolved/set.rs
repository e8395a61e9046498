//! Message sets, and the keys of their messages.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Sender, TypeId};
use crate::{Framing, HeaderField, LenCovers};

/// A message's group and id. It is displayed as `1001`, or as `2:1001` in group 2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub group: i32,
    pub id: i32,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.group {
            0 => write!(f, "{}", self.id),
            group => write!(f, "{group}:{}", self.id),
        }
    }
}

/// A message set, or the messages of a registry.
#[derive(Debug)]
pub struct Set {
    pub name: String,
    pub doc: String,
    /// Made from `header` and `len_covers`. It also holds the largest body.
    pub framing: Framing,
    pub header: Vec<HeaderField>,
    pub len_covers: LenCovers,
    /// In the file's order, which export sorts by key. Each has a `message`, with a distinct key.
    pub messages: Vec<TypeId>,
    /// Whether it has an `unknown` variant, which keeps frames with other keys.
    pub keeps_unknown: bool,
    /// Which side sends it, if the schema says.
    pub sender: Option<Sender>,
    /// The keys of messages that were removed on purpose.
    pub retired: Vec<Key>,
}

impl Set {
    /// Whether the two sets write the same headers. Their largest bodies may differ.
    pub fn has_header_of(&self, other: &Self) -> bool {
        // If the length is the header's last field, `Following` and `Body` mean the same.
        let ends_in_len = matches!(self.header.last(), Some(HeaderField::Len(_)));
        let covers = |set: &Self| match set.len_covers == LenCovers::Following && ends_in_len {
            true => LenCovers::Body,
            false => set.len_covers,
        };
        self.header == other.header && covers(self) == covers(other)
    }

    /// Its header, in words.
    pub fn spell_header(&self) -> String {
        format!("{:?} with a length that covers {:?}", self.header, self.len_covers)
    }

    /// Whether its header holds an id. Without one, a frame does not say which message it is.
    pub fn has_id(&self) -> bool {
        self.header.iter().any(|field| matches!(field, HeaderField::Id(_)))
    }
}
