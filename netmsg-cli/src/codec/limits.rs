//! Bounds on the decoder's own time, memory and stack.
//!
//! The runtime's limits on memory and stack depend on the sizes of Rust types, which a schema does
//! not have. The limits here stand in for them.

use anyhow::ensure;
use netmsg::Limits;

use crate::model::{Protocol, Type};

/// The most values that may be inside one another: six for each level that the runtime allows.
const MAX_NESTING: usize = 600;

/// The most values that a message may hold, beside those that [`VALUES_PER_BYTE`] allows. Without
/// it, types that take no bytes could make any number of values from a short body.
const MAX_VALUES: usize = 1 << 21;
const VALUES_PER_BYTE: usize = 4;

/// The same for a default that a generator asks for. It is lower, since each value becomes code.
const MAX_DEFAULT_VALUES: usize = 4096;
const DEFAULT_VALUES_PER_BYTE: usize = 32;

/// The most values in the states of one message's deltas. It does not grow with the bytes, since a
/// series of short deltas can build a state of any size. Each 16 bytes of a state count as one more.
const MAX_STATE_VALUES: usize = 1 << 22;
const STATE_BYTES_PER_VALUE: usize = 16;

/// How much deeper than [`MAX_NESTING`] a default may nest for each byte read, and how deep at most.
/// A program builds its defaults without decoding them, so the depth limit does not apply to them.
const DEFAULT_NESTING_PER_BYTE: usize = 8;
const MAX_DEFAULT_NESTING: usize = 20_000;

/// What one decoding has used, and may use. Each error is the reason for a fault.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    max_values: usize,
    values: usize,
    empty_items: usize,
}

impl Budget {
    fn new(base: usize, per_byte: usize, len: usize) -> Self {
        let max_values = len.saturating_mul(per_byte).saturating_add(base);
        Self { max_values, values: 0, empty_items: 0 }
    }

    pub(super) fn for_body(len: usize) -> Self {
        Self::new(MAX_VALUES, VALUES_PER_BYTE, len)
    }

    pub(super) fn for_default(len: usize) -> Self {
        Self::new(MAX_DEFAULT_VALUES, DEFAULT_VALUES_PER_BYTE, len)
    }

    pub(super) fn for_states() -> Self {
        Self::new(MAX_STATE_VALUES, 0, 0)
    }

    pub(super) fn spend_bytes(&mut self, state_len: usize) -> Result<(), String> {
        self.spend(state_len / STATE_BYTES_PER_VALUE)
    }

    pub(super) fn spend(&mut self, values: usize) -> Result<(), String> {
        self.values = self.values.saturating_add(values);
        if self.values > self.max_values {
            return Err(format!("holds more than the limit of {} values", self.max_values));
        }
        Ok(())
    }

    pub(super) fn spend_empty_item(&mut self) -> Result<(), String> {
        self.empty_items += 1;
        check_memory(self.empty_items * Limits::EMPTY_ITEM_COST)
    }
}

/// Checks a number of bytes against the runtime's default memory limit.
pub(super) fn check_memory(bytes: usize) -> Result<(), String> {
    let limit = Limits::DEFAULT_MAX_MEMORY;
    if bytes > limit {
        return Err(format!("the message needs more than the memory limit of {limit} bytes"));
    }
    Ok(())
}

/// How deep a decoder is, in the two ways that are limited.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    /// Boxes and collections, as the runtime counts them.
    pub(super) levels: usize,
    /// Values of every kind, each of which takes some of the decoder's stack.
    pub(super) values: usize,
}

impl Depth {
    /// The limit for a body.
    pub(super) const MAX: Self = Self { levels: Limits::DEFAULT_MAX_DEPTH, values: MAX_NESTING };

    /// The limit inside a default of which `position` bytes have been read.
    pub(super) fn max_in_default(position: usize) -> Self {
        let earned = position.saturating_mul(DEFAULT_NESTING_PER_BYTE);
        let max = earned.saturating_add(MAX_NESTING).min(MAX_DEFAULT_NESTING);
        Self { levels: max, values: max }
    }

    pub(super) fn enter_level(&mut self, max: Self) -> Result<(), String> {
        enter(&mut self.levels, max.levels, "levels")
    }

    pub(super) fn enter_value(&mut self, max: Self) -> Result<(), String> {
        enter(&mut self.values, max.values, "values")
    }
}

fn enter(depth: &mut usize, max: usize, unit: &str) -> Result<(), String> {
    if *depth >= max {
        return Err(format!("nests deeper than the limit of {max} {unit}"));
    }
    *depth += 1;
    Ok(())
}

/// The values that a type holds with no box or collection between.
#[derive(Clone, Copy)]
struct Extent {
    height: usize,
    values: usize,
}

impl Extent {
    const LEAF: Self = Self { height: 1, values: 1 };

    fn holding(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::LEAF, |whole, part| Self {
            height: whole.height.max(part.height + 1),
            values: whole.values.saturating_add(part.values),
        })
    }

    /// `named` has the extent of each type that `ty` holds by value.
    fn of(ty: &Type, named: &[Self]) -> Self {
        if let Type::Named(id) = ty {
            return named[id.index()];
        }
        if let Type::Array { item, count } = ty {
            let item = Self::of(item, named);
            return Self::holding([Self { values: item.values.saturating_mul(*count), ..item }]);
        }
        let by_value = ty.children().into_iter().filter(|_| !ty.is_indirect());
        Self::holding(by_value.map(|child| Self::of(child, named)))
    }
}

/// Refuses a protocol with a type that would pass a limit whatever its bytes are.
pub(super) fn check_types(protocol: &Protocol) -> anyhow::Result<()> {
    let mut extents = vec![Extent::LEAF; protocol.types.len()];
    for id in protocol.by_value_order() {
        let (def, name) = (&protocol[id], &protocol[id].name);
        let extent = Extent::holding(def.fields().map(|field| Extent::of(&field.ty, &extents)));
        ensure!(
            extent.height <= MAX_NESTING,
            "type `{name}`: nests deeper than the limit of {MAX_NESTING} types"
        );
        ensure!(
            def.size.fixed_len() != Some(0) || extent.values <= MAX_VALUES,
            "type `{name}`: takes no bytes, yet holds more than the limit of {MAX_VALUES} values"
        );
        extents[id.index()] = extent;
    }
    Ok(())
}
