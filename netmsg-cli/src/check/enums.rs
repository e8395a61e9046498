//! Compares two enums.

use std::collections::HashMap;

use netmsg::schema::model::{Enum, SchemaFile, Shape, Type, Variant};

use super::change::{Breaks, Kind, spell};
use super::members::name_key;
use super::walk::{Site, Walk};

struct Variants<'s> {
    by_tag: HashMap<i128, &'s Variant>,
    by_name: HashMap<Option<String>, i128>,
}

impl<'s> Variants<'s> {
    fn of(def: &'s Enum) -> Self {
        let variants = def.variants.iter();
        Self {
            by_tag: variants.clone().map(|variant| (variant.tag, variant)).collect(),
            by_name: variants.map(|variant| (name_key(&variant.name), variant.tag)).collect(),
        }
    }

    /// The tag that this enum has for the name of another's variant, if it is not the same.
    fn other_tag(&self, variant: &Variant) -> Option<i128> {
        let name = Some(name_key(&variant.name)?);
        let stays = self.by_tag.get(&variant.tag).is_some_and(|own| name_key(&own.name) == name);
        self.by_name.get(&name).copied().filter(|_| !stays)
    }
}

impl<'s> Walk<'s, '_> {
    pub(super) fn enums(&mut self, old: &'s Enum, new: &'s Enum, site: Site<'s>) {
        self.spend(old.variants.len() + new.variants.len());
        if old.tag != new.tag {
            let [was, is] = [old, new].map(|def| spell(&def.tag.as_type()));
            let what = format!("its tag was `{was}`, and is `{is}`");
            return self.report(site, Kind::TagChanged, Breaks::BOTH, what);
        }
        let (olds, news) = (Variants::of(old), Variants::of(new));
        for was in &old.variants {
            let (tag, here) = (was.tag, Site { variant: &was.name, ..site });
            if let Some(now) = news.other_tag(was) {
                let what = format!("its tag was {tag}, and is {now}");
                self.report(here, Kind::TagChanged, Breaks::BOTH, what);
            } else if let Some(is) = news.by_tag.get(&tag) {
                self.fields(&was.fields, &is.fields, Site { variant: &is.name, ..site });
            } else {
                let (breaks, fate) = unmatched(new, Breaks::OLD_TO_NEW);
                let what = format!("is removed, and the current reader {fate} tag {tag}");
                self.report(here, Kind::VariantRemoved, breaks, what);
            }
        }
        for is in &new.variants {
            if !olds.by_tag.contains_key(&is.tag) && olds.other_tag(is).is_none() {
                let (breaks, fate) = unmatched(old, Breaks::NEW_TO_OLD);
                let what = format!("is new, and the shipped reader {fate} tag {}", is.tag);
                self.report(Site { variant: &is.name, ..site }, Kind::VariantAdded, breaks, what);
            }
        }
        self.unknown_variants(old, new, site);
    }

    fn unknown_variants(&mut self, old: &'s Enum, new: &'s Enum, site: Site<'s>) {
        let (variant, kind, breaks, what) = match (&old.unknown, &new.unknown) {
            (Some(name), None) => {
                let what = "is removed, and the shipped version may send any tag";
                (name, Kind::UnknownRemoved, Breaks::OLD_TO_NEW, what)
            }
            (None, Some(name)) => {
                let what = "is new: never send it to the shipped version, which refuses its tags";
                (name, Kind::UnknownAdded, Breaks::NEITHER, what)
            }
            _ => return,
        };
        self.report(Site { variant, ..site }, kind, breaks, what.into());
    }

    /// What breaks where one side has a plain enum, and the other the integer of its tag.
    pub(super) fn enum_and_integer(&self, old: &Type, new: &Type) -> Option<Breaks> {
        let as_tag = |schema: &SchemaFile, ty: &Type, integer: &Type, toward_enum| {
            let Type::Named(name) = ty else { return None };
            let def = Some(&schema.types[name]).filter(|def| !def.sized)?;
            let Shape::Enum(def) = &def.shape else { return None };
            let is_plain = def.variants.iter().all(|variant| variant.fields.is_empty());
            (is_plain && def.tag.as_type() == *integer).then(|| unmatched(def, toward_enum).0)
        };
        as_tag(self.old, old, new, Breaks::NEW_TO_OLD)
            .or_else(|| as_tag(self.new, new, old, Breaks::OLD_TO_NEW))
    }
}

/// What becomes of a tag that `reader` does not declare.
fn unmatched(reader: &Enum, toward_reader: Breaks) -> (Breaks, &'static str) {
    match reader.unknown {
        Some(_) => (Breaks::NEITHER, "has `unknown` to keep"),
        None => (toward_reader, "has no `unknown` for"),
    }
}
