//! The descriptions that the schema needs, for types whose parts implement `Encode`.

use alloc::vec::Vec;

use super::Encode;
use crate::wire::Writer;
use crate::wire::describe::{Describer, Len, ListKind, Type, WireType, file_len};
use crate::wire::style::Style;

/// The type and bytes of a `removed` field's value.
pub fn removed_value<T: Encode>(
    describer: &mut Describer,
    value: fn() -> T,
) -> (WireType, Vec<u8>) {
    let bytes =
        describer.bytes_of("`removed` value", |writer: &mut Writer<'_>| value().encode(writer));
    (T::describe(describer), bytes.unwrap_or_default())
}

impl WireType {
    pub(crate) fn list<T: Encode, S: Style>(kind: ListKind, describer: &mut Describer) -> Self {
        let item = T::describe_styled::<S>(describer).0.into();
        Self(Type::List { item, kind, len: list_len::<S>(), max: None })
    }

    pub(crate) fn map<K: Encode, V: Encode, S: Style>(describer: &mut Describer) -> Self {
        let key = K::describe_styled::<S>(describer).0.into();
        let value = V::describe_styled::<S>(describer).0.into();
        Self(Type::Map { key, value, len: list_len::<S>(), max: None })
    }
}

fn list_len<S: Style>() -> Len {
    file_len(S::ENCODING.list_len, S::ENCODING.big_endian)
}
