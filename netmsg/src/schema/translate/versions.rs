//! Compares two versions of a protocol as a whole: their names, sets and messages.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::findings::{Finding, Findings, Level};
use super::plan::Planner;
use super::simplify::Simplifier;
use super::translator::{Direction, Message, Route, Translator};
use crate::dispatch::key_map::{Entry, KeyMap};
use crate::schema::SchemaError;
use crate::schema::resolved::{Key, Protocol, Sender, Set, TypeDef, Version};
use crate::wire::error;

/// What it takes to serve a shipped version.
#[derive(Debug)]
pub struct Comparison {
    /// The gravest come first.
    pub findings: Vec<Finding>,
    /// The error lists every finding that is [`Level::Missing`].
    pub translator: Result<Translator, SchemaError>,
}

/// Plans how `current` serves `shipped`. `earlier` has the versions that it serves already.
///
/// # Panics
/// `current` has no version.
pub fn compare(current: &Protocol, shipped: &Protocol, earlier: &[Option<Version>]) -> Comparison {
    let version = (shipped.version.as_ref())
        .map_or("the shipped schema with no version".into(), |it| format!("version {}", it.name));
    let mut findings = Vec::from_iter(clash(current, shipped, earlier));
    let [incoming, outgoing] = [Sender::Client, Sender::Server]
        .map(|sender| direction(current, shipped, sender, &mut findings));
    findings.sort_by_key(|finding| finding.level);
    let faults = findings.iter().filter(|finding| finding.level == Level::Missing);
    let faults = String::from_iter(faults.map(|fault| format!("\n  {fault}")));
    let translator = match incoming.zip(outgoing).filter(|_| faults.is_empty()) {
        Some((incoming, outgoing)) => Ok(Translator { version, outgoing, incoming }),
        None => Err(SchemaError::invalid(format!("{version} cannot be served:{faults}"))),
    };
    Comparison { findings, translator }
}

/// A server must be able to tell which schema a client has.
fn clash(current: &Protocol, shipped: &Protocol, earlier: &[Option<Version>]) -> Option<Finding> {
    let differs = |other: &Option<Version>| match (&shipped.version, other) {
        (Some(own), Some(other)) => own.name == other.name && own.fingerprint != other.fingerprint,
        (own, other) => own == other,
    };
    let (what, advice) = match &shipped.version {
        _ if differs(&current.version) => (
            "the current schema has the same version, but other messages",
            "give the current one a new name in `with_version`",
        ),
        _ if !earlier.iter().any(differs) => return None,
        Some(_) => (
            "another shipped schema has the same version, but other messages",
            "keep the one that clients have",
        ),
        None => (
            "another shipped schema has no version either, so their clients cannot be told apart",
            "keep one of them",
        ),
    };
    let (set, sender, place) = Default::default();
    Some(Finding {
        level: Level::Missing,
        set,
        sender,
        place,
        what: what.into(),
        advice: advice.into(),
    })
}

fn set_of(protocol: &Protocol, sender: Sender) -> &Set {
    let set = protocol.sets.iter().find(|set| set.sender == Some(sender));
    set.expect("a protocol with a version has a set for each side")
}

fn other_side(sender: Sender) -> Sender {
    if sender == Sender::Client { Sender::Server } else { Sender::Client }
}

/// The shipped set that stands for the current `set`. A file from before `with_client_set` does not say who
/// sends a set, so there it is the one with the same name, or else the only one that is left.
fn shipped_set<'p>(current: &Protocol, set: &Set, shipped: &'p Protocol) -> Option<&'p Set> {
    let other_name = &set_of(current, other_side(set.sender?)).name;
    let only = |is_wanted: &dyn Fn(&Set) -> bool| {
        let found = Vec::from_iter(shipped.sets.iter().filter(|old| is_wanted(old)));
        if let [only] = found[..] { Some(only) } else { None }
    };
    only(&|old| old.sender == set.sender)
        .or_else(|| {
            only(&|old| old.name == set.name && old.sender.is_none_or(|_| old.sender == set.sender))
        })
        .or_else(|| {
            only(&|old| {
                old.sender.is_none() && (old.name != *other_name || shipped.sets.len() == 1)
            })
        })
}

fn by_key<'p>(protocol: &'p Protocol, set: &Set) -> BTreeMap<Key, &'p TypeDef> {
    set.messages.iter().filter_map(|&id| Some((protocol[id].message?.key, &protocol[id]))).collect()
}

fn direction(
    current: &Protocol,
    shipped: &Protocol,
    sender: Sender,
    all: &mut Vec<Finding>,
) -> Option<Direction> {
    let set = set_of(current, sender);
    let mut findings = Findings::new(&set.name, sender);
    let Some(old_set) = shipped_set(current, set, shipped) else {
        let side = if sender == Sender::Client { "client" } else { "server" };
        let what = format!("the shipped schema does not say which one set the {side} sends");
        let advice = format!("add `\"sender\": \"{side}\"` to that set in its file");
        findings.add(Level::Missing, "", &what, &advice);
        all.extend(findings.list);
        return None;
    };
    compare_framings(old_set, set, &mut findings);
    let (from, to, reader) = match sender {
        Sender::Client => (shipped, current, set),
        Sender::Server => (current, shipped, old_set),
    };
    let max_body = reader.framing.max_body();
    let mut planner = Planner::new(from, to, max_body, findings);
    let planned = plan_messages(&mut planner, (shipped, old_set), (current, set));
    let (planned_routines, mut findings) = (planner.routines(), planner.findings);

    let mut simplifier = Simplifier::new(&planned_routines, max_body, &mut findings);
    let mut routes = KeyMap::new();
    for (key, mut route, must_copy) in planned {
        if let Route::Translate(Message { steps, .. }) = &mut route {
            if !must_copy && !simplifier.edits(steps) {
                continue;
            }
            *steps = simplifier.steps(steps);
        }
        let entry =
            Entry { key: error::Key::new(key.group, key.id), type_name: || "", value: route };
        // Only a key that the file lists twice as `retired` is there already.
        let _repeated = routes.insert(entry);
    }
    let routines = simplifier.into_routines();
    all.extend(findings.list);
    Some(Direction { framing: set.framing, max_body, routes, routines, places: findings.places })
}

fn compare_framings(old: &Set, current: &Set, findings: &mut Findings) {
    let [was, is] = [old, current].map(|set| set.framing.max_body());
    let limits = format!("`max_body` was {was}, and is {is}");
    if !old.has_header_of(current) {
        let what =
            format!("the header was {}, and is {}", old.spell_header(), current.spell_header());
        findings.add(
            Level::Missing,
            "",
            &what,
            "keep the framing, or serve the new one on another port",
        );
    } else if findings.sender == Sender::Client && was > is {
        findings.add(Level::Missing, "", &limits, "keep the framing's limit as high as it shipped");
    } else if findings.sender == Sender::Server && was < is {
        findings.add(Level::Incompatible, "", &limits, "");
    }
}

/// The route of each key, and whether its bytes must be looked at even if no field has changed.
fn plan_messages(
    planner: &mut Planner<'_>,
    (shipped, old_set): (&Protocol, &Set),
    (current, set): (&Protocol, &Set),
) -> Vec<(Key, Route, bool)> {
    let (olds, news) = (by_key(shipped, old_set), by_key(current, set));
    let (sender, mut routes) = (planner.findings.sender, Vec::new());
    let is_outgoing = sender == Sender::Server;
    for (&key, &is) in &news {
        let name = format!("{}({key})", is.name);
        let Some(&was) = olds.get(&key) else {
            if is_outgoing {
                planner.findings.add(Level::Translated, &name, "is new, and is not sent", "");
            }
            routes.push((key, if is_outgoing { Route::Drop } else { Route::Refuse }, false));
            continue;
        };
        compare_requests(&name, (shipped, was), (current, is), &mut planner.findings);
        let (from, to) = if is_outgoing { (is, was) } else { (was, is) };
        let [is_exact, reads_exact] =
            [from, to].map(|def| def.message.is_some_and(|it| it.is_exact));
        let steps = planner.message(&name, from.id, to.id);
        let must_copy = !is_outgoing && is_exact != reads_exact;
        routes.push((key, Route::Translate(Message { name, steps, is_exact }), must_copy));
    }
    if is_outgoing {
        return routes;
    }
    routes.extend(set.retired.iter().map(|&key| (key, Route::Drop, false)));
    // One shipped set may hold the messages of both sides.
    let server_set = set_of(current, Sender::Server);
    let is_shared =
        shipped_set(current, server_set, shipped).is_some_and(|it| it.name == old_set.name);
    let servers = by_key(current, server_set);
    for (key, was) in olds.iter().filter(|(key, _)| !news.contains_key(key)) {
        let name = format!("{}({key})", was.name);
        if set.retired.contains(key) {
            planner.findings.add(
                Level::Translated,
                &name,
                "is retired, and is dropped on arrival",
                "",
            );
        } else if !(is_shared && (servers.contains_key(key) || server_set.retired.contains(key))) {
            let entry = if key.group == 0 {
                format!("{key}")
            } else {
                format!("({}, {})", key.group, key.id)
            };
            let advice = format!(
                "keep it in the set, or write `#[msg(retired = [{entry}])]` on `{}`",
                set.name
            );
            planner.findings.add(
                Level::Missing,
                &name,
                "is removed, and the shipped version sends it",
                &advice,
            );
        }
    }
    routes
}

/// A caller finds its reply by the reply's id, and by the number in its `request_id` field.
fn compare_requests(
    name: &str,
    (shipped, was): (&Protocol, &TypeDef),
    (current, is): (&Protocol, &TypeDef),
    findings: &mut Findings,
) {
    let reply =
        |protocol: &Protocol, def: &TypeDef| Some(protocol[def.message?.reply?].message?.key);
    if let Some(key) = reply(shipped, was).filter(|key| reply(current, is) != Some(*key)) {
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
