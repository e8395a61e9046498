//! Writes a decoded value as bytes again.

use std::net::IpAddr;

use super::compact::{quantize, zigzag};
use super::decode::DELTA_COUNT;
use super::{Data, Node, Value};
use crate::model::{Endian, Int, IntEncoding, Len, TextEncoding, Type};

impl Node<'_> {
    /// The bytes that derived code would write for this value. Maps and sets keep the order in
    /// which they were read.
    pub fn encode(&self) -> Vec<u8> {
        Encoder::run(self, false)
    }

    /// Bytes that are equal exactly when the values are: maps and sets are sorted.
    pub(super) fn identity(&self) -> Vec<u8> {
        Encoder::run(self, true)
    }
}

#[derive(Default)]
pub(super) struct Encoder {
    pub(super) out: Vec<u8>,
    sorts: bool,
}

impl Encoder {
    fn run(node: &Node<'_>, sorts: bool) -> Vec<u8> {
        let mut encoder = Self { out: Vec::new(), sorts };
        encoder.node(node);
        encoder.out
    }

    fn node(&mut self, node: &Node<'_>) {
        match (node.ty, &node.value) {
            (_, Value::Data(data)) => self.data(data),
            (Some(ty), Value::Items(items)) => self.items(ty, items),
            (Some(_), Value::Option(Some(inner)) | Value::Result(Ok(inner))) => {
                self.flagged(true, inner);
            }
            (Some(_), Value::Result(Err(inner))) => self.flagged(false, inner),
            (Some(ty), leaf) => self.leaf(ty, leaf),
            (None, _) => node.children().for_each(|(_, part)| self.node(part)),
        }
    }

    /// Writes a value that holds no other.
    fn leaf(&mut self, ty: &Type, value: &Value<'_>) {
        match (ty, value) {
            (Type::Bool, &Value::Bool(value)) => self.out.push(value.into()),
            (&Type::Char(endian), &Value::Char(value)) => self.fixed(value.into(), 4, endian),
            (&(Type::Int(int) | Type::NonZero(int)), &Value::Signed(value)) => self.int(int, value),
            (&(Type::Int(int) | Type::NonZero(int)), &Value::Unsigned(value)) => {
                self.int(int, value as i128);
            }
            (&Type::F32(endian), Value::F32(value)) => {
                self.fixed(value.to_bits().into(), 4, endian);
            }
            (&Type::F64(endian), Value::F64(value)) => {
                self.fixed(value.to_bits().into(), 8, endian);
            }
            (&Type::Quantized(range), &Value::F32(value)) => {
                self.fixed(quantize(range, value).into(), range.width(), Endian::Little);
            }
            (Type::SmallestThree(_), Value::Rotation { bits, .. }) => {
                self.out.extend(bits.to_le_bytes());
            }
            (Type::Duration, Value::Duration(value)) => {
                self.out.extend(value.as_secs().to_le_bytes());
                self.out.extend(value.subsec_nanos().to_le_bytes());
            }
            (Type::IpAddr, &Value::IpAddr(ip)) => self.ip(ip),
            (Type::SocketAddr, Value::SocketAddr(address)) => {
                self.ip(address.ip());
                self.out.extend(address.port().to_le_bytes());
            }
            (Type::Uuid, Value::Uuid(uuid)) => self.out.extend(uuid.as_bytes()),
            (Type::String { encoding, count }, Value::Text(text)) => {
                self.text(*encoding, count.len, text);
            }
            (Type::List { count, .. }, Value::Bytes(bytes)) => self.bytes(count.len, bytes),
            (Type::Array { .. }, Value::Bytes(bytes)) => self.out.extend(bytes),
            (Type::Delta(_), Value::Delta(bytes)) => self.bytes(DELTA_COUNT.len, bytes),
            (Type::Option(_), Value::Option(None)) => self.out.push(0),
            // The types are listed so that a new one does not compile until it is handled.
            (Type::Unit | Type::Bool | Type::Char(_) | Type::Int(_) | Type::NonZero(_), _)
            | (Type::F32(_) | Type::F64(_) | Type::Quantized(_) | Type::SmallestThree(_), _)
            | (Type::Duration | Type::IpAddr | Type::SocketAddr | Type::Uuid, _)
            | (Type::Vector { .. } | Type::Quat(_) | Type::Array { .. } | Type::Tuple(_), _)
            | (Type::String { .. } | Type::List { .. } | Type::Map { .. } | Type::Delta(_), _)
            | (Type::Option(_) | Type::Result { .. } | Type::Named(_), _)
            | (Type::Box(_) | Type::Opaque(_), _) => {
                unreachable!("{value:?} is not a value of {ty:?}")
            }
        }
    }

    pub(super) fn fixed(&mut self, bits: u128, width: usize, endian: Endian) {
        match endian {
            Endian::Little => self.out.extend(&bits.to_le_bytes()[..width]),
            Endian::Big => self.out.extend(&bits.to_be_bytes()[16 - width..]),
        }
    }

    fn varint(&mut self, mut value: u128) {
        while value >= 0x80 {
            self.out.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.out.push(value as u8);
    }

    /// A `u128` is given as the `i128` with the same bits.
    pub(super) fn int(&mut self, int: Int, value: i128) {
        match int.encoding {
            IntEncoding::Fixed(endian) => self.fixed(value as u128, int.width, endian),
            IntEncoding::Varint if int.is_signed => self.varint(zigzag(value)),
            IntEncoding::Varint => self.varint(value as u128),
        }
    }

    fn ip(&mut self, ip: IpAddr) {
        match ip {
            IpAddr::V4(ip) => self.out.extend([4].into_iter().chain(ip.octets())),
            IpAddr::V6(ip) => self.out.extend([6].into_iter().chain(ip.octets())),
        }
    }

    pub(super) fn count(&mut self, len: Len, count: usize) {
        if len == Len::Varint {
            return self.varint(count as u128);
        }
        let endian = if len.is_big_endian() { Endian::Big } else { Endian::Little };
        self.fixed(count as u128 + u128::from(len.is_plus_one()), len.width(), endian);
    }

    fn bytes(&mut self, len: Len, bytes: &[u8]) {
        self.count(len, bytes.len());
        self.out.extend(bytes);
    }

    fn text(&mut self, encoding: TextEncoding, len: Len, text: &str) {
        match encoding {
            TextEncoding::Utf8 => self.bytes(len, text.as_bytes()),
            TextEncoding::Utf16 => {
                self.bytes(len, &Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
            }
        }
    }

    fn flagged(&mut self, flag: bool, inner: &Node<'_>) {
        self.out.push(flag.into());
        self.node(inner);
    }

    fn items(&mut self, ty: &Type, items: &[Node<'_>]) {
        if let Some(count) = ty.outer_count() {
            self.count(count.len, items.len());
        }
        if self.sorts && ty.is_unordered() {
            let mut sorted: Vec<_> = items.iter().map(Node::identity).collect();
            sorted.sort();
            return self.out.extend(sorted.concat());
        }
        items.iter().for_each(|item| self.node(item));
    }

    fn data(&mut self, data: &Data<'_>) {
        let start = self.out.len();
        if let Some((def, tag)) = data.def.as_enum().zip(data.tag) {
            self.int(def.tag, tag.value);
        }
        data.fields.iter().for_each(|field| self.node(field));
        if data.keeps_left_over() {
            self.out.extend(&data.left_over);
        }
        if let Some(len) = data.def.sized {
            let contents = self.out.split_off(start);
            self.bytes(len, &contents);
        }
    }
}
