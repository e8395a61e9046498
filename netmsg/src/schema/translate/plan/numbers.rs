//! Pairs two numbers, and works out whether one type holds every value of the other.

use alloc::vec::Vec;

use super::Planner;
use crate::schema::resolved::Type;
use crate::schema::translate::findings::PlaceId;
use crate::schema::translate::machine::Number;
use crate::schema::translate::steps::{Op, Steps};

impl Planner<'_> {
    pub(super) fn numbers(&mut self, from: &Type, to: &Type, place: PlaceId) -> Option<Steps> {
        if let (Type::Char(_), Type::Char(_))
        | (Type::F32(_), Type::F32(_))
        | (Type::F64(_), Type::F64(_)) = (from, to)
        {
            self.findings.translated(place, &self.retyping(from, to));
            return Some(Op::Swap(self.from.size(from).min).at(place));
        }
        let (hardest, _) = (hardest_values(from)?, hardest_values(to)?);
        if hardest.into_iter().all(|number| number.write(to, &mut Vec::new()).is_some()) {
            self.findings.translated(place, &self.retyping(from, to));
        } else {
            self.findings.may_not_fit(place, &self.retyping(from, to));
        }
        let mut steps = Op::Number { from: from.clone(), to: to.clone() }.at(place);
        if !keeps_values_apart(from, to) {
            steps.extend(Op::Loses.at(place));
        }
        Some(steps)
    }
}

/// The values of a number type that another is most likely to lack. If it holds these, it holds all.
fn hardest_values(ty: &Type) -> Option<Vec<Number>> {
    Some(match *ty {
        Type::Int(int) | Type::NonZero(int) => {
            let near_zero = u128::from(matches!(ty, Type::NonZero(_)));
            let lowest = if int.is_signed { int.min() as u128 } else { near_zero };
            [lowest, near_zero, int.max()].map(|bits| Number::of_int(int, bits)).into()
        }
        Type::F32(_) => [f32::MAX.into(), f64::NAN].map(Number::Float).into(),
        Type::F64(_) => [f64::MAX, f64::NAN].map(Number::Float).into(),
        Type::Quantized(range) => {
            let steps = [range.lo, range.lo + 1, 0.clamp(range.lo, range.hi), range.hi];
            steps.map(|step| Number::of_step(range, step)).into()
        }
        _ => return None,
    })
}

/// Whether different values stay different.
fn keeps_values_apart(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Quantized(from), Type::Quantized(to)) => from.steps == to.steps,
        (Type::F32(_), _) => matches!(to, Type::F64(_)),
        (Type::F64(_), _) => false,
        _ => true,
    }
}
