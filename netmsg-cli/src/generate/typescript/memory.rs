//! What values count as against the memory limit.
//!
//! The figures follow Rust's `size_of`, without padding, so that both ends refuse about the same
//! messages. Values with no bytes cost more than in Rust, because JavaScript allocates them.

use anyhow::{Result, ensure};
use netmsg::Limits;

use crate::model::{Field, Protocol, Type};

const POINTER: usize = 8;
const COLLECTION: usize = 3 * POINTER;
const EMPTY_VALUE: usize = 16;

/// A hash table or tree has up to this many slots for each entry.
const SLOTS_PER_ENTRY: usize = 3;
const OVERHEAD_PER_SLOT: usize = 2;

pub struct Memory {
    /// By the index of the type.
    types: Vec<usize>,
}

impl Memory {
    /// Measures every type, and refuses one whose single value is over the default limit.
    pub fn of(protocol: &Protocol) -> Result<Self> {
        let mut memory = Self { types: vec![0; protocol.types.len()] };
        for id in protocol.by_value_order() {
            let def = &protocol[id];
            let of_fields = |fields: &[Field]| memory.of_all(fields.iter().map(|field| &field.ty));
            memory.types[id.index()] = match def.as_enum() {
                Some(it) if !it.has_fields() => it.tag.width,
                Some(_) | None => def.field_lists().into_iter().map(of_fields).max().unwrap_or(0),
            };
        }
        let limit = Limits::DEFAULT_MAX_MEMORY;
        for def in &protocol.types {
            let mut parts = def.fields().flat_map(|field| field.ty.parts());
            ensure!(
                memory.types[def.id.index()] <= limit
                    && parts.all(|ty| memory.of_value(ty) <= limit),
                "type `{}`: one value takes more than the {limit} bytes of memory that a message may",
                def.name
            );
        }
        Ok(memory)
    }

    /// The memory of one value, without what its strings, boxes and collections hold.
    pub fn of_value(&self, ty: &Type) -> usize {
        match ty {
            Type::Unit => EMPTY_VALUE,
            Type::Bool => 1,
            Type::Int(int) | Type::NonZero(int) => int.width,
            Type::Char(_) | Type::F32(_) | Type::Quantized(_) => 4,
            Type::F64(_) => 8,
            Type::Quat(_) | Type::SmallestThree(_) | Type::Duration | Type::Uuid => 16,
            Type::IpAddr => 17,
            Type::SocketAddr => 32,
            Type::String { .. } | Type::List { .. } | Type::Map { .. } | Type::Delta(_) => {
                COLLECTION
            }
            Type::Array { count: 0, .. } => EMPTY_VALUE,
            Type::Vector { item, count } | Type::Array { item, count } => {
                self.of_value(item).saturating_mul(*count)
            }
            Type::Tuple(items) => self.of_all(items),
            Type::Option(inner) | Type::Opaque(inner) => self.of_value(inner),
            Type::Result { ok, err } => self.of_value(ok).max(self.of_value(err)),
            Type::Box(_) => POINTER,
            Type::Named(id) => self.types[id.index()],
        }
    }

    fn of_all<'t>(&self, parts: impl IntoIterator<Item = &'t Type>) -> usize {
        let sizes = parts.into_iter().map(|part| self.of_value(part));
        sizes.reduce(usize::saturating_add).unwrap_or(EMPTY_VALUE)
    }

    /// The memory of one item of a list. One with no bytes costs more, which bounds the time.
    pub fn of_item(&self, protocol: &Protocol, item: &Type) -> usize {
        let least = if protocol.size(item).min == 0 { Limits::EMPTY_ITEM_COST } else { 0 };
        self.of_value(item).max(least)
    }

    /// The memory of one entry of a map or set.
    pub fn of_entry(&self, parts: &[&Type]) -> usize {
        SLOTS_PER_ENTRY * (self.of_all(parts.iter().copied()) + OVERHEAD_PER_SLOT)
    }
}
