//! glam's vectors and quaternions, for each supported version. Each is sent as its array.

use core::marker::PhantomData;

use super::common::*;
#[cfg(feature = "schema")]
use crate::wire::encoding::{Compact, big_endian, smallest_three};
use crate::wire::style::Encoding;

/// The style of a vector's array: `smallest_three` must not take a `Vec4` for a quaternion.
struct OfVector<S>(PhantomData<S>);

impl<S: Style> Style for OfVector<S> {
    const ENCODING: Encoding = Encoding { smallest_three: false, ..S::ENCODING };
}

/// The style of a quaternion's array, which `quantize` does not change.
struct OfQuat<S>(PhantomData<S>);

impl<S: Style> Style for OfQuat<S> {
    const ENCODING: Encoding = Encoding { quantize: None, ..S::ENCODING };
}

/// Vectors of the usual `f32`s have names of their own in the schema.
#[cfg(feature = "schema")]
fn describe_vector(item: WireType, count: usize) -> WireType {
    WireType(match (item.0, count) {
        (Type::F32, 2) => Type::Vec2,
        (Type::F32, 3) => Type::Vec3,
        (Type::F32, 4) => Type::Vec4,
        (item, count) => Type::Vector { item: item.into(), count },
    })
}

#[cfg(feature = "schema")]
fn describe_quat<S: Style>() -> WireType {
    WireType(if S::ENCODING.smallest_three {
        smallest_three::Codec::describe::<S>(Type::Quat)
    } else {
        big_endian::describe::<S>(Type::Quat)
    })
}

/// Sends `$type` as `$array`, in the style `$style<S>`.
macro_rules! as_array {
    ($type:ty, $array:ty, $style:ident, $contents:expr, |$describer:pat_param| $description:expr) => {
        impl Encode for $type {
            encode_in_usual_style!();

            const FIXED_LEN: Option<usize> = <$array>::FIXED_LEN;
            const STYLED_CONTENTS: Contents = $contents;

            #[inline]
            fn styled_len<S: Style>(&self) -> usize {
                self.to_array().styled_len::<$style<S>>()
            }

            #[inline]
            fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                self.to_array().encode_styled::<$style<S>>(writer)
            }

            #[cfg(feature = "schema")]
            fn describe_styled<S: Style>($describer: &mut Describer) -> WireType {
                $description
            }
        }

        impl<'de> Decode<'de> for $type {
            decode_in_usual_style!(replacing);
            delta_shape!(|prefix, builder| <$array>::delta_shape::<$style<S>>(prefix, builder));

            const ACCEPTS_ANY_BYTES: bool = true;

            #[inline]
            fn from_any_bytes<S: Style>(bytes: &[u8]) -> Self {
                Self::from_array(<$array>::from_any_bytes::<$style<S>>(bytes))
            }

            #[inline]
            fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                <$array>::decode_styled::<$style<S>>(reader).map(Self::from_array)
            }
        }
    };
}

macro_rules! vectors {
    ($glam:ident, $item:ident: $($name:ident $count:literal),*) => {$(
        as_array!(
            $glam::$name,
            [$item; $count],
            OfVector,
            Contents { rotations: 0, ..<[$item; $count]>::STYLED_CONTENTS },
            |describer| describe_vector($item::describe_styled::<S>(describer), $count)
        );
    )*};
}

macro_rules! version {
    ($glam:ident, $tests:ident) => {
        as_array!(
            $glam::Quat,
            [f32; 4],
            OfQuat,
            Contents { floats: 0, ..<[f32; 4]>::STYLED_CONTENTS },
            |_| describe_quat::<S>()
        );
        vectors!($glam, f32: Vec2 2, Vec3 3, Vec3A 3, Vec4 4);
        vectors!($glam, i8: I8Vec2 2, I8Vec3 3, I8Vec4 4);
        vectors!($glam, u8: U8Vec2 2, U8Vec3 3, U8Vec4 4);
        vectors!($glam, i16: I16Vec2 2, I16Vec3 3, I16Vec4 4);
        vectors!($glam, u16: U16Vec2 2, U16Vec3 3, U16Vec4 4);
        vectors!($glam, i32: IVec2 2, IVec3 3, IVec4 4);
        vectors!($glam, u32: UVec2 2, UVec3 3, UVec4 4);
        vectors!($glam, i64: I64Vec2 2, I64Vec3 3, I64Vec4 4);
        vectors!($glam, u64: U64Vec2 2, U64Vec3 3, U64Vec4 4);

        #[cfg(test)]
        mod $tests {
            use $glam::{IVec2, Quat, Vec3};

            #[test]
            fn each_type_has_the_bytes_of_its_array() {
                let value = (Vec3::new(1.0, 2.0, 3.0), Quat::IDENTITY, IVec2::NEG_ONE);
                let arrays = ([1f32, 2.0, 3.0], [0f32, 0.0, 0.0, 1.0], [-1i32; 2]);
                let bytes = crate::to_vec(&arrays).unwrap();
                assert_eq!(crate::to_vec(&value).unwrap(), bytes);
                assert_eq!(crate::from_slice(&bytes), Ok(value));
            }
        }
    };
}

#[cfg(feature = "glam")]
version!(glam, tests);
#[cfg(feature = "glam-029")]
version!(glam_029, tests_029);
#[cfg(feature = "glam-030")]
version!(glam_030, tests_030);
#[cfg(feature = "glam-032")]
version!(glam_032, tests_032);
#[cfg(feature = "glam-033")]
version!(glam_033, tests_033);
