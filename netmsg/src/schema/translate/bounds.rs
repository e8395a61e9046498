//! How much steps can write, which says whether `sized` data still fits its count.

use core::ops::Add;

use super::steps::{Length, Op, Step};
use crate::schema::resolved::{IntEncoding, Len, Type};

/// Sums saturate, so the largest value stands for no bound.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    /// The most bytes that are written.
    pub(super) output: i64,
    /// The most by which those exceed the bytes that are read.
    pub(super) growth: i64,
}

impl Bounds {
    pub(super) const NONE: Self = Self { output: i64::MAX, growth: i64::MAX };

    /// `routines` has the bounds of what the steps call.
    pub(super) fn of(steps: &[Step], routines: &[Self]) -> Self {
        let of_step = |step: &Step| Self::kept(step.keep) + Self::of_op(&step.op, routines);
        steps.iter().map(of_step).fold(Self::default(), Add::add)
    }

    fn of_op(op: &Op, routines: &[Self]) -> Self {
        let of = |steps: &[Step]| Self::of(steps, routines);
        match op {
            Op::Nothing | Op::Loses | Op::Refuse(_) | Op::Drop(_) => Self::default(),
            Op::Replace { cut, with } => Self::replaced(*cut, with.len),
            Op::KeepCounted { count, item_len } => {
                Self::kept(count.limit().saturating_mul(*item_len)) + Self::kept(widest(count.len))
            }
            Op::KeepVarint(int) => Self::kept(int.bits().div_ceil(7)),
            Op::Swap(width) => Self::kept(*width),
            Op::Number { from, to } => Self::replaced(widths(from).0, widths(to).1),
            Op::Text { to, .. } => Self::replaced(0, to.limit().saturating_add(widest(to.len))),
            Op::Unpack(steps) | Op::Constant { steps, .. } => {
                Self { growth: of(steps).output, ..of(steps) }
            }
            Op::Pack(_) => Self::replaced(4, 4),
            Op::UnknownTag(tag) => Self::replaced(tag.from.width, tag.to.width),
            Op::List(list) => {
                let item = of(list.key.as_deref().unwrap_or_default()) + of(&list.item);
                let items = signed(list.from.most().min(list.to.most()));
                let times = |each: i64| each.max(0).saturating_mul(items);
                let [from, to] = [list.from, list.to].map(|length| match length {
                    Length::Fixed(_) => None,
                    Length::Counted(count) => Some(count.len),
                });
                Self::recounted(from, to)
                    + Self { output: times(item.output), growth: times(item.growth) }
            }
            Op::Choice(choice) => {
                let cases = choice.cases.iter().map(|(_, steps)| steps).chain(&choice.otherwise);
                cases.map(|steps| of(steps)).reduce(Self::max).unwrap_or_default()
            }
            Op::Sized { from, to, contents } => Self::recounted(*from, *to) + of(contents),
            Op::Reorder { parts, .. } => {
                parts.iter().map(|part| of(part)).fold(Self::default(), Add::add)
            }
            Op::Optional { steps, default, .. } => {
                of(steps).max(of(steps) + Self { output: 0, growth: signed(default.len()) })
            }
            Op::NotEmpty(steps) | Op::Nested(steps) => of(steps),
            Op::Call(routine) => routines[*routine],
        }
    }

    fn kept(len: usize) -> Self {
        Self::replaced(len, len)
    }

    fn replaced(read: usize, written: usize) -> Self {
        Self { output: signed(written), growth: signed(written) - signed(read) }
    }

    fn recounted(from: Option<Len>, to: Option<Len>) -> Self {
        let written = to.map_or(0, widest);
        Self::replaced(if from == to { written } else { from.map_or(0, Len::width) }, written)
    }

    fn max(self, other: Self) -> Self {
        Self { output: self.output.max(other.output), growth: self.growth.max(other.growth) }
    }
}

impl Add for Bounds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let output = self.output.saturating_add(other.output);
        Self { output, growth: self.growth.saturating_add(other.growth) }
    }
}

pub(super) fn signed(len: usize) -> i64 {
    len.try_into().unwrap_or(i64::MAX)
}

fn widest(len: Len) -> usize {
    if len == Len::Varint { 5 } else { len.width() }
}

/// The fewest and the most bytes of a number.
fn widths(number: &Type) -> (usize, usize) {
    let width = match *number {
        Type::Int(int) | Type::NonZero(int) if int.encoding == IntEncoding::Varint => {
            return (1, int.bits().div_ceil(7));
        }
        Type::Int(int) | Type::NonZero(int) => int.width,
        Type::Quantized(range) => range.width(),
        Type::F32(_) => 4,
        _ => 8,
    };
    (width, width)
}
