//! Decodes the types that hold no other type: numbers, addresses and the like.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use uuid::Uuid;

use super::compact::{dequantize, unpack_rotation, unzigzag};
use super::decode::{Decoded, Decoder};
use super::{Fault, Value};
use crate::model::{Endian, Int, IntEncoding, Quantized};

const NANOS_PER_SECOND: u32 = 1_000_000_000;

impl<'p> Decoder<'p, '_> {
    pub(super) fn unsigned(&mut self, width: usize, endian: Endian) -> Decoded<'p, u128> {
        let mut bytes = [0; 16];
        bytes[..width].copy_from_slice(self.take(width, self.position)?);
        if endian == Endian::Big {
            bytes[..width].reverse();
        }
        Ok(u128::from_le_bytes(bytes))
    }

    pub(super) fn signed(&mut self, width: usize, endian: Endian) -> Decoded<'p, i128> {
        let unused = 128 - 8 * width;
        Ok((self.unsigned(width, endian)? << unused) as i128 >> unused)
    }

    /// Reads a varint whose value must fit in `bits`.
    pub(super) fn varint(&mut self, bits: usize) -> Decoded<'p, u128> {
        let (start, mut value) = (self.position, 0);
        for shift in (0..bits).step_by(7) {
            let Some(byte) = self.bytes.get(self.position) else {
                let left = self.position - start;
                return Err(Fault::truncated(start, left + 1, left));
            };
            self.position += 1;
            value |= u128::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                let too_large =
                    || Fault::at(start, format!("the varint does not fit in {bits} bits"));
                return (value >> bits == 0).then_some(value).ok_or_else(too_large);
            }
        }
        let len = self.position - start;
        Err(Fault::at(start, format_args!("the varint is longer than {len} bytes")))
    }

    /// Reads a `bool`, or the flag of an `Option` or a `Result`.
    pub(super) fn flag(&mut self) -> Decoded<'p, bool> {
        Ok(self.take(1, self.position)? != [0])
    }

    pub(super) fn boolean(&mut self) -> Decoded<'p> {
        self.flag().map(Value::Bool)
    }

    pub(super) fn character(&mut self, endian: Endian) -> Decoded<'p> {
        let (start, code) = (self.position, self.unsigned(4, endian)? as u32);
        let invalid = || Fault::at(start, format_args!("{code:#x} is not a Unicode scalar value"));
        char::from_u32(code).map(Value::Char).ok_or_else(invalid)
    }

    pub(super) fn integer(&mut self, int: Int) -> Decoded<'p> {
        Ok(match (int.encoding, int.is_signed) {
            (IntEncoding::Fixed(endian), true) => Value::Signed(self.signed(int.width, endian)?),
            (IntEncoding::Fixed(endian), false) => {
                Value::Unsigned(self.unsigned(int.width, endian)?)
            }
            (IntEncoding::Varint, true) => Value::Signed(unzigzag(self.varint(int.bits())?)),
            (IntEncoding::Varint, false) => Value::Unsigned(self.varint(int.bits())?),
        })
    }

    pub(super) fn non_zero(&mut self, int: Int) -> Decoded<'p> {
        let (start, value) = (self.position, self.integer(int)?);
        if matches!(value, Value::Signed(0) | Value::Unsigned(0)) {
            return Err(Fault::at(start, "a `NonZero` integer is 0"));
        }
        Ok(value)
    }

    pub(super) fn f32(&mut self, endian: Endian) -> Decoded<'p> {
        Ok(Value::F32(f32::from_bits(self.unsigned(4, endian)? as u32)))
    }

    pub(super) fn f64(&mut self, endian: Endian) -> Decoded<'p> {
        Ok(Value::F64(f64::from_bits(self.unsigned(8, endian)? as u64)))
    }

    pub(super) fn quantized(&mut self, range: Quantized) -> Decoded<'p> {
        let (start, offset) = (self.position, self.unsigned(range.width(), Endian::Little)? as u32);
        Value::from_quantized(range, offset).map_err(|reason| Fault::at(start, reason))
    }

    pub(super) fn smallest_three(&mut self) -> Decoded<'p> {
        let (start, bits) = (self.position, self.unsigned(4, Endian::Little)? as u32);
        Value::from_smallest_three(bits).map_err(|reason| Fault::at(start, reason))
    }

    pub(super) fn duration(&mut self) -> Decoded<'p> {
        let (start, bits) = (self.position, self.unsigned(12, Endian::Little)?);
        let (seconds, nanos) = (bits as u64, (bits >> 64) as u32);
        if nanos >= NANOS_PER_SECOND {
            let reason = format!("a duration's {nanos} nanoseconds are not below one second");
            return Err(Fault::at(start, reason));
        }
        Ok(Value::Duration(Duration::new(seconds, nanos)))
    }

    fn ip(&mut self) -> Decoded<'p, IpAddr> {
        let start = self.position;
        match self.unsigned(1, Endian::Big)? {
            4 => Ok(IpAddr::V4((self.unsigned(4, Endian::Big)? as u32).into())),
            6 => Ok(IpAddr::V6(self.unsigned(16, Endian::Big)?.into())),
            other => Err(Fault::at(start, format_args!("IP version {other} is not 4 or 6"))),
        }
    }

    pub(super) fn ip_addr(&mut self) -> Decoded<'p> {
        self.ip().map(Value::IpAddr)
    }

    pub(super) fn socket_addr(&mut self) -> Decoded<'p> {
        let (ip, port) = (self.ip()?, self.unsigned(2, Endian::Little)? as u16);
        Ok(Value::SocketAddr(SocketAddr::new(ip, port)))
    }

    pub(super) fn uuid(&mut self) -> Decoded<'p> {
        Ok(Value::Uuid(Uuid::from_u128(self.unsigned(16, Endian::Big)?)))
    }
}

/// An error's text becomes the reason in a `Fault`.
impl Value<'_> {
    pub(super) fn from_quantized(range: Quantized, offset: u32) -> Result<Self, String> {
        let invalid = || format!("quantized value {offset} is over the largest, {}", range.span());
        dequantize(range, offset).map(Self::F32).ok_or_else(invalid)
    }

    pub(super) fn from_smallest_three(bits: u32) -> Result<Self, String> {
        let invalid = || "a part of the quaternion is 1023, over the largest, 1022".to_owned();
        Ok(Self::Rotation { bits, xyzw: unpack_rotation(bits).ok_or_else(invalid)? })
    }
}
