//! Pairs the variants of two enums.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::Planner;
use super::names::{Pairing, UNACCOUNTED};
use super::records::Record;
use crate::schema::resolved::{Enum, Len, TypeDef, Unknown, Variant};
use crate::schema::translate::findings::{Level, Overflow, PlaceId};
use crate::schema::translate::machine::int_bytes;
use crate::schema::translate::steps::{Choice, Op, Step, Steps, UnknownTag};

type Side<'p> = (&'p TypeDef, &'p Enum);

struct Enums<'p> {
    from_def: &'p TypeDef,
    from: &'p Enum,
    to_def: &'p TypeDef,
    to: &'p Enum,
    /// The current version's.
    current: &'p TypeDef,
    pairing: Pairing,
}

impl<'p> Planner<'p> {
    pub(super) fn enums(&mut self, (from_def, from): Side<'p>, (to_def, to): Side<'p>) -> Steps {
        let [_, current] = self.by_age([from_def, to_def]);
        let names =
            [from, to].map(|def| def.variants.iter().map(|it| (&*it.name, &*it.was)).collect());
        let pairing = self.pair_names(&current.name, names);
        let enums = Enums { from_def, from, to_def, to, current, pairing };
        let place = self.findings.places.add(current.name.clone(), Overflow::NoField);
        if from.tag != to.tag {
            let [was, is] = self.by_age([from.tag, to.tag]).map(|tag| tag.spell());
            self.findings.translated(place, &format!("its tag was `{was}`, and is `{is}`"));
        }
        self.check_lost_variants(&enums);

        let variants = from.variants.iter().zip(&enums.pairing.targets);
        let mut cases = Vec::from_iter(variants.map(|(variant, target)| {
            let steps = match target {
                Some(target) => self.paired(variant, &to.variants[*target], &enums),
                None => self.unpaired(variant, &enums),
            };
            (variant.tag, steps)
        }));
        cases.sort_by_key(|(tag, _)| *tag);
        let reads_more = to.unknown.is_some() || enums.pairing.has_source.contains(&false);
        let otherwise = match &from.unknown {
            Some(unknown) => Some(self.unknown(unknown, &enums)),
            // If nothing else had changed, such a tag would reach a reader that has a meaning for it.
            None if reads_more && !self.is_outgoing() => Some(
                Op::Refuse("the shipped version has no variant with this tag".into()).at(place),
            ),
            None => None,
        };
        Op::Choice(Box::new(Choice { tag: from.tag, cases, otherwise })).at(place)
    }

    fn variant_place(&mut self, name: &str, enums: &Enums<'_>) -> PlaceId {
        self.findings.places.add(format!("{}.{name}", enums.current.name), Overflow::NoField)
    }

    fn check_lost_variants(&mut self, enums: &Enums<'p>) {
        let Pairing { targets, has_source, has_gained } = &enums.pairing;
        let is_paired = [targets.iter().map(Option::is_some).collect(), has_source.clone()];
        let ([old, _], [is_paired, _]) =
            (self.by_age([enums.from, enums.to]), self.by_age(is_paired));
        for (Variant { name, .. }, _) in old.variants.iter().zip(is_paired).filter(|it| !it.1) {
            let place = self.variant_place(name, enums);
            if *has_gained && !enums.current.removed.iter().any(|removed| removed.name == *name) {
                let advice = enums.pairing.advice_for_lost(&enums.current.name, name, "");
                self.findings.missing(place, UNACCOUNTED, &advice);
            } else if !self.is_outgoing() {
                self.findings
                    .translated(place, "is removed, so a message that holds it is a bad one");
            }
        }
    }

    fn paired(&mut self, from: &'p Variant, to: &'p Variant, enums: &Enums<'p>) -> Steps {
        let [_, current] = self.by_age([from, to]);
        let place = self.variant_place(&current.name, enums);
        if from.tag != to.tag {
            self.findings.add(
                Level::Translated,
                &enums.current.name,
                "its variants have other tags",
                "",
            );
        }
        let tag = match (from.tag, enums.from.tag) == (to.tag, enums.to.tag) {
            true => vec![Step::keep(enums.from.tag.width)],
            false => enums.retag(to.tag, place),
        };
        let owner = String::from(self.findings.places.name(place));
        let [from, to] =
            [from, to].map(|it| Record::of_fields(owner.clone(), &it.fields, &it.removed));
        [tag, self.fields(&from, &to, place)].concat()
    }

    fn unpaired(&mut self, variant: &Variant, enums: &Enums<'p>) -> Steps {
        let place = self.variant_place(&variant.name, enums);
        if !self.is_outgoing() {
            return Op::Refuse("the variant is removed".into()).at(place);
        }
        let fields = Op::Drop(self.skip_fields(&variant.fields, place)).at(place);
        if let Some(fallback) = &variant.fallback {
            return [self.fallback(fallback, enums, place), fields].concat();
        }
        let own_tag = Some(variant.tag).filter(|tag| enums.is_free(*tag));
        let Some(tag) = enums.to.unknown.as_ref().and(own_tag.or_else(|| enums.spare_tag())) else {
            return self.lacks_fallback(place);
        };
        self.findings.translated(place, &format!("is new, and is sent as the unknown tag {tag}"));
        let is_whole = own_tag.is_some() && variant.fields.is_empty();
        let loss = if is_whole { Vec::new() } else { Op::Loses.at(place) };
        [enums.retag(tag, place), fields, loss].concat()
    }

    fn lacks_fallback(&mut self, place: PlaceId) -> Steps {
        let advice = "write `#[msg(fallback = VALUE)]` on it, with the value that old clients get in its place";
        self.fault(place, "is new, and the shipped version cannot read it", advice)
    }

    /// Writes the fallback in place of the tag. It is translated too, and may have a fallback itself.
    fn fallback(&mut self, value: &[u8], enums: &Enums<'p>, place: PlaceId) -> Steps {
        self.findings.translated(place, "is new, and its `fallback` is sent in its place");
        let count_len = enums.from_def.sized.map_or(0, Len::width);
        let value = value.get(count_len..).unwrap_or_default().into();
        let steps =
            Op::Nested(self.call((enums.from_def.id, Some(enums.to_def.id)), place)).at(place);
        let constant = Op::Constant { steps, value, what: "`fallback`" };
        [Op::replace(enums.from.tag.width, &[]), constant, Op::Loses]
            .map(|op| op.at(place))
            .concat()
    }

    /// The steps for a tag that the writer's `unknown` variant holds.
    fn unknown(&mut self, unknown: &Unknown, enums: &Enums<'p>) -> Steps {
        let (from, to, place) = (enums.from, enums.to, self.variant_place(&unknown.name, enums));
        let mut declared = Vec::from_iter(to.variants.iter().map(|variant| variant.tag));
        declared.sort_unstable();
        let is_same =
            from.tag == to.tag && declared.iter().all(|tag| from.index_of(*tag).is_some());
        let spare = enums.spare_tag().filter(|_| self.is_outgoing());
        let read =
            to.unknown.as_ref().filter(|_| is_same || spare.is_some() || !self.is_outgoing());
        let Some(read) = read else {
            return match &unknown.fallback {
                _ if !self.is_outgoing() => Op::Refuse("no variant has its tag".into()).at(place),
                Some(fallback) => self.fallback(fallback, enums, place),
                None => self.lacks_fallback(place),
            };
        };
        let mut steps = vec![Step::keep(from.tag.width)];
        if !is_same {
            let tag = UnknownTag { from: from.tag, to: to.tag, declared, spare };
            steps = [Op::UnknownTag(Box::new(tag)), Op::Loses].map(|op| op.at(place)).concat();
        }
        match (unknown.keeps_bytes, read.keeps_bytes) {
            (true, true) => steps.extend(Op::keep_bytes(Len::Rest).at(place)),
            (true, false) => steps.extend(Op::Loses.at(place)),
            // Bytes that the writer's version skips must not reach a reader that keeps them.
            (false, true) => steps.extend(Op::replace(0, &[]).at(place)),
            (false, false) => {}
        }
        steps
    }
}

impl Enums<'_> {
    fn retag(&self, tag: i128, place: PlaceId) -> Steps {
        Op::replace(self.from.tag.width, &int_bytes(self.to.tag, tag)).at(place)
    }

    /// Whether the reader's tag can hold `tag`, and no variant of the reader has it.
    fn is_free(&self, tag: i128) -> bool {
        let int = self.to.tag;
        (int.min()..=int.max() as i128).contains(&tag) && self.to.index_of(tag).is_none()
    }

    fn spare_tag(&self) -> Option<i128> {
        (self.to.tag.min()..=self.to.tag.max() as i128).rev().find(|tag| self.is_free(*tag))
    }
}
