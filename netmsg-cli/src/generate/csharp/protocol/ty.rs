//! How C# holds each type of a protocol.

use super::{Scalar, Vector};
use crate::model::{Count, Int, ListKind, Rotation, Size, TextEncoding, TypeId};

#[derive(Debug)]
pub enum Ty {
    Scalar(Scalar),
    /// An ordinary integer, which is checked when it is read or written.
    NonZero(Int),
    Vector(Vector),
    SmallestThree(Rotation),
    Text(TextEncoding, Count),
    List(ListKind, Box<Ty>, Items),
    Map(Box<Ty>, Box<Ty>, Items),
    Array(Box<Ty>, usize),
    /// A `ValueTuple`. It has at least two items.
    Tuple(Vec<Ty>),
    /// An `Option` whose `None` is null.
    Nullable(Box<Ty>),
    /// An `Option` where null already means something else, or is not allowed.
    Optional(Box<Ty>),
    Result(Box<Ty>, Box<Ty>),
    /// A type that C# holds just as the one inside it.
    Wrapped(Wrapper, Box<Ty>),
    /// A `Delta`, with the position of its state's type in `CSharpProtocol::delta_states`.
    Delta(Box<Ty>, usize),
    /// A C# enum.
    Enum(TypeId),
    Class(TypeId),
}

/// What is known of a collection's items before they are read.
#[derive(Clone, Copy, Debug)]
pub struct Items {
    pub count: Count,
    /// The size of one item, or of one key and value, on the wire.
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapper {
    /// A `Box`, which counts towards the depth limit.
    Box,
    /// A tuple of one item.
    Single,
    /// A value that deltas send whole.
    Opaque,
}

impl Ty {
    /// The type inside any wrappers.
    pub fn unwrapped(&self) -> &Self {
        if let Self::Wrapped(_, inner) = self { inner.unwrapped() } else { self }
    }

    /// The type inside the wrappers that add nothing to reading and writing it.
    pub fn simplified(&self) -> &Self {
        let Self::Wrapped(Wrapper::Single | Wrapper::Opaque, inner) = self else { return self };
        inner.simplified()
    }

    pub fn is_option(&self) -> bool {
        matches!(self.unwrapped(), Self::Nullable(_) | Self::Optional(_))
    }

    pub fn is_reference(&self) -> bool {
        match self {
            Self::Scalar(scalar) => scalar.is_reference(),
            Self::SmallestThree(rotation) => *rotation == Rotation::Array,
            Self::Nullable(inner) | Self::Wrapped(_, inner) => inner.is_reference(),
            Self::Text(..)
            | Self::List(..)
            | Self::Map(..)
            | Self::Array(..)
            | Self::Delta(..)
            | Self::Class(_) => true,
            Self::NonZero(_)
            | Self::Vector(_)
            | Self::Tuple(_)
            | Self::Optional(_)
            | Self::Result(..)
            | Self::Enum(_) => false,
        }
    }

    /// Whether a value holds an object that can change, which an assignment would share.
    pub fn holds_mutable_object(&self) -> bool {
        self.parts().into_iter().any(|part| {
            let is_immutable = matches!(part, Self::Text(..) | Self::Scalar(Scalar::IpAddr));
            part.is_reference()
                && !is_immutable
                && !matches!(part, Self::Nullable(_) | Self::Wrapped(..))
        })
    }

    /// The width of a number whose arrays can be copied as one block.
    pub fn block_width(&self) -> Option<usize> {
        let Self::Scalar(scalar) = self.simplified() else { return None };
        scalar.is_blittable().then(|| scalar.memory())
    }

    /// The `max` of the outermost string or collection, and whether it is a string.
    pub fn outer_max(&self) -> Option<(usize, bool)> {
        if let Self::Nullable(inner) | Self::Optional(inner) | Self::Wrapped(_, inner) = self {
            return inner.outer_max();
        }
        let (Self::Text(_, count)
        | Self::List(.., Items { count, .. })
        | Self::Map(.., Items { count, .. })) = self
        else {
            return None;
        };
        Some((count.max?, matches!(self, Self::Text(..))))
    }

    /// The type of a map's keys or of a set's items.
    pub fn key(&self) -> Option<&Self> {
        let (Self::Map(key, ..) | Self::List(ListKind::Set, key, _)) = self else { return None };
        Some(key)
    }

    /// The types of the values directly inside. A class has none, and a delta holds only bytes.
    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::List(_, inner, _)
            | Self::Array(inner, _)
            | Self::Nullable(inner)
            | Self::Optional(inner)
            | Self::Wrapped(_, inner) => vec![inner],
            Self::Map(first, second, _) | Self::Result(first, second) => vec![first, second],
            Self::Tuple(items) => items.iter().collect(),
            Self::Scalar(_)
            | Self::NonZero(_)
            | Self::Vector(_)
            | Self::SmallestThree(_)
            | Self::Text(..)
            | Self::Delta(..)
            | Self::Enum(_)
            | Self::Class(_) => Vec::new(),
        }
    }

    /// This type and all those inside it. It does not enter classes.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(part.children());
            next += 1;
        }
        parts
    }

    pub fn classes(&self) -> impl Iterator<Item = TypeId> {
        self.parts().into_iter().filter_map(Self::as_class)
    }

    pub fn as_class(&self) -> Option<TypeId> {
        if let Self::Class(id) = self { Some(*id) } else { None }
    }
}
