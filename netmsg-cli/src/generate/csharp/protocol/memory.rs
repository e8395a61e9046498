//! Estimates the memory of Mono's objects, which readers count against the memory limit.

use anyhow::{Error, Result};

use super::initial::classes_in;
use super::{CSharpProtocol, Decl, Field, Items, Ty};
use crate::model::{ListKind, Rotation, check_value_memory};

// Sizes in bytes, on a 64-bit Mono.
const REFERENCE: usize = 8;
const OBJECT_HEADER: usize = 16;
/// The field that every generated class has for `CopyFrom`.
const COPIER: usize = REFERENCE;
const EMPTY_LIST: usize = 32;
const EMPTY_HASH_TABLE: usize = 72;
const HASH_SLOT: usize = 12;
/// The flag of a struct that holds an `Option` or a `Result`, with its padding.
const FLAG: usize = 4;

fn sum(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(0, usize::saturating_add)
}

impl CSharpProtocol<'_> {
    /// About how much memory a new value takes, with the field or slot that holds it.
    pub fn memory(&self, ty: &Ty) -> usize {
        match ty {
            Ty::Scalar(scalar) => scalar.memory(),
            Ty::NonZero(int) => int.width,
            Ty::Vector(vector) => vector.item.memory() * vector.count,
            Ty::SmallestThree(Rotation::Quat) => 16,
            Ty::SmallestThree(Rotation::Array) => 16 + EMPTY_LIST,
            Ty::Text(..) => REFERENCE,
            Ty::Map(..) | Ty::List(ListKind::Set, ..) => REFERENCE + EMPTY_HASH_TABLE,
            Ty::List(..) | Ty::Delta(..) => REFERENCE + EMPTY_LIST,
            Ty::Array(item, count) => sum([self.memory(item).saturating_mul(*count), EMPTY_LIST]),
            Ty::Tuple(items) => sum(items.iter().map(|item| self.memory(item))),
            Ty::Nullable(some) if some.is_reference() => REFERENCE,
            Ty::Nullable(some) | Ty::Optional(some) => sum([self.memory(some), FLAG]),
            Ty::Result(ok, err) => {
                let (held, other) = if self.starts_as_ok(ok, err) { (ok, err) } else { (err, ok) };
                let other = if other.is_reference() { REFERENCE } else { self.memory(other) };
                sum([self.memory(held), other, FLAG])
            }
            Ty::Wrapped(_, inner) => self.memory(inner),
            Ty::Enum(id) => self[*id].tag.map_or(0, |tag| tag.width),
            Ty::Class(id) => self[*id].initial.map_or(REFERENCE + OBJECT_HEADER, |new| new.memory),
        }
    }

    /// The memory of one item of a collection.
    pub fn item_memory(&self, collection: &Ty, items: Items) -> usize {
        let slot = if collection.key().is_some() { HASH_SLOT } else { 0 };
        let memory = sum(collection.children().into_iter().map(|ty| self.memory(ty)).chain([slot]));
        items.size.charge_as_item(memory)
    }

    /// The memory of an object with these fields, and with the objects in their defaults if asked.
    pub fn object_memory(&self, fields: &[Field], with_defaults: bool) -> usize {
        let defaults =
            fields.iter().filter_map(|field| field.default.as_ref()).filter(|_| with_defaults);
        let held = defaults.flat_map(classes_in).map(|id| self.memory(&Ty::Class(id)));
        let own = fields.iter().map(|field| self.memory(&field.ty));
        sum(own.chain(held).chain([REFERENCE + OBJECT_HEADER]))
    }

    /// The memory of a new struct, or of a new enum that holds this variant.
    pub(super) fn new_value_memory(
        &self,
        decl: &Decl,
        variant: usize,
        with_defaults: bool,
    ) -> usize {
        let fields = &decl.variants[variant].fields;
        let object = self.object_memory(fields, with_defaults);
        if decl.tag.is_none() {
            return sum([object, COPIER]);
        }
        sum([if fields.is_empty() { 0 } else { object }, 3 * REFERENCE + OBJECT_HEADER + COPIER])
    }

    pub(super) fn check_memory(&self, decl: &Decl) -> Result<()> {
        let objects = decl.variants.iter().map(|variant| self.object_memory(&variant.fields, true));
        let mut parts: Vec<_> = decl.fields().flat_map(|field| field.ty.parts()).collect();
        let mut largest = objects.max().unwrap_or(0);
        while let Some(part) = parts.pop() {
            largest = largest.max(self.memory(part));
            if let Ty::Delta(state, _) = part {
                parts.extend(state.parts());
            }
        }
        check_value_memory(largest).map_err(Error::msg)
    }
}
