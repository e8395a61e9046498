//! `varint`: integers in LEB128, as in protobuf. Signed ones are zigzag-mapped first.

use core::convert::identity;
use core::marker::PhantomData;

use super::Compact;
#[cfg(feature = "schema")]
use crate::wire::describe::{Int, Type};
use crate::wire::leb128::{len, read, unzigzag, write, zigzag};
use crate::wire::style::{Contents, Encoding, Style};
use crate::wire::{DecodeError, EncodeError, Reader, Writer};

/// The style `S`, with `varint`.
#[derive(Debug)]
pub struct With<S>(PhantomData<S>);

impl<S: Style> Style for With<S> {
    const ENCODING: Encoding = Encoding { varint: true, ..S::ENCODING };
}

/// Fails the build, at the caller, if the key cannot apply to a field.
#[track_caller]
pub const fn check(field: Contents) {
    assert!(
        field.has_integers,
        "`varint` needs an integer of 16 to 64 bits; a derived or hand-written type keeps its own bytes"
    );
}

pub(crate) struct Codec;

/// Each integer converts to and from the unsigned one of its width, which tells the compiler how
/// long its varint can be.
macro_rules! integers {
    ($($int:ident $described:ident as $unsigned:ident: $to_wire:expr, $from_wire:expr;)*) => {$(
        impl Compact<$int> for Codec {
            #[inline]
            fn len<S: Style>(value: $int) -> usize {
                len(u64::from($to_wire(value.into()) as $unsigned))
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write<S: Style>(value: $int, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                write(u64::from($to_wire(value.into()) as $unsigned), writer)
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read<S: Style>(reader: &mut Reader<'_>) -> Result<$int, DecodeError> {
                read($int::BITS, reader).map(|value| $from_wire(value) as $int)
            }

            #[cfg(feature = "schema")]
            fn describe<S: Style>(_: Type) -> Type {
                Type::Varint(Int::$described)
            }
        }
    )*};
}

integers! {
    u16 U16 as u16: identity::<u64>, identity;
    u32 U32 as u32: identity::<u64>, identity;
    u64 U64 as u64: identity::<u64>, identity;
    i16 I16 as u16: zigzag, unzigzag;
    i32 I32 as u32: zigzag, unzigzag;
    i64 I64 as u64: zigzag, unzigzag;
}
