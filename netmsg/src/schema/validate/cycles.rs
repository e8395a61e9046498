//! Checks that no type contains itself by value, which would give it an infinite size.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Check;
use crate::wire::describe::{Type, TypeDef};

/// A depth-first search with a stack of its own, since a chain of types may be of any length.
/// Every name in `types` must resolve.
pub(super) fn check_cycles(types: &BTreeMap<String, TypeDef>) -> Check {
    let mut is_open = BTreeMap::new();
    let mut stack: Vec<_> = types.keys().map(|name| (name, false)).collect();
    while let Some((name, leaving)) = stack.pop() {
        match is_open.get(name) {
            _ if leaving => drop(is_open.insert(name, false)),
            Some(true) => {
                return Err(format!(
                    "type `{name}` contains itself, with no box or collection between"
                ));
            }
            Some(false) => {}
            None => {
                is_open.insert(name, true);
                stack.push((name, true));
                stack.extend(held_by_value(&types[name]).into_iter().map(|inner| (inner, false)));
            }
        }
    }
    Ok(())
}

/// The named types that `def` holds by value, with no box or collection in between.
fn held_by_value(def: &TypeDef) -> Vec<&String> {
    let mut pending: Vec<_> = def.fields().map(|field| &field.ty).collect();
    let mut held = Vec::new();
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Named(name) => held.push(name),
            Type::Box(_) | Type::List { .. } | Type::Map { .. } | Type::Delta(_) => {}
            _ => pending.extend(ty.children()),
        }
    }
    held
}
