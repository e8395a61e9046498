//! Pairs the sets of two schemas, and the messages of each pair.

use std::collections::{BTreeMap, BTreeSet};

use netmsg::schema::model::{FramingDef, SchemaFile, SetDef};
use netmsg::{HeaderField, LenCovers};

use super::change::{Breaks, Change, Kind};
use super::walk::{Site, Walk};
use crate::model::Key;

/// Versions of one protocol pair each type with a few others. Made-up ones can pair each with all.
const BASE_STEPS: usize = 1 << 20;
const STEPS_PER_FIELD: usize = 256;

/// All that differs between a shipped schema and the current one, both validated.
///
/// # Errors
/// The comparison would take far more than linear time.
pub fn compare(old: &SchemaFile, new: &SchemaFile) -> anyhow::Result<Vec<Change>> {
    let mut steps_left = BASE_STEPS + STEPS_PER_FIELD * (size(old) + size(new));
    let mut compare = |was, is| compare_sets([old, new], was, is, &mut steps_left);
    let (mut changes, mut gone) = (Vec::new(), BTreeSet::new());
    let mut added: BTreeSet<_> =
        new.sets.keys().filter(|set| !old.sets.contains_key(*set)).collect();
    for set in old.sets.keys() {
        if new.sets.contains_key(set) {
            changes.extend(compare(set, set)?);
        } else {
            gone.insert(set);
        }
    }
    for (was, is, found) in renamings([old, new], &gone, &added, &mut compare)? {
        if gone.contains(was) && added.remove(is) {
            gone.remove(was);
            changes.extend(found);
        }
    }
    let whole = |kind, breaks, what: &'static str| {
        move |set: &String| Change {
            set: set.clone(),
            place: String::new(),
            kind,
            what: what.into(),
            breaks,
        }
    };
    changes.extend(gone.into_iter().map(whole(
        Kind::SetRemoved,
        Breaks::BOTH,
        "the set is removed",
    )));
    changes.extend(added.into_iter().map(whole(Kind::SetAdded, Breaks::NEITHER, "the set is new")));
    Ok(changes)
}

fn size(schema: &SchemaFile) -> usize {
    let lists = schema.types.values().flat_map(|def| def.field_lists());
    let messages = schema.sets.values().map(|set| set.messages.len());
    lists.map(|fields| fields.len() + 1).chain(messages).sum()
}

type Renaming<'s> = (&'s String, &'s String, Vec<Change>);

/// The ways in which sets that are gone may have been renamed, likeliest first.
fn renamings<'s>(
    [old, new]: [&'s SchemaFile; 2],
    gone: &BTreeSet<&'s String>,
    added: &BTreeSet<&'s String>,
    compare: &mut impl FnMut(&'s str, &'s str) -> anyhow::Result<Vec<Change>>,
) -> anyhow::Result<Vec<Renaming<'s>>> {
    let mut pairs = Vec::new();
    for (&was, &is) in gone.iter().flat_map(|was| added.iter().map(move |is| (was, is))) {
        let changes = compare(was, is)?;
        let removed = changes.iter().filter(|change| change.kind == Kind::IdRemoved).count();
        let [olds, news] = [&old.sets[was], &new.sets[is]].map(|set| set.messages.iter());
        let names: BTreeSet<_> = news.collect();
        let (count, kept) = (olds.len(), olds.filter(|name| names.contains(name)).count());
        if removed < count.max(1) || kept > 0 {
            let breaks = changes.iter().filter(|change| change.breaks != Breaks::NEITHER).count();
            pairs.push(((count - kept, breaks, changes.len()), (was, is, changes)));
        }
    }
    pairs.sort_by_key(|(rank, _)| *rank);
    Ok(pairs.into_iter().map(|(_, pair)| pair).collect())
}

fn key_of(schema: &SchemaFile, name: &str) -> Option<Key> {
    schema.types.get(name)?.message.map(|def| Key { group: def.group, id: def.id })
}

fn by_key<'s>(schema: &SchemaFile, set: &'s SetDef) -> BTreeMap<Key, &'s str> {
    set.messages.iter().filter_map(|name| Some((key_of(schema, name)?, name.as_str()))).collect()
}

fn compare_sets<'s>(
    schemas @ [old, new]: [&'s SchemaFile; 2],
    old_name: &'s str,
    new_name: &'s str,
    steps_left: &mut usize,
) -> anyhow::Result<Vec<Change>> {
    let (old_set, new_set) = (&old.sets[old_name], &new.sets[new_name]);
    let mut walk = Walk::new(schemas, old_name, steps_left);
    walk.spend(1 + old_set.messages.len() + new_set.messages.len());
    walk.ensure_steps()?;
    walk.framings(&old_set.framing, &new_set.framing)?;
    let (olds, mut news) = (by_key(old, old_set), by_key(new, new_set));
    let sends_ids =
        old_set.framing.header.iter().any(|it| matches!(it, netmsg::HeaderField::Id(_)));
    let is_sole = olds.len() == 1 && news.len() == 1;
    for (&key, &was) in &olds {
        // An id that is not sent may change freely.
        let by_name = key_of(new, was).filter(|key| news.get(key) == Some(&was));
        let counterpart = match news.keys().next() {
            Some(&only) if !sends_ids && is_sole => only,
            _ => by_name.filter(|_| !sends_ids).unwrap_or(key),
        };
        match news.remove(&counterpart) {
            Some(is) => walk.same_id(key, was, is)?,
            None => walk.removed_id(key, was),
        }
    }
    for (key, is) in news {
        walk.added_id(key, is, sends_ids, old_set.unknown);
    }
    Ok(walk.changes)
}

fn spell_framing(framing: &FramingDef) -> String {
    format!("{:?} with a length that covers {:?}", framing.header, framing.len_covers)
}

impl<'s> Walk<'s, '_> {
    fn report_whole(&mut self, kind: Kind, breaks: Breaks, what: String) {
        self.report(Site::default(), kind, breaks, what);
    }

    fn enter(&mut self, key: Key, name: &'s str) {
        self.message = (name, format!("{name}({key})"));
    }

    fn framings(&mut self, old: &FramingDef, new: &FramingDef) -> anyhow::Result<()> {
        let (was, is) = (old.to_framing()?, new.to_framing()?);
        // Two ways to say what the length covers may come to the same header.
        let ends_in_len = matches!(old.header.last(), Some(HeaderField::Len(_)));
        let covers = [old, new].map(|def| match def.len_covers {
            LenCovers::Following if ends_in_len => LenCovers::Body,
            covers => covers,
        });
        if old.header != new.header || covers[0] != covers[1] {
            let what =
                format!("the header was {}, and is {}", spell_framing(old), spell_framing(new));
            self.report_whole(Kind::FramingChanged, Breaks::BOTH, what);
        } else if was.max_body() != is.max_body() {
            let (was, is) = (was.max_body(), is.max_body());
            let what = format!("`max_body` was {was}, and is {is}");
            self.report_whole(Kind::MaxBodyChanged, Breaks::of_limits(was, is), what);
        }
        Ok(())
    }

    fn same_id(&mut self, key: Key, was: &'s str, is: &'s str) -> anyhow::Result<()> {
        self.enter(key, is);
        if was == is {
            return self.messages(was, is);
        }
        let moved = [(was, self.new, "now has"), (is, self.old, "had")].into_iter().find_map(
            |(name, schema, verb)| {
                let other = key_of(schema, name).filter(|other| *other != key)?;
                Some(format!("the id was that of `{was}`; `{name}` {verb} id {other}"))
            },
        );
        if let Some(what) = moved {
            self.report_whole(Kind::IdReused, Breaks::BOTH, what);
            return Ok(());
        }
        let first = self.changes.len();
        self.messages(was, is)?;
        let breaks =
            self.changes[first..].iter().fold(Breaks::NEITHER, |all, it| all.or(it.breaks));
        let (kind, what) = match breaks {
            Breaks::NEITHER => (Kind::MessageRenamed, format!("was named `{was}`")),
            _ => (Kind::IdReused, format!("the id was that of `{was}`, which has other bytes")),
        };
        self.report_whole(kind, breaks, what);
        Ok(())
    }

    fn removed_id(&mut self, key: Key, was: &'s str) {
        self.enter(key, was);
        let (breaks, what) = match key_of(self.new, was).filter(|now| *now != key) {
            Some(now) => (Breaks::BOTH, format!("the id is removed: the message now has id {now}")),
            None => (Breaks::OLD_TO_NEW, "the id is removed".into()),
        };
        self.report_whole(Kind::IdRemoved, breaks, what);
    }

    fn added_id(&mut self, key: Key, is: &'s str, sends_ids: bool, keeps_unknown: bool) {
        self.enter(key, is);
        let (breaks, fate) = match (sends_ids, keeps_unknown) {
            (false, _) => (Breaks::NEW_TO_OLD, "cannot tell it from another message"),
            (true, true) => (Breaks::NEITHER, "keeps it as an unknown frame"),
            (true, false) => (Breaks::NEITHER, "skips that one frame"),
        };
        self.report_whole(Kind::IdAdded, breaks, format!("is new, and the shipped reader {fate}"));
    }
}
