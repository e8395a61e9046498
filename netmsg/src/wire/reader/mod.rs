mod limits;

pub(crate) use self::limits::over_memory;
use super::raw::stack_position;
use super::{DecodeError, Limits};

/// The bytes that a [`Decode`](crate::Decode) reads, and what is left of the [`Limits`].
///
/// ```
/// use netmsg::{DecodeError, Reader};
///
/// /// Reads text that a zero byte ends, for a `with` codec or a hand-written `Decode`.
/// fn decode(reader: &mut Reader<'_>) -> Result<String, DecodeError> {
///     let start = reader.position();
///     let mut bytes = Vec::new();
///     while let byte @ 1.. = reader.read::<u8>()? {
///         reader.claim_memory(1)?;
///         bytes.push(byte);
///     }
///     String::from_utf8(bytes).map_err(|error| DecodeError::invalid(start, error))
/// }
/// # struct Text(String);
/// # impl netmsg::Encode for Text {
/// #     fn encoded_len(&self) -> usize { 0 }
/// #     fn encode(&self, _: &mut netmsg::Writer<'_>) -> Result<(), netmsg::EncodeError> { Ok(()) }
/// # }
/// # impl netmsg::Decode<'_> for Text {
/// #     fn decode(reader: &mut Reader<'_>) -> Result<Self, DecodeError> { decode(reader).map(Self) }
/// # }
/// # assert_eq!(netmsg::from_slice::<Text>(b"hi\0")?.0, "hi");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Reader<'de> {
    rest: &'de [u8],
    /// The position of the end of `rest`.
    end: usize,
    depth: usize,
    stack_start: usize,
    memory_left: usize,
    kept_spare: usize,
    limits: Limits,
}

impl<'de> Reader<'de> {
    #[inline]
    pub(crate) fn new(bytes: &'de [u8], limits: Limits) -> Self {
        Self {
            rest: bytes,
            end: bytes.len(),
            depth: 0,
            stack_start: stack_position(),
            memory_left: limits.max_memory,
            kept_spare: 0,
            limits,
        }
    }

    /// How many bytes of the body have been read.
    #[inline]
    pub fn position(&self) -> usize {
        self.end - self.rest.len()
    }

    /// How many bytes are left in the body, or in the `sized` data being read.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// Borrows the next `len` bytes.
    ///
    /// # Errors
    /// Fewer are left.
    #[inline]
    pub fn read_bytes(&mut self, len: usize) -> Result<&'de [u8], DecodeError> {
        self.take(len, self.position())
    }

    /// Like `read_bytes`, but an error points at `start`, where the value's count began.
    #[inline]
    pub(crate) fn take(&mut self, len: usize, start: usize) -> Result<&'de [u8], DecodeError> {
        match self.rest.split_at_checked(len) {
            Some((bytes, rest)) => {
                self.rest = rest;
                Ok(bytes)
            }
            None => Err(DecodeError::truncated(start, len, self.rest.len())),
        }
    }

    /// Returns a reference, because a `Result` that holds the array itself makes decoding
    /// several times slower.
    #[inline]
    pub(crate) fn take_array<const N: usize>(&mut self) -> Result<&'de [u8; N], DecodeError> {
        match self.rest.split_first_chunk() {
            Some((bytes, rest)) => {
                self.rest = rest;
                Ok(bytes)
            }
            None => Err(DecodeError::truncated(self.position(), N, self.rest.len())),
        }
    }

    /// Runs `decode` on the next `len` bytes alone, and skips what it leaves of them.
    #[inline]
    pub(crate) fn within<T>(
        &mut self,
        len: usize,
        start: usize,
        decode: impl FnOnce(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        let inner = self.take(len, start)?;
        let (rest, end) = (self.rest, self.end);
        (self.rest, self.end) = (inner, self.position());
        let result = decode(self);
        (self.rest, self.end) = (rest, end);
        result
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'de [u8] {
        self.rest
    }

    /// A reader of `rest`, which begins at `position` in the body.
    pub(crate) fn resumed(rest: &'de [u8], position: usize) -> Self {
        Self { end: position + rest.len(), ..Self::new(rest, Limits::new()) }
    }

    /// Moves on to `rest`, which is a suffix of the bytes left.
    #[inline]
    pub(crate) fn skip_to(&mut self, rest: &'de [u8]) {
        self.rest = rest;
    }

    /// Moves on to `rest`, with the memory that `memory_after` returned.
    #[inline]
    pub(crate) fn advance_to(&mut self, rest: &'de [u8], memory_left: usize) {
        (self.rest, self.memory_left) = (rest, memory_left);
    }

    /// Moves to `position` in `body`.
    #[inline]
    pub(crate) fn seek(&mut self, body: &'de [u8], position: usize) {
        (self.rest, self.end) = (body.get(position..).unwrap_or_default(), body.len());
    }

    /// A reader of other bytes, with what is left of this one's limits.
    pub(crate) fn over<'other>(&self, bytes: &'other [u8]) -> Reader<'other> {
        let Self { depth, stack_start, memory_left, kept_spare, limits, .. } = *self;
        Reader {
            rest: bytes,
            end: bytes.len(),
            depth,
            stack_start,
            memory_left,
            kept_spare,
            limits,
        }
    }

    /// A second reader at the same place.
    #[inline]
    pub(crate) fn fork(&self) -> Self {
        Self { ..*self }
    }

    #[inline]
    pub(crate) fn expect_end(&self) -> Result<(), DecodeError> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(DecodeError::trailing(self.position(), left)),
        }
    }
}
