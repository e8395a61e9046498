use super::{Describer, Len, ListKind, Type};
use crate::wire::encoding::Style;
use crate::wire::prefix::Prefix;
use crate::wire::{Encode, count};

/// What a type is on the wire. Get one from [`Encode::describe`] of a type with the same bytes.
///
/// ```
/// use netmsg::schema::{Describer, WireType};
/// use netmsg::{Encode, EncodeError, Writer};
///
/// struct Percent(u16);
///
/// impl Encode for Percent {
///     fn describe(describer: &mut Describer) -> WireType {
///         u16::describe(describer)
///     }
///     // ...
/// #   fn encoded_len(&self) -> usize { 2 }
/// #   fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> { writer.write(&self.0) }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WireType(pub(crate) Type);

impl WireType {
    pub(crate) fn text<S: Style>() -> Self {
        let len = file_len(S::ENCODING.string_len, S::ENCODING.big_endian);
        Self(Type::String { len, max: None, utf16: S::ENCODING.utf16 })
    }

    pub(crate) fn list<T: Encode, S: Style>(kind: ListKind, describer: &mut Describer) -> Self {
        let item = T::describe_styled::<S>(describer).0.into();
        Self(Type::List { item, kind, len: list_len::<S>(), max: None })
    }

    pub(crate) fn map<K: Encode, V: Encode, S: Style>(describer: &mut Describer) -> Self {
        let key = K::describe_styled::<S>(describer).0.into();
        let value = V::describe_styled::<S>(describer).0.into();
        Self(Type::Map { key, value, len: list_len::<S>(), max: None })
    }

    /// `Box<str>` is a string and `Box<[T]>` an array; any other `Box<T>` is a level of its own.
    pub(crate) fn behind_pointer<T: ?Sized>(mut self) -> Self {
        let is_sized = size_of::<&T>() == size_of::<&()>();
        match &mut self.0 {
            _ if is_sized => return Self(Type::Box(self.0.into())),
            Type::List { kind, .. } => *kind = ListKind::Array,
            _ => {}
        }
        self
    }

    /// Lowers the `max` of a type that holds no more than `capacity`.
    #[cfg(feature = "arrayvec")]
    pub(crate) fn at_most(self, capacity: usize) -> Self {
        self.with_prefix(Prefix::USUAL.at_most(capacity), false)
    }

    /// Applies `len`, `max` and `rest` to the outermost string or collection.
    pub(super) fn with_prefix(mut self, prefix: Prefix, big_endian: bool) -> Self {
        let mut outermost = &mut self.0;
        while let Type::Option(inner) | Type::Box(inner) = outermost {
            outermost = inner;
        }
        if let Type::String { len, max, .. }
        | Type::List { len, max, .. }
        | Type::Map { len, max, .. } = outermost
        {
            *len = prefix.len.map_or(*len, |chosen| file_len(chosen, big_endian));
            if prefix.max < max.unwrap_or(usize::MAX) {
                *max = Some(prefix.max);
            }
        }
        self
    }
}

fn list_len<S: Style>() -> Len {
    file_len(S::ENCODING.list_len, S::ENCODING.big_endian)
}

/// A count as the schema file names it, which includes its byte order.
pub(super) fn file_len(len: count::Len, big_endian: bool) -> Len {
    let little_endian = match len {
        count::Len::U8 => Len::U8,
        count::Len::I16 => Len::I16,
        count::Len::U16 => Len::U16,
        count::Len::I32 => Len::I32,
        count::Len::U32 => Len::U32,
        count::Len::Varint => Len::Varint,
        count::Len::U16PlusOne => Len::U16PlusOne,
        count::Len::Rest => Len::Rest,
    };
    if big_endian { little_endian.to_big_endian() } else { little_endian }
}
