//! Shortens planned steps, now that all routines are known: it joins runs, works out constants, and
//! passes over what has not changed. It also reports what depends on a whole routine.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::bounds::{Bounds, signed};
use super::findings::{Findings, PlaceId};
use super::machine::Machine;
use super::steps::{Choice, Length, List, Op, Step, Steps, all_ops, kept_len};
use crate::schema::resolved::Len;
use crate::{DecodeErrorKind, Limits};

/// A routine with up to this many operations is copied to its callers.
const MAX_INLINED: usize = 16;

pub(super) struct Simplifier<'a> {
    planned: &'a [Steps],
    max_body: usize,
    findings: &'a mut Findings,
    /// For each routine, whether it or any that it calls changes bytes, and whether one `Loses`.
    edits: Vec<bool>,
    loses: Vec<bool>,
    /// Each is `None` until it has been simplified.
    routines: Vec<Option<Steps>>,
    bounds: Vec<Bounds>,
}

impl<'a> Simplifier<'a> {
    /// Simplifies the routines.
    pub(super) fn new(planned: &'a [Steps], max_body: usize, findings: &'a mut Findings) -> Self {
        let calls = Vec::from_iter(
            planned.iter().map(|steps| Vec::from_iter(all_ops(steps).filter_map(callee))),
        );
        let mut this = Self {
            planned,
            max_body,
            findings,
            edits: routines_that_reach(planned, &calls, Op::is_edit),
            loses: routines_that_reach(planned, &calls, is_loss),
            routines: vec![None; planned.len()],
            bounds: vec![Bounds::NONE; planned.len()],
        };
        for routine in callees_first(&calls) {
            let steps = this.steps(&planned[routine]);
            this.bounds[routine] = Bounds::of(&steps, &this.bounds);
            this.routines[routine] = Some(steps);
        }
        this
    }

    pub(super) fn into_routines(self) -> Vec<Steps> {
        self.routines.into_iter().flatten().collect()
    }

    /// Whether planned steps do more than pass over their input.
    pub(super) fn edits(&self, steps: &[Step]) -> bool {
        all_ops(steps)
            .any(|op| op.is_edit() || callee(op).is_some_and(|routine| self.edits[routine]))
    }

    fn loses(&self, steps: &[Step]) -> bool {
        all_ops(steps)
            .any(|op| is_loss(op) || callee(op).is_some_and(|routine| self.loses[routine]))
    }

    pub(super) fn steps(&mut self, planned: &[Step]) -> Steps {
        let mut steps = Steps::new();
        for step in planned {
            push(&mut steps, Step::keep(step.keep));
            self.op(&step.op, step.place).into_iter().for_each(|step| push(&mut steps, step));
        }
        steps
    }

    fn op(&mut self, op: &Op, place: PlaceId) -> Steps {
        let op = match op {
            Op::Loses => Op::Nothing,
            Op::Drop(steps) => {
                let steps = self.steps(steps);
                kept_len(&steps).map_or(Op::Drop(steps), |len| Op::replace(len, &[]))
            }
            Op::Unpack(steps) => Op::Unpack(self.steps(steps)),
            Op::Pack(steps) => Op::Pack(self.steps(steps)),
            Op::NotEmpty(steps) => Op::NotEmpty(self.steps(steps)),
            Op::Nested(steps) => Op::Nested(self.steps(steps)),
            Op::Optional { steps, default, is_same_default } => Op::Optional {
                steps: self.steps(steps),
                default: default.clone(),
                is_same_default: *is_same_default,
            },
            Op::Reorder { parts, order } => Op::Reorder {
                parts: parts.iter().map(|it| self.steps(it)).collect(),
                order: order.clone(),
            },
            Op::Constant { steps, value, what } => self.constant(steps, value, what, place),
            Op::Sized { from, to, contents } => self.sized(*from, *to, contents, place),
            Op::List(list) => return self.list(list, place),
            Op::Choice(choice) => return self.choice(choice, place),
            Op::Call(routine) => match &self.routines[*routine] {
                Some(steps) if all_ops(steps).nth(MAX_INLINED).is_none() => return steps.clone(),
                _ => op.clone(),
            },
            _ => op.clone(),
        };
        op.at(place)
    }

    fn constant(&mut self, steps: &[Step], value: &[u8], what: &str, place: PlaceId) -> Op {
        let (mut bytes, limits) = (Vec::new(), Limits::new());
        let mut machine =
            Machine::new(self.planned, (value, value.len()), (&mut bytes, self.max_body), &limits);
        let Err(failure) = machine.translate(0, steps) else { return Op::replace(0, &bytes) };
        let reason = match failure.kind {
            DecodeErrorKind::DepthLimit => "it leads back to itself",
            _ => &failure.reason,
        };
        if !reason.is_empty() {
            let what = format!("the shipped version cannot hold its {what} ({reason})");
            self.findings.missing(place, &what, "choose a value that it can hold");
        }
        Op::Refuse(failure.reason)
    }

    fn sized(
        &mut self,
        from: Option<Len>,
        to: Option<Len>,
        contents: &[Step],
        place: PlaceId,
    ) -> Op {
        if let Some(len) = from.filter(|_| from == to && !self.edits(contents)) {
            return Op::keep_bytes(len);
        }
        let contents = self.steps(contents);
        if let Some(len) = to.filter(|len| len.capacity() < self.max_body) {
            let Bounds { output, growth } = Bounds::of(&contents, &self.bounds);
            let grown =
                from.map_or(i64::MAX, |from| signed(from.capacity()).saturating_add(growth));
            if output.min(grown) > signed(len.capacity()) {
                self.findings
                    .may_not_fit(place, &format!("it may outgrow its `sized = {}`", len.name()));
            }
        }
        Op::Sized { from, to, contents }
    }

    fn list(&mut self, planned: &List, place: PlaceId) -> Steps {
        let (key, item) = match &planned.key {
            Some(key) if self.loses(key) => (Some(self.steps(key)), self.steps(&planned.item)),
            key => {
                (None, self.steps(&[key.as_deref().unwrap_or_default(), &planned.item].concat()))
            }
        };
        if key.is_some() && planned.is_key_unordered {
            let what =
                "its keys could collide, and cannot be compared because they hold a set or map";
            self.findings.missing(place, what, "keep the keys' type as it shipped");
        } else if key.is_some() {
            self.findings.may_not_fit(place, "its keys could collide");
        }
        match (
            planned.from,
            kept_len(&item).filter(|_| key.is_none() && planned.from == planned.to),
        ) {
            (Length::Fixed(count), Some(item_len)) => {
                vec![Step::keep(count.saturating_mul(item_len))]
            }
            (Length::Counted(count), Some(item_len)) => {
                Op::KeepCounted { count, item_len }.at(place)
            }
            (_, None) => Op::List(Box::new(List { key, item, ..*planned })).at(place),
        }
    }

    fn choice(&mut self, planned: &Choice, place: PlaceId) -> Steps {
        let cases =
            Vec::from_iter(planned.cases.iter().map(|(tag, steps)| (*tag, self.steps(steps))));
        let otherwise = planned.otherwise.as_ref().map(|steps| self.steps(steps));
        let mut lens =
            cases.iter().map(|(_, steps)| steps).chain(&otherwise).map(|it| kept_len(it));
        // The reader checks the tag itself.
        if let Some(Some(len)) = lens.next().filter(|first| lens.all(|len| len == *first)) {
            return vec![Step::keep(len)];
        }
        Op::Choice(Box::new(Choice { tag: planned.tag, cases, otherwise })).at(place)
    }
}

/// Appends a step, and joins it to the one before where it can.
fn push(steps: &mut Steps, mut step: Step) {
    if matches!(&step.op, Op::Replace { cut: 0, with } if with.len == 0) {
        step.op = Op::Nothing;
    }
    match (steps.last_mut(), &step) {
        (_, Step { keep: 0, op: Op::Nothing, .. }) => {}
        (Some(last @ Step { op: Op::Nothing, .. }), _) => {
            *last = Step { keep: last.keep.saturating_add(step.keep), ..step };
        }
        (
            Some(Step { op: last @ Op::Replace { .. }, .. }),
            Step { keep: 0, op: Op::Replace { cut, with }, .. },
        ) => {
            if let Op::Replace { cut: first_cut, with: first } = mem::replace(last, Op::Nothing) {
                *last = Op::replace(
                    first_cut.saturating_add(*cut),
                    &[first.bytes(), with.bytes()].concat(),
                );
            }
        }
        _ => steps.push(step),
    }
}

fn callee(op: &Op) -> Option<usize> {
    if let Op::Call(routine) = op { Some(*routine) } else { None }
}

fn is_loss(op: &Op) -> bool {
    matches!(op, Op::Loses)
}

/// For each routine, whether it or any that it calls has an operation that `is_wanted`.
fn routines_that_reach(
    routines: &[Steps],
    calls: &[Vec<usize>],
    is_wanted: fn(&Op) -> bool,
) -> Vec<bool> {
    let mut callers = vec![Vec::new(); routines.len()];
    for (caller, callees) in calls.iter().enumerate() {
        callees.iter().for_each(|&callee| callers[callee].push(caller));
    }
    let mut reaches = vec![false; routines.len()];
    let mut pending =
        Vec::from_iter((0..routines.len()).filter(|&it| all_ops(&routines[it]).any(is_wanted)));
    while let Some(routine) = pending.pop() {
        if !mem::replace(&mut reaches[routine], true) {
            pending.extend(&callers[routine]);
        }
    }
    reaches
}

/// Every routine, after those that it calls, except where they call each other.
fn callees_first(calls: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_entered) = (Vec::new(), vec![false; calls.len()]);
    let mut pending = Vec::from_iter((0..calls.len()).map(|routine| (routine, false)));
    while let Some((routine, is_leaving)) = pending.pop() {
        if is_leaving {
            order.push(routine);
        } else if !mem::replace(&mut is_entered[routine], true) {
            pending.push((routine, true));
            pending.extend(calls[routine].iter().map(|&callee| (callee, false)));
        }
    }
    order
}
