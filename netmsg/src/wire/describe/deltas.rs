//! The two marks that deltas need in a schema: `delta` on a `NetDelta` struct, and `opaque` around
//! a hand-written type. They stay only where a delta compares values, so other protocols export as
//! if deltas did not exist.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

use super::{ListKind, ShapeDef, Type, TypeDef};

/// Whether a describer adds the marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marking {
    Off,
    /// It is off, but a delta has been met, so the describing must be done again.
    Needed,
    On,
}

/// Removes the marks wherever no delta uses them.
pub(super) fn remove_unused_marks(types: &mut BTreeMap<String, TypeDef>) {
    let mut marked = types.clone();
    let mut compared_names = Vec::new();
    for def in types.values_mut() {
        def.delta = false;
        prune_fields(def, &mut compared_names);
    }
    while let Some(name) = compared_names.pop() {
        if let Some(mut def) = marked.remove(&name).filter(|def| def.delta) {
            prune_fields(&mut def, &mut compared_names);
            types.insert(name, def);
        }
    }
}

fn prune_fields(def: &mut TypeDef, compared_names: &mut Vec<String>) {
    let fields: Vec<_> = match &mut def.shape {
        ShapeDef::Struct(fields) => fields.iter_mut().collect(),
        ShapeDef::Enum(def) => def.variants.iter_mut().flat_map(|it| &mut it.fields).collect(),
    };
    fields.into_iter().for_each(|field| prune(&mut field.ty, def.delta, compared_names));
}

/// `is_compared` says whether a delta looks at the shape of `ty`.
fn prune(ty: &mut Type, is_compared: bool, compared_names: &mut Vec<String>) {
    let mut prune = |ty, is_compared| prune(ty, is_compared, compared_names);
    match ty {
        Type::Opaque(inner) => {
            self::prune(inner, false, compared_names);
            if !is_compared || is_always_opaque(inner) {
                *ty = mem::replace(inner, Type::Unit);
            }
        }
        Type::Delta(state) => prune(state, true),
        Type::Option(inner) | Type::Box(inner) | Type::Array { item: inner, .. } => {
            prune(inner, is_compared);
        }
        Type::List { item, kind, .. } => prune(item, is_compared && *kind != ListKind::Set),
        Type::Map { key, value, .. } => {
            [key, value].into_iter().for_each(|it| prune(it, is_compared))
        }
        Type::Tuple(items) => items.iter_mut().for_each(|item| prune(item, is_compared)),
        Type::Result { ok, err } => [ok, err].into_iter().for_each(|it| prune(it, false)),
        Type::Named(name) if is_compared => compared_names.push(name.clone()),
        _ => {}
    }
}

fn is_always_opaque(ty: &Type) -> bool {
    use Type::*;
    matches!(ty, Unit | Duration | IpAddr | SocketAddr | Uuid | Delta(_))
}
