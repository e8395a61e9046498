//! Compares the types that no set holds, such as the room data of LAN discovery. They have no id,
//! so they are paired by name.

use std::collections::BTreeSet;

use super::change::{Breaks, Change, Kind};
use super::walk::{Versions, Walk};
use crate::model::{Protocol, Type, TypeDef, TypeId};

pub(super) fn compare<'p>(versions: &'p Versions<'p>) -> anyhow::Result<Vec<Change>> {
    let Versions { old, new, .. } = *versions;
    let (old_roots, new_roots) = (roots(old), roots(new));
    let mut walk = Walk::new(versions, "", None);

    let names: BTreeSet<_> = old_roots.iter().chain(&new_roots).map(|def| &def.name).collect();
    for (was, is) in names.iter().filter_map(|name| old.type_named(name).zip(new.type_named(name)))
    {
        walk.root = (&is.name, is.name.clone());
        walk.roots(was, is)?;
    }

    let mut added: Vec<_> =
        new_roots.into_iter().filter(|def| old.type_named(&def.name).is_none()).collect();
    let mut removed = Vec::new();
    for was in old_roots.into_iter().filter(|def| new.type_named(&def.name).is_none()) {
        let Some(is) = take_compatible(&walk, was, &mut added)? else {
            removed.push(was);
            continue;
        };
        walk.root = (&is.name, is.name.clone());
        walk.report_root(Kind::TypeRenamed, Breaks::NEITHER, format!("was named `{}`", was.name));
        walk.roots(was, is)?;
    }
    for was in removed {
        // With a new type beside it, it may have been renamed and changed at once.
        let (breaks, what) = match added.first() {
            Some(is) => {
                (Breaks::BOTH, format!("is removed, and the new `{}` has other bytes", is.name))
            }
            None => (Breaks::NEITHER, "is removed: no message held it".into()),
        };
        walk.root = (&was.name, was.name.clone());
        walk.report_root(Kind::TypeRemoved, breaks, what);
    }
    Ok(walk.changes)
}

fn take_compatible<'p>(
    walk: &Walk<'p>,
    old: &'p TypeDef,
    candidates: &mut Vec<&'p TypeDef>,
) -> anyhow::Result<Option<&'p TypeDef>> {
    for index in 0..candidates.len() {
        if walk.are_compatible(old, candidates[index])? {
            return Ok(Some(candidates.remove(index)));
        }
    }
    Ok(None)
}

/// The outermost of the types that no set holds. All the others are compared as part of these.
fn roots(protocol: &Protocol) -> Vec<&TypeDef> {
    let mut is_reached = vec![false; protocol.types.len()];
    let in_sets = protocol.sets.iter().flat_map(|set| &set.messages);
    mark_reachable(
        protocol,
        in_sets.copied().chain(types_of_removed(protocol)).collect(),
        &mut is_reached,
    );

    let held: BTreeSet<_> =
        protocol.types.iter().flat_map(|def| held_by(def).filter(|id| *id != def.id)).collect();
    // Types that hold each other have no outermost one, so there the first of them will do.
    let (inner, outermost): (Vec<_>, Vec<_>) =
        protocol.types.iter().partition(|def| held.contains(&def.id));
    let mut roots = Vec::new();
    for def in outermost.into_iter().chain(inner) {
        if !is_reached[def.id.index()] {
            mark_reachable(protocol, vec![def.id], &mut is_reached);
            roots.push(def);
        }
    }
    roots
}

/// The types that only give `removed` fields their values. They are never sent by themselves.
fn types_of_removed(protocol: &Protocol) -> impl Iterator<Item = TypeId> {
    let variants = protocol.types.iter().filter_map(TypeDef::as_enum).flat_map(|def| &def.variants);
    let lists = protocol.types.iter().map(|def| &def.removed).chain(variants.map(|it| &it.removed));
    let values = lists.flatten().filter_map(|removed| removed.value.as_ref());
    values.flat_map(|(ty, _)| ty.parts()).filter_map(Type::as_named)
}

fn mark_reachable(protocol: &Protocol, mut pending: Vec<TypeId>, is_reached: &mut [bool]) {
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_reached[id.index()], true) {
            pending.extend(held_by(&protocol[id]));
        }
    }
}

fn held_by(def: &TypeDef) -> impl Iterator<Item = TypeId> {
    def.fields().flat_map(|field| field.ty.parts()).filter_map(Type::as_named)
}
