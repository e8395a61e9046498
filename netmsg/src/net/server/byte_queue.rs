use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;
use std::io::IoSlice;

use bytes::{Buf, Bytes};

/// Bytes for one client. Small frames are packed together, so that the count of bytes is close to
/// the memory they take; large broadcasts are shared. It holds no memory when it is empty.
#[derive(Default)]
pub(super) struct ByteQueue {
    chunks: VecDeque<Bytes>,
    bytes_in_chunks: usize,
    /// Follows the chunks. Frames are appended to it.
    pub(super) tail: Vec<u8>,
}

impl ByteQueue {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.bytes_in_chunks + self.tail.len()
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(super) fn push_shared(&mut self, chunk: Bytes) {
        self.seal_tail();
        self.push_chunk(chunk);
    }

    pub(super) fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else {
            other.chunks.into_iter().for_each(|chunk| self.push_shared(chunk));
            self.tail.extend_from_slice(&other.tail);
        }
    }

    /// Puts the front of the queue in `slices`, and gives how many of them it took.
    pub(super) fn front<'a>(&'a self, slices: &mut [IoSlice<'a>]) -> usize {
        let parts = self.chunks.iter().map(|chunk| &chunk[..]).chain([&self.tail[..]]);
        slices.iter_mut().zip(parts).map(|(slice, part)| *slice = IoSlice::new(part)).count()
    }

    pub(super) fn advance(&mut self, mut count: usize) {
        if count == self.len() {
            *self = Self::default();
            return;
        }
        if count > self.bytes_in_chunks {
            self.seal_tail();
        }
        self.bytes_in_chunks -= count;
        while let Some(chunk) = self.chunks.front_mut() {
            if count < chunk.len() {
                return chunk.advance(count);
            }
            count -= chunk.len();
            self.chunks.pop_front();
        }
    }

    fn seal_tail(&mut self) {
        if !self.tail.is_empty() {
            let tail = mem::take(&mut self.tail);
            self.push_chunk(tail.into());
        }
    }

    fn push_chunk(&mut self, chunk: Bytes) {
        self.bytes_in_chunks += chunk.len();
        self.chunks.push_back(chunk);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_leave_in_the_order_they_came() {
        let mut rng = fastrand::Rng::with_seed(4);
        let (mut queue, mut model) = (ByteQueue::default(), Vec::new());
        for _ in 0..5_000 {
            let mut batch = ByteQueue::default();
            for _ in 0..rng.usize(..3) {
                let bytes: Vec<u8> = (0..rng.usize(1..9)).map(|_| rng.u8(..)).collect();
                model.extend(&bytes);
                if rng.bool() { batch.push_shared(bytes.into()) } else { batch.tail.extend(bytes) }
            }
            queue.append(batch);
            let mut slices = [IoSlice::new(&[]); 4];
            let used = queue.front(&mut slices);
            let front: Vec<u8> = slices[..used].iter().flat_map(|slice| slice.to_vec()).collect();
            assert!(model.starts_with(&front) && front.is_empty() == model.is_empty());
            let count = rng.usize(..=front.len());
            queue.advance(count);
            model.drain(..count);
            assert_eq!(queue.len(), model.len());
        }
    }
}
