//! A `Delta` is passed on as it is, so its state must be the same in both versions.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::mem::discriminant;
use std::collections::HashSet;

use super::Planner;
use crate::schema::resolved::{DeltaShape, Field, Len, Protocol, Type, TypeDef, TypeShape};
use crate::schema::translate::findings::PlaceId;
use crate::schema::translate::steps::{Op, Steps};

impl Planner<'_> {
    pub(super) fn delta(&mut self, from: &Type, to: &Type, place: PlaceId) -> Steps {
        let Err(owner) = compare_states(self.by_age([self.from, self.to]), self.by_age([from, to]))
        else {
            return Op::keep_bytes(Len::Varint).at(place);
        };
        let inside = owner.map_or(String::new(), |def| format!(" in `{}`", def.name));
        let what = format!(
            "the state of its `Delta` has changed{inside}, and a `Delta` is not translated"
        );
        self.fault(
            place,
            &what,
            "keep the state's types as they shipped, and send a new `Delta` beside it",
        )
    }
}

/// Fails with the current struct or enum in which the states differ, if there is one.
fn compare_states<'p>(
    [old, current]: [&'p Protocol; 2],
    [was, is]: [&Type; 2],
) -> Result<(), Option<&'p TypeDef>> {
    // The flag says whether a delta looks at the type's parts, or sends a larger value whole.
    let (mut pending, mut seen) = (vec![(was, is, true, None)], HashSet::new());
    while let Some((was, is, is_compared, mut owner)) = pending.pop() {
        let shapes = [old.delta_shape(was), current.delta_shape(is)];
        if is_compared && discriminant(&shapes[0]) != discriminant(&shapes[1]) {
            return Err(owner);
        }
        let (was, is) = (was.unboxed(), is.unboxed());
        let is_compared = is_compared && !matches!(shapes[0], DeltaShape::Opaque)
            || matches!(was, Type::Delta(_));
        let mut parts = (was.children(), is.children());
        let is_same = match (was, is) {
            (&Type::Named(was), &Type::Named(is)) if seen.insert((was, is, is_compared)) => {
                let [was, is] = [&old[was], &current[is]];
                (parts, owner) = ((types_in(was), types_in(is)), Some(is));
                is_same_def(was, is)
            }
            (Type::List { count, .. }, Type::List { count: other, .. })
            | (Type::Map { count, .. }, Type::Map { count: other, .. }) => {
                count == other && was.is_unordered() == is.is_unordered()
            }
            (Type::Array { count, .. }, Type::Array { count: other, .. })
            | (Type::Vector { count, .. }, Type::Vector { count: other, .. }) => count == other,
            _ if parts.0.is_empty() && was.as_named().is_none() => was == is,
            _ => discriminant(was) == discriminant(is),
        };
        if !is_same || parts.0.len() != parts.1.len() {
            return Err(owner);
        }
        pending.extend(
            parts.0.into_iter().zip(parts.1).map(|(was, is)| (was, is, is_compared, owner)),
        );
    }
    Ok(())
}

fn types_in(def: &TypeDef) -> Vec<&Type> {
    def.fields().map(|field| &field.ty).collect()
}

/// Compares all but the fields' types.
fn is_same_def(old: &TypeDef, current: &TypeDef) -> bool {
    let is_same_list = |old: &[Field], current: &[Field]| {
        old.len() == current.len()
            && old
                .iter()
                .zip(current)
                .all(|(old, it)| it.name == old.name || it.was.contains(&old.name))
    };
    let is_same_shape = match (&old.shape, &current.shape) {
        (TypeShape::Struct(old), TypeShape::Struct(current)) => is_same_list(old, current),
        (TypeShape::Enum(old), TypeShape::Enum(current)) => {
            let [was, is] = [old, current].map(|def| {
                (def.tag, def.variants.len(), def.unknown.as_ref().map(|it| it.keeps_bytes))
            });
            was == is
                && old.variants.iter().zip(&current.variants).all(|(old, it)| {
                    let is_same_name = it.name == old.name || it.was.contains(&old.name);
                    is_same_name && it.tag == old.tag && is_same_list(&old.fields, &it.fields)
                })
        }
        _ => false,
    };
    is_same_shape && old.sized == current.sized
}
