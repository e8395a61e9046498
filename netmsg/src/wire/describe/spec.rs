//! The derives' description of a type. A [`Describer`] turns it into the model.

use alloc::vec::Vec;

use super::{Describer, Int, MessageDef, WireType};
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
    pub removed: &'a [RemovedSpec<'a>],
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
    pub unknown_fallback: Option<WriteValue>,
}

#[derive(Debug)]
pub struct VariantSpec<'a> {
    pub name: &'a str,
    pub docs: &'a [&'a str],
    pub tag: i128,
    pub fields: &'a [FieldSpec<'a>],
    pub was: &'a [&'a str],
    pub fallback: Option<WriteValue>,
    pub removed: &'a [RemovedSpec<'a>],
}

#[derive(Debug)]
pub struct RemovedSpec<'a> {
    pub name: &'a str,
    /// Calls `removed_value`.
    pub value: Option<DescribeValue>,
}

pub type Describe = fn(&mut Describer) -> WireType;
type DescribeValue = fn(&mut Describer) -> (WireType, Vec<u8>);
pub(super) type WriteValue = fn(&mut Writer<'_>) -> Result<(), EncodeError>;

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
    pub default: Option<WriteValue>,
    pub was: &'a [&'a str],
    pub added: Option<WriteValue>,
    pub widened: bool,
}
