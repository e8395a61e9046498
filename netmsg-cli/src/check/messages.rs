//! Compares two versions of a set: its framing, its ids, and the message at each id.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::change::{Breaks, Change, Kind};
use super::layout::{Flattened, name_key};
use super::part::Member;
use super::walk::{Versions, Walk};
use crate::model::{Key, Protocol, Sender, Set, TypeDef, TypeShape};

/// One version of a set.
struct Messages<'p> {
    set: &'p Set,
    by_key: BTreeMap<Key, &'p TypeDef>,
    keys: HashMap<&'p str, Key>,
    retired: BTreeSet<Key>,
}

impl<'p> Messages<'p> {
    fn new(protocol: &'p Protocol, set: &'p Set) -> Self {
        let defs = set.messages.iter().map(|id| &protocol[*id]);
        let by_key: BTreeMap<_, _> = defs.filter_map(|def| Some((def.message?.key, def))).collect();
        let keys = by_key.iter().map(|(key, def)| (&*def.name, *key)).collect();
        Self { set, by_key, keys, retired: set.retired.iter().copied().collect() }
    }

    /// The key that this version has for a message's name, if it is not `key`.
    fn other_key(&self, def: &TypeDef, key: Key) -> Option<Key> {
        self.keys.get(&*def.name).copied().filter(|other| *other != key)
    }
}

pub(super) fn compare<'p>(
    versions: &'p Versions<'p>,
    old: &'p Set,
    new: &'p Set,
) -> anyhow::Result<Vec<Change>> {
    versions.spend(1 + old.messages.len() + new.messages.len());
    versions.ensure_steps()?;
    let mut walk = Walk::new(versions, &old.name, new.sender.or(old.sender));
    walk.set_as_a_whole(old, new);

    let (olds, news) = (Messages::new(versions.old, old), Messages::new(versions.new, new));
    let mut unpaired = news.by_key.clone();
    let is_sole = olds.by_key.len() == 1 && news.by_key.len() == 1;
    for (&key, &was) in &olds.by_key {
        // An id that is not sent may change freely.
        let counterpart = match news.by_key.keys().next() {
            Some(&only) if !old.has_id() && is_sole => only,
            _ => news.other_key(was, key).filter(|_| !old.has_id()).unwrap_or(key),
        };
        match unpaired.remove(&counterpart) {
            Some(is) => walk.same_id(key, [was, is], [&olds, &news])?,
            None => walk.removed_id(key, was, &news),
        }
    }
    for (key, is) in unpaired {
        walk.added_id(key, is, &olds);
    }
    walk.root = Default::default();
    for key in olds.retired.difference(&news.retired).filter(|key| !news.by_key.contains_key(key)) {
        let what = format!("id {key} is no longer `retired`, so nothing stops its reuse");
        walk.report_root(Kind::IdNoLongerRetired, Breaks::NEITHER, what);
    }
    Ok(walk.changes)
}

impl<'p> Walk<'p> {
    fn set_as_a_whole(&mut self, old: &Set, new: &Set) {
        if old.name != new.name {
            let what = format!("the set is now named `{}`", new.name);
            self.report_root(Kind::SetRenamed, Breaks::NEITHER, what);
        }
        if let (Some(was), Some(is)) = (old.sender, new.sender)
            && was != is
        {
            let [was, is] =
                [was, is].map(|it| if it == Sender::Client { "client" } else { "server" });
            let what = format!("the {was} sent this set, and now the {is} does");
            self.report_root(Kind::SenderChanged, Breaks::BOTH, what);
        }
        let limits @ [was, is] = [old, new].map(|set| set.framing.max_body());
        if !old.has_header_of(new) {
            let [was, is] = [old, new].map(Set::spell_header);
            let what = format!("the header was {was}, and is {is}");
            self.report_root(Kind::FramingChanged, Breaks::BOTH, what);
        } else if was != is {
            let breaks = Breaks::unless(limits, |written, read| written <= read);
            self.report_root(
                Kind::MaxBodyChanged,
                breaks,
                format!("`max_body` was {was}, and is {is}"),
            );
        }
    }

    fn enter(&mut self, key: Key, def: &'p TypeDef) {
        self.root = (&def.name, format!("{}({key})", def.name));
    }

    fn same_id(
        &mut self,
        key: Key,
        [was, is]: [&'p TypeDef; 2],
        versions: [&Messages<'p>; 2],
    ) -> anyhow::Result<()> {
        self.enter(key, is);
        if let Some(evidence) = self.taken_over(key, [was, is], versions)? {
            let what = format!("the id was that of `{}`; {evidence}", was.name);
            self.report_root(Kind::IdReused, Breaks::BOTH, what);
            return Ok(());
        }
        let first = self.changes.len();
        self.roots(was, is)?;
        if was.name != is.name {
            let breaks = Breaks::of_all(&self.changes[first..]);
            let (kind, what) = match breaks {
                Breaks::NEITHER => (Kind::MessageRenamed, format!("was named `{}`", was.name)),
                _ => (
                    Kind::IdReused,
                    format!("the id was that of `{}`, which has other bytes", was.name),
                ),
            };
            self.report_root(kind, breaks, what);
        }
        self.replies(was, is);
        self.request_ids(was, is);
        Ok(())
    }

    /// Whether the names show that a different message now has this id. If so, says how they do.
    fn taken_over(
        &self,
        key: Key,
        [was, is]: [&'p TypeDef; 2],
        [olds, news]: [&Messages<'p>; 2],
    ) -> anyhow::Result<Option<String>> {
        if was.name == is.name {
            return Ok(None);
        }
        if let Some(before) = olds.other_key(is, key) {
            return Ok(Some(format!("`{}` had id {before}", is.name)));
        }
        let Some(now) = news.other_key(was, key) else { return Ok(None) };
        // The usual way to version `Login` keeps it as `LoginV1`, and gives its name to a new
        // message. The message itself has moved only if it is unchanged and the names are unrelated.
        let is_versioned = name_key(&is.name).contains(&stem(&was.name));
        let has_moved = !is_versioned && self.are_compatible(was, news.by_key[&now])?;
        Ok(has_moved.then(|| format!("`{}` now has id {now}", was.name)))
    }

    fn removed_id(&mut self, key: Key, was: &'p TypeDef, news: &Messages<'p>) {
        self.enter(key, was);
        let (kind, breaks, what) = match news.other_key(was, key) {
            _ if news.retired.contains(&key) && news.set.has_id() => {
                (Kind::IdRetired, Breaks::NEITHER, "the id is removed, and `retired`".into())
            }
            Some(now) => {
                let what = format!("the id is removed: the message now has id {now}");
                (Kind::IdRemoved, Breaks::BOTH, what)
            }
            None => (Kind::IdRemoved, Breaks::OLD_TO_NEW, "the id is removed".into()),
        };
        self.report_root(kind, breaks, what);
    }

    fn added_id(&mut self, key: Key, is: &'p TypeDef, olds: &Messages<'p>) {
        self.enter(key, is);
        if olds.retired.contains(&key) {
            let what = "is new, with an id that the shipped version has `retired`".into();
            return self.report_root(Kind::IdReused, Breaks::BOTH, what);
        }
        let (breaks, fate) = match (olds.set.has_id(), olds.set.keeps_unknown) {
            (false, _) => (Breaks::NEW_TO_OLD, "cannot tell it from another message"),
            (true, true) => (Breaks::NEITHER, "keeps it as an unknown frame"),
            (true, false) => (Breaks::NEITHER, "skips that one frame"),
        };
        self.report_root(Kind::IdAdded, breaks, format!("is new, and the shipped reader {fate}"));
    }

    /// A caller waits for one message id, so the reply may be renamed but must keep its id.
    fn replies(&mut self, old: &'p TypeDef, new: &'p TypeDef) {
        let reply = |protocol: &Protocol, def: &TypeDef| {
            let reply = &protocol[def.message?.reply?];
            let key = reply.message?.key;
            Some((key, format!("`{}({key})`", reply.name)))
        };
        let (kind, breaks, what) = match (reply(self.old, old), reply(self.new, new)) {
            (Some((old_key, was)), Some((new_key, is))) if old_key != new_key => {
                (Kind::ReplyChanged, Breaks::BOTH, format!("its `reply` was {was}, and is {is}"))
            }
            (Some((_, was)), None) => {
                let what = format!("has no `reply`, and the shipped version waits for {was}");
                (Kind::ReplyChanged, Breaks::OLD_TO_NEW, what)
            }
            (None, Some((_, is))) => {
                let what =
                    format!("now has the `reply` {is}, which the shipped version does not promise");
                (Kind::ReplyAdded, Breaks::NEITHER, what)
            }
            (Some(_), Some(_)) | (None, None) => return,
        };
        self.report_root(kind, breaks, what);
    }

    fn request_ids(&mut self, old: &'p TypeDef, new: &'p TypeDef) {
        if let (Some((old_place, was)), Some((new_place, is))) =
            (request_id(self.old, old), request_id(self.new, new))
            && old_place != new_place
        {
            let what = format!("its `request_id` was `{was}`, and is `{is}`, in another place");
            self.report_root(Kind::ReplyChanged, Breaks::BOTH, what);
        }
    }
}

/// The number of values before a message's request id, and that field's name.
fn request_id<'p>(protocol: &'p Protocol, def: &'p TypeDef) -> Option<(usize, &'p str)> {
    let TypeShape::Struct(fields) = &def.shape else { return None };
    let index = fields.iter().position(|field| field.is_request_id)?;
    let before = Flattened::of(protocol, &Member::of_fields(&fields[..index]));
    Some((before.map_or(index, |layout| layout.values.len()), &fields[index].name))
}

/// A message's name without its namespace, its style and the usual ending: `login` for `LoginMsg`.
fn stem(name: &str) -> String {
    let key = name_key(name.rsplit('.').next().unwrap_or(name));
    let stem = key.strip_suffix("msg").or(key.strip_suffix("message"));
    stem.filter(|stem| !stem.is_empty()).unwrap_or(&key).into()
}
