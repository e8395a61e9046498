//! Compares two lists of fields.

use netmsg::schema::model::{Field, Type};

use super::change::{Breaks, Kind};
use super::members::{Member, Row, line_up, unboxed};
use super::walk::{Context, Site, Walk};

/// What it costs to find that a list is too large to open.
const FAILED_OPENING_STEPS: usize = 64;

fn at<'s>(site: Site<'s>, member: &Member<'s>) -> Site<'s> {
    if member.name.is_empty() { site } else { Site { field: member.name, ..site } }
}

impl<'s> Walk<'s, '_> {
    pub(super) fn fields(&mut self, old: &'s [Field], new: &'s [Field], site: Site<'s>) {
        let (old, new) = (Member::all(old), Member::all(new));
        self.spend(old.len() + new.len());
        let rows = [Row::plain(&old), Row::plain(&new)];
        let has_moved = rows[0].has_moved_in(&rows[1]);
        let is_plain = !has_moved && line_up([self.old, self.new], &old, &new);
        if !is_plain && self.regrouped(&old, &new, site) {
            return;
        }
        if has_moved { self.explain_moves(&rows, site) } else { self.in_order(&old, &new, site) }
    }

    /// Compares lists that hold the same values in other groups. False if they do not.
    pub(super) fn regrouped(
        &mut self,
        old: &[Member<'s>],
        new: &[Member<'s>],
        site: Site<'s>,
    ) -> bool {
        let (Some(old), Some(new)) = (Row::flat(self.old, old), Row::flat(self.new, new)) else {
            self.spend(FAILED_OPENING_STEPS);
            return false;
        };
        self.spend((old.cost + new.cost).min(FAILED_OPENING_STEPS));
        let is_same =
            line_up([self.old, self.new], &old.members, &new.members) && !old.has_moved_in(&new);
        if is_same {
            self.in_order(&old.members, &new.members, site);
        }
        is_same
    }

    fn in_order(&mut self, old: &[Member<'s>], new: &[Member<'s>], site: Site<'s>) {
        for (index, (was, is)) in old.iter().zip(new).enumerate() {
            let context = Context {
                old_skips: site.context.old_skips && index + 1 == old.len(),
                new_skips: site.context.new_skips && index + 1 == new.len(),
                ..site.context
            };
            self.enqueue(was.ty, is.ty, Site { context, ..at(site, is) });
            self.rest_defaults(was, is, at(site, is));
        }
        new.iter().skip(old.len()).for_each(|member| self.appended(member, site));
        old.iter().skip(new.len()).for_each(|member| self.dropped(member, site));
    }

    fn appended(&mut self, member: &Member<'s>, site: Site<'s>) {
        let Context { old_skips, in_key, .. } = site.context;
        let (kind, what) = match (member.default, site.can_grow) {
            _ if in_key => {
                (Kind::KeyGrown, "is new in a key, so keys that differ may be read alike")
            }
            (_, false) => (Kind::GrownWithoutSized, "is new in nested data that is not `sized`"),
            _ if !old_skips => {
                (Kind::GrownThoughExact, "is new in a message that shipped as `exact`")
            }
            (None, true) => (Kind::FieldAppended, "is appended without `default`"),
            (Some(_), true) => (Kind::FieldAppended, "is appended with `default`"),
        };
        self.report(at(site, member), kind, one_sided(member, old_skips, in_key), what.into());
    }

    fn dropped(&mut self, member: &Member<'s>, site: Site<'s>) {
        let breaks = one_sided(member, site.context.new_skips, site.context.in_key).swapped();
        let what = match breaks {
            Breaks::NEITHER => {
                "is removed, and the shipped version reads its default: never reuse its place"
            }
            _ => "is removed",
        };
        self.report(at(site, member), Kind::FieldRemoved, breaks, what.into());
    }

    /// An empty `rest` field has no bytes, so a reader with a default takes it for absent.
    fn rest_defaults(&mut self, old: &Member<'s>, new: &Member<'s>, site: Site<'s>) {
        let [was, is] = [old, new].map(|member| member.default.unwrap_or_default());
        let may_be_empty = new.ty.is_rest() && !matches!(unboxed(new.ty), Type::Option(_));
        if may_be_empty && was != is {
            let what = "an empty value is read as the default, which has changed".into();
            self.report(site, Kind::EmptyReadsAsDefault, Breaks::BOTH, what);
        }
    }

    /// Names the fields that put the others out of place, and compares the rest by name.
    fn explain_moves(&mut self, [old, new]: &[Row<'s>; 2], site: Site<'s>) {
        let kept = old.members.iter().enumerate();
        let kept: Vec<_> =
            kept.filter_map(|(was, member)| Some((was, new.find(member)?))).collect();
        // Otherwise a field that came or went is the cause, and those after it need no mention.
        let is_reordered = !kept.is_sorted_by(|(_, first), (_, second)| first < second);
        let context = site.context.of_item();
        for &(was, is) in &kept {
            let site = Site { context, ..at(site, &new.members[is]) };
            if is_reordered && was != is {
                let what = format!("has moved from place {} to place {}", was + 1, is + 1);
                self.report(site, Kind::FieldMoved, Breaks::BOTH, what);
            }
            self.enqueue(old.members[was].ty, new.members[is].ty, site);
        }
        let sides = [
            (old, new, Kind::FieldRemoved, "is removed, which moves the fields after it"),
            (new, old, Kind::FieldInserted, "is inserted, which moves the fields after it"),
        ];
        for (row, other, kind, what) in sides {
            let last_kept = row.members.iter().rposition(|member| other.find(member).is_some());
            for (place, member) in row.members[..last_kept.unwrap_or(0)].iter().enumerate() {
                if other.find(member).is_none() || row.find(member) != Some(place) {
                    self.report(at(site, member), kind, Breaks::BOTH, what.into());
                }
            }
        }
    }
}

/// What a last field breaks that only the new version has.
fn one_sided(member: &Member<'_>, other_skips: bool, in_key: bool) -> Breaks {
    Breaks { old_to_new: member.default.is_none(), new_to_old: !other_skips || in_key }
}
