use super::{Len, ListKind, Type};
use crate::wire::count;
use crate::wire::prefix::Prefix;
use crate::wire::style::Style;

/// What a type is on the wire. Get one from [`Encode::describe`](crate::Encode::describe) of a type with the same bytes.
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

/// A count as the schema file names it, which includes its byte order.
pub(in crate::wire) fn file_len(len: count::Len, big_endian: bool) -> Len {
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
