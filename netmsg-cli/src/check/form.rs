//! Reduces each type to the form of its bytes. Types that differ only in the program, such as a
//! struct and a tuple, or an `Option` and an enum, have the same form.

use super::choice::Choice;
use super::collections::Collection;
use super::scalar::{Integer, Scalar};
use crate::model::{
    Count, Field, Int, Len, ListKind, Protocol, Shape, TextEncoding, Type, TypeDef,
};

static BYTE: Type = Type::U8;
static PORT: Type = Type::Int(Int::little_endian(2, false));
static SECONDS: Type = Type::Int(Int::little_endian(8, false));
static IP_ADDR: Type = Type::IpAddr;

/// A piece of a message that can be compared with another.
#[derive(Clone, Copy)]
pub(super) enum Part<'p> {
    Type(&'p Type),
    /// A struct or enum, with its count if it is `sized`.
    Def(&'p TypeDef),
    /// A struct's fields, or an enum's tag and fields, without that count.
    Contents(&'p TypeDef),
    /// This many bytes, such as those of an address.
    Octets(usize),
    /// The second half of a `Duration`.
    Nanoseconds,
}

pub(super) enum Form<'p> {
    Scalar(Scalar),
    Text(TextEncoding, Count),
    Collection(Collection<'p>),
    /// Values one after another, with no bytes of the group's own.
    Group(Vec<Member<'p>>),
    /// A group that repeats one part.
    Array(Part<'p>, usize),
    /// A tag, and then fields that depend on it.
    Choice(Choice<'p>),
    /// A count of bytes, and then the type's contents.
    Sized(Len, &'p TypeDef),
    Delta(&'p Type),
}

/// One value in a group.
#[derive(Clone, Copy)]
pub(super) struct Member<'p> {
    pub(super) part: Part<'p>,
    /// The name by which a move or a rename is found. Empty for an item of a tuple or array.
    pub(super) name: &'p str,
    /// The field that it is, or that it lies in. Changes are reported there.
    pub(super) field: Option<&'p Field>,
    /// The struct that has this field, if that is nested in the type being compared.
    pub(super) owner: Option<&'p TypeDef>,
    /// The `default` field that starts here. The data may then end before this member.
    pub(super) optional: Option<&'p Field>,
}

impl<'p> Member<'p> {
    pub(super) fn unnamed(part: Part<'p>) -> Self {
        Self { part, name: "", field: None, owner: None, optional: None }
    }

    pub(super) fn of_type(ty: &'p Type) -> Self {
        Self::unnamed(Part::Type(ty))
    }

    pub(super) fn of_fields(fields: &'p [Field]) -> Vec<Self> {
        let member = |field: &'p Field| {
            let is_index = field.name.bytes().all(|byte| byte.is_ascii_digit());
            Self {
                name: if is_index { "" } else { &field.name },
                field: Some(field),
                optional: field.default.is_some().then_some(field),
                ..Self::of_type(&field.ty)
            }
        };
        fields.iter().map(member).collect()
    }
}

impl<'p> Part<'p> {
    /// Looks through boxes and names to the part that has the bytes.
    pub(super) fn resolve(self, protocol: &'p Protocol) -> Self {
        if let Self::Type(Type::Box(inner) | Type::Opaque(inner)) = self {
            Self::Type(inner).resolve(protocol)
        } else if let Self::Type(Type::Named(id)) = self {
            Self::Def(&protocol[*id])
        } else {
            self
        }
    }

    /// The struct or enum that this is, if it is one.
    pub(super) fn def(self, protocol: &'p Protocol) -> Option<&'p TypeDef> {
        match self.resolve(protocol) {
            Self::Def(def) | Self::Contents(def) => Some(def),
            Self::Type(_) | Self::Octets(_) | Self::Nanoseconds => None,
        }
    }

    /// The fewest bytes that it takes.
    pub(super) fn min_size(self, protocol: &Protocol) -> usize {
        match self {
            Self::Type(ty) => protocol.size(ty).min,
            Self::Def(def) => def.size.min,
            Self::Contents(def) => def.size.min.saturating_sub(def.sized.map_or(0, Len::width)),
            Self::Octets(count) => count,
            Self::Nanoseconds => 4,
        }
    }

    /// Whether it is a `rest` string or collection, which has no bytes when it is empty.
    pub(super) fn is_rest(self, protocol: &Protocol) -> bool {
        let Self::Type(ty) = self else { return false };
        ty.outer_count().is_some_and(|count| count.len == Len::Rest) && self.min_size(protocol) == 0
    }

    /// Whether it never has any bytes, like `()`.
    pub(super) fn is_empty(self, protocol: &'p Protocol) -> bool {
        // A struct that holds only a box of itself has a size of 0 too, but no depth.
        let has_depth = || match self {
            Self::Type(Type::Array { count: 0, .. }) => true,
            Self::Type(ty) => protocol.max_depth(ty).is_some(),
            Self::Def(def) | Self::Contents(def) => def.max_depth.is_some(),
            Self::Octets(_) | Self::Nanoseconds => true,
        };
        self.min_size(protocol) == 0 && !self.is_rest(protocol) && has_depth()
    }

    pub(super) fn form(self, protocol: &'p Protocol) -> Form<'p> {
        match self {
            Self::Type(ty) => form_of_type(ty, protocol),
            Self::Def(def) => match def.sized {
                Some(len) => Form::Sized(len, def),
                None => Self::Contents(def).form(protocol),
            },
            Self::Contents(def) => match &def.shape {
                Shape::Struct(fields) => Form::Group(Member::of_fields(fields)),
                Shape::Enum(def) => Form::Choice(Choice::Enum(def)),
            },
            Self::Octets(count) => Form::Array(Part::Type(&BYTE), count),
            Self::Nanoseconds => {
                let nanoseconds = Integer::up_to(Int::little_endian(4, false), 999_999_999);
                Form::Scalar(Scalar::Integer(nanoseconds))
            }
        }
    }
}

fn form_of_type<'p>(ty: &'p Type, protocol: &'p Protocol) -> Form<'p> {
    match ty {
        Type::Char(endian) => Form::Scalar(Scalar::Char(*endian)),
        Type::Int(int) => Form::Scalar(Scalar::Integer(Integer::any(*int))),
        Type::NonZero(int) => Form::Scalar(Scalar::Integer(Integer::non_zero(*int))),
        Type::F32(endian) => Form::Scalar(Scalar::F32(*endian)),
        Type::F64(endian) => Form::Scalar(Scalar::F64(*endian)),
        Type::Quantized(range) => Form::Scalar(Scalar::Quantized(*range)),
        Type::SmallestThree(_) => Form::Scalar(Scalar::SmallestThree),
        Type::String { encoding, count } => Form::Text(*encoding, *count),
        Type::List { item, kind, count } => {
            let (key, value) = match kind {
                ListKind::Set => (Some(&**item), None),
                ListKind::List | ListKind::Array => (None, Some(&**item)),
            };
            Form::Collection(Collection { count: *count, key, value })
        }
        Type::Map { key, value, count } => {
            Form::Collection(Collection { count: *count, key: Some(key), value: Some(value) })
        }
        Type::Unit => Form::Group(Vec::new()),
        Type::Tuple(items) => Form::Group(items.iter().map(Member::of_type).collect()),
        Type::Vector { item, count } => axes(item, *count),
        Type::Quat(endian) => axes(Type::quat_component(*endian), 4),
        Type::Duration => {
            Form::Group(vec![Member::of_type(&SECONDS), Member::unnamed(Part::Nanoseconds)])
        }
        Type::SocketAddr => Form::Group(vec![Member::of_type(&IP_ADDR), Member::of_type(&PORT)]),
        Type::Array { item, count } => Form::Array(Part::Type(item), *count),
        Type::Uuid => Part::Octets(16).form(protocol),
        Type::Bool => Form::Choice(Choice::Bool),
        Type::Option(inner) => Form::Choice(Choice::Option(inner)),
        Type::Result { ok, err } => Form::Choice(Choice::Result { ok, err }),
        Type::IpAddr => Form::Choice(Choice::IpAddr),
        Type::Delta(state) => Form::Delta(state),
        Type::Box(inner) | Type::Opaque(inner) => form_of_type(inner, protocol),
        Type::Named(id) => Part::Def(&protocol[*id]).form(protocol),
    }
}

fn axes(item: &Type, count: usize) -> Form<'_> {
    let axis = |name| Member { name, ..Member::of_type(item) };
    Form::Group(["x", "y", "z", "w"].into_iter().take(count).map(axis).collect())
}
