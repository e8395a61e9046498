//! What `new` gives for each type, and what a value costs in bytes and in memory.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use netmsg::Limits;

use super::{Decl, Field, Initial, Protocol, Ty, Variant};

// Sizes on a 64-bit Mono.
const REFERENCE: usize = 8;
const OBJECT: usize = 16;
const COLLECTION: usize = 32;
const TABLE: usize = 72;
const TABLE_SLOT: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// The fewest bytes that a value has on the wire.
    pub min_len: usize,
    /// Whether every value has just that many.
    pub is_fixed: bool,
    /// About how much memory a new value takes, with the slot that holds it.
    pub memory: usize,
}

impl Cost {
    const fn fixed(min_len: usize, memory: usize) -> Self {
        Self { min_len, is_fixed: true, memory }
    }

    const fn variable(min_len: usize, memory: usize) -> Self {
        Self { min_len, is_fixed: false, memory }
    }

    fn and(self, other: Self) -> Self {
        Self {
            min_len: self.min_len.saturating_add(other.min_len),
            is_fixed: self.is_fixed && other.is_fixed,
            memory: self.memory.saturating_add(other.memory),
        }
    }
}

impl Protocol<'_> {
    pub fn cost(&self, ty: &Ty) -> Cost {
        match ty {
            Ty::Scalar(scalar) => Cost::fixed(scalar.width, scalar.width.max(1)),
            Ty::Text(prefix) => Cost::variable(prefix.len.width(), REFERENCE),
            Ty::Map(.., prefix) | Ty::List(super::ListKind::Set, _, prefix) => {
                Cost::variable(prefix.len.width(), REFERENCE + TABLE)
            }
            Ty::List(.., prefix) => Cost::variable(prefix.len.width(), REFERENCE + COLLECTION),
            Ty::Array(item, count) => {
                let item = self.cost(item);
                Cost {
                    min_len: item.min_len.saturating_mul(*count),
                    is_fixed: item.is_fixed || *count == 0,
                    memory: item.memory.saturating_mul(*count).saturating_add(COLLECTION),
                }
            }
            Ty::Tuple(items) => {
                items.iter().map(|item| self.cost(item)).fold(Cost::fixed(0, 0), Cost::and)
            }
            Ty::Nullable(some) if some.is_reference() => Cost::variable(1, REFERENCE),
            Ty::Nullable(some) | Ty::Optional(some) => {
                Cost::variable(1, self.cost(some).memory.saturating_add(4))
            }
            Ty::Boxed(held) => self.cost(held),
            Ty::Enum(at) => {
                let width = self.types[*at].tag.map_or(0, |tag| tag.width);
                Cost::fixed(width, width)
            }
            Ty::Class(at) => self.types[*at]
                .initial
                .map_or(Cost::variable(1, REFERENCE + OBJECT), |initial| initial.cost),
        }
    }

    /// The cost of one item of a collection. An item with no bytes costs more, to bound the time.
    pub fn item_cost(&self, parts: &[&Ty], is_hashed: bool) -> Cost {
        let slot = Cost::fixed(0, if is_hashed { TABLE_SLOT } else { 0 });
        let cost = parts.iter().map(|part| self.cost(part)).fold(slot, Cost::and);
        if cost.min_len > 0 {
            return cost;
        }
        Cost::fixed(0, cost.memory.max(Limits::EMPTY_ITEM_COST))
    }

    /// The cost of the object that holds these fields.
    pub fn object_cost(&self, fields: &[Field], has_defaults: bool) -> Cost {
        let of_field = |field: &Field| {
            let cost = self.cost(&field.ty);
            let Some(default) = &field.default else { return cost };
            let held = if has_defaults { default.classes() } else { Vec::new() };
            let held = held.into_iter().map(|at| self.cost(&Ty::Class(at)).memory);
            Cost::variable(0, held.fold(cost.memory, usize::saturating_add))
        };
        fields.iter().map(of_field).fold(Cost::fixed(0, REFERENCE + OBJECT), Cost::and)
    }

    pub(super) fn check_costs(&self, decl: &Decl) -> Result<()> {
        let limit = Limits::DEFAULT_MAX_MEMORY;
        let objects = decl.variants.iter().map(|variant| self.object_cost(&variant.fields, true));
        let parts = decl.fields().flat_map(|field| field.ty.parts()).map(|part| self.cost(part));
        ensure!(
            objects.chain(parts).all(|cost| cost.memory <= limit),
            "one value takes more than the {limit} bytes of memory that a message may"
        );
        Ok(())
    }

    /// Gives each type the first variant that can be built from types that have theirs already.
    pub(super) fn find_initial_values(&mut self) {
        self.settle(true);
        self.settle(false);
    }

    fn settle(&mut self, has_defaults: bool) {
        let mut waiting = vec![Vec::new(); self.types.len()];
        let (mut missing, mut ready) = (Vec::new(), VecDeque::new());
        for (at, decl) in self.types.iter().enumerate() {
            for (index, variant) in decl.variants.iter().enumerate() {
                let mut needs = needs(variant, has_defaults);
                needs.retain(|need| self.types[*need].initial.is_none());
                needs.iter().for_each(|need| waiting[*need].push((missing.len(), at, index)));
                missing.push(needs.len());
                ready.extend(needs.is_empty().then_some((at, index)));
            }
        }
        while let Some((at, variant)) = ready.pop_front() {
            if self.types[at].initial.is_some() {
                continue;
            }
            let cost = self.initial_cost(&self.types[at], variant, has_defaults);
            self.types[at].initial = Some(Initial { variant, has_defaults, cost });
            for &(counter, owner, variant) in &waiting[at] {
                missing[counter] -= 1;
                ready.extend((missing[counter] == 0).then_some((owner, variant)));
            }
        }
    }

    fn initial_cost(&self, decl: &Decl, variant: usize, has_defaults: bool) -> Cost {
        let fields = &decl.variants[variant].fields;
        let object = self.object_cost(fields, has_defaults);
        let cost = match decl.tag {
            None => object,
            Some(tag) => {
                let held = if fields.is_empty() { 0 } else { object.memory };
                Cost::variable(tag.width, held.saturating_add(3 * REFERENCE + OBJECT))
            }
        };
        if decl.def.sized { cost.and(Cost::variable(4, 0)) } else { cost }
    }
}

/// The classes that a new value of this variant creates.
fn needs(variant: &Variant, has_defaults: bool) -> Vec<usize> {
    let mut pending: Vec<_> = variant.fields.iter().map(|field| &field.ty).collect();
    let defaults = variant.fields.iter().filter_map(|field| field.default.as_ref());
    let mut needs: Vec<_> =
        defaults.filter(|_| has_defaults).flat_map(|value| value.classes()).collect();
    while let Some(ty) = pending.pop() {
        match ty {
            Ty::Class(at) => needs.push(*at),
            Ty::Array(inner, 1..) | Ty::Boxed(inner) => pending.push(inner),
            Ty::Tuple(items) => pending.extend(items),
            _ => {}
        }
    }
    needs
}
