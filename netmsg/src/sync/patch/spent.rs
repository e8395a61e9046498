//! Notes which value each bit was spent on, for `netmsg decode --sizes`.

use alloc::vec::Vec;

use super::{OpenCount, Patcher};

/// The bits of one value, which has this place in the new state's ordinary encoding.
#[derive(Clone, Copy)]
pub struct Spent {
    pub at: u32,
    pub bits: u32,
}

pub(super) struct Ledger<'a> {
    entries: &'a mut Vec<Spent>,
    /// How many bits have been accounted for.
    position: u64,
}

impl Ledger<'_> {
    /// A count has changed its length, which moves the values after it.
    pub(super) fn shift(&mut self, count: &OpenCount, growth: u32) {
        let inside =
            self.entries.iter_mut().rev().take_while(|spent| spent.at as usize >= count.start);
        inside
            .filter(|spent| spent.at as usize >= count.end)
            .for_each(|spent| spent.at = spent.at.wrapping_add(growth));
    }
}

impl<'a> Patcher<'a> {
    pub(in crate::sync) fn noting(mut self, entries: Option<&'a mut Vec<Spent>>) -> Self {
        self.ledger = entries.map(|entries| Ledger { entries, position: self.bits.position() });
        self
    }

    /// The bits since the last call were spent on the value at `at`.
    #[inline]
    pub(super) fn spend_on(&mut self, at: usize) {
        if let Some(Ledger { entries, position }) = &mut self.ledger {
            let bits =
                (self.bits.position() - core::mem::replace(position, self.bits.position())) as u32;
            entries.extend((bits > 0).then_some(Spent { at: at as u32, bits }));
        }
    }

    /// The bits since the last call belong to no one value.
    #[inline]
    pub(super) fn spend_on_none(&mut self) {
        self.ledger.iter_mut().for_each(|ledger| ledger.position = self.bits.position());
    }
}
