//! How a reader enforces the limits on depth, stack and memory.

use super::Reader;
use crate::wire::raw::stack_position;
use crate::wire::{DecodeError, DecodeErrorKind};

/// The most unused capacity that `decode_into` may leave in a message. Without a bound, a peer
/// could grow each string of a reused list in turn.
const MAX_KEPT_SPARE: usize = 4 << 20;

/// How many bytes a list may always reserve before its items are read.
const MIN_RESERVED_AHEAD: usize = 1024;
/// How many bytes it may reserve for each byte that is left to read.
const RESERVED_AHEAD_PER_BYTE: usize = 32;

impl Reader<'_> {
    /// Runs `decode` one level deeper. A hand-written type that contains itself other than through
    /// netmsg's boxes and collections needs it, to be held to the [`Limits`](crate::Limits).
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
    /// The message would exceed the limit.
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

    #[inline]
    pub(crate) fn max_memory(&self) -> usize {
        self.limits.max_memory
    }

    /// Returns the memory budget that would remain after `claim_memory(bytes)`.
    #[inline]
    pub(crate) fn memory_after(&self, bytes: usize) -> Option<usize> {
        self.memory_left.checked_sub(bytes)
    }

    pub(crate) fn claimed_memory(&self) -> usize {
        self.limits.max_memory - self.memory_left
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

    /// How many of `count` claimed items to reserve now. It is in proportion to the bytes left, and
    /// halves at each level, so that nested lists cannot multiply it.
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
    use crate::Limits;

    #[test]
    fn a_reader_on_the_heap_measures_the_stack_as_under_a_sanitizer() {
        let mut reader = Box::new(Reader::new(&[7], Limits::new()));
        assert_eq!(reader.read::<Box<Box<u8>>>(), Ok(Box::new(Box::new(7))));
    }
}
