use super::raw::stack_position;
use super::{Decode, DecodeError, DecodeErrorKind, Limits};

/// Unused capacity that `decode_into` may leave in a message. Without a bound, a peer could grow
/// each string of a reused list in turn.
const MAX_KEPT_SPARE: usize = 4 << 20;

/// What a list may reserve before its items are read, in any case and for each byte left.
const MIN_RESERVED_AHEAD: usize = 1024;
const RESERVED_AHEAD_PER_BYTE: usize = 32;

/// The bytes that a [`Decode`] reads, and what is left of the [`Limits`].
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

    /// Reads a value.
    ///
    /// # Errors
    /// Those of its [`Decode::decode`].
    #[inline]
    pub fn read<T: Decode<'de>>(&mut self) -> Result<T, DecodeError> {
        T::decode(self)
    }

    /// Borrows the next `len` bytes.
    ///
    /// # Errors
    /// Fewer are left.
    #[inline]
    pub fn read_bytes(&mut self, len: usize) -> Result<&'de [u8], DecodeError> {
        self.take(len, self.position())
    }

    /// Runs `decode` one level deeper. A hand-written type that contains itself other than through
    /// netmsg's boxes and collections needs it, to be held to the [`Limits`].
    ///
    /// # Errors
    /// The value nests too deep, or `decode` fails.
    #[inline]
    pub fn nested<T>(
        &mut self,
        decode: impl FnOnce(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        self.enter()?;
        let result = decode(self);
        self.leave();
        result
    }

    #[inline(always)]
    pub(crate) fn enter(&mut self) -> Result<(), DecodeError> {
        self.check_depth()?;
        self.check_stack()?;
        self.depth += 1;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Counts `bytes` against the memory limit. Call it before allocating them.
    ///
    /// # Errors
    /// The message would pass the limit.
    #[inline]
    pub fn claim_memory(&mut self, bytes: usize) -> Result<(), DecodeError> {
        match self.memory_left.checked_sub(bytes) {
            Some(left) => {
                self.memory_left = left;
                Ok(())
            }
            None => Err(over_memory(self.position(), self.limits.max_memory)),
        }
    }

    /// As `read_bytes`, for a value whose prefix began at `start`.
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

    /// By reference: a `Result` that holds the array itself makes decoding several times slower.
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

    #[inline]
    pub(crate) fn max_memory(&self) -> usize {
        self.limits.max_memory
    }

    /// What `claim_memory` would leave.
    #[inline]
    pub(crate) fn memory_after(&self, bytes: usize) -> Option<usize> {
        self.memory_left.checked_sub(bytes)
    }

    /// Moves on to `rest`, which is an end of the bytes left.
    #[inline]
    pub(crate) fn skip_to(&mut self, rest: &'de [u8]) {
        self.rest = rest;
    }

    /// Takes the results of splitting `rest`, and of `memory_after`.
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

    pub(crate) fn claimed_memory(&self) -> usize {
        self.limits.max_memory - self.memory_left
    }

    /// A second reader at the same place.
    #[inline]
    pub(crate) fn fork(&self) -> Self {
        Self { ..*self }
    }

    #[inline]
    pub(crate) fn check_depth(&self) -> Result<(), DecodeError> {
        if self.depth >= self.limits.max_depth {
            return Err(too_deep(self.position(), self.limits.max_depth, "levels"));
        }
        Ok(())
    }

    #[inline]
    fn check_stack(&self) -> Result<(), DecodeError> {
        let taken = stack_position().abs_diff(self.stack_start);
        if self.depth > 0 && taken > self.limits.max_stack {
            return Err(too_deep(self.position(), self.limits.max_stack, "bytes of stack"));
        }
        Ok(())
    }

    /// How many of `count` claimed items to reserve now. It follows the bytes that are here, and
    /// halves at each level, so that nested claims cannot multiply it.
    #[inline]
    pub(crate) fn capacity_for<T>(&self, count: usize) -> usize {
        let backed = self.rest.len().saturating_mul(RESERVED_AHEAD_PER_BYTE) >> self.depth.min(31);
        count.min(backed.max(MIN_RESERVED_AHEAD) / size_of::<T>().max(1))
    }

    /// Whether a reused allocation may keep `bytes` that the new value does not need.
    #[inline]
    pub(crate) fn may_keep_spare(&mut self, bytes: usize) -> bool {
        let kept = self.kept_spare + bytes;
        if kept <= MAX_KEPT_SPARE {
            self.kept_spare = kept;
        }
        kept <= MAX_KEPT_SPARE
    }

    #[inline]
    pub(crate) fn expect_end(&self) -> Result<(), DecodeError> {
        match self.rest.len() {
            0 => Ok(()),
            left => Err(DecodeError::trailing(self.position(), left)),
        }
    }
}

#[cold]
#[inline(never)]
fn too_deep(offset: usize, limit: usize, unit: &str) -> DecodeError {
    let reason = format_args!("nests deeper than the limit of {limit} {unit}");
    DecodeError::at(offset, DecodeErrorKind::DepthLimit, reason)
}

#[cold]
#[inline(never)]
pub(crate) fn over_memory(offset: usize, limit: usize) -> DecodeError {
    let reason = format_args!("the message needs more than the memory limit of {limit} bytes");
    DecodeError::at(offset, DecodeErrorKind::MemoryLimit, reason)
}

#[cfg(test)]
mod tests {
    use alloc::boxed::Box;

    use super::*;

    #[test]
    fn a_reader_on_the_heap_measures_the_stack_as_under_a_sanitizer() {
        let mut reader = Box::new(Reader::new(&[7], Limits::new()));
        assert_eq!(reader.read::<Box<Box<u8>>>(), Ok(Box::new(Box::new(7))));
    }
}
