//! Compares two enums, or other types that start with a tag.

use std::collections::HashMap;

use super::change::{Breaks, Kind};
use super::choice::{Case, Choice};
use super::layout::name_key;
use super::site::{After, Site};
use super::walk::Walk;
use crate::model::Unknown;

/// The variants of one version.
struct Variants<'p> {
    choice: Choice<'p>,
    cases: Vec<Case<'p>>,
    /// The index of each case, by the bits of its tag.
    by_tag: HashMap<i128, usize>,
    by_name: HashMap<String, usize>,
    /// Its reader may skip bytes after a tag, without harm to any other value.
    can_skip: bool,
}

impl<'p> Variants<'p> {
    fn new(choice: Choice<'p>, after: After, in_key: bool) -> Self {
        let cases = choice.cases();
        let by_tag = cases.iter().map(|case| bits(choice, case.tag)).zip(0..).collect();
        let by_name = cases.iter().map(|case| name_key(case.name)).zip(0..).collect();
        Self { choice, cases, by_tag, by_name, can_skip: after == After::OpenEnd && !in_key }
    }

    fn with_tag(&self, tag: i128) -> Option<&Case<'p>> {
        self.by_tag.get(&bits(self.choice, tag)).map(|&index| &self.cases[index])
    }

    /// The tag that this version has for the name of the other's case, if it is a different one.
    fn moved_tag(&self, other: &Case<'_>) -> Option<i128> {
        let name = name_key(other.name);
        let stays = self.with_tag(other.tag).is_some_and(|own| name_key(own.name) == name);
        self.by_name.get(&name).filter(|_| !stays).map(|&index| self.cases[index].tag)
    }

    /// Whether it can read a tag that it does not declare, and the report's text for what it does
    /// then.
    fn reads_undeclared(&self, has_bytes: bool) -> (bool, &'static str) {
        match self.choice.unknown() {
            None => (false, "has no `unknown` for"),
            Some(unknown) if unknown.keeps_bytes || !has_bytes => (true, "has `unknown` to keep"),
            Some(_) if self.can_skip => (true, "has an `unknown` that drops the fields of"),
            Some(_) => (false, "has an `unknown` that cannot skip the fields of"),
        }
    }
}

/// A tag as the wire has it, so that -1 in an `i8` equals 255 in a `u8`.
fn bits(choice: Choice<'_>, tag: i128) -> i128 {
    tag.rem_euclid(1 << choice.tag().bits())
}

impl<'p> Walk<'p> {
    pub(super) fn choices(&mut self, old: Choice<'p>, new: Choice<'p>, site: Site<'p>) {
        let (was, is) = (old.tag(), new.tag());
        // The sign shows only in the number that an `unknown` variant keeps.
        let sign_shows = old.unknown().or(new.unknown()).is_some();
        if (was.width, was.encoding) != (is.width, is.encoding) || (sign_shows && was != is) {
            let what = format!("its tag was `{}`, and is `{}`", was.spell(), is.spell());
            return self.report(site, Kind::TagChanged, Breaks::BOTH, what);
        }
        let olds = Variants::new(old, site.context.old_after, site.context.in_key);
        let news = Variants::new(new, site.context.new_after, site.context.in_key);
        self.versions.spend(olds.cases.len() + news.cases.len());
        olds.cases.iter().for_each(|was| self.shipped_case(was, &olds, &news, site));
        for is in &news.cases {
            if olds.with_tag(is.tag).is_none() && olds.moved_tag(is).is_none() {
                let (is_read, fate) = olds.reads_undeclared(is.has_bytes(self.new));
                let what = format!("is new, and the shipped reader {fate} tag {}", is.tag);
                let breaks = Breaks { old_to_new: false, new_to_old: !is_read };
                self.report(at_case(site, new, is), Kind::VariantAdded, breaks, what);
            }
        }
        self.unknown_variants(&olds, &news, site);
    }

    fn shipped_case(
        &mut self,
        was: &Case<'p>,
        olds: &Variants<'p>,
        news: &Variants<'p>,
        site: Site<'p>,
    ) {
        let (tag, here) = (was.tag, at_case(site, olds.choice, was));
        if let Some(now) = news.moved_tag(was) {
            let what = format!("its tag was {tag}, and is {now}");
            self.report(here, Kind::TagChanged, Breaks::BOTH, what);
        } else if let Some(is) = news.with_tag(tag) {
            let here = at_case(site, news.choice, is);
            if was.name != is.name {
                let what = format!("`{}` is now named `{}`", was.name, is.name);
                self.report(site, Kind::VariantRenamed, Breaks::NEITHER, what);
            }
            self.fields(&was.fields, &is.fields, here);
        } else {
            let (is_read, fate) = news.reads_undeclared(was.has_bytes(self.old));
            let what = format!("is removed, and the current reader {fate} tag {tag}");
            let breaks = Breaks { old_to_new: !is_read, new_to_old: false };
            self.report(here, Kind::VariantRemoved, breaks, what);
        }
    }

    fn unknown_variants(&mut self, olds: &Variants<'p>, news: &Variants<'p>, site: Site<'p>) {
        let at = |unknown: &'p Unknown| Site { variant: &unknown.name, ..site };
        match (olds.choice.unknown(), news.choice.unknown()) {
            (Some(was), None) => {
                let what = "is removed, and the shipped version may send any tag".into();
                self.report(at(was), Kind::UnknownRemoved, Breaks::OLD_TO_NEW, what);
            }
            (None, Some(is)) => {
                let what = "is new: never send it to the shipped version, which refuses its tags";
                self.report(at(is), Kind::UnknownAdded, Breaks::NEITHER, what.into());
            }
            (Some(was), Some(is)) if was.keeps_bytes != is.keeps_bytes => {
                let breaks =
                    Breaks::unless([(was, olds), (is, news)], |(written, _), (_, reader)| {
                        reader.reads_undeclared(written.keeps_bytes).0
                    });
                let verb = if is.keeps_bytes { "now keeps" } else { "no longer keeps" };
                let what = format!("{verb} the bytes after its tag");
                self.report(at(is), Kind::UnknownChanged, breaks, what);
            }
            (Some(was), Some(is)) if was.name != is.name => {
                let what = format!("`{}` is now named `{}`", was.name, is.name);
                self.report(site, Kind::VariantRenamed, Breaks::NEITHER, what);
            }
            (Some(_), Some(_)) | (None, None) => {}
        }
    }
}

/// The site of a variant. The cases of an `Option` or the like are reported at their field.
fn at_case<'p>(site: Site<'p>, choice: Choice<'p>, case: &Case<'p>) -> Site<'p> {
    let is_own_site = choice.as_enum().is_some() && site.field.is_empty();
    if is_own_site { Site { variant: case.name, ..site } } else { site }
}
