//! Reduces each type to the form of its bytes. Types that differ only in the program, such as a
//! struct and a tuple, or an `Option` and an enum, have the same form.

use super::choice::Choice;
use super::part::{Member, Part};
use super::scalar::{Integer, Scalar};
use crate::model::{Count, Int, Len, ListKind, Protocol, TextEncoding, Type, TypeDef, TypeShape};

static BYTE: Type = Type::U8;
static PORT: Type = Type::Int(Int::little_endian(2, false));
static SECONDS: Type = Type::Int(Int::little_endian(8, false));
static IP_ADDR: Type = Type::IpAddr;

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

/// A list has only values, a set has only keys, and a map has both.
#[derive(Clone, Copy)]
pub(super) struct Collection<'p> {
    pub(super) count: Count,
    pub(super) key: Option<&'p Type>,
    pub(super) value: Option<&'p Type>,
}

impl<'p> Collection<'p> {
    pub(super) fn noun(self) -> &'static str {
        match (self.key, self.value) {
            (None, _) => "a list",
            (Some(_), None) => "a set",
            (Some(_), Some(_)) => "a map",
        }
    }

    pub(super) fn members(self) -> Vec<Member<'p>> {
        self.key.into_iter().chain(self.value).map(Member::of_type).collect()
    }
}

impl<'p> Part<'p> {
    pub(super) fn form(self, protocol: &'p Protocol) -> Form<'p> {
        match self {
            Self::Type(ty) => form_of_type(ty, protocol),
            Self::Def(def) => match def.sized {
                Some(len) => Form::Sized(len, def),
                None => Self::Contents(def).form(protocol),
            },
            Self::Contents(def) => match &def.shape {
                TypeShape::Struct(fields) => Form::Group(Member::of_fields(fields)),
                TypeShape::Enum(def) => Form::Choice(Choice::Enum(def)),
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
