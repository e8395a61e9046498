//! Compares two lists of fields, or other groups of values.

use std::collections::HashMap;
use std::mem::discriminant;

use super::change::{Breaks, Kind};
use super::form::Form;
use super::layout::{Flattened, name_key, open};
use super::part::{Member, Part};
use super::site::{After, InDelta, Site};
use super::walk::Walk;
use crate::model::Protocol;

/// The steps charged to the work limit for flattening two lists, whether or not that succeeds.
const OPENING_STEPS: usize = 64;

/// The site of a member.
pub(super) fn at<'p>(site: Site<'p>, member: &Member<'p>) -> Site<'p> {
    let site = match member.owner {
        Some(owner) => Site { owner: &owner.name, variant: "", ..site },
        None => site,
    };
    member.field.map_or(site, |field| Site { field: &field.name, ..site })
}

fn with_bytes<'p>(protocol: &'p Protocol, members: &[Member<'p>]) -> Vec<Member<'p>> {
    members.iter().filter(|member| !member.part.is_empty(protocol)).copied().collect()
}

/// The position of each name.
fn positions(members: &[Member<'_>]) -> HashMap<String, usize> {
    let named = members.iter().zip(0..).filter(|(member, _)| !member.name.is_empty());
    let mut positions = HashMap::new();
    for (member, position) in named {
        // Of `player_id` and `playerID` in one struct, the second is found by its exact name.
        positions.entry(name_key(member.name)).or_insert(position);
        positions.insert(format!("={}", member.name), position);
    }
    positions
}

fn find(positions: &HashMap<String, usize>, member: &Member<'_>) -> Option<usize> {
    let exact = positions.get(&format!("={}", member.name));
    exact.or_else(|| positions.get(&name_key(member.name))).copied()
}

impl<'p> Walk<'p> {
    /// Compares two parts of which at least one is a group.
    pub(super) fn groups(&mut self, old: Part<'p>, new: Part<'p>, site: Site<'p>) {
        let (opened_old, opened_new) = (open(self.old, old), open(self.new, new));
        let are_structs = old.def(self.old).and(new.def(self.new)).is_some();
        let is_like_for_like = (opened_old.as_ref().zip(opened_new.as_ref()))
            .is_some_and(|(olds, news)| are_structs || olds.len() == news.len());
        if site.context.in_delta == InDelta::InParts && !is_like_for_like {
            return self.retyped([old, new], Breaks::BOTH, site);
        }
        let is_opened = opened_old.is_some() || opened_new.is_some();
        let olds = opened_old.unwrap_or_else(|| vec![Member::unnamed(old)]);
        let news = opened_new.unwrap_or_else(|| vec![Member::unnamed(new)]);
        let is_newtype = is_opened && olds.len() == 1 && news.len() == 1;
        let is_sized_changed =
            (old.def(self.old).zip(new.def(self.new))).is_some_and(|(was, is)| {
                was.name == is.name && was.sized.is_some() != is.sized.is_some()
            });
        // Where only one side is a struct, its fields are reported under its own name.
        let inner = match (old.def(self.old), new.def(self.new)) {
            (Some(def), None) | (None, Some(def)) if def.as_enum().is_none() && !is_newtype => {
                Site { owner: &def.name, variant: "", field: "", can_grow: false, ..site }
            }
            _ => site,
        };
        if is_like_for_like || (is_newtype && !is_sized_changed) {
            self.fields(&olds, &news, inner);
        } else if !(is_opened && self.regrouped(&olds, &news, inner)) {
            self.retyped([old, new], Breaks::BOTH, site);
        }
    }

    pub(super) fn fields(&mut self, old: &[Member<'p>], new: &[Member<'p>], site: Site<'p>) {
        self.versions.spend(old.len() + new.len());
        // A delta has a bit for every member, so there even an empty one counts.
        let is_rigid = site.context.in_delta == InDelta::InParts;
        let (old, new) = &match is_rigid {
            true => (old.to_vec(), new.to_vec()),
            false => (with_bytes(self.old, old), with_bytes(self.new, new)),
        };
        let mut pairs = old.iter().zip(new);
        let is_in_step = pairs.clone().all(|(was, is)| self.have_equal_size(was, is));
        if is_in_step && pairs.all(|(was, is)| was.name == is.name) {
            return self.in_order(old, new, site);
        }

        let in_new = positions(new);
        let has_moved =
            (0..).zip(old).any(|(at, was)| find(&in_new, was).is_some_and(|is| is != at));
        if !is_rigid && let Some([flat_old, flat_new]) = self.lined_up(old, new) {
            let moved = flat_new.moved_since(&flat_old);
            if moved.is_empty() && !is_in_step {
                return self.flattened(&flat_old, &flat_new, site);
            }
            if !moved.is_empty() && !has_moved {
                return self.report_moved(&moved, site);
            }
        }
        if has_moved {
            return self.explain_moves(old, new, site);
        }
        for (was, is) in old.iter().zip(new) {
            self.note_rename(was.name, is, site);
        }
        self.in_order(old, new, site);
    }

    fn have_equal_size(&self, old: &Member<'p>, new: &Member<'p>) -> bool {
        old.part.min_size(self.old) == new.part.min_size(self.new)
    }

    /// Compares lists that hold the same values in other groups. Returns false if they do not.
    pub(super) fn regrouped(
        &mut self,
        old: &[Member<'p>],
        new: &[Member<'p>],
        site: Site<'p>,
    ) -> bool {
        let Some([old, new]) = self.lined_up(old, new) else { return false };
        match &new.moved_since(&old)[..] {
            [] => self.flattened(&old, &new, site),
            moved => self.report_moved(moved, site),
        }
        true
    }

    /// Both lists with all groups opened, if their values then look alike one by one, apart from
    /// `default` fields at the end of one.
    fn lined_up(&self, old: &[Member<'p>], new: &[Member<'p>]) -> Option<[Flattened<'p>; 2]> {
        self.versions.spend(OPENING_STEPS);
        let (old, new) = (Flattened::of(self.old, old)?, Flattened::of(self.new, new)?);
        let shared = old.values.len().min(new.values.len());
        let first_extra = old.values.get(shared).or(new.values.get(shared));
        let is_lined_up = first_extra.is_none_or(|extra| extra.optional.is_some())
            && old
                .values
                .iter()
                .zip(&new.values)
                .all(|(was, is)| self.look_alike(was.part, is.part));
        is_lined_up.then_some([old, new])
    }

    /// Whether two values may be compatible, judged without looking inside them.
    fn look_alike(&self, old: Part<'p>, new: Part<'p>) -> bool {
        let (old, new) = (old.form(self.old), new.form(self.new));
        let is_same_container =
            discriminant(&old) == discriminant(&new) && !matches!(old, Form::Scalar(_));
        is_same_container || self.single_values(&old, &new) != Breaks::BOTH
    }

    fn flattened(&mut self, old: &Flattened<'p>, new: &Flattened<'p>, site: Site<'p>) {
        for (old_name, member) in new.renamed_since(old) {
            self.note_rename(old_name, &member, site);
        }
        // Of the values that only one version has, the first of each field stands for that field.
        let shared = old.values.len().min(new.values.len());
        let [old, new] = [old, new].map(|layout| {
            let (paired, extra) = layout.values.split_at(shared);
            let extra = extra.iter().filter(|value| value.optional.is_some());
            let as_field =
                |value: &Member<'p>| Member { field: value.optional, owner: None, ..*value };
            paired.iter().copied().chain(extra.map(as_field)).collect::<Vec<_>>()
        });
        self.in_order(&old, &new, site);
    }

    fn in_order(&mut self, old: &[Member<'p>], new: &[Member<'p>], site: Site<'p>) {
        for (count, (was, is)) in (1..).zip(old.iter().zip(new)) {
            let after = |len, after| if count == len { after } else { After::More };
            let here = at(site, if is.field.is_some() { is } else { was }).followed_by(
                after(old.len(), site.context.old_after),
                after(new.len(), site.context.new_after),
            );
            self.enqueue(was.part, is.part, here);
            self.defaults(was, is, here);
        }
        new.iter().skip(old.len()).for_each(|member| self.appended(member, site));
        old.iter().skip(new.len()).for_each(|member| self.dropped(member, site));
    }

    fn note_rename(&mut self, old_name: &str, member: &Member<'p>, site: Site<'p>) {
        if !old_name.is_empty() && !member.name.is_empty() && old_name != member.name {
            let what = format!("was named `{old_name}`");
            self.report(at(site, member), Kind::FieldRenamed, Breaks::NEITHER, what);
        }
    }

    fn report_moved(&mut self, moved: &[Member<'p>], site: Site<'p>) {
        for member in moved {
            let what = "has moved to another place".into();
            self.report(at(site, member), Kind::FieldMoved, Breaks::BOTH, what);
        }
    }

    /// Names the fields that put the others out of place, and compares the rest by name.
    fn explain_moves(&mut self, old: &[Member<'p>], new: &[Member<'p>], site: Site<'p>) {
        let (in_old, in_new) = (positions(old), positions(new));
        let kept = old.iter().enumerate().filter_map(|(was, it)| Some((was, find(&in_new, it)?)));
        let kept: Vec<_> = kept.collect();
        // Otherwise a field that came or went is the cause, and those after it need no mention.
        let is_reordered = !kept.is_sorted_by(|(_, first), (_, second)| first < second);
        for &(was, is) in &kept {
            let site = at(site, &new[is]).in_middle();
            if is_reordered && was != is {
                let what = format!("has moved from place {} to place {}", was + 1, is + 1);
                self.report(site, Kind::FieldMoved, Breaks::BOTH, what);
            }
            self.enqueue(old[was].part, new[is].part, site);
        }
        let sides = [
            (old, &in_new, Kind::FieldRemoved, "is removed, which moves the fields after it"),
            (new, &in_old, Kind::FieldInserted, "is inserted, which moves the fields after it"),
        ];
        for (members, other, kind, what) in sides {
            let last_kept = members.iter().rposition(|member| find(other, member).is_some());
            for member in &members[..last_kept.unwrap_or(0)] {
                if find(other, member).is_none() {
                    self.report(at(site, member), kind, Breaks::BOTH, what.into());
                }
            }
        }
    }
}
