//! What is known at compile time of a type's bytes under a style.

use super::{Decode, Encode};
use crate::wire::style::Style;

/// Whether the style changes the size of a number in `T`.
pub(crate) const fn is_resized<T: Encode + ?Sized, S: Style>() -> bool {
    let (contents, encoding) = (T::STYLED_CONTENTS, S::ENCODING);
    (encoding.varint && contents.has_integers)
        || (encoding.quantize.is_some() && contents.floats > 0)
        || (encoding.smallest_three && contents.rotations > 0)
}

/// `T::FIXED_LEN` under a style.
pub(crate) const fn fixed_len<T: Encode + ?Sized, S: Style>() -> Option<usize> {
    let (contents, encoding) = (T::STYLED_CONTENTS, S::ENCODING);
    let Some(usual) = T::FIXED_LEN else { return None };
    if encoding.varint && contents.has_integers {
        return None;
    }
    Some(match encoding.quantize {
        Some(scale) => usual - contents.floats * (size_of::<f32>() - scale.width()),
        None if encoding.smallest_three => {
            usual - contents.rotations * (size_of::<[f32; 4]>() - size_of::<u32>())
        }
        None => usual,
    })
}

/// `T::ACCEPTS_ANY_BYTES` under a style.
pub(crate) const fn accepts_any_bytes<'de, T: Decode<'de>, S: Style>() -> bool {
    T::ACCEPTS_ANY_BYTES && !is_resized::<T, S>()
}
