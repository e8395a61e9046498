//! The end of a list of fields: fields that only one version has, and `default` values.

use super::change::{Breaks, Kind};
use super::fields::at;
use super::part::Member;
use super::site::{After, Context, Site};
use super::spell;
use super::walk::Walk;
use crate::model::Protocol;

/// For a last field that one version has: whether that version can read data without it, and
/// whether the version without it can read data that has it.
fn one_sided(member: &Member<'_>, protocol: &Protocol, other: After, in_key: bool) -> (bool, bool) {
    let may_be_absent = member.optional.is_some() || member.part.is_rest(protocol);
    (may_be_absent && other != After::More, other == After::OpenEnd && !in_key)
}

impl<'p> Walk<'p> {
    pub(super) fn appended(&mut self, member: &Member<'p>, site: Site<'p>) {
        let Context { old_after, in_key, .. } = site.context;
        let (reads_without, is_skipped) = one_sided(member, self.new, old_after, in_key);
        let (kind, what) = match old_after {
            _ if in_key && site.can_grow => {
                (Kind::KeyGrown, "is new in a key, so keys that differ may be read alike")
            }
            _ if !site.can_grow => {
                (Kind::GrownWithoutSized, "is new in nested data that is not `sized`")
            }
            After::More => (Kind::FieldInserted, "is inserted, which moves the fields after it"),
            After::ExactEnd => {
                (Kind::GrownThoughExact, "is new in a message that shipped as `exact`")
            }
            After::OpenEnd if member.optional.is_some() => {
                (Kind::FieldAppended, "is appended with `default`")
            }
            After::OpenEnd if reads_without => (Kind::FieldAppended, "is appended with `rest`"),
            After::OpenEnd => (Kind::FieldAppended, "is appended without `default`"),
        };
        let breaks = Breaks { old_to_new: !reads_without, new_to_old: !is_skipped };
        self.report(at(site, member), kind, breaks, what.into());
    }

    pub(super) fn dropped(&mut self, member: &Member<'p>, site: Site<'p>) {
        let Context { new_after, in_key, .. } = site.context;
        let (reads_without, is_skipped) = one_sided(member, self.old, new_after, in_key);
        let what = if reads_without && is_skipped {
            "is removed, and the shipped version reads its default: never reuse its place"
        } else {
            "is removed"
        };
        let breaks = Breaks { old_to_new: !is_skipped, new_to_old: !reads_without };
        self.report(at(site, member), Kind::FieldRemoved, breaks, what.into());
    }

    pub(super) fn defaults(&mut self, old: &Member<'p>, new: &Member<'p>, site: Site<'p>) {
        let defaults @ [was, is] =
            [old, new].map(|member| member.optional.and_then(|field| field.default.as_deref()));
        if was == is {
            return;
        }
        // An empty `rest` field has no bytes, so a reader with a default takes it for absent.
        let may_be_empty = old.part.is_rest(self.old) && new.part.is_rest(self.new);
        let breaks =
            Breaks::unless(defaults, |_, read| !may_be_empty || read.is_none_or(<[u8]>::is_empty));
        if breaks == Breaks::NEITHER {
            let was = spell::default(old.optional, self.old);
            let is = spell::default(new.optional, self.new);
            let what = format!("its `default` was {was}, and is {is}");
            self.report(site, Kind::DefaultChanged, breaks, what);
        } else {
            let what = "an empty value is read as the default, which has changed".into();
            self.report(site, Kind::EmptyReadsAsDefault, breaks, what);
        }
    }
}
