//! Where states can be lost, each has a number, and names the state that it builds on.

use alloc::vec::Vec;

use super::NUMBERED;

#[derive(Clone, Copy)]
pub struct Numbered {
    /// It counts the states of one slot, and wraps around.
    pub number: u32,
    /// The number less the baseline's, or 0 for a state that has no baseline.
    pub back: u8,
}

impl Numbered {
    /// Returns the number of a frame's body, if it has one, and the body without it.
    pub fn split(body: &[u8]) -> (Option<Self>, &[u8]) {
        match *body {
            [NUMBERED, a, b, c, d, back, ref state @ ..] => {
                (Some(Self { number: u32::from_le_bytes([a, b, c, d]), back }), state)
            }
            _ => (None, body),
        }
    }

    /// The opposite of `split`.
    pub fn join(self, state: &[u8]) -> Vec<u8> {
        [&[NUMBERED][..], &self.number.to_le_bytes(), &[self.back], state].concat()
    }

    pub(super) fn baseline(self) -> Option<u32> {
        (self.back > 0).then(|| self.number.wrapping_sub(self.back.into()))
    }
}
