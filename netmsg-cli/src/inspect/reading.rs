//! A frame that was read as one of the protocol's messages.

use std::fmt;

use netmsg::Frame;
use netmsg::sync::Spent;

use crate::codec::{Fault, Node, Path};
use crate::model::{Key, TypeId};

/// A message of one set. It is displayed as `PlayerMsg(1001)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Message<'p> {
    pub set: &'p str,
    pub key: Key,
    pub name: &'p str,
    pub ty: TypeId,
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.key)
    }
}

/// The values of a header's `Spare` fields, in order.
#[derive(Clone, Debug, Default)]
pub struct Spares(pub Vec<i32>);

impl From<&Frame<'_>> for Spares {
    fn from(frame: &Frame<'_>) -> Self {
        Self((0..).map_while(|index| frame.spare(index)).collect())
    }
}

/// How well a body matches a message, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Refused,
    LeftOver,
    Exact,
}

/// A `Delta` field of a message, and the state after it.
pub struct FollowedDelta<'p> {
    pub path: Path<'p>,
    /// Where the field starts in the body.
    pub offset: usize,
    pub sequence: u32,
    /// `None` for a whole state.
    pub baseline: Option<u32>,
    /// `None` if the input lacks the baseline. Its spans are not those of the body.
    pub state: Option<Node<'p>>,
    /// What the values of `state` cost.
    pub spent: Vec<Spent>,
}

/// A frame whose key is known, and the result of decoding its body.
pub struct Reading<'p, 'b> {
    pub message: Message<'p>,
    pub spares: Spares,
    pub body: &'b [u8],
    pub result: Result<Node<'p>, Fault<'p>>,
    /// Another message that the frame is just as likely to be.
    pub rival: Option<Message<'p>>,
    /// The message's deltas, in the order of the body.
    pub deltas: Vec<FollowedDelta<'p>>,
    /// For a synced state, what its values cost. `body` is then its ordinary encoding, which was not sent.
    pub spent: Option<Box<[Spent]>>,
}

impl Reading<'_, '_> {
    /// The bytes after the last field.
    pub fn left_over(&self) -> &[u8] {
        let span = self.result.as_ref().ok().and_then(|node| node.span.as_ref());
        span.map_or(&[], |span| &self.body[span.end..])
    }

    pub(super) fn fit(&self) -> Fit {
        match (&self.result, self.left_over()) {
            (Err(_), _) => Fit::Refused,
            (Ok(_), []) => Fit::Exact,
            (Ok(_), _) => Fit::LeftOver,
        }
    }
}
