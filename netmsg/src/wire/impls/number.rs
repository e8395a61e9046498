//! Integers and floats.

use alloc::vec::Vec;

use super::common::*;
#[cfg(feature = "schema")]
use crate::wire::encoding::big_endian;
use crate::wire::encoding::{Compact, quantize, smallest_three, varint};
use crate::wire::raw;
use crate::wire::traits::{is_resized, items};

/// Whether the style puts the bytes of a `T` in the order that they have in memory.
const fn is_native_order<T, S: Style>() -> bool {
    size_of::<T>() == 1 || S::ENCODING.big_endian == cfg!(target_endian = "big")
}

/// `$compact` is the encoding, if any, that changes the number's size. The two blocks are further
/// items of `Encode` and `Decode`.
macro_rules! number {
    (
        $number:ident $described:ident, $contents:ident $(, $compact:ty)?
        $(; { $($encode_items:tt)* } { $($decode_items:tt)* })?
    ) => {
        impl Encode for $number {
            encode_in_usual_style!();

            const FIXED_LEN: Option<usize> = Some(size_of::<Self>());
            const STYLED_CONTENTS: Contents = Contents::$contents;

            #[inline]
            fn styled_len<S: Style>(&self) -> usize {
                $(if const { is_resized::<Self, S>() } {
                    return <$compact>::len::<S>(*self);
                })?
                size_of::<Self>()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                $(if const { is_resized::<Self, S>() } {
                    return <$compact>::write::<S>(*self, writer);
                })?
                if const { S::ENCODING.big_endian } {
                    return writer.write_array(self.to_be_bytes());
                }
                writer.write_array(self.to_le_bytes())
            }

            #[cfg(feature = "schema")]
            fn describe_styled<S: Style>(_: &mut Describer) -> WireType {
                let usual = Type::$described;
                $(if is_resized::<Self, S>() {
                    return WireType(<$compact as Compact<Self>>::describe::<S>(usual));
                })?
                WireType(if size_of::<Self>() > 1 { big_endian::describe::<S>(usual) } else { usual })
            }

            #[inline]
            fn encode_items<S: Style>(items: &[Self], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                if const { is_resized::<Self, S>() } {
                    items::encode_each::<Self, S>(items, writer)
                } else if const { is_native_order::<Self, S>() } {
                    writer.write_block(raw::bytes_of(items))
                } else {
                    writer.write_swapped(items)
                }
            }

            $($($encode_items)*)?
        }

        impl<'de> Decode<'de> for $number {
            decode_in_usual_style!(replacing);
            delta_shape!(|_, _| Shape::number::<Self, S>(Self::MIN != Self::default()));

            const ACCEPTS_ANY_BYTES: bool = true;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                $(if const { is_resized::<Self, S>() } {
                    return <$compact>::read::<S>(reader);
                })?
                if const { S::ENCODING.big_endian } {
                    return Ok(Self::from_be_bytes(*reader.take_array()?));
                }
                Ok(Self::from_le_bytes(*reader.take_array()?))
            }

            #[inline]
            fn from_any_bytes<S: Style>(bytes: &[u8]) -> Self {
                Self::array_from_any_bytes::<S, 1>(bytes)[0]
            }

            #[inline]
            fn array_from_any_bytes<S: Style, const N: usize>(bytes: &[u8]) -> [Self; N] {
                let array = raw::array_from_bytes(&bytes[..size_of::<[Self; N]>()]);
                if const { is_native_order::<Self, S>() } { array } else { array.map(raw::Number::swapped) }
            }

            #[inline]
            fn decode_items<S: Style>(
                list: &mut Vec<Self>,
                count: usize,
                reader: &mut Reader<'de>,
            ) -> Result<(), DecodeError> {
                if const { is_resized::<Self, S>() } {
                    return items::decode_each::<Self, S>(list, count, reader);
                }
                let bytes = reader.read_bytes((count - list.len()).saturating_mul(size_of::<Self>()))?;
                if const { is_native_order::<Self, S>() } {
                    raw::extend_from_bytes(list, bytes);
                } else {
                    raw::extend_from_swapped_bytes(list, bytes);
                }
                Ok(())
            }

            $($($decode_items)*)?
        }
    };
}

number!(u8 U8, NONE);
number!(i8 I8, NONE);
number!(u16 U16, INTEGER, varint::Codec);
number!(i16 I16, INTEGER, varint::Codec);
number!(u32 U32, INTEGER, varint::Codec);
number!(i32 I32, INTEGER, varint::Codec);
number!(u64 U64, INTEGER, varint::Codec);
number!(i64 I64, INTEGER, varint::Codec);
number!(u128 U128, NUMBER);
number!(i128 I128, NUMBER);
number!(f64 F64, NUMBER);
number!(f32 F32, F32, quantize::Codec; {
    #[inline]
    fn encode_as_rotation(items: &[Self], writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        smallest_three::Codec::write::<Usual>(core::array::from_fn(|index| items[index]), writer)
    }
} {
    #[inline]
    fn decode_as_rotation<const N: usize>(reader: &mut Reader<'de>) -> Result<[Self; N], DecodeError> {
        let rotation = smallest_three::Codec::read::<Usual>(reader)?;
        Ok(core::array::from_fn(|index| rotation[index]))
    }
});
