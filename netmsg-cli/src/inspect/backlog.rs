/// Bytes that have arrived and are not yet used. Removing them from the front takes amortized
/// constant time for each byte.
#[derive(Default)]
pub(super) struct Backlog {
    buffer: Vec<u8>,
    start: usize,
}

impl Backlog {
    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    pub(super) fn consume(&mut self, len: usize) {
        self.start += len;
        if self.start > self.bytes().len() {
            *self = Self { buffer: self.bytes().to_vec(), start: 0 };
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.buffer.capacity()
    }
}
