use super::HeaderField::{Group, Id, Len, Spare};
use super::HeaderInt::I32Le;
use super::error::Fault;
use super::header::{Slot, Spares};
use super::{FrameError, HeaderField, LenCovers};
use crate::wire::error::Key;

/// The header that goes before each body, and the largest body allowed in either direction.
///
/// ```
/// use netmsg::{Framing, HeaderField::*, HeaderInt::*, LenCovers};
///
/// const LEAF: Framing = Framing::new(&[Len(U16Be), Id(U16Be)], LenCovers::Following);
/// const SMALL: Framing = Framing::ID_LEN.with_max_body(4096);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    pub(super) len: Slot,
    pub(super) id: Option<Slot>,
    pub(super) group: Option<Slot>,
    spares: Spares,
    covers: LenCovers,
    header_len: u8,
    /// How many bytes of the header the length counts.
    pub(super) counted_header: u8,
    /// Whether the header is that of `ID_LEN`, which has a fast path.
    pub(super) is_id_len: bool,
    max_body: u32,
}

/// A header that has been checked.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) key: Option<Key>,
    pub(crate) len: usize,
    pub(super) body_len: usize,
    pub(super) spares: Spares,
}

impl Header {
    #[inline]
    pub(crate) fn frame_len(self) -> usize {
        self.len + self.body_len
    }
}

impl Framing {
    /// The default for the largest body: the size of the receive buffer in hand-written `BaseMsg` clients.
    pub const DEFAULT_MAX_BODY: usize = 1 << 20;

    /// `i32` id, then `i32` length of the body: `BaseMsg`, and the default.
    pub const ID_LEN: Self = Self::new(&[Id(I32Le), Len(I32Le)], LenCovers::Body);

    /// `i32` length of the body, and no id.
    pub const LEN: Self = Self::new(&[Len(I32Le)], LenCovers::Body);

    /// `i32` length of id and body, then `i32` id.
    pub const LEN_ID: Self = Self::new(&[Len(I32Le), Id(I32Le)], LenCovers::Following);

    /// `i32` length of group, id and body, then `i32` group and `i32` id.
    pub const LEN_GROUP_ID: Self =
        Self::new(&[Len(I32Le), Group(I32Le), Id(I32Le)], LenCovers::Following);

    /// A header with these fields, in this order.
    ///
    /// ```
    /// use netmsg::{Framing, HeaderField::*, HeaderInt::*, LenCovers};
    ///
    /// let framing = Framing::new(&[Len(U16Be), Id(U16Be)], LenCovers::Following);
    /// let frame = framing.frames(&[0, 3, 0, 7, 42]).next().unwrap()?;
    /// assert_eq!(frame.body(), [42]);
    /// # Ok::<(), netmsg::FrameError>(())
    /// ```
    ///
    /// # Panics
    /// Unless there is one length, at most one id, at most one group (and only with an id), and at
    /// most four spare fields. In a `const`, that is a compile error.
    #[track_caller]
    pub const fn new(fields: &[HeaderField], covers: LenCovers) -> Self {
        match Self::checked(fields, covers) {
            Ok(framing) => framing,
            Err(reason) => panic!("{}", reason),
        }
    }

    pub(crate) const fn checked(
        mut fields: &[HeaderField],
        covers: LenCovers,
    ) -> Result<Self, &'static str> {
        let (mut len, mut id, mut group, mut header_len) = (None, None, None, 0);
        let mut spares = Spares::NONE;
        while let [field, rest @ ..] = fields {
            let (Len(int) | Id(int) | Group(int) | Spare(int)) = *field;
            let slot = Slot { offset: header_len, int };
            let earlier = match field {
                Len(_) => len.replace(slot),
                Id(_) => id.replace(slot),
                Group(_) => group.replace(slot),
                Spare(_) => {
                    let Some(more) = spares.and(slot) else {
                        return Err("a header has four `Spare` fields at most");
                    };
                    spares = more;
                    None
                }
            };
            if earlier.is_some() {
                return Err("a header has each of `Len`, `Id` and `Group` once at most");
            }
            header_len += int.width() as u8;
            fields = rest;
        }
        let Some(len) = len else { return Err("a header needs a `Len`") };
        if group.is_some() && id.is_none() {
            return Err("a header with a `Group` needs an `Id`");
        }
        let counted_header = match covers {
            LenCovers::Body => 0,
            LenCovers::Following => header_len - len.end() as u8,
            LenCovers::Frame => header_len,
        };
        let is_id_len = matches!(
            (id, len, header_len, counted_header),
            (Some(Slot { offset: 0, int: I32Le }), Slot { offset: 4, int: I32Le }, 8, 0)
        );
        let framing = Self {
            len,
            id,
            group,
            spares,
            covers,
            header_len,
            counted_header,
            is_id_len,
            max_body: 0,
        };
        Ok(framing.with_max_body(Self::DEFAULT_MAX_BODY))
    }

    /// Sets the largest body. It is lowered to what the header's length can hold.
    ///
    /// ```
    /// use netmsg::{Framing, HeaderField::Len, HeaderInt::U8, LenCovers};
    ///
    /// assert_eq!(Framing::ID_LEN.with_max_body(4096).max_body(), 4096);
    /// assert_eq!(Framing::new(&[Len(U8)], LenCovers::Body).with_max_body(4096).max_body(), 255);
    /// ```
    #[must_use]
    pub const fn with_max_body(mut self, bytes: usize) -> Self {
        let most = self.len.int.max() as usize - self.counted_header as usize;
        self.max_body = if bytes < most { bytes as u32 } else { most as u32 };
        self
    }

    /// The largest body, sent or received.
    #[inline]
    pub const fn max_body(&self) -> usize {
        self.max_body as usize
    }

    /// The size of the header.
    #[inline]
    pub const fn header_len(&self) -> usize {
        self.header_len as usize
    }

    /// The id that a managed connection keeps for its control frames, in group 0: the largest that the
    /// header can hold.
    #[cfg(feature = "std")]
    pub(crate) fn control_id(&self) -> Option<i32> {
        self.id.map(|slot| slot.int.max())
    }

    /// Returns the arguments of `new` that would build this header.
    #[cfg(feature = "schema")]
    pub(crate) fn parts(&self) -> (alloc::vec::Vec<HeaderField>, LenCovers) {
        let len = Some((self.len.offset, Len(self.len.int)));
        let id = self.id.map(|slot| (slot.offset, Id(slot.int)));
        let group = self.group.map(|slot| (slot.offset, Group(slot.int)));
        let spares = (0..).map_while(|index| self.spares.get(index));
        let spares = spares.map(|slot| (slot.offset, Spare(slot.int)));
        let by_offset: alloc::collections::BTreeMap<_, _> =
            [len, id, group].into_iter().flatten().chain(spares).collect();
        (by_offset.into_values().collect(), self.covers)
    }

    /// The header at the start of `bytes`, once all of it is there.
    #[inline]
    pub(crate) fn read_header(&self, bytes: &[u8]) -> Result<Option<Header>, FrameError> {
        if self.is_id_len {
            Self::ID_LEN.read_layout(bytes, self.max_body)
        } else {
            self.read_other_header(bytes)
        }
    }

    fn read_other_header(&self, bytes: &[u8]) -> Result<Option<Header>, FrameError> {
        self.read_layout(bytes, self.max_body)
    }

    /// Always inlined, so that it folds to two loads for the constant `ID_LEN`.
    #[inline(always)]
    fn read_layout(&self, bytes: &[u8], max_body: u32) -> Result<Option<Header>, FrameError> {
        // A bad length is reported without waiting for the rest of its header.
        let Some(start) = bytes.get(..self.len.end()) else { return Ok(None) };
        let claimed = self.len.read(start);
        // As an unsigned number, a length that is too short wraps around and so exceeds every
        // limit.
        let body_len = (claimed as u32).wrapping_sub(self.counted_header.into());
        if body_len > max_body {
            return Err(FrameError(Fault::Length {
                claimed,
                counted_header: self.counted_header,
                max_body,
            }));
        }
        let Some(header) = bytes.get(..self.header_len()) else { return Ok(None) };
        let group = self.group.map_or(0, |slot| slot.read(header));
        let key = self.id.map(|slot| Key::new(group, slot.read(header)));
        Ok(Some(Header {
            key,
            len: header.len(),
            body_len: body_len as usize,
            spares: self.spares,
        }))
    }

    /// The header at the start of `bytes`, if all of its frame is there.
    #[inline]
    pub(crate) fn whole_frame(&self, bytes: &[u8]) -> Result<Option<Header>, FrameError> {
        Ok(self.read_header(bytes)?.filter(|header| header.frame_len() <= bytes.len()))
    }

    /// Like `whole_frame`, for when no more bytes will come, so a partial frame is an error.
    #[inline]
    pub(super) fn final_frame(&self, bytes: &[u8]) -> Result<Header, FrameError> {
        let (needed, in_header) = match self.read_header(bytes)? {
            Some(header) if header.frame_len() <= bytes.len() => return Ok(header),
            Some(header) => (header.frame_len(), false),
            None => (self.header_len(), true),
        };
        Err(FrameError(Fault::Truncated {
            got: bytes.len() as u32,
            needed: needed as u32,
            in_header,
        }))
    }
}

impl Default for Framing {
    fn default() -> Self {
        Self::ID_LEN
    }
}
