//! Writes types and counts for people, much as Rust spells them.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::{
    Endian, Int, IntEncoding, Len, ListKind, Protocol, Quantized, Rotation, TextEncoding, Type,
    TypeId,
};

impl Protocol {
    /// A type with its encodings, but without its counts.
    pub fn spell(&self, ty: &Type) -> String {
        ty.spell_with(&|id| &self[id].name)
    }

    /// A type as a program declares it.
    pub fn spell_plain(&self, ty: &Type) -> String {
        let without_namespace = |name: &'_ str| {
            name.split('<').next().and_then(|it| it.rfind('.')).map_or(0, |dot| dot + 1)
        };
        ty.spell(&|id| &self[id].name[without_namespace(&self[id].name)..], false)
    }
}

type Names<'a, 'p> = &'a dyn Fn(TypeId) -> &'p str;

impl Type {
    pub(crate) fn spell_with(&self, names: Names<'_, '_>) -> String {
        self.spell(names, true)
    }

    fn spell(&self, names: Names<'_, '_>, has_encodings: bool) -> String {
        let inner = |inner: &Self| inner.spell(names, has_encodings);
        let encoded = |key: &str, name: &str| prefixed(if has_encodings { key } else { "" }, name);
        let int = |int: &Int| encoded(int.key(), &int.to_string());
        let sorted = if has_encodings { "" } else { "BTree" };
        match self {
            Self::Unit => "()".into(),
            Self::Bool => "bool".into(),
            Self::Char(endian) => encoded(endian.key(), "char"),
            Self::Int(number) => int(number),
            Self::NonZero(number) => format!("NonZero<{}>", int(number)),
            Self::F32(endian) => encoded(endian.key(), "f32"),
            Self::F64(endian) => encoded(endian.key(), "f64"),
            Self::Quantized(Quantized { lo, hi, steps }) => {
                let [min, max] = [lo, hi].map(|end| f64::from(*end) / f64::from(*steps));
                encoded(&format!("quantize(min = {min}, max = {max}, steps = {steps})"), "f32")
            }
            Self::Vector { item, count } if inner(item) == "f32" => format!("Vec{count}"),
            Self::Vector { item, count } => format!("Vec{count}<{}>", inner(item)),
            Self::Quat(endian) => encoded(endian.key(), "Quat"),
            Self::SmallestThree(Rotation::Quat) => encoded("smallest_three", "Quat"),
            Self::SmallestThree(Rotation::Array) => encoded("smallest_three", "[f32; 4]"),
            Self::String { encoding: TextEncoding::Utf8, .. } => "String".into(),
            Self::String { encoding: TextEncoding::Utf16, .. } => encoded("utf16", "String"),
            Self::List { item, kind: ListKind::Set, .. } => format!("{sorted}Set<{}>", inner(item)),
            Self::List { item, .. } => format!("Vec<{}>", inner(item)),
            Self::Map { key, value, .. } => {
                format!("{sorted}Map<{}, {}>", inner(key), inner(value))
            }
            Self::Array { item, count } => format!("[{}; {count}]", inner(item)),
            Self::Tuple(items) => {
                format!("({})", Vec::from_iter(items.iter().map(inner)).join(", "))
            }
            Self::Option(value) => format!("Option<{}>", inner(value)),
            Self::Result { ok, err } => format!("Result<{}, {}>", inner(ok), inner(err)),
            Self::Box(value) => format!("Box<{}>", inner(value)),
            Self::Opaque(value) => encoded("hand-written", &inner(value)),
            Self::Duration | Self::IpAddr | Self::SocketAddr | Self::Uuid => format!("{self:?}"),
            Self::Delta(state) => format!("Delta<{}>", inner(state)),
            Self::Named(id) => names(*id).into(),
        }
    }
}

impl Endian {
    /// The attribute that chooses it, if it needs one.
    fn key(self) -> &'static str {
        if self == Self::Big { "big_endian" } else { "" }
    }
}

impl Int {
    fn key(self) -> &'static str {
        match self.encoding {
            IntEncoding::Fixed(endian) => endian.key(),
            IntEncoding::Varint => "varint",
        }
    }

    /// The integer with its encoding.
    pub fn spell(self) -> String {
        prefixed(self.key(), &self.to_string())
    }
}

impl Len {
    /// The count with its byte order.
    pub fn spell(self) -> String {
        let endian = if self.is_big_endian() { Endian::Big } else { Endian::Little };
        if self == Self::Rest {
            "none (`rest`)".into()
        } else {
            prefixed(endian.key(), self.name())
        }
    }
}

fn prefixed(key: &str, name: &str) -> String {
    if key.is_empty() { name.into() } else { format!("{key} {name}") }
}
