//! What values count as against the memory limit, in generated readers.
//!
//! The figures follow Rust's `size_of`, without padding, so that both ends refuse about the same
//! messages. Values with no bytes cost more than in Rust, because other languages allocate them.
//! The C# generator has the sizes of Mono's objects in their place, which are much larger.

use alloc::format;
use alloc::string::String;

use super::{Field, Protocol, Size, Type};
use crate::Limits;

const POINTER: usize = 8;
const COLLECTION: usize = 3 * POINTER;
const EMPTY_VALUE: usize = 16;

/// A hash table or tree has up to this many slots for each entry.
const SLOTS_PER_ENTRY: usize = 3;
const OVERHEAD_PER_SLOT: usize = 2;

impl Protocol {
    /// Fills in each type's `memory`.
    pub(super) fn measure_memory(&mut self) {
        for id in self.by_value_order() {
            let def = &self[id];
            let of_fields =
                |fields: &[Field]| self.total_memory(fields.iter().map(|field| &field.ty));
            self.types[id.index()].memory = match def.as_enum() {
                Some(it) if !it.has_fields() => it.tag.width,
                Some(_) | None => def.field_lists().into_iter().map(of_fields).max().unwrap_or(0),
            };
        }
    }

    /// The memory of one value, without what its strings, boxes and collections hold.
    pub fn memory(&self, ty: &Type) -> usize {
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
                self.memory(item).saturating_mul(*count)
            }
            Type::Tuple(items) => self.total_memory(items),
            Type::Option(inner) | Type::Opaque(inner) => self.memory(inner),
            Type::Result { ok, err } => self.memory(ok).max(self.memory(err)),
            Type::Box(_) => POINTER,
            Type::Named(id) => self[*id].memory,
        }
    }

    fn total_memory<'t>(&self, parts: impl IntoIterator<Item = &'t Type>) -> usize {
        let sizes = parts.into_iter().map(|part| self.memory(part));
        sizes.reduce(usize::saturating_add).unwrap_or(EMPTY_VALUE)
    }

    /// The memory of one item of a list.
    pub fn item_memory(&self, item: &Type) -> usize {
        self.size(item).charge_as_item(self.memory(item))
    }

    /// The memory of one entry of a map or set.
    pub fn entry_memory(&self, parts: &[&Type]) -> usize {
        SLOTS_PER_ENTRY * (self.total_memory(parts.iter().copied()) + OVERHEAD_PER_SLOT)
    }
}

impl Size {
    /// What an item of this size counts as, if it takes `memory`. One with no bytes counts as more,
    /// so that the limit also bounds the time to read many of them.
    pub fn charge_as_item(self, memory: usize) -> usize {
        if self.min == 0 { memory.max(Limits::EMPTY_ITEM_COST) } else { memory }
    }
}

/// Checks the memory of a single value, since no reader could take one that is over the default limit.
///
/// # Errors
/// It is over that limit.
pub fn check_value_memory(memory: usize) -> Result<(), String> {
    let limit = Limits::DEFAULT_MAX_MEMORY;
    if memory > limit {
        return Err(format!(
            "one value takes more than the {limit} bytes of memory that a message may"
        ));
    }
    Ok(())
}
