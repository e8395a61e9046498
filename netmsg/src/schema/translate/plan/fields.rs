//! Pairs the members of two records, fills in those that are not written, and puts them in order.

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::Planner;
use super::names::{Pairing, UNACCOUNTED};
use super::records::{Member, Record};
use crate::schema::resolved::Type;
use crate::schema::translate::findings::{Overflow, PlaceId};
use crate::schema::translate::steps::{Op, Steps};

/// The current version's side of two records, which has the attributes.
struct Current<'a, 't> {
    record: &'a Record<'t>,
    /// What findings call it.
    name: String,
    /// The field that holds the record, if it has no routine of its own.
    holder: PlaceId,
    pairing: Pairing,
}

impl Member<'_> {
    fn default(&self) -> Option<&Vec<u8>> {
        self.field?.default.as_ref()
    }

    /// Whether a reader takes an empty value for an absent one, and gets another.
    fn has_no_empty_value(&self) -> bool {
        let has_flag = matches!(self.ty.unboxed(), Type::Option(_));
        self.ty.is_rest() && !has_flag && self.default().is_some_and(|bytes| !bytes.is_empty())
    }
}

impl Planner<'_> {
    pub(super) fn fields(&mut self, from: &Record<'_>, to: &Record<'_>, holder: PlaceId) -> Steps {
        let [_, record] = self.by_age([from, to]);
        let name = record.owner.clone().unwrap_or_else(|| self.findings.places.name(holder).into());
        let names = [from, to].map(|record| {
            let names =
                record.members.iter().map(|it| (&*it.name, it.field.map_or(&[][..], |it| &it.was)));
            names.collect()
        });
        let current = Current { pairing: self.pair_names(&name, names), record, name, holder };

        // Each piece is the steps for one member, with the position of the member that they write.
        let (mut pieces, has_source) = (Vec::new(), &current.pairing.has_source);
        let fill_from = |this: &mut Self, pieces: &mut Vec<_>, first: usize| {
            for target in (first..to.members.len()).take_while(|&target| !has_source[target]) {
                pieces.push((Some(target), this.unwritten(&to.members[target], &current)));
            }
        };
        fill_from(self, &mut pieces, 0);
        for (member, &target) in from.members.iter().zip(&current.pairing.targets) {
            pieces.push((target, self.written(member, target.map(|at| &to.members[at]), &current)));
            target.into_iter().for_each(|target| fill_from(self, &mut pieces, target + 1));
        }
        self.in_order(pieces, &current)
    }

    fn in_order(
        &mut self,
        pieces: Vec<(Option<usize>, Steps)>,
        current: &Current<'_, '_>,
    ) -> Steps {
        // Pieces that stay side by side form one part. Each part has the first position that it writes.
        let (mut parts, mut starts, mut next) = (vec![Steps::new()], Vec::new(), None);
        for (target, steps) in pieces {
            if let Some(target) = target {
                if next != Some(target) {
                    parts.resize(starts.len() + 1, Steps::new());
                    starts.push(target);
                }
                next = Some(target + 1);
            }
            parts.last_mut().expect("there is a first part").extend(steps);
        }
        if parts.len() == 1 {
            return parts.concat();
        }
        let place = self.findings.places.add(current.name.clone(), Overflow::NoField);
        self.findings.translated(place, "its fields are in another order");
        let mut order = Vec::from_iter(0..parts.len());
        order.sort_by_key(|&part| starts[part]);
        Op::Reorder { parts, order }.at(current.holder)
    }

    /// The place of a member of the current version, or of one that it has lost.
    fn place_of(&mut self, member: &Member<'_>, current: &Current<'_, '_>) -> PlaceId {
        let (places, holder) = (&mut self.findings.places, current.holder);
        if current.record.owner.is_none() {
            return holder;
        }
        let overflow = match places.overflow(holder) {
            inherited @ (Overflow::Tried | Overflow::Widened) => inherited,
            _ if member.field.is_some_and(|field| field.is_widened) => Overflow::Widened,
            _ => Overflow::Fault,
        };
        places.add(format!("{}.{}", current.name, member.name), overflow)
    }

    fn written(
        &mut self,
        from: &Member<'_>,
        to: Option<&Member<'_>>,
        current: &Current<'_, '_>,
    ) -> Steps {
        let [_, named] = self.by_age([from, to.unwrap_or(from)]);
        let place = self.place_of(named, current);
        let mut steps = match to {
            Some(to) => self.convert(from.ty, to.ty, place),
            None => self.left_out(from, current, place),
        };
        // The server writes every field, but an empty `rest` field has no bytes.
        if let Some(default) = from.default().filter(|_| !self.is_outgoing() || from.ty.is_rest()) {
            let is_same_default = to.and_then(Member::default) == Some(default);
            steps = Op::Optional { steps, default: default.clone(), is_same_default }.at(place);
        }
        if to.is_some_and(Member::has_no_empty_value) && !from.has_no_empty_value() {
            self.findings.may_not_fit(place, "an empty value would be read as the `default`");
            steps = Op::NotEmpty(steps).at(place);
        }
        steps
    }

    fn left_out(&mut self, from: &Member<'_>, current: &Current<'_, '_>, place: PlaceId) -> Steps {
        let is_listed = current.record.removed.iter().any(|removed| removed.name == from.name);
        if self.is_outgoing() {
            self.findings.translated(place, &current.about(from, "is new, and is left out"));
        } else if current.pairing.has_gained && !is_listed {
            return self.fault(
                place,
                &current.about(from, UNACCOUNTED),
                &current.advice_for_lost(from, ""),
            );
        } else {
            self.findings.translated(place, &current.about(from, "is removed, and is left out"));
        }
        let loss = if self.from.size(from.ty).fixed_len() == Some(0) {
            Vec::new()
        } else {
            Op::Loses.at(place)
        };
        [loss, Op::Drop(self.skip(from.ty, place)).at(place)].concat()
    }

    /// Writes a member that only the reader has.
    fn unwritten(&mut self, to: &Member<'_>, current: &Current<'_, '_>) -> Steps {
        let place = self.place_of(to, current);
        let checked = |steps: Steps| {
            if to.has_no_empty_value() { Op::NotEmpty(steps).at(place) } else { steps }
        };
        if !self.is_outgoing() {
            let Some(bytes) = to.field.and_then(|it| it.added.as_ref().or(it.default.as_ref()))
            else {
                let advice =
                    current.advice("write `#[msg(added)]` or `#[msg(added = VALUE)]` on it".into());
                return self.fault(
                    place,
                    &current.about(to, "is new, and the shipped version does not send it"),
                    &advice,
                );
            };
            self.findings.translated(place, "is new, and is filled in");
            return checked(Op::replace(0, bytes).at(place));
        }
        let removed = current.record.removed.iter().find(|removed| removed.name == to.name);
        let Some((ty, value)) = removed.and_then(|removed| removed.value.as_ref()) else {
            let value = format!(": {} = VALUE", self.to.spell_plain(to.ty));
            let what =
                current.about(to, "is removed, and the shipped version needs a value for it");
            return self.fault(place, &what, &current.advice_for_lost(to, &value));
        };
        self.findings.translated(place, "is removed, and is filled in");
        let tried =
            self.findings.places.add(self.findings.places.name(place).into(), Overflow::Tried);
        let steps = checked(self.convert(ty, to.ty, tried));
        Op::Constant { steps, value: value.clone(), what: "`removed` value" }.at(place)
    }
}

impl Current<'_, '_> {
    /// A member of a tuple or vector has no place of its own, so the text names it.
    fn about(&self, member: &Member<'_>, what: &str) -> String {
        if self.record.owner.is_some() {
            what.into()
        } else {
            format!("its part `{}` {what}", member.name)
        }
    }

    fn advice(&self, for_struct: String) -> String {
        let for_others = || "use a struct here, since only its fields can have attributes".into();
        if self.record.owner.is_some() { for_struct } else { for_others() }
    }

    fn advice_for_lost(&self, member: &Member<'_>, value: &str) -> String {
        self.advice(self.pairing.advice_for_lost(&self.name, &member.name, value))
    }
}
