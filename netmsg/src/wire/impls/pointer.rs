use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::rc::Rc;
#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::common::*;
use super::text::read_to_own;

/// Encodes a pointer as its target `T`. `FIXED_LEN` stays `None`, because in a recursive type that
/// constant would depend on itself.
macro_rules! encode_as_target {
    ($pointer:ty, [$($bound:tt)*], $contents:expr, |$target:ident| $description:expr) => {
        impl<T: Encode + ?Sized $($bound)*> Encode for $pointer {
            encode_in_usual_style!();

            const STYLED_CONTENTS: Contents = $contents;

            #[inline]
            fn styled_len<S: Style>(&self) -> usize {
                T::styled_len::<S>(self)
            }

            #[inline]
            fn encode_styled<S: Style>(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
                T::encode_styled::<S>(self, writer)
            }

            #[cfg(feature = "schema")]
            fn describe_styled<S: Style>(describer: &mut Describer) -> WireType {
                let $target = T::describe_styled::<S>(describer);
                $description
            }
        }

        impl<T: EncodePrefixed + ?Sized $($bound)*> EncodePrefixed for $pointer {
            prefixed_through_deref!(T);
        }
    };
}

encode_as_target!(&T, [], T::STYLED_CONTENTS.wrapped().utf8_only(), |target| target);
encode_as_target!(Cow<'_, T>, [+ ToOwned], T::STYLED_CONTENTS.wrapped(), |target| target);

/// Runs `decode` for a `T` that has an allocation of its own, beside `counts` reference counts.
#[inline]
fn on_heap<'de, T, R>(
    counts: usize,
    reader: &mut Reader<'de>,
    decode: impl FnOnce(&mut Reader<'de>) -> Result<R, DecodeError>,
) -> Result<R, DecodeError> {
    reader.claim_memory(size_of::<T>() + counts_size::<T>(counts))?;
    reader.nested(decode)
}

/// The most that reference counts and their padding add to an allocation of `T`s.
const fn counts_size<T>(counts: usize) -> usize {
    if counts == 0 { 0 } else { (counts + 1) * size_of::<usize>() + align_of::<T>() }
}

macro_rules! owning_pointer {
    ($pointer:ident, $counts:literal, $get_mut:expr) => {
        encode_as_target!($pointer<T>, [], T::STYLED_CONTENTS.wrapped(), |target| {
            target.behind_pointer::<T>()
        });

        impl<'de, T: Decode<'de>> Decode<'de> for $pointer<T> {
            decode_in_usual_style!();
            delta_shape!(|prefix, builder| T::delta_shape::<S>(prefix, builder).behind_pointer());
            refresh!(|pointer, edits, reader| match $get_mut(pointer) {
                Some(value) => reader.nested(|reader| T::refresh_from_delta::<S>(value, edits, reader)),
                None => Ok(false),
            });

            fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
                on_heap::<T, _>($counts, reader, |reader| {
                    T::decode_styled::<S>(reader).map(Self::new)
                })
            }

            fn decode_into_styled<S: Style>(
                &mut self,
                reader: &mut Reader<'de>,
            ) -> Result<(), DecodeError> {
                match $get_mut(&mut *self) {
                    Some(value) => on_heap::<T, _>($counts, reader, |reader| {
                        T::decode_into_styled::<S>(value, reader)
                    }),
                    None => Self::decode_styled::<S>(reader).map(|new| *self = new),
                }
            }
        }

        impl<'de, T: DecodePrefixed<'de>> DecodePrefixed<'de> for $pointer<T> {
            fn decode_with<S: Style>(
                prefix: Prefix,
                reader: &mut Reader<'de>,
            ) -> Result<Self, DecodeError> {
                on_heap::<T, _>($counts, reader, |reader| {
                    T::decode_with::<S>(prefix, reader).map(Self::new)
                })
            }
        }

        impl<'de> Decode<'de> for $pointer<str> {
            decode_with_usual_prefix!();
            delta_shape!(text);
        }

        impl<'de> DecodePrefixed<'de> for $pointer<str> {
            #[inline]
            fn decode_with<S: Style>(
                prefix: Prefix,
                reader: &mut Reader<'de>,
            ) -> Result<Self, DecodeError> {
                reader.claim_memory(counts_size::<u8>($counts))?;
                read_to_own::<S>(prefix, reader).map(|text| Self::from(&*text))
            }
        }

        impl<'de, T: Decode<'de>> Decode<'de> for $pointer<[T]> {
            decode_with_usual_prefix!();
            delta_shape!(list of T);
        }

        impl<'de, T: Decode<'de>> DecodePrefixed<'de> for $pointer<[T]> {
            #[inline]
            fn decode_with<S: Style>(
                prefix: Prefix,
                reader: &mut Reader<'de>,
            ) -> Result<Self, DecodeError> {
                reader.claim_memory(counts_size::<T>($counts))?;
                Vec::decode_with::<S>(prefix, reader).map(Self::from)
            }
        }
    };
}

owning_pointer!(Box, 0, Some);
owning_pointer!(Rc, 2, Rc::get_mut);
#[cfg(target_has_atomic = "ptr")]
owning_pointer!(Arc, 2, Arc::get_mut);

/// Always owned, so that it fits any lifetime. The derive reads a `Cow` that can borrow as a reference.
impl<'de, T> Decode<'de> for Cow<'_, T>
where
    T: Encode + ToOwned<Owned: Decode<'de>> + ?Sized,
{
    decode_in_usual_style!();
    delta_shape!(|prefix, builder| T::Owned::delta_shape::<S>(prefix, builder));

    #[inline]
    fn decode_styled<S: Style>(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        T::Owned::decode_styled::<S>(reader).map(Cow::Owned)
    }

    #[inline]
    fn decode_into_styled<S: Style>(
        &mut self,
        reader: &mut Reader<'de>,
    ) -> Result<(), DecodeError> {
        match self {
            Cow::Owned(value) => value.decode_into_styled::<S>(reader),
            Cow::Borrowed(_) => Self::decode_styled::<S>(reader).map(|new| *self = new),
        }
    }
}

impl<'de, T> DecodePrefixed<'de> for Cow<'_, T>
where
    T: EncodePrefixed + ToOwned<Owned: DecodePrefixed<'de>> + ?Sized,
{
    #[inline]
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        T::Owned::decode_with::<S>(prefix, reader).map(Cow::Owned)
    }
}
