//! `bool`, `char`, the `NonZero` integers, and the types that take no bytes.

use core::marker::PhantomData;
use core::num::NonZero;

use super::common::*;
#[cfg(feature = "schema")]
use crate::wire::encoding::big_endian;

impl Encode for bool {
    fixed_size!(1, Bool);

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.write_array([u8::from(*self)])
    }
}

impl<'de> Decode<'de> for bool {
    delta_shape!(|_, _| Shape::FLAG);

    const ACCEPTS_ANY_BYTES: bool = true;

    #[inline]
    fn from_any_bytes<S: Style>(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        Ok(*reader.take_array()? != [0])
    }
}

impl Encode for char {
    encode_in_usual_style!();

    const FIXED_LEN: Option<usize> = u32::FIXED_LEN;
    const STYLED_CONTENTS: Contents = Contents::NUMBER;

    #[inline]
    fn styled_len<S: Style>(&self) -> usize {
        size_of::<u32>()
    }

    #[inline]
    fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        let code = u32::from(*self);
        writer.write(&if S::ENCODING.big_endian { code.swap_bytes() } else { code })
    }

    #[cfg(feature = "schema")]
    fn describe_styled<S: Style>(_: &mut Describer) -> WireType {
        WireType(big_endian::describe::<S>(Type::Char))
    }
}

impl<'de> Decode<'de> for char {
    decode_in_usual_style!(replacing);
    delta_shape!(|_, _| Shape::number::<Self, S>(false));

    #[inline]
    fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let start = reader.position();
        let code = u32::decode(reader)?;
        let code = if S::ENCODING.big_endian { code.swap_bytes() } else { code };
        Self::from_u32(code).ok_or_else(|| not_a_char(start, code))
    }
}

#[cold]
#[inline(never)]
fn not_a_char(offset: usize, code: u32) -> DecodeError {
    DecodeError::invalid(offset, format_args!("{code:#x} is not a Unicode scalar value"))
}

macro_rules! non_zero {
    ($($int:ident)*) => {$(
        impl Encode for NonZero<$int> {
            encode_in_usual_style!();

            const FIXED_LEN: Option<usize> = $int::FIXED_LEN;
            const STYLED_CONTENTS: Contents = $int::STYLED_CONTENTS;

            #[inline]
            fn styled_len<S: Style>(&self) -> usize {
                self.get().styled_len::<S>()
            }

            #[inline]
            fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                self.get().encode_styled::<S>(writer)
            }

            #[cfg(feature = "schema")]
            fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
                WireType(Type::NonZero($int::describe_styled::<S>(describer).0.into()))
            }
        }

        impl<'de> Decode<'de> for NonZero<$int> {
            decode_in_usual_style!(replacing);
            delta_shape!(|prefix, builder| $int::delta_shape::<S>(prefix, builder));

            #[inline]
            fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                let start = reader.position();
                Self::new($int::decode_styled::<S>(reader)?).ok_or_else(|| zero(start))
            }
        }
    )*};
}

non_zero!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128);

#[cold]
#[inline(never)]
fn zero(offset: usize) -> DecodeError {
    DecodeError::invalid(offset, "a `NonZero` integer is 0")
}

macro_rules! nothing {
    ([$($generics:tt)*] $type:ty = $value:expr) => {
        impl<$($generics)*> Encode for $type {
            fixed_size!(0, Unit);

            #[inline]
            fn encode(&self, _: &mut Writer<'_>) -> Result<(), EncodeError> {
                Ok(())
            }
        }

        impl<'de, $($generics)*> Decode<'de> for $type {
            #[inline]
            fn decode(_: &mut Reader<'de>) -> Result<Self, DecodeError> {
                Ok($value)
            }
        }
    };
}

nothing!([]() = ());
nothing!([T: ?Sized] PhantomData<T> = PhantomData);
