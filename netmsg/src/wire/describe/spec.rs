//! The derives' description of a type. A [`Describer`] turns it into the model.

use super::{Describer, Int, MessageDef, WireType};
use crate::wire::buffer::ErasedBody;
use crate::wire::prefix::Prefix;
use crate::wire::sized::SizeCount;
use crate::wire::{EncodeError, Writer};

#[derive(Debug)]
pub struct TypeSpec<'a> {
    pub name: &'a str,
    pub docs: &'a [&'a str],
    pub message: Option<MessageDef>,
    pub reply: Option<Describe>,
    pub sized: Option<SizeCount>,
    /// Whether it derives `NetDelta`.
    pub delta: bool,
    pub shape: ShapeSpec<'a>,
}

#[derive(Debug)]
pub enum ShapeSpec<'a> {
    Struct(&'a [FieldSpec<'a>]),
    Enum(EnumSpec<'a>),
}

#[derive(Debug)]
pub struct EnumSpec<'a> {
    pub tag: Int,
    pub big_endian: bool,
    pub variants: &'a [VariantSpec<'a>],
    pub unknown: Option<&'a str>,
    pub unknown_bytes: bool,
}

#[derive(Debug)]
pub struct VariantSpec<'a> {
    pub name: &'a str,
    pub docs: &'a [&'a str],
    pub tag: i128,
    pub fields: &'a [FieldSpec<'a>],
}

pub type Describe = fn(&mut Describer) -> WireType;
type WriteDefault = fn(&mut Writer<'_>) -> Result<(), EncodeError>;

impl ErasedBody for WriteDefault {
    fn write_to(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self(writer)
    }
}

#[derive(Debug)]
pub struct FieldSpec<'a> {
    pub name: &'a str,
    pub docs: &'a [&'a str],
    /// `None` for a `with` field that has no `wire`.
    pub describe: Option<Describe>,
    pub prefix: Prefix,
    /// The byte order of the count that `prefix` chooses.
    pub big_endian: bool,
    pub request_id: bool,
    /// Whether it has `with`.
    pub has_codec: bool,
    pub default: Option<WriteDefault>,
}
