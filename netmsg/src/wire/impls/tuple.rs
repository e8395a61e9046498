use super::common::*;
use crate::wire::field::{Field, SendField};
use crate::wire::layout::{self, FieldInfo, Fields, with_runs};

/// A tuple's table of fields, with the sizes that they have in the style `S`.
trait Table<S> {
    const ROWS: Fields;
}

macro_rules! tuple {
    ($($index:tt $item:ident)+) => {
        impl<S: Style, $($item: Encode),+> Table<S> for ($($item,)+) {
            const ROWS: Fields =
                &with_runs([$(FieldInfo::new(stringify!($index), <$item as SendField<S>>::EXTENT)),+]);
        }

        impl<$($item: Encode),+> Encode for ($($item,)+) {
            encode_in_usual_style!();

            const FIXED_LEN: Option<usize> = layout::fixed_len(Self::FIELDS);
            const FIELDS: Fields = <Self as Table<Usual>>::ROWS;
            const STYLED_CONTENTS: Contents = Contents::NONE$(.and($item::STYLED_CONTENTS))+;

            #[inline]
            fn styled_len<S: Style>(&self) -> usize {
                0usize$(.wrapping_add(self.$index.styled_len::<S>()))+
            }

            #[inline]
            fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                let rows = <Self as Table<S>>::ROWS;
                $(SendField::<S>::put(&self.$index, writer, rows, $index)?;)+
                Ok(())
            }

            #[cfg(feature = "schema")]
            fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
                WireType(Type::Tuple([$($item::describe_styled::<S>(describer).0),+].into()))
            }
        }

        impl<'de, $($item: Decode<'de>),+> Decode<'de> for ($($item,)+) {
            decode_in_usual_style!();
            delta_shape!(|_, builder| {
                let parts = [$((Some(stringify!($index)), $item::delta_shape::<S>(Prefix::USUAL, builder))),+];
                builder.group(parts.into())
            });

            #[inline]
            fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                let rows = <Self as Table<S>>::ROWS;
                Ok(($(<$item as Field<S>>::get(reader, rows, $index)?,)+))
            }

            #[inline]
            fn decode_into_styled<S: Style>(&mut self, reader: &mut Reader<'de>) -> Result<(), DecodeError> {
                let rows = <Self as Table<S>>::ROWS;
                $(Field::<S>::get_into(&mut self.$index, reader, rows, $index)?;)+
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
