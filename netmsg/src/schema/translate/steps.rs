//! The operations of a plan. Each reads the next input, and bytes that none changes are copied in runs.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::findings::PlaceId;
use crate::schema::resolved::{Count, Int, Len, TextEncoding, Type};

pub(super) type Steps = Vec<Step>;

#[derive(Clone, Debug)]
pub(super) struct Step {
    /// How many bytes stay as they are, before the operation.
    pub(super) keep: usize,
    pub(super) op: Op,
    /// The field that a failure names.
    pub(super) place: PlaceId,
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Op {
    Nothing,
    /// Removes `cut` bytes, and writes others in their place.
    Replace {
        cut: usize,
        with: Literal,
    },
    /// Keeps a count, and that many items of a fixed size.
    KeepCounted {
        count: Count,
        item_len: usize,
    },
    KeepVarint(Int),
    /// Leaves out all that the steps read.
    Drop(Steps),
    /// Reverses the byte order of a value of this width.
    Swap(usize),
    Number {
        from: Type,
        to: Type,
    },
    /// Changes a string to the encoding `into`, from the other one.
    Text {
        from: Count,
        to: Count,
        into: TextEncoding,
    },
    /// Runs the steps on the four floats of a `smallest_three` value.
    Unpack(Steps),
    /// Makes a `smallest_three` value of the four floats that the steps write.
    Pack(Steps),
    List(Box<List>),
    Choice(Box<Choice>),
    UnknownTag(Box<UnknownTag>),
    /// Runs the steps on the contents of data that is `sized` in at least one version.
    Sized {
        from: Option<Len>,
        to: Option<Len>,
        contents: Steps,
    },
    /// Runs each part in turn, and then puts their output in `order`.
    Reorder {
        parts: Vec<Steps>,
        order: Vec<usize>,
    },
    /// Runs the steps on the input, or on `default` if the input has ended.
    Optional {
        steps: Steps,
        default: Vec<u8>,
        is_same_default: bool,
    },
    /// Runs the steps on a value from the schema. `what` is its attribute.
    Constant {
        steps: Steps,
        value: Vec<u8>,
        what: &'static str,
    },
    /// Fails if the steps write nothing, since the reader would then take its `default`.
    NotEmpty(Steps),
    /// Counts one level towards the limit on depth.
    Nested(Steps),
    /// Runs the routine of a struct or enum.
    Call(usize),
    /// Fails. The reason is empty where planning has reported a fault already.
    Refuse(String),
    /// Does nothing, and marks a place where different values may become equal.
    Loses,
}

/// Short runs are copied fastest from a source that has this many bytes.
pub(super) const READ_AHEAD: usize = 64;

/// Bytes with room to read ahead.
#[derive(Clone, Debug)]
pub(super) struct Literal {
    pub(super) padded: Vec<u8>,
    pub(super) len: usize,
}

impl Literal {
    pub(super) fn new(bytes: &[u8]) -> Self {
        Self { padded: [bytes, &[0; READ_AHEAD]].concat(), len: bytes.len() }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.padded[..self.len]
    }
}

/// How a reader knows the number of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Length {
    Fixed(usize),
    Counted(Count),
}

impl Length {
    pub(super) fn most(self) -> usize {
        match self {
            Self::Fixed(count) => count,
            Self::Counted(count) => count.limit(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct List {
    pub(super) from: Length,
    pub(super) to: Length,
    /// The steps for the start of an item, whose output must not repeat.
    pub(super) key: Option<Steps>,
    /// Whether equal keys can have different bytes, because they hold a set or map.
    pub(super) is_key_unordered: bool,
    pub(super) item: Steps,
}

/// Chooses steps by the tag that comes next. They begin at that tag.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub(super) tag: Int,
    /// Sorted by tag.
    pub(super) cases: Vec<(i128, Steps)>,
    /// Without these, any other tag is an error.
    pub(super) otherwise: Option<Steps>,
}

/// Writes the tag of an `unknown` variant, unless the reader would take it for a declared one.
#[derive(Clone, Debug)]
pub(super) struct UnknownTag {
    pub(super) from: Int,
    pub(super) to: Int,
    /// Sorted.
    pub(super) declared: Vec<i128>,
    /// The tag to write in that case. Without one it is an error.
    pub(super) spare: Option<i128>,
}

impl Step {
    pub(super) fn keep(len: usize) -> Self {
        Self { keep: len, op: Op::Nothing, place: PlaceId::MESSAGE }
    }
}

impl Op {
    pub(super) fn at(self, place: PlaceId) -> Steps {
        vec![Step { keep: 0, op: self, place }]
    }

    pub(super) fn replace(cut: usize, with: &[u8]) -> Self {
        Self::Replace { cut, with: Literal::new(with) }
    }

    /// Keeps a count, and that many bytes.
    pub(super) fn keep_bytes(len: Len) -> Self {
        Self::KeepCounted { count: Count { len, max: None }, item_len: 1 }
    }

    /// Whether it changes or checks the bytes, leaving aside the steps inside it.
    pub(super) fn is_edit(&self) -> bool {
        match self {
            Self::Nothing | Self::KeepCounted { .. } | Self::KeepVarint(_) => false,
            Self::Choice(_) | Self::Nested(_) | Self::Call(_) => false,
            Self::List(list) => list.from != list.to,
            Self::Sized { from, to, .. } => from != to,
            Self::Optional { is_same_default, .. } => !is_same_default,
            _ => true,
        }
    }

    fn inner_steps(&self) -> Vec<&Steps> {
        match self {
            Self::Drop(steps)
            | Self::Unpack(steps)
            | Self::Pack(steps)
            | Self::NotEmpty(steps)
            | Self::Nested(steps)
            | Self::Sized { contents: steps, .. }
            | Self::Optional { steps, .. }
            | Self::Constant { steps, .. } => vec![steps],
            Self::List(list) => list.key.iter().chain([&list.item]).collect(),
            Self::Choice(choice) => {
                choice.cases.iter().map(|(_, steps)| steps).chain(&choice.otherwise).collect()
            }
            Self::Reorder { parts, .. } => parts.iter().collect(),
            _ => Vec::new(),
        }
    }
}

/// Every operation in `steps`, at any depth. It does not follow calls.
pub(super) fn all_ops(steps: &[Step]) -> impl Iterator<Item = &Op> {
    let mut pending = Vec::from_iter(steps);
    core::iter::from_fn(move || {
        let op = &pending.pop()?.op;
        pending.extend(op.inner_steps().into_iter().flatten());
        Some(op)
    })
}

/// The number of bytes that the steps keep, if that is all they do.
#[inline]
pub(super) fn kept_len(steps: &[Step]) -> Option<usize> {
    match steps {
        [] => Some(0),
        [Step { keep, op: Op::Nothing, .. }] => Some(*keep),
        _ => None,
    }
}
