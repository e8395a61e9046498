//! Writes random values, with none of the command's code. It favours the ends of every range.

use fastrand::Rng;
use netmsg_cli::model::{
    Count, Endian, Int, IntEncoding, Len, Protocol, TextEncoding, Type, TypeDef, TypeShape,
};

pub struct Writer<'a> {
    protocol: &'a Protocol,
    rng: &'a mut Rng,
    /// Whether it sends tags that an `unknown` variant holds.
    sends_unknown: bool,
    /// How many more values it writes freely. Below 0 it keeps them small, so that trees end.
    room: isize,
}

impl<'a> Writer<'a> {
    pub fn new(protocol: &'a Protocol, rng: &'a mut Rng, sends_unknown: bool) -> Self {
        Self { protocol, rng, sends_unknown, room: 60 }
    }

    pub fn default_value(protocol: &Protocol, ty: &Type, seed: u64) -> Vec<u8> {
        let room = if ty.outer_count().is_some() { 2 } else { 0 };
        Writer { protocol, rng: &mut Rng::with_seed(seed), sends_unknown: false, room }.value(ty)
    }

    /// A value of a struct or enum. It may be invalid, such as a set with a repeated item.
    pub fn data(&mut self, def: &TypeDef) -> Vec<u8> {
        let (mut bytes, fields) = match &def.shape {
            TypeShape::Struct(fields) => (Vec::new(), &fields[..]),
            TypeShape::Enum(def) => match &def.unknown {
                Some(unknown) if self.sends_unknown && self.rng.u8(..3) == 0 => {
                    let tag = self.rng.choice([50, u128::MAX]).unwrap();
                    let kept = if unknown.keeps_bytes { self.rng.usize(..6) } else { 0 };
                    ([number(def.tag, tag), self.noise(kept)].concat(), &[][..])
                }
                _ => {
                    let smallest = def.variants.iter().min_by_key(|it| it.fields.len());
                    let variant =
                        if self.room > 0 { self.rng.choice(&def.variants) } else { smallest };
                    let variant = variant.unwrap();
                    (number(def.tag, variant.tag as u128), &variant.fields[..])
                }
            },
        };
        fields.iter().for_each(|field| bytes.extend(self.value(&field.ty)));
        def.sized.map_or(bytes.clone(), |len| [count(len, bytes.len()), bytes].concat())
    }

    fn value(&mut self, ty: &Type) -> Vec<u8> {
        self.room -= 1;
        match ty {
            // A tree that has still not ended is cut off, which makes the value invalid.
            _ if self.room < -300 => Vec::new(),
            Type::Unit => Vec::new(),
            Type::Bool => vec![self.rng.bool().into()],
            Type::Char(endian) => ordered(*endian, 4, u32::from(self.rng.char(..)).into()),
            Type::Int(int) => self.integer(*int, 0),
            Type::NonZero(int) => self.integer(*int, 1),
            Type::F32(endian) if self.rng.bool() => {
                ordered(*endian, 4, self.plain_float().to_bits().into())
            }
            Type::F64(endian) if self.rng.bool() => {
                ordered(*endian, 8, f64::from(self.plain_float()).to_bits().into())
            }
            Type::Quat(endian) if self.rng.bool() => {
                [0.6f32, 0.0, -0.8, 0.0].map(|it| ordered(*endian, 4, it.to_bits().into())).concat()
            }
            Type::F32(_) => self.noise(4),
            Type::F64(_) => self.noise(8),
            Type::Quat(_) | Type::Uuid => self.noise(16),
            Type::Quantized(range) => {
                let steps = self.rng.choice([0, 1, range.span()]).unwrap();
                ordered(Endian::Little, range.width(), steps.into())
            }
            Type::SmallestThree(_) => (self.rng.u32(..) & !0x0010_0401).to_le_bytes().into(),
            Type::String { encoding, count: limit } => {
                let units: [&[u8]; 2] = match encoding {
                    TextEncoding::Utf16 => [b"a\0", b"\x2d\x4e"],
                    TextEncoding::Utf8 => [b"a", "é".as_bytes()],
                };
                let unit = units[usize::from(self.rng.u8(..4) == 0)];
                let text = unit.repeat(self.length(*limit, true) / unit.len());
                [count(limit.len, text.len()), text].concat()
            }
            Type::List { count, .. } | Type::Map { count, .. } => {
                self.collection(*count, &ty.children())
            }
            Type::Vector { item, count } | Type::Array { item, count } => {
                (0..*count).flat_map(|_| self.value(item)).collect()
            }
            Type::Tuple(items) => items.iter().flat_map(|item| self.value(item)).collect(),
            Type::Option(inner) if self.room > 0 && self.rng.u8(..3) > 0 => {
                [vec![1], self.value(inner)].concat()
            }
            Type::Option(_) => vec![0],
            Type::Result { ok, .. } if self.rng.bool() => [vec![1], self.value(ok)].concat(),
            Type::Result { err, .. } => [vec![0], self.value(err)].concat(),
            Type::Box(inner) | Type::Opaque(inner) => self.value(inner),
            Type::Duration => {
                [self.noise(8), self.rng.u32(..1_000_000_000).to_le_bytes().into()].concat()
            }
            Type::IpAddr if self.rng.bool() => [vec![4], self.noise(4)].concat(),
            Type::IpAddr => [vec![6], self.noise(16)].concat(),
            Type::SocketAddr => [self.value(&Type::IpAddr), self.noise(2)].concat(),
            // The codec leaves these bytes alone, so here they are the state's ordinary bytes.
            Type::Delta(state) => {
                let bytes = self.value(state);
                [count(Len::Varint, bytes.len()), bytes].concat()
            }
            Type::Named(id) => self.data(&self.protocol[*id]),
        }
    }

    fn noise(&mut self, len: usize) -> Vec<u8> {
        (0..len).map(|_| self.rng.u8(..)).collect()
    }

    fn plain_float(&mut self) -> f32 {
        self.rng.choice([0.0, -0.0, 1.0, 1.04, 1.05, -0.9, -9.0, 10.0, 30.1, 100.0, 256.0]).unwrap()
    }

    fn integer(&mut self, int: Int, smallest: u128) -> Vec<u8> {
        let any = self.rng.u128(1..=int.max());
        let lowest = if int.is_signed { int.min() as u128 } else { smallest };
        number(int, self.rng.choice([smallest, lowest, int.max(), any, 7]).unwrap())
    }

    fn length(&mut self, count: Count, may_be_long: bool) -> usize {
        let lengths = if may_be_long { &[0, 1, 2, 4, 128, 130, 258][..] } else { &[0, 1, 2, 2, 4] };
        if self.room <= 0 { 0 } else { count.limit().min(*self.rng.choice(lengths).unwrap()) }
    }

    /// Each part of an item may repeat that of the item before, to test the rules on repeats.
    fn collection(&mut self, limit: Count, item: &[&Type]) -> Vec<u8> {
        let may_be_long = self.rng.u8(..8) == 0;
        let length = self.length(limit, may_be_long);
        let (mut bytes, mut parts) = (count(limit.len, length), vec![None; item.len()]);
        for _ in 0..length {
            for (ty, part) in item.iter().zip(&mut parts) {
                part.take_if(|_| self.rng.u8(..5) > 0);
                bytes.extend_from_slice(part.get_or_insert_with(|| self.value(ty)));
            }
        }
        bytes
    }
}

pub fn ordered(endian: Endian, width: usize, bits: u128) -> Vec<u8> {
    match endian {
        Endian::Little => bits.to_le_bytes()[..width].into(),
        Endian::Big => bits.to_be_bytes()[16 - width..].into(),
    }
}

fn varint(bits: u128) -> Vec<u8> {
    if bits < 0x80 {
        vec![bits as u8]
    } else {
        [vec![bits as u8 | 0x80], varint(bits >> 7)].concat()
    }
}

/// `bits` is the value in two's complement.
pub fn number(int: Int, bits: u128) -> Vec<u8> {
    match int.encoding {
        IntEncoding::Fixed(endian) => ordered(endian, int.width, bits),
        IntEncoding::Varint if int.is_signed => varint(bits << 1 ^ (bits as i128 >> 127) as u128),
        IntEncoding::Varint => varint(bits),
    }
}

pub fn count(len: Len, count: usize) -> Vec<u8> {
    let endian = if len.is_big_endian() { Endian::Big } else { Endian::Little };
    let count = count as u128 + u128::from(len.is_plus_one());
    if len == Len::Varint { varint(count) } else { ordered(endian, len.width(), count) }
}
