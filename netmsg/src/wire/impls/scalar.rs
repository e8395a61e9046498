#![allow(unsafe_code, reason = "marks the numbers that can be copied as bytes")]

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::common::*;
use super::list;
use crate::wire::raw::{self, Number};

/// The items of `Encode` that all types of one size share.
macro_rules! fixed {
    ($len:expr, $described:ident) => {
        const FIXED_LEN: Option<usize> = Some($len);

        #[inline]
        fn encoded_len(&self) -> usize {
            $len
        }

        #[cfg(feature = "schema")]
        fn describe(_: &mut Describer) -> WireType {
            WireType(Type::$described)
        }
    };
}

macro_rules! numbers {
    ($($number:ident $described:ident),*) => {$(
        // SAFETY: a primitive integer or float has no padding, and any bits are a value.
        unsafe impl Number for $number {
            #[inline]
            fn swap_if_big_endian(self) -> Self {
                Self::from_le_bytes(self.to_ne_bytes())
            }
        }

        impl Encode for $number {
            fixed!(size_of::<$number>(), $described);

            #[inline]
            fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                writer.write_array(self.to_le_bytes())
            }

            #[inline]
            fn encode_items(items: &[Self], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                if cfg!(target_endian = "little") {
                    writer.write_block(raw::bytes_of(items))
                } else {
                    list::encode_each(items, writer)
                }
            }
        }

        impl<'de> Decode<'de> for $number {
            const IS_PLAIN: bool = true;

            #[inline]
            fn from_plain(bytes: &[u8]) -> Self {
                Self::array_from_plain::<1>(bytes)[0]
            }

            #[inline]
            fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                Ok(Self::from_le_bytes(*reader.take_array()?))
            }

            #[inline]
            fn decode_items(
                list: &mut Vec<Self>,
                count: usize,
                reader: &mut Reader<'de>,
            ) -> Result<(), DecodeError> {
                let len = (count - list.len()).saturating_mul(size_of::<Self>());
                raw::extend_from_bytes(list, reader.read_bytes(len)?);
                Ok(())
            }

            #[inline]
            fn array_from_plain<const N: usize>(bytes: &[u8]) -> [Self; N] {
                raw::array_from_bytes(&bytes[..size_of::<[Self; N]>()])
            }
        }
    )*};
}

numbers!(u8 U8, i8 I8, u16 U16, i16 I16, u32 U32, i32 I32, u64 U64, i64 I64, u128 U128, i128 I128);
numbers!(f32 F32, f64 F64);

impl Encode for bool {
    fixed!(1, Bool);

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        u8::from(*self).encode(writer)
    }
}

impl<'de> Decode<'de> for bool {
    const IS_PLAIN: bool = true;

    #[inline]
    fn from_plain(bytes: &[u8]) -> Self {
        bytes[0] != 0
    }

    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        Ok(u8::decode(reader)? != 0)
    }
}

impl Encode for char {
    fixed!(4, Char);

    #[inline]
    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        u32::from(*self).encode(writer)
    }
}

impl<'de> Decode<'de> for char {
    #[inline]
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let start = reader.position();
        let code = u32::decode(reader)?;
        Self::from_u32(code).ok_or_else(|| not_a_char(start, code))
    }
}

#[cold]
#[inline(never)]
fn not_a_char(offset: usize, code: u32) -> DecodeError {
    DecodeError::invalid(offset, format_args!("{code:#x} is not a Unicode scalar value"))
}

macro_rules! nothing {
    ([$($generics:tt)*] $type:ty = $value:expr) => {
        impl<$($generics)*> Encode for $type {
            fixed!(0, Unit);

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
