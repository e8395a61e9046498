//! Flattens ("opens") nested structs, tuples and arrays into one list of values, so that lists
//! which group the same values differently can be compared.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use super::form::Form;
use super::part::{Member, Part};
use crate::model::Protocol;

/// The most groups and values that one list is opened into. A longer array stays one value.
const MAX_OPENED: usize = 4096;

/// A name without its letter case and underscores, so that `playerID` and `player_id` are the same
/// field.
pub(super) fn name_key(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// The members of a group or array. `None` for any other part.
pub(super) fn open<'p>(protocol: &'p Protocol, part: Part<'p>) -> Option<Vec<Member<'p>>> {
    let form = part.form(protocol);
    if let Form::Array(item, count @ ..MAX_OPENED) = form {
        return Some(vec![Member::unnamed(item); count]);
    }
    if let Form::Group(members) = form { Some(members) } else { None }
}

#[derive(Default)]
pub(super) struct Flattened<'p> {
    /// The values that are not groups, in the order of the wire.
    pub(super) values: Vec<Member<'p>>,
    /// For each name, the values that the members of that name cover, sorted by their end.
    ranges: HashMap<String, Vec<Range<usize>>>,
    /// The position of each named value, by a hash of the whole path to it.
    positions: HashMap<u64, usize>,
    named: Vec<Named<'p>>,
}

/// A value or group that has a name.
struct Named<'p> {
    member: Member<'p>,
    key: String,
    path: u64,
    range: Range<usize>,
}

enum Task<'p> {
    /// Add this member, which has this path.
    Add(Member<'p>, u64),
    /// Record that the group which started at this position ends here.
    Close(Member<'p>, u64, usize),
}

impl<'p> Flattened<'p> {
    /// Returns `None` if there is too much to open, as with a type that contains itself.
    pub(super) fn of(protocol: &'p Protocol, members: &[Member<'p>]) -> Option<Self> {
        let (mut layout, mut tasks) = (Self::default(), Vec::new());
        push_members(&mut tasks, members, 0);
        let mut room = MAX_OPENED;
        // The `default` field whose first value has yet to come.
        let mut optional = None;
        while let Some(task) = tasks.pop() {
            match task {
                Task::Close(group, path, start) => layout.record(group, path, start),
                Task::Add(member, _) if member.part.is_empty(protocol) => {}
                Task::Add(member, path) => {
                    optional = optional.or(member.optional);
                    let start = layout.values.len();
                    if let Some(inner) = open(protocol, member.part) {
                        room = room.checked_sub(inner.len())?;
                        tasks.push(Task::Close(member, path, start));
                        let owner = member.part.def(protocol);
                        let nested = |inner: &Member<'p>| match inner.field {
                            Some(_) if !inner.name.is_empty() => Member { owner, ..*inner },
                            _ => Member { field: member.field, owner: member.owner, ..*inner },
                        };
                        push_members(&mut tasks, &Vec::from_iter(inner.iter().map(nested)), path);
                    } else {
                        layout.values.push(Member { optional: optional.take(), ..member });
                        layout.record(member, path, start);
                        layout.positions.extend((!member.name.is_empty()).then_some((path, start)));
                    }
                }
            }
        }
        Some(layout)
    }

    fn record(&mut self, member: Member<'p>, path: u64, start: usize) {
        if !member.name.is_empty() {
            let (key, range) = (name_key(member.name), start..self.values.len());
            self.ranges.entry(key.clone()).or_default().push(range.clone());
            self.named.push(Named { member, key, path, range });
        }
    }

    /// The members whose name `old` has too, but for other values.
    pub(super) fn moved_since(&self, old: &Self) -> Vec<Member<'p>> {
        let is_elsewhere: HashMap<_, _> = (self.ranges.iter())
            .filter_map(|(key, ranges)| Some((key, !overlap(ranges, old.ranges.get(key)?))))
            .collect();
        let has_moved = |Named { key, path, .. }: &&Named<'_>| {
            let positions = self.positions.get(path).zip(old.positions.get(path));
            is_elsewhere.get(key) == Some(&true) || positions.is_some_and(|(is, was)| is != was)
        };
        self.named.iter().filter(has_moved).map(|named| named.member).collect()
    }

    /// The members with a name that is new, each after the name that `old` had for the same values.
    pub(super) fn renamed_since(&self, old: &Self) -> Vec<(&'p str, Member<'p>)> {
        let gone = old.named.iter().filter(|named| !self.ranges.contains_key(&named.key));
        let gone: HashMap<_, _> = gone.map(|named| (&named.range, named.member.name)).collect();
        let fresh = self.named.iter().filter(|named| !old.ranges.contains_key(&named.key));
        fresh.filter_map(|named| Some((*gone.get(&named.range)?, named.member))).collect()
    }
}

/// Queues the members so that the first is taken first.
fn push_members<'p>(tasks: &mut Vec<Task<'p>>, members: &[Member<'p>], parent: u64) {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    for (index, member) in members.iter().enumerate().rev() {
        let path = match member.name {
            "" => hasher.hash_one((parent, index, members.len())),
            name => hasher.hash_one((parent, name)),
        };
        tasks.push(Task::Add(*member, path));
    }
}

/// Whether any range of one list shares a value with any of the other. Both are sorted by end.
fn overlap(mut one: &[Range<usize>], mut other: &[Range<usize>]) -> bool {
    while let ([one_rest @ .., a], [other_rest @ .., b]) = (one, other) {
        if a.start >= b.end {
            one = one_rest;
        } else if b.start >= a.end {
            other = other_rest;
        } else {
            return true;
        }
    }
    false
}
