//! The expression that builds each wire type's codec out of those of the runtime.

use super::Context;
use super::types::is_nullable;
use crate::generate::text::comma_separated;
use crate::model::{
    Count, Endian, Int, IntEncoding, Len, ListKind, Quantized, Rotation, TextEncoding, Type,
    TypeShape,
};

/// Builds codec expressions.
#[derive(Clone, Copy)]
pub struct Codecs<'a> {
    pub cx: &'a Context<'a>,
    /// What goes before each call: the mark for bundlers, or nothing inside a function.
    pub prefix: &'static str,
}

impl Codecs<'_> {
    pub fn of(self, ty: &Type) -> String {
        let protocol = self.cx.protocol;
        match ty {
            Type::Unit => self.call("tuple", []),
            Type::Bool => "$.bool".into(),
            Type::Char(endian) => self.ordered("char", *endian),
            Type::Int(int) => self.int(*int),
            Type::NonZero(int) => self.call("nonZero", [self.int(*int)]),
            Type::F32(endian) => self.ordered("f32", *endian),
            Type::F64(endian) => self.ordered("f64", *endian),
            Type::Quantized(range) => self.call("quantized", range_arguments(*range)),
            Type::Vector { item, count } => self.vector(item, *count),
            Type::Quat(endian) => self.vector(&Type::F32(*endian), 4),
            Type::SmallestThree(Rotation::Array) => "$.smallestThree".into(),
            Type::SmallestThree(Rotation::Quat) => self.call("vec4", ["$.smallestThree".into()]),
            Type::String { encoding, count } => self.text(*encoding, *count),
            Type::List { item, kind: ListKind::Set, count } => {
                let function = if self.cx.is_primitive_key(item) { "set" } else { "distinct" };
                self.collection(function, self.of(item), protocol.entry_memory(&[item]), *count)
            }
            Type::List { item, count, .. } if item.is_byte() => {
                self.call("bytes", count_arguments(*count))
            }
            Type::List { item, count, .. } => {
                let item_memory = protocol.item_memory(item);
                self.collection("list", self.of(item), item_memory, *count)
            }
            Type::Map { key, value, count } => {
                let function = if self.cx.is_primitive_key(key) { "map" } else { "pairs" };
                let entry = self.call("tuple", [self.of(key), self.of(value)]);
                self.collection(function, entry, protocol.entry_memory(&[key, value]), *count)
            }
            Type::Array { item, count } if item.is_byte() => {
                self.call("byteArray", [count.to_string()])
            }
            Type::Array { item, count } => self.array(item, *count),
            Type::Tuple(items) => self.call("tuple", items.iter().map(|item| self.of(item))),
            Type::Option(some) if is_nullable(some) => {
                self.call("option", [self.call("wrapped", [self.of(some)])])
            }
            Type::Option(some) => self.call("option", [self.of(some)]),
            Type::Result { ok, err } => self.call("result", [self.of(ok), self.of(err)]),
            Type::Box(inner) => {
                self.call("boxed", [self.of(inner), protocol.memory(inner).to_string()])
            }
            Type::Opaque(inner) => self.of(inner),
            Type::Duration => "$.duration".into(),
            Type::IpAddr => "$.ipAddr".into(),
            Type::SocketAddr => "$.socketAddr".into(),
            Type::Uuid => "$.uuid".into(),
            Type::Delta(_) => "$.delta".into(),
            Type::Named(id) => self.cx.names.of_codec(*id),
        }
    }

    pub fn int(self, int: Int) -> String {
        match int.encoding {
            IntEncoding::Fixed(endian) => self.ordered(&int.to_string(), endian),
            IntEncoding::Varint => format!("$.var{}", int.to_string().to_uppercase()),
        }
    }

    pub fn call(self, function: &str, arguments: impl IntoIterator<Item = String>) -> String {
        format!("{}$.{function}({})", self.prefix, comma_separated(arguments))
    }

    fn ordered(self, number: &str, endian: Endian) -> String {
        match endian {
            Endian::Little => format!("$.{number}"),
            Endian::Big => self.call("bigEndian", [format!("$.{number}")]),
        }
    }

    fn text(self, encoding: TextEncoding, count: Count) -> String {
        match encoding {
            TextEncoding::Utf8 if count == (Count { len: Len::I32, max: None }) => {
                "$.string".into()
            }
            TextEncoding::Utf8 => self.call("utf8", count_arguments(count)),
            TextEncoding::Utf16 => self.call("utf16", count_arguments(count)),
        }
    }

    fn collection(self, function: &str, item: String, memory: usize, count: Count) -> String {
        self.call(function, [item, memory.to_string()].into_iter().chain(count_arguments(count)))
    }

    fn array(self, item: &Type, count: usize) -> String {
        let function = if matches!(item, Type::Quantized(_)) {
            "quantizedArray"
        } else if self.is_read_as_block(item) {
            "block"
        } else {
            "array"
        };
        self.call(function, [self.of(item), count.to_string()])
    }

    fn vector(self, item: &Type, count: usize) -> String {
        self.call(&format!("vec{count}"), [self.array(item, count)])
    }

    /// Whether Rust reads an array of these items at once, since any bytes are a valid item.
    fn is_read_as_block(self, item: &Type) -> bool {
        let mut pending = vec![item];
        let mut seen = std::collections::HashSet::new();
        while let Some(ty) = pending.pop() {
            if let Type::Vector { item, .. } | Type::Array { item, .. } = ty {
                pending.push(item);
            } else if let Type::Named(id) = ty {
                let TypeShape::Struct(fields) = &self.cx.protocol[*id].shape else { return false };
                if seen.insert(*id) {
                    pending.extend(fields.iter().map(|field| &field.ty));
                }
            } else if !matches!(
                ty,
                Type::Bool | Type::Int(_) | Type::F32(_) | Type::F64(_) | Type::Quat(_)
            ) {
                return false;
            }
        }
        self.cx.protocol.size(item).is_fixed
    }
}

pub fn range_arguments(range: Quantized) -> [String; 3] {
    [range.lo.to_string(), range.hi.to_string(), range.steps.to_string()]
}

/// A count's encoding, and its `max` if that is below what any count can hold.
fn count_arguments(count: Count) -> impl Iterator<Item = String> {
    let max = count.max.and_then(|max| u32::try_from(max).ok());
    [len_codec(count.len).into()].into_iter().chain(max.map(|max| max.to_string()))
}

pub fn len_codec(len: Len) -> &'static str {
    match len {
        Len::U8 => "$.lenU8",
        Len::I16 => "$.lenI16",
        Len::U16 => "$.lenU16",
        Len::I32 => "$.lenI32",
        Len::U32 => "$.lenU32",
        Len::Rest => "$.lenRest",
        Len::I16Be => "$.lenI16Be",
        Len::U16Be => "$.lenU16Be",
        Len::I32Be => "$.lenI32Be",
        Len::U32Be => "$.lenU32Be",
        Len::Varint => "$.lenVarint",
        Len::U16PlusOne => "$.lenU16PlusOne",
        Len::U16PlusOneBe => "$.lenU16PlusOneBe",
    }
}
