use super::common::*;
use crate::wire::field::{Field, SendField};
use crate::wire::layout::{FieldInfo, fixed_len, with_runs};

macro_rules! tuple {
    ($($index:tt $item:ident)+) => {
        impl<$($item: Encode),+> Encode for ($($item,)+) {
            const FIXED_LEN: Option<usize> = fixed_len(Self::FIELDS);
            const FIELDS: &'static [FieldInfo] =
                &with_runs([$(FieldInfo::new(stringify!($index), <$item as SendField>::LAYOUT)),+]);

            #[inline]
            fn encoded_len(&self) -> usize {
                0usize$(.wrapping_add(self.$index.encoded_len()))+
            }

            #[inline]
            fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                $(SendField::put(&self.$index, writer, Self::FIELDS, $index)?;)+
                Ok(())
            }

            #[cfg(feature = "schema")]
            fn describe(describer: &mut Describer) -> WireType {
                WireType(Type::Tuple([$($item::describe(describer).0),+].into()))
            }
        }

        impl<'de, $($item: Decode<'de>),+> Decode<'de> for ($($item,)+) {
            #[inline]
            fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                Ok(($($item::get(reader, Self::FIELDS, $index)?,)+))
            }

            #[inline]
            fn decode_into(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
                $(self.$index.get_into(reader, Self::FIELDS, $index)?;)+
                Ok(())
            }
        }
    };
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $index:tt $item:ident $($rest:tt)*) => {
        tuple!($($done)* $index $item);
        tuples!([$($done)* $index $item] $($rest)*);
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L 12 M 13 N 14 O 15 P);
