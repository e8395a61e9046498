use glam::{Quat, Vec2, Vec3, Vec4};

use super::common::*;

macro_rules! floats {
    ($($type:ident $count:literal),*) => {$(
        impl Encode for $type {
            const FIXED_LEN: Option<usize> = <[f32; $count]>::FIXED_LEN;

            #[inline]
            fn encoded_len(&self) -> usize {
                size_of::<[f32; $count]>()
            }

            #[inline]
            fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                self.to_array().encode(writer)
            }

            #[cfg(feature = "schema")]
            fn describe(_: &mut Describer) -> WireType {
                WireType(Type::$type)
            }
        }

        impl<'de> Decode<'de> for $type {
            const IS_PLAIN: bool = true;

            #[inline]
            fn from_plain(bytes: &[u8]) -> Self {
                Self::from_array(f32::array_from_plain(bytes))
            }

            #[inline]
            fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                reader.read().map(Self::from_array)
            }
        }
    )*};
}

floats!(Vec2 2, Vec3 3, Vec4 4, Quat 4);
