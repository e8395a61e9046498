//! Runs steps. The input may be hostile, so every read is checked, and the output and depth are limited.

mod lists;
mod numbers;
mod runs;
mod values;

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem;

pub(super) use self::numbers::{Number, int_bytes};
pub(super) use self::runs::translate_plain;
use self::runs::{append, run_plain};
use super::findings::PlaceId;
use super::steps::{Choice, Op, Step, Steps};
use crate::schema::resolved::{Count, Len};
use crate::wire::raw::stack_position;
use crate::{DecodeErrorKind, Limits};

pub(super) struct Failure {
    pub(super) kind: DecodeErrorKind,
    pub(super) reason: String,
    pub(super) place: PlaceId,
    pub(super) offset: usize,
}

type Outcome<T = ()> = Result<T, Box<Failure>>;

pub(super) struct Machine<'a> {
    routines: &'a [Steps],
    /// It may go on after `end`, which lets short copies read ahead.
    input: &'a [u8],
    /// The end of the body, or of the `sized` data that is being read.
    end: usize,
    /// It may be past `end`, until bytes are read or copied.
    at: usize,
    /// `input[kept_from..at]` stays as it is, and has not been copied yet.
    kept_from: usize,
    out: &'a mut Vec<u8>,
    /// The length that `out` may reach.
    max_out: usize,
    limits: &'a Limits,
    depth: usize,
    empty_items: usize,
    stack_start: usize,
}

impl<'a> Machine<'a> {
    /// It reads `input[..end]`, and appends at most `room` bytes to `out`.
    #[inline]
    pub(super) fn new(
        routines: &'a [Steps],
        (input, end): (&'a [u8], usize),
        (out, room): (&'a mut Vec<u8>, usize),
        limits: &'a Limits,
    ) -> Self {
        let (max_out, stack_start) = (out.len().saturating_add(room), stack_position());
        let (at, kept_from, depth, empty_items) = (0, 0, 0, 0);
        Self {
            routines,
            input,
            end,
            at,
            kept_from,
            out,
            max_out,
            limits,
            depth,
            empty_items,
            stack_start,
        }
    }

    /// Keeps the first `keep` bytes, runs the steps on the rest, and returns how many bytes are left.
    pub(super) fn translate(&mut self, keep: usize, steps: &[Step]) -> Outcome<usize> {
        self.at = keep;
        self.run(steps)?;
        self.copy_kept()?;
        self.check_room()?;
        Ok(self.end - self.at)
    }

    #[inline(never)]
    fn run(&mut self, steps: &[Step]) -> Outcome {
        self.run_inline(steps)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_inline(&mut self, mut steps: &[Step]) -> Outcome {
        loop {
            let input = (self.input, self.end);
            steps = run_plain(steps, input, (&mut self.at, &mut self.kept_from), self.out);
            let Some(step) = steps.split_off_first() else { return Ok(()) };
            self.other(&step.op).map_err(|failure| failure.inside(step.place))?;
        }
    }

    #[inline(never)]
    fn other(&mut self, op: &Op) -> Outcome {
        match op {
            Op::Nothing | Op::Loses => Ok(()),
            Op::Replace { cut, .. } => Err(self.truncated(*cut)),
            Op::KeepCounted { count, item_len } => self
                .count(*count, *item_len)
                .map(|items| self.pass(items.saturating_mul(*item_len))),
            Op::KeepVarint(int) => self.varint(int.bits()).map(drop),
            Op::Drop(steps) => self.output_of(steps).map(|start| self.out.truncate(start)),
            Op::Swap(width) => {
                self.output_of(&[Step::keep(*width)]).map(|start| self.out[start..].reverse())
            }
            Op::Number { from, to } => self.number(from, to),
            Op::Text { from, to, into } => self.text(*from, *to, *into),
            Op::Unpack(steps) => self.unpack(steps),
            Op::Pack(steps) => self.pack(steps),
            Op::List(list) => self.list(list),
            Op::Choice(choice) => self.choose(choice),
            Op::UnknownTag(unknown) => self.unknown_tag(unknown),
            Op::Sized { from, to, contents } => self.sized(*from, *to, contents),
            Op::Reorder { parts, order } => self.reorder(parts, order),
            Op::Optional { steps, default, .. } if self.at == self.end => {
                self.run_on(default, steps)
            }
            Op::Optional { steps, .. } => self.run(steps),
            Op::Constant { steps, value, .. } => self.run_on(value, steps),
            Op::NotEmpty(steps) => self.not_empty(steps),
            Op::Nested(steps) => self.nested(steps),
            Op::Call(routine) => self.call(*routine),
            Op::Refuse(reason) => Err(self.invalid(reason.clone())),
        }
    }

    /// Runs the steps, and returns where in `out` their output begins.
    fn output_of(&mut self, steps: &[Step]) -> Outcome<usize> {
        self.copy_kept()?;
        let start = self.out.len();
        self.run(steps)?;
        self.copy_kept().map(|()| start)
    }

    /// Runs the steps on other bytes than the input.
    fn run_on(&mut self, input: &[u8], steps: &[Step]) -> Outcome {
        self.copy_kept()?;
        let (end, out) = (input.len(), &mut *self.out);
        let outcome = Machine { input, end, at: 0, kept_from: 0, out, ..*self }.output_of(steps);
        outcome.map(drop).map_err(|failure| Box::new(Failure { offset: self.at, ..*failure }))
    }

    fn choose(&mut self, choice: &Choice) -> Outcome {
        let start = self.at;
        let tag = self.int(choice.tag)? as i128;
        self.at = start;
        let case = choice.cases.binary_search_by_key(&tag, |(tag, _)| *tag).ok();
        match case.map(|index| &choice.cases[index].1).or(choice.otherwise.as_ref()) {
            Some(steps) => self.run(steps),
            None => {
                Err(self.fail(DecodeErrorKind::UnknownTag, format!("no variant has tag {tag}")))
            }
        }
    }

    fn sized(&mut self, from: Option<Len>, to: Option<Len>, contents: &[Step]) -> Outcome {
        let outer_end = self.end;
        if let Some(len) = from {
            let len = self.consume(|this| this.count(Count { len, max: None }, 1))?;
            self.peek(len)?;
            self.end = self.at + len;
        }
        let start = self.output_of(contents)?;
        if from.is_some() {
            self.at = mem::replace(&mut self.end, outer_end);
            self.forget_kept();
        }
        to.map_or(Ok(()), |len| self.count_bytes_from(start, Count { len, max: None }))
    }

    fn reorder(&mut self, parts: &[Steps], order: &[usize]) -> Outcome {
        // Most structs have few parts, which then need no allocation.
        let (mut few, mut many) = ([0; 8], Vec::new());
        let starts = few.get_mut(..=parts.len()).unwrap_or_else(|| {
            many.resize(parts.len() + 1, 0);
            &mut many
        });
        for (start, part) in starts.iter_mut().zip(parts) {
            *start = self.output_of(part)?;
        }
        let end = self.out.len();
        starts[parts.len()] = end;
        order.iter().for_each(|&part| self.out.extend_from_within(starts[part]..starts[part + 1]));
        self.out.drain(starts[0]..end);
        Ok(())
    }

    fn not_empty(&mut self, steps: &[Step]) -> Outcome {
        if self.output_of(steps)? == self.out.len() {
            return Err(self.invalid("an empty value would be read as the `default`".into()));
        }
        Ok(())
    }

    fn nested(&mut self, steps: &[Step]) -> Outcome {
        if self.depth >= self.limits.max_depth {
            return Err(self.too_deep(self.limits.max_depth, "levels"));
        }
        self.depth += 1;
        self.run(steps)?;
        self.depth -= 1;
        Ok(())
    }

    fn call(&mut self, routine: usize) -> Outcome {
        if stack_position().abs_diff(self.stack_start) > self.limits.max_stack {
            return Err(self.too_deep(self.limits.max_stack, "bytes of stack"));
        }
        self.check_room()?;
        self.run(&self.routines[routine])
    }

    #[inline(always)]
    fn pass(&mut self, len: usize) {
        self.at = self.at.saturating_add(len);
    }

    #[inline(always)]
    fn peek(&self, len: usize) -> Outcome<&'a [u8]> {
        if self.at > self.end || len > self.end - self.at {
            return Err(self.truncated(len));
        }
        Ok(&self.input[self.at..][..len])
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> Outcome<&'a [u8]> {
        self.peek(len).inspect(|_| self.at += len)
    }

    /// Runs `read`, and leaves the bytes that it read out of the output.
    #[inline]
    fn consume<T>(&mut self, read: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.copy_kept()?;
        read(self).inspect(|_| self.forget_kept())
    }

    #[inline(always)]
    fn copy_kept(&mut self) -> Outcome {
        if self.at > self.end {
            return Err(self.truncated(0));
        }
        append(self.out, &self.input[self.kept_from..], self.at - self.kept_from);
        self.forget_kept();
        Ok(())
    }

    #[inline(always)]
    fn forget_kept(&mut self) {
        self.kept_from = self.at;
    }

    #[inline(always)]
    fn check_room(&self) -> Outcome {
        if self.out.len() > self.max_out { Err(self.too_large()) } else { Ok(()) }
    }

    #[cold]
    fn fail(&self, kind: DecodeErrorKind, reason: String) -> Box<Failure> {
        Box::new(Failure { kind, reason, place: PlaceId::MESSAGE, offset: self.at.min(self.end) })
    }

    #[cold]
    fn invalid(&self, reason: String) -> Box<Failure> {
        self.fail(DecodeErrorKind::Invalid, reason)
    }

    #[cold]
    #[inline(never)]
    fn truncated(&self, needed: usize) -> Box<Failure> {
        let missing = self.at.saturating_add(needed) - self.end;
        let plural = if missing == 1 { "" } else { "s" };
        self.fail(DecodeErrorKind::Truncated, format!("needs {missing} more byte{plural}"))
    }

    #[cold]
    #[inline(never)]
    fn too_large(&self) -> Box<Failure> {
        self.fail(DecodeErrorKind::TooLong, TOO_LARGE.into())
    }

    #[cold]
    fn too_deep(&self, limit: usize, unit: &str) -> Box<Failure> {
        self.fail(
            DecodeErrorKind::DepthLimit,
            format!("nests deeper than the limit of {limit} {unit}"),
        )
    }
}

pub(super) const TOO_LARGE: &str = "the translated message is over its reader's `max_body`";

impl Failure {
    /// Keeps the innermost place.
    #[cold]
    fn inside(mut self: Box<Self>, place: PlaceId) -> Box<Self> {
        if self.place == PlaceId::MESSAGE {
            self.place = place;
        }
        self
    }
}
