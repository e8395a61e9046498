//! Writes the steps for one direction, from the types that are written to those that are read.
//!
//! Each pair of structs or enums gets one routine. They are planned from a queue, so recursive types
//! end, and long chains of types need no stack.

mod collections;
mod deltas;
mod enums;
mod fields;
mod names;
mod numbers;
mod records;
mod skip;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use std::collections::HashMap;

use super::findings::{Findings, Overflow, PlaceId};
use super::steps::{Choice, Op, Step, Steps};
use crate::schema::resolved::{
    Endian, Int, Len, Protocol, Sender, Type, TypeDef, TypeId, TypeShape,
};

/// What a `smallest_three` value is unpacked to, and packed from.
static UNPACKED: Type = Type::Quat(Endian::Little);

/// A written type, and the type that it is read as. Without one, the routine only passes over a value.
type Pair = (TypeId, Option<TypeId>);

pub(super) struct Planner<'p> {
    from: &'p Protocol,
    to: &'p Protocol,
    /// The largest body that the reader accepts. No count need hold more.
    max_body: usize,
    pub(super) findings: Findings,
    pairs: Vec<Pair>,
    routine_of: HashMap<Pair, usize>,
    /// How many structs are being planned inside one another without a routine.
    inline_depth: usize,
}

impl<'p> Planner<'p> {
    pub(super) fn new(
        from: &'p Protocol,
        to: &'p Protocol,
        max_body: usize,
        findings: Findings,
    ) -> Self {
        let (pairs, routine_of, inline_depth) = Default::default();
        Self { from, to, max_body, findings, pairs, routine_of, inline_depth }
    }

    pub(super) fn message(&mut self, name: &str, from: TypeId, to: TypeId) -> Steps {
        let place = self.findings.places.add(name.into(), Overflow::NoField);
        self.convert(&Type::Named(from), &Type::Named(to), place)
    }

    /// Plans every routine that the messages call.
    pub(super) fn routines(&mut self) -> Vec<Steps> {
        let mut routines = Vec::new();
        while let Some(&(from, to)) = self.pairs.get(routines.len()) {
            routines.push(match to {
                Some(to) => self.contents(&self.from[from], &self.to[to]),
                None => self.skip_contents(&self.from[from]),
            });
        }
        routines
    }

    fn call(&mut self, pair: Pair, place: PlaceId) -> Steps {
        let routine = *self.routine_of.entry(pair).or_insert_with(|| {
            self.pairs.push(pair);
            self.pairs.len() - 1
        });
        Op::Call(routine).at(place)
    }

    fn contents(&mut self, from: &'p TypeDef, to: &'p TypeDef) -> Steps {
        match (&from.shape, &to.shape) {
            (TypeShape::Enum(from_enum), TypeShape::Enum(to_enum)) => {
                self.enums((from, from_enum), (to, to_enum))
            }
            _ => self.structs(from, to),
        }
    }

    /// Whether the current version writes.
    fn is_outgoing(&self) -> bool {
        self.findings.sender == Sender::Server
    }

    /// Turns `[from, to]` into `[old, current]`, and back.
    fn by_age<T>(&self, [from, to]: [T; 2]) -> [T; 2] {
        if self.is_outgoing() { [to, from] } else { [from, to] }
    }

    fn convert(&mut self, from: &Type, to: &Type, place: PlaceId) -> Steps {
        let to = to.unboxed();
        match (from, to) {
            (Type::Opaque(inner), _) => self.convert(inner, to, place),
            (Type::Box(inner), _) => {
                let steps = self.convert(inner, to, place);
                self.one_level_down(inner, steps, place)
            }
            _ if from == to && from.parts().iter().all(|part| part.as_named().is_none()) => {
                self.skip(from, place)
            }
            _ if self.has_newtype(from, to) => self.through_newtype(from, to, place),
            (Type::Option(from), Type::Option(to)) => {
                flagged(Vec::new(), self.convert(from, to, place), place)
            }
            (Type::Result { ok, err }, Type::Result { ok: to_ok, err: to_err }) => {
                flagged(self.convert(err, to_err, place), self.convert(ok, to_ok, place), place)
            }
            (Type::Option(inner), _) => {
                self.findings.may_not_fit(place, &self.retyping(from, to));
                let none = Op::Refuse("`None` stands where a value is needed".into()).at(place);
                let some = [Op::replace(1, &[]).at(place), self.convert(inner, to, place)].concat();
                choose_by_flag(none, some, place)
            }
            (_, Type::Option(inner)) => {
                self.findings.translated(place, &self.retyping(from, to));
                [Op::replace(0, &[1]).at(place), self.convert(from, inner, place)].concat()
            }
            (Type::SmallestThree(_), Type::SmallestThree(_)) => vec![Step::keep(4)],
            (Type::SmallestThree(_), _) => {
                self.findings.translated(place, &self.retyping(from, to));
                let steps = Op::Unpack(self.convert(&UNPACKED, to, place));
                [Op::Loses.at(place), steps.at(place)].concat()
            }
            (_, Type::SmallestThree(_)) => {
                self.findings.may_not_fit(place, &self.retyping(from, to));
                let steps = Op::Pack(self.convert(from, &UNPACKED, place));
                [Op::Loses.at(place), steps.at(place)].concat()
            }
            (Type::Delta(from), Type::Delta(to)) => self.delta(from, to, place),
            (&Type::Named(from), &Type::Named(to))
                if self.from[from].as_enum().is_some() == self.to[to].as_enum().is_some() =>
            {
                let contents = self.call((from, Some(to)), place);
                self.sized([self.from[from].sized, self.to[to].sized], contents, place)
            }
            _ => (self.numbers(from, to, place))
                .or_else(|| self.collections(from, to, place))
                .or_else(|| self.records(from, to, place))
                .unwrap_or_else(|| self.unrelated(from, to, place)),
        }
    }

    /// Wraps the steps for the `inner` type of a box or collection. A type that cannot hold itself
    /// needs no limit on depth.
    fn one_level_down(&self, inner: &Type, steps: Steps, place: PlaceId) -> Steps {
        if self.from.max_depth(inner).is_some() { steps } else { Op::Nested(steps).at(place) }
    }

    fn sized(
        &mut self,
        lens @ [from, to]: [Option<Len>; 2],
        contents: Steps,
        place: PlaceId,
    ) -> Steps {
        if from != to {
            let spell = |len: Option<Len>| len.map_or("not set".into(), Len::spell);
            let [was, is] = self.by_age(lens).map(spell);
            self.findings.translated(place, &format!("its `sized` was {was}, and is {is}"));
        }
        if lens == [None, None] { contents } else { Op::Sized { from, to, contents }.at(place) }
    }

    fn retyping(&self, from: &Type, to: &Type) -> String {
        let [was, is] = self.by_age([self.from.spell(from), self.to.spell(to)]);
        format!("was `{was}`, and is `{is}`")
    }

    fn unrelated(&mut self, from: &Type, to: &Type, place: PlaceId) -> Steps {
        let advice = match self.findings.places.overflow(place) {
            Overflow::Tried => "give the value the type that the shipped version has",
            _ => {
                "keep the field and add another beside it; or, if old values may be lost, rename it and list the old name in `removed(...)`"
            }
        };
        self.fault(place, &format!("{}, which holds other values", self.retyping(from, to)), advice)
    }

    /// Reports a fault, and returns steps that stand in for those that cannot be written.
    fn fault(&mut self, place: PlaceId, what: &str, advice: &str) -> Steps {
        self.findings.missing(place, what, advice);
        Op::Refuse(String::new()).at(place)
    }
}

/// Keeps the flag of an `Option` or `Result`, and then runs the steps that it chooses.
fn flagged(if_false: Steps, if_true: Steps, place: PlaceId) -> Steps {
    let [if_false, if_true] =
        [if_false, if_true].map(|steps| [vec![Step::keep(1)], steps].concat());
    choose_by_flag(if_false, if_true, place)
}

fn choose_by_flag(if_false: Steps, if_true: Steps, place: PlaceId) -> Steps {
    let choice = Choice { tag: Int::U8, cases: vec![(0, if_false)], otherwise: Some(if_true) };
    Op::Choice(Box::new(choice)).at(place)
}
