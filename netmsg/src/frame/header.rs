/// One field of a frame's header. See [`Framing::new`](crate::Framing::new).
///
/// ```
/// use netmsg::{Framing, HeaderField, HeaderInt, LenCovers};
///
/// let fields = [HeaderField::Len(HeaderInt::U16Le), HeaderField::Id(HeaderInt::U8)];
/// assert_eq!(Framing::new(&fields, LenCovers::Body).header_len(), 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum HeaderField {
    /// The length. [`LenCovers`] says which bytes it counts.
    Len(HeaderInt),
    /// The message's id.
    Id(HeaderInt),
    /// The message's group: the second code of a two-code header.
    Group(HeaderInt),
    /// A field that plays no part in dispatch, such as a client number or flags. A header may have
    /// four. [`Frame::spare`](crate::Frame::spare) reads it, and it is written as 0.
    Spare(HeaderInt),
}

/// The width and byte order of a header's field.
///
/// ```
/// use netmsg::{Framing, HeaderField, HeaderInt, LenCovers};
///
/// let mut frame = Vec::new();
/// Framing::new(&[HeaderField::Len(HeaderInt::U16Be)], LenCovers::Body).write_body(&[9], &mut frame)?;
/// assert_eq!(frame, [0, 1, 9]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum HeaderInt {
    /// One byte, unsigned.
    U8,
    /// Two bytes, unsigned, little-endian.
    U16Le,
    /// Two bytes, unsigned, big-endian.
    U16Be,
    /// Four bytes, signed, little-endian.
    I32Le,
    /// Four bytes, signed, big-endian.
    I32Be,
}

/// What the length in a header counts.
///
/// ```
/// use netmsg::{Framing, HeaderField, HeaderInt, LenCovers};
///
/// let mut frame = Vec::new();
/// Framing::new(&[HeaderField::Len(HeaderInt::U8)], LenCovers::Frame).write_body(&[9], &mut frame)?;
/// assert_eq!(frame, [2, 9]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "schema", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "schema", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LenCovers {
    /// The body alone.
    Body,
    /// All that follows the length: the rest of the header, and the body.
    Following,
    /// The whole frame, with the length itself.
    Frame,
}

impl HeaderInt {
    pub(super) const fn width(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16Le | Self::U16Be => 2,
            Self::I32Le | Self::I32Be => 4,
        }
    }

    pub(super) const fn max(self) -> i32 {
        match self {
            Self::U8 => u8::MAX as i32,
            Self::U16Le | Self::U16Be => u16::MAX as i32,
            Self::I32Le | Self::I32Be => i32::MAX,
        }
    }
}

/// The `Spare` fields of a header, one to a byte, so that a frame can carry them cheaply.
///
/// Each byte holds an offset in its high 5 bits, and one more than the index in `INTS` in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spares([u8; 4]);

impl Spares {
    pub(super) const NONE: Self = Self([0; 4]);
    const INTS: [HeaderInt; 5] =
        [HeaderInt::U8, HeaderInt::U16Le, HeaderInt::U16Be, HeaderInt::I32Le, HeaderInt::I32Be];

    /// Adds a field, unless there are four already.
    pub(super) const fn and(mut self, slot: Slot) -> Option<Self> {
        let mut index = 0;
        while index < self.0.len() {
            if self.0[index] == 0 {
                self.0[index] = slot.offset << 3 | (slot.int as u8 + 1);
                return Some(self);
            }
            index += 1;
        }
        None
    }

    #[inline]
    pub(super) fn get(self, index: usize) -> Option<Slot> {
        let packed = *self.0.get(index)?;
        let int = Self::INTS[usize::from(packed & 7).checked_sub(1)?];
        Some(Slot { offset: packed >> 3, int })
    }
}

/// A field and its place in the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) offset: u8,
    pub(super) int: HeaderInt,
}

impl Slot {
    #[inline]
    pub(super) const fn end(self) -> usize {
        self.offset as usize + self.int.width()
    }

    #[inline]
    pub(super) fn holds(self, value: i32) -> bool {
        self.int.width() == 4 || (0..=self.int.max()).contains(&value)
    }

    #[inline]
    pub(super) fn read(self, header: &[u8]) -> i32 {
        let at = usize::from(self.offset);
        let pair = || [header[at], header[at + 1]];
        let quad = || {
            let bytes = &header[at..at + 4];
            [bytes[0], bytes[1], bytes[2], bytes[3]]
        };
        match self.int {
            HeaderInt::U8 => header[at].into(),
            HeaderInt::U16Le => u16::from_le_bytes(pair()).into(),
            HeaderInt::U16Be => u16::from_be_bytes(pair()).into(),
            HeaderInt::I32Le => i32::from_le_bytes(quad()),
            HeaderInt::I32Be => i32::from_be_bytes(quad()),
        }
    }

    /// The caller has checked that the slot `holds` the value.
    #[inline]
    pub(super) fn write(self, value: i32, header: &mut [u8]) {
        let target = &mut header[usize::from(self.offset)..];
        match self.int {
            HeaderInt::U8 => target[0] = value as u8,
            HeaderInt::U16Le => target[..2].copy_from_slice(&(value as u16).to_le_bytes()),
            HeaderInt::U16Be => target[..2].copy_from_slice(&(value as u16).to_be_bytes()),
            HeaderInt::I32Le => target[..4].copy_from_slice(&value.to_le_bytes()),
            HeaderInt::I32Be => target[..4].copy_from_slice(&value.to_be_bytes()),
        }
    }
}
