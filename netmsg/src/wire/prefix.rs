//! The attributes `len`, `max` and `rest`, which apply to a field's outermost string or collection.

use super::count::{Count, Len};
use super::style::Style;

/// A field's `len` or `rest`, and its `max`.
#[derive(Clone, Copy, Debug)]
pub struct Prefix {
    /// `None` leaves the choice to the style.
    pub len: Option<Len>,
    pub max: usize,
}

impl Prefix {
    pub const USUAL: Self = Self { len: None, max: usize::MAX };

    #[inline]
    pub(crate) fn of_text<S: Style>(self) -> Count {
        let len = self.len.unwrap_or(S::ENCODING.string_len);
        Count { len, big_endian: S::ENCODING.big_endian, counts_bytes: true, max: self.max }
    }

    #[inline]
    pub(crate) fn of_items<S: Style>(self) -> Count {
        let len = self.len.unwrap_or(S::ENCODING.list_len);
        Count { len, big_endian: S::ENCODING.big_endian, counts_bytes: false, max: self.max }
    }

    /// Lowers `max` for a type that holds no more than `capacity`.
    #[cfg(feature = "arrayvec")]
    #[inline]
    pub(super) fn at_most(self, capacity: usize) -> Self {
        Self { max: self.max.min(capacity), ..self }
    }
}
