//! The constants and arithmetic that writing and reading bits share.

/// The order of the Exp-Golomb code for counts and positions, which are most often 0.
pub(crate) const COUNT_ORDER: u32 = 0;

/// The order of the Exp-Golomb code for lengths in bytes and for narrow differences.
pub(crate) const SMALL_ORDER: u32 = 3;

/// The width from which a difference is sent with its bit length. Exp-Golomb takes two bits for
/// each bit of a number, which is too many for the differences of floats.
pub(crate) const WIDE: u32 = 32;

/// The width of each of a rotation's three components.
pub(crate) const COMPONENT_WIDTH: u32 = 10;
pub(crate) const COMPONENT_MASK: u32 = (1 << COMPONENT_WIDTH) - 1;

/// Where the components begin in a rotation's `u32`.
pub(crate) const COMPONENT_SHIFTS: [u32; 3] = [20, 10, 0];

/// Where the index of the dropped component begins in a rotation's `u32`.
pub(crate) const INDEX_SHIFT: u32 = 30;

/// `new - old` as a signed number of `width` bits, mapped so that 0, -1, 1 become 0, 1, 2.
pub(crate) fn zigzag_difference(old: u128, new: u128, width: u32) -> u128 {
    let unused = 128 - width;
    let signed = (new.wrapping_sub(old) << unused) as i128 >> unused;
    (signed << 1 ^ signed >> 127) as u128
}

/// The inverse of [`zigzag_difference`].
pub(crate) fn add_zigzag(old: u128, zigzag: u128, width: u32) -> u128 {
    old.wrapping_add(zigzag >> 1 ^ (zigzag & 1).wrapping_neg()) & u128::MAX >> (128 - width)
}
