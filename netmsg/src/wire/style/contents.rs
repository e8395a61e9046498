//! What encoding keys can reach inside a type.

/// The parts of a type that encoding keys can change. Derived and hand-written types have none.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    /// It has a number of several bytes, or a count.
    pub(crate) has_byte_order: bool,
    /// It has an integer of 16 to 64 bits.
    pub(crate) has_integers: bool,
    pub(crate) has_text: bool,
    /// It has a `&str` or an `ArrayString`, neither of which can be read from UTF-16.
    pub(crate) has_utf8_only_text: bool,
    pub(crate) has_lists: bool,
    /// How many `f32`s `quantize` would change. A collection counts as one item.
    pub(crate) floats: usize,
    /// How many quaternions `smallest_three` would change, counted in the same way.
    pub(crate) rotations: usize,
    /// The type is `f32` itself, so an array of four is a quaternion.
    pub(crate) is_f32: bool,
}

impl Contents {
    pub const NONE: Self = Self {
        has_byte_order: false,
        has_integers: false,
        has_text: false,
        has_utf8_only_text: false,
        has_lists: false,
        floats: 0,
        rotations: 0,
        is_f32: false,
    };
    pub(crate) const NUMBER: Self = Self { has_byte_order: true, ..Self::NONE };
    pub(crate) const INTEGER: Self = Self { has_integers: true, ..Self::NUMBER };
    pub(crate) const F32: Self = Self { floats: 1, is_f32: true, ..Self::NUMBER };
    pub(crate) const TEXT: Self = Self { has_text: true, ..Self::NUMBER };

    /// The contents of a type that holds both.
    pub(crate) const fn and(self, other: Self) -> Self {
        Self {
            has_byte_order: self.has_byte_order | other.has_byte_order,
            has_integers: self.has_integers | other.has_integers,
            has_text: self.has_text | other.has_text,
            has_utf8_only_text: self.has_utf8_only_text | other.has_utf8_only_text,
            has_lists: self.has_lists | other.has_lists,
            floats: self.floats.saturating_add(other.floats),
            rotations: self.rotations.saturating_add(other.rotations),
            is_f32: false,
        }
    }

    /// The contents of an `Option` or pointer around this.
    pub(crate) const fn wrapped(self) -> Self {
        self.and(Self::NONE)
    }

    /// The contents of a collection of this.
    pub(crate) const fn listed(self) -> Self {
        self.and(Self { has_lists: true, ..Self::NUMBER })
    }

    /// The contents of an array of `count` of this.
    pub(crate) const fn repeated(self, count: usize) -> Self {
        let is_rotation = self.is_f32 && count == 4;
        Self {
            floats: self.floats.saturating_mul(count),
            rotations: if is_rotation { 1 } else { self.rotations.saturating_mul(count) },
            ..self.wrapped()
        }
    }

    /// The same contents, in a type whose text cannot be read from UTF-16.
    pub(crate) const fn utf8_only(self) -> Self {
        Self { has_utf8_only_text: self.has_text, ..self }
    }
}
