//! Pairs the messages of a shipped set with those of the current one, by their group and id.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::findings::{Findings, Level};
use super::plan::Planner;
use super::translator::{Message, Route};
use crate::schema::resolved::{Key, Protocol, Sender, Set, TypeDef};

/// One version of a set.
pub(super) struct Messages<'p> {
    protocol: &'p Protocol,
    set: &'p Set,
    by_key: BTreeMap<Key, &'p TypeDef>,
}

impl<'p> Messages<'p> {
    pub(super) fn new(protocol: &'p Protocol, set: &'p Set) -> Self {
        let by_key =
            set.messages.iter().filter_map(|&id| Some((protocol[id].message?.key, &protocol[id])));
        Self { protocol, set, by_key: by_key.collect() }
    }

    fn knows(&self, key: Key) -> bool {
        self.by_key.contains_key(&key) || self.set.retired.contains(&key)
    }

    fn key_of(&self, name: &str) -> Option<Key> {
        let key = self.protocol.type_named(name)?.message?.key;
        self.by_key.get(&key).filter(|def| def.name == name).map(|_| key)
    }

    fn reply_to(&self, request: &TypeDef) -> Option<Key> {
        Some(self.protocol[request.message?.reply?].message?.key)
    }

    fn how_to_retire(&self, key: Key) -> String {
        let entry =
            if key.group == 0 { format!("{key}") } else { format!("({}, {})", key.group, key.id) };
        format!("write `#[msg(retired = [{entry}])]` on `{}`", self.set.name)
    }
}

/// The route of each key, and whether its bytes must be looked at even if no field has changed.
pub(super) fn plan(
    planner: &mut Planner<'_>,
    [old, new]: [&Messages<'_>; 2],
) -> Vec<(Key, Route, bool)> {
    let (is_outgoing, mut routes) = (planner.findings.sender == Sender::Server, Vec::new());
    for (&key, &is) in &new.by_key {
        let name = format!("{}({key})", is.name);
        let Some(&was) = old.by_key.get(&key) else {
            if is_outgoing {
                planner.findings.add(Level::Translated, &name, "is new, and is not sent", "");
            }
            routes.push((key, if is_outgoing { Route::Drop } else { Route::Refuse }, false));
            continue;
        };
        compare_requests(&name, [(old, was), (new, is)], &mut planner.findings);
        let (from, to) = if is_outgoing { (is, was) } else { (was, is) };
        let [is_exact, reads_exact] =
            [from, to].map(|def| def.message.is_some_and(|it| it.is_exact));
        let steps = planner.message(&name, from.id, to.id);
        let must_copy = !is_outgoing && is_exact != reads_exact;
        routes.push((key, Route::Translate(Message { name, steps, is_exact }), must_copy));
    }
    routes.extend(
        new.set.retired.iter().filter(|_| !is_outgoing).map(|&key| (key, Route::Drop, false)),
    );
    routes
}

/// Reports what has become of each shipped message. `other` is the current set of the other side, if the
/// shipped set holds the messages of both.
pub(super) fn account_for(
    [old, new]: [&Messages<'_>; 2],
    other: Option<&Messages<'_>>,
    findings: &mut Findings,
) {
    for (&key, &was) in &old.by_key {
        let (successor, is_retired) = (new.by_key.get(&key), new.set.retired.contains(&key));
        // `Login` may stay as `LoginV1`, and give its name to a message with a new id.
        let is_kept = is_retired
            || successor
                .is_some_and(|it| it.name.contains(&was.name) && old.key_of(&it.name).is_none());
        let (level, what, advice) = match (new.key_of(&was.name), successor) {
            (Some(now), _) if now == key => continue,
            (Some(now), _) if !is_kept => {
                let what = format!("has moved to id {now}, and messages are paired by id");
                let advice = format!(
                    "give it id {key} again, or keep the shipped one there as `{}V1`, or {}",
                    was.name,
                    new.how_to_retire(key)
                );
                (Level::Missing, what, advice)
            }
            (_, Some(is)) => (
                Level::Translated,
                format!("is paired with `{}`, which has its id", is.name),
                String::new(),
            ),
            _ if !is_retired && other.is_some_and(|other| other.knows(key)) => continue,
            _ if findings.sender == Sender::Server => {
                (Level::Translated, "is removed, and is no longer sent".into(), String::new())
            }
            _ if is_retired => {
                let calls =
                    if old.reply_to(was).is_some() { ", so a call of it times out" } else { "" };
                (
                    Level::Translated,
                    format!("is retired, and is dropped on arrival{calls}"),
                    String::new(),
                )
            }
            _ => {
                let advice = format!(
                    "keep it in the set, or to drop it on arrival {}",
                    new.how_to_retire(key)
                );
                (Level::Missing, "is removed, and the shipped version sends it".into(), advice)
            }
        };
        findings.add(level, &format!("{}({key})", was.name), &what, &advice);
    }
}

/// A caller finds its reply by the reply's id, and by the number in its `request_id` field.
fn compare_requests(
    name: &str,
    [(old, was), (new, is)]: [(&Messages<'_>, &TypeDef); 2],
    findings: &mut Findings,
) {
    if let Some(key) = old.reply_to(was).filter(|key| new.reply_to(is) != Some(*key)) {
        let what = format!("the shipped version waits for a reply with id {key}");
        findings.add(
            Level::Missing,
            name,
            &what,
            "keep that `reply`, and add a new request and reply",
        );
    }
    if let (Some(old), Some(new)) = (was.request_id(), is.request_id())
        && new.name != old.name
        && !new.was.contains(&old.name)
    {
        let what = format!("its `request_id` was `{}`, and is `{}`", old.name, new.name);
        let advice = format!("write `#[msg(was = \"{}\")]` on that field", old.name);
        findings.add(Level::Missing, name, &what, &advice);
    }
}
