//! Pairs strings, and the types that repeat an item.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use std::collections::HashSet;

use super::Planner;
use crate::schema::resolved::{Count, Len, Protocol, TextEncoding, Type};
use crate::schema::translate::findings::PlaceId;
use crate::schema::translate::steps::{Length, List, Op, Step, Steps};

/// A list, set, map, array or vector. A map's item is its key and value, and any other has one part.
struct Collection<'t> {
    length: Length,
    parts: Vec<&'t Type>,
    is_unique: bool,
}

impl<'t> Collection<'t> {
    fn of(ty: &'t Type) -> Option<Self> {
        let (length, parts) = match ty {
            Type::List { count, .. } | Type::Map { count, .. } => {
                (Length::Counted(*count), ty.children())
            }
            Type::Array { count, .. } | Type::Vector { count, .. } => {
                (Length::Fixed(*count), ty.children())
            }
            Type::Quat(endian) => (Length::Fixed(4), vec![Type::quat_component(*endian)]),
            _ => return None,
        };
        Some(Self { length, parts, is_unique: ty.is_unordered() })
    }

    /// Takes an item that is a pair for a key and a value.
    fn as_entries(&self) -> Option<Vec<&'t Type>> {
        match (&self.parts[..], self.parts[0].unboxed()) {
            ([_, _], _) => Some(self.parts.clone()),
            (_, Type::Tuple(pair)) if pair.len() == 2 => Some(pair.iter().collect()),
            _ => None,
        }
    }
}

impl Planner<'_> {
    pub(super) fn collections(&mut self, from: &Type, to: &Type, place: PlaceId) -> Option<Steps> {
        if let (
            &Type::String { encoding, count },
            &Type::String { encoding: into, count: to_count },
        ) = (from, to)
        {
            return Some(self.text([encoding, into], [count, to_count], place));
        }
        let (written, read) = (Collection::of(from)?, Collection::of(to)?);
        let (from_parts, to_parts) = match (written.parts.len(), read.parts.len()) {
            (1, 1) => (written.parts.clone(), read.parts.clone()),
            _ => (written.as_entries()?, read.as_entries()?),
        };
        let is_read_empty = to_parts.iter().all(|part| self.to.size(part).min == 0);
        let read_length = match read.length {
            // Without a count, items that take no bytes would be lost.
            Length::Counted(Count { len: Len::Rest, .. }) if is_read_empty => Length::Fixed(0),
            length => length,
        };
        let fits = match (written.length, read_length) {
            (Length::Fixed(from), Length::Fixed(to)) if from != to => return None,
            (from, to @ Length::Fixed(_)) => from == to,
            (from, to) if is_read_empty => from.most() <= to.most(),
            (from, to) => from.most().min(self.max_body) <= to.most(),
        };
        self.report_lengths([written.length, read.length], fits, place);

        let pairs = from_parts.iter().zip(&to_parts);
        let mut parts = Vec::from_iter(pairs.map(|(from, to)| self.convert(from, to, place)));
        // The current version's decoder refuses repeated keys by itself.
        let key_parts = if read.is_unique && self.is_outgoing() {
            parts.len() + 1 - read.parts.len()
        } else {
            0
        };
        let mut key = parts.drain(..key_parts).collect::<Vec<_>>().concat();
        let written_key_parts = from_parts.len() + 1 - written.parts.len();
        if key_parts > 0 && (!written.is_unique || written_key_parts > key_parts) {
            key.extend(Op::Loses.at(place));
        }
        let level_down = |steps: Steps| match written.length {
            Length::Counted(_) if !steps.is_empty() => self.one_level_down(from, steps, place),
            _ => steps,
        };
        let list = List {
            from: written.length,
            to: read_length,
            key: (key_parts > 0).then(|| level_down(key)),
            is_key_unordered: holds_unordered(self.to, &to_parts[..key_parts]),
            item: level_down(parts.concat()),
        };
        Some(Op::List(Box::new(list)).at(place))
    }

    fn text(
        &mut self,
        encodings: [TextEncoding; 2],
        [from, to]: [Count; 2],
        place: PlaceId,
    ) -> Steps {
        let longest = match encodings {
            [TextEncoding::Utf8, TextEncoding::Utf16] => from.limit().saturating_mul(2),
            [TextEncoding::Utf16, TextEncoding::Utf8] => (from.limit() / 2).saturating_mul(3),
            _ => from.limit(),
        };
        let (fits, lengths) =
            (longest.min(self.max_body) <= to.limit(), [from, to].map(Length::Counted));
        if encodings[0] == encodings[1] {
            self.report_lengths(lengths, fits, place);
            let ([from, to], item) = (lengths, vec![Step::keep(1)]);
            let list = List { from, to, key: None, is_key_unordered: false, item };
            return Op::List(Box::new(list)).at(place);
        }
        let [was, is] =
            self.by_age(encodings).map(|it| if it == TextEncoding::Utf8 { 8 } else { 16 });
        self.report(place, &format!("was in UTF-{was}, and is in UTF-{is}"), fits);
        Op::Text { from, to, into: encodings[1] }.at(place)
    }

    fn report_lengths(&mut self, lengths: [Length; 2], fits: bool, place: PlaceId) {
        if lengths[0] != lengths[1] {
            let [was, is] = self.by_age(lengths).map(spell_length);
            self.report(place, &format!("its count was {was}, and is {is}"), fits);
        }
    }

    fn report(&mut self, place: PlaceId, what: &str, fits: bool) {
        if fits {
            self.findings.translated(place, what)
        } else {
            self.findings.may_not_fit(place, what)
        }
    }
}

fn spell_length(length: Length) -> String {
    match length {
        Length::Fixed(count) => format!("always {count}"),
        Length::Counted(Count { len, max: None }) => len.spell(),
        Length::Counted(Count { len, max: Some(max) }) => {
            format!("{} with `max = {max}`", len.spell())
        }
    }
}

/// Whether a value of any of the types can hold a set or map.
fn holds_unordered(protocol: &Protocol, types: &[&Type]) -> bool {
    let (mut pending, mut seen) = (types.to_vec(), HashSet::new());
    while let Some(ty) = pending.pop() {
        if ty.is_unordered() {
            return true;
        }
        pending.extend(ty.children());
        if let Some(id) = ty.as_named().filter(|id| seen.insert(*id)) {
            pending.extend(protocol[id].fields().map(|field| &field.ty));
        }
    }
    false
}
