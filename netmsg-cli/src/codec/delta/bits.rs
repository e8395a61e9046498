//! Reads the codes that a delta is made of. Bits fill each byte from its lowest.

use crate::codec::Fault;
use crate::codec::compact::unzigzag;
use crate::codec::decode::Decoded;

/// The order of the Exp-Golomb code for lengths in bytes and for narrow differences.
const SMALL_ORDER: usize = 3;

/// The width from which a difference is sent with its bit length, and not as Exp-Golomb.
const WIDE: usize = 32;

pub(super) struct Bits<'b> {
    bytes: &'b [u8],
    /// Counted in bits.
    position: usize,
}

impl<'b> Bits<'b> {
    pub(super) fn new(bytes: &'b [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub(super) fn fault<'p>(&self, reason: impl std::fmt::Display) -> Fault<'p> {
        Fault::at(self.position / 8, reason)
    }

    fn remaining(&self) -> usize {
        8 * self.bytes.len() - self.position
    }

    /// Checks that at least `len` bits are left.
    pub(super) fn require<'p>(&self, len: usize) -> Decoded<'p, ()> {
        if len > self.remaining() { Err(self.fault("the delta is cut short")) } else { Ok(()) }
    }

    /// Reads a number of up to 128 bits.
    pub(super) fn take<'p>(&mut self, width: usize) -> Decoded<'p, u128> {
        self.require(width)?;
        let start = self.position;
        self.position += width;
        let bit = |at: usize| u128::from(self.bytes[at / 8] >> (at % 8) & 1);
        Ok((start..self.position).rfold(0, |value, at| value << 1 | bit(at)))
    }

    pub(super) fn flag<'p>(&mut self) -> Decoded<'p, bool> {
        Ok(self.take(1)? == 1)
    }

    fn exp_golomb<'p>(&mut self, order: usize) -> Decoded<'p, u32> {
        const TOO_LARGE: &str = "a number in the delta does not fit in 32 bits";
        let mut width = order;
        while !self.flag()? {
            width += 1;
            if width > 32 {
                return Err(self.fault(TOO_LARGE));
            }
        }
        let value = (1 << width | self.take(width)?) - (1 << order);
        value.try_into().map_err(|_| self.fault(TOO_LARGE))
    }

    pub(super) fn count<'p>(&mut self) -> Decoded<'p, usize> {
        Ok(self.exp_golomb(0)? as usize)
    }

    /// Reads a length, and that many bytes.
    pub(super) fn counted_bytes<'p>(&mut self) -> Decoded<'p, Vec<u8>> {
        let len = self.exp_golomb(SMALL_ORDER)? as usize;
        self.require(len.saturating_mul(8))?;
        (0..len).map(|_| Ok(self.take(8)? as u8)).collect()
    }

    /// Reads a difference, and adds it to `old`, a number of `width` bits.
    pub(super) fn add_difference<'p>(&mut self, old: u128, width: usize) -> Decoded<'p, u128> {
        let mask = u128::MAX >> (128 - width);
        let zigzag = if width < WIDE {
            self.exp_golomb(SMALL_ORDER)?.into()
        } else {
            match self.take(width.ilog2() as usize)? as usize {
                0 => self.take(1)?,
                top_bit => 1 << top_bit | self.take(top_bit)?,
            }
        };
        if zigzag > mask {
            return Err(self.fault(format_args!("a difference does not fit in {width} bits")));
        }
        Ok(old.wrapping_add_signed(unzigzag(zigzag)) & mask)
    }

    /// Checks that only the zeros which pad the last byte are left.
    pub(super) fn expect_end<'p>(&mut self) -> Decoded<'p, ()> {
        if self.remaining() >= 8 || self.take(self.remaining())? != 0 {
            return Err(self.fault("bits are left over in the delta"));
        }
        Ok(())
    }
}
