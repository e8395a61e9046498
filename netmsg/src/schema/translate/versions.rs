//! Compares two versions of a protocol as a whole: their names, sets and framings.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::findings::{Finding, Findings, Level};
use super::messages::{self, Messages};
use super::plan::Planner;
use super::simplify::Simplifier;
use super::translator::{Direction, Message, Route, Translator};
use crate::dispatch::key_map::{Entry, KeyMap};
use crate::schema::SchemaError;
use crate::schema::resolved::{Protocol, Sender, Set, Version};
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
    protocol.set_sent_by(sender).expect("a protocol with a version has a set for each side")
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
    let sets = [&Messages::new(shipped, old_set), &Messages::new(current, set)];
    let other_set = set_of(current, other_side(sender));
    let is_shared =
        shipped_set(current, other_set, shipped).is_some_and(|it| it.name == old_set.name);
    messages::account_for(
        sets,
        is_shared.then(|| Messages::new(current, other_set)).as_ref(),
        &mut findings,
    );
    let mut planner = Planner::new(from, to, max_body, findings);
    let planned = messages::plan(&mut planner, sets);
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
