//! An `IpAddr` is a byte, 4 or 6, and then its octets. A `SocketAddr` adds a little-endian port; an
//! IPv6 scope and flow label mean nothing to the peer, and are not sent. No style changes either.

use core::net::{IpAddr, SocketAddr};

use super::common::*;

impl Encode for IpAddr {
    #[inline]
    fn encoded_len(&self) -> usize {
        1 + if self.is_ipv4() { 4 } else { 16 }
    }

    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        match self {
            Self::V4(address) => (4u8, address.octets()).encode(writer),
            Self::V6(address) => (6u8, address.octets()).encode(writer),
        }
    }

    #[cfg(feature = "schema")]
    fn describe(_: &mut Describer) -> WireType {
        WireType(Type::IpAddr)
    }
}

impl<'de> Decode<'de> for IpAddr {
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        let start = reader.position();
        match u8::decode(reader)? {
            4 => Ok(Self::from(*reader.take_array::<4>()?)),
            6 => Ok(Self::from(*reader.take_array::<16>()?)),
            other => {
                Err(DecodeError::invalid(start, format_args!("IP version {other} is not 4 or 6")))
            }
        }
    }
}

impl Encode for SocketAddr {
    #[inline]
    fn encoded_len(&self) -> usize {
        self.ip().encoded_len() + size_of::<u16>()
    }

    fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.ip().encode(writer)?;
        self.port().encode(writer)
    }

    #[cfg(feature = "schema")]
    fn describe(_: &mut Describer) -> WireType {
        WireType(Type::SocketAddr)
    }
}

impl<'de> Decode<'de> for SocketAddr {
    fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> {
        Ok(Self::new(reader.read()?, reader.read()?))
    }
}
