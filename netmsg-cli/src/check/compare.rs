//! The top level of a comparison: it pairs the sets of two schemas, and compares their constants.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::change::{Breaks, Change, Kind};
use super::walk::{Versions, Walk};
use super::{loose, messages, spell};
use crate::model::{Protocol, Set};

/// The limit on work: this many steps, and further steps for each field and message. Versions of a
/// real protocol pair each type with a few others, but contrived ones can pair each with all.
const BASE_STEPS: usize = 1 << 20;
const STEPS_PER_FIELD: usize = 256;

/// Returns every difference between a shipped protocol and the current one, in both directions.
///
/// # Errors
/// The comparison would take far more than linear time.
pub fn compare(old: &Protocol, new: &Protocol) -> anyhow::Result<Vec<Change>> {
    let versions = versions(old, new);
    Ok([greeting(&versions), sets(&versions)?, loose::compare(&versions)?, constants(&versions)]
        .concat())
}

/// As [`compare`], for only the constants and the types that no set holds.
pub(super) fn outside_sets(old: &Protocol, new: &Protocol) -> anyhow::Result<Vec<Change>> {
    let versions = versions(old, new);
    Ok([loose::compare(&versions)?, constants(&versions)].concat())
}

fn versions<'p>(old: &'p Protocol, new: &'p Protocol) -> Versions<'p> {
    let steps_left = Cell::new(BASE_STEPS + STEPS_PER_FIELD * (size(old) + size(new)));
    Versions { old, new, steps_left }
}

fn greeting<'p>(versions: &'p Versions<'p>) -> Vec<Change> {
    let mut walk = Walk::new(versions, "", None);
    if versions.old.version.is_some() && versions.new.version.is_none() {
        let what = "the schema has no version, and the shipped clients wait for a welcome";
        walk.report_root(Kind::VersionRemoved, Breaks::BOTH, what.into());
    }
    walk.changes
}

fn size(protocol: &Protocol) -> usize {
    let lists = protocol.types.iter().flat_map(|def| def.field_lists());
    let messages = protocol.sets.iter().map(|set| set.messages.len());
    lists.map(|fields| fields.len() + 1).chain(messages).sum()
}

fn sets<'p>(versions: &'p Versions<'p>) -> anyhow::Result<Vec<Change>> {
    let Versions { old, new, .. } = *versions;
    let (mut changes, mut gone) = (Vec::new(), BTreeMap::new());
    for was in &old.sets {
        match new.set_named(&was.name) {
            Some(is) => changes.extend(messages::compare(versions, was, is)?),
            None => drop(gone.insert(&*was.name, was)),
        }
    }
    let added = new.sets.iter().filter(|set| old.set_named(&set.name).is_none());
    let mut added: BTreeMap<_, _> = added.map(|set| (&*set.name, set)).collect();
    for (was, is, found) in renamings(versions, &gone, &added)? {
        if gone.contains_key(was) && added.remove(is).is_some() {
            gone.remove(was);
            changes.extend(found);
        }
    }
    let unpaired = [
        (gone, Kind::SetRemoved, Breaks::BOTH, "the set is removed"),
        (added, Kind::SetAdded, Breaks::NEITHER, "the set is new"),
    ];
    for (sets, kind, breaks, what) in unpaired {
        changes.extend(sets.into_values().map(|set| {
            let (place, what) = (String::new(), what.into());
            Change { set: set.name.clone(), sender: set.sender, place, kind, what, breaks }
        }));
    }
    Ok(changes)
}

/// A set's shipped name, its possible current name, and the changes if that is so.
type Renaming<'p> = (&'p str, &'p str, Vec<Change>);

/// The ways in which sets that are gone may have been renamed, likeliest first.
fn renamings<'p>(
    versions: &'p Versions<'p>,
    gone: &BTreeMap<&str, &'p Set>,
    added: &BTreeMap<&str, &'p Set>,
) -> anyhow::Result<Vec<Renaming<'p>>> {
    let mut ranked = Vec::new();
    for (&was, &is) in gone.values().flat_map(|was| added.values().map(move |is| (was, is))) {
        let changes = messages::compare(versions, was, is)?;
        let removed = changes.iter().filter(|change| change.kind == Kind::IdRemoved).count();
        let names: BTreeSet<_> = is.messages.iter().map(|id| &versions.new[*id].name).collect();
        let kept =
            was.messages.iter().filter(|id| names.contains(&versions.old[**id].name)).count();
        let count = was.messages.len();
        if removed < count.max(1) || kept > 0 {
            let breaks = changes.iter().filter(|change| change.is_break()).count();
            let rank = (count - kept, breaks, changes.len());
            ranked.push((rank, (&*was.name, &*is.name, changes)));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Ok(ranked.into_iter().map(|(_, renaming)| renaming).collect())
}

/// Constants are not on the wire, so a change is only a note. A new constant needs none.
fn constants<'p>(versions: &'p Versions<'p>) -> Vec<Change> {
    let current: BTreeMap<_, _> =
        versions.new.constants.iter().map(|(name, is)| (name, is)).collect();
    let mut walk = Walk::new(versions, "", None);
    for (name, was) in &versions.old.constants {
        let [was, is] = [Some(was), current.get(name).copied()].map(spell::constant);
        if was != is {
            walk.root = (name, name.clone());
            let what = format!("the constant was {was}, and is {is}");
            walk.report_root(Kind::ConstantChanged, Breaks::NEITHER, what);
        }
    }
    walk.changes
}
