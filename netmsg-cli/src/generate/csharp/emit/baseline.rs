//! How the runtime's `DeltaReader` stores the baseline of each type: in slots of 32 bits.

use crate::model::{DeltaShape, Protocol, Type};

/// The slots of a string or an opaque value, of which only the length and the memory are kept.
const USAGE_SLOTS: usize = 2;

/// Returns how many slots a value takes. A struct, option, list or map takes one, which refers to
/// slots of its own.
pub fn slots(model: &Protocol, ty: &Type) -> usize {
    match model.delta_shape(ty) {
        DeltaShape::Number(number) => number.bits().div_ceil(32),
        DeltaShape::Text { .. } | DeltaShape::Opaque => USAGE_SLOTS,
        DeltaShape::Group(_) if ty.unboxed().as_named().is_some() => 1,
        DeltaShape::Group(parts) => parts.into_iter().map(|part| slots(model, part)).sum(),
        DeltaShape::Flag
        | DeltaShape::Rotation
        | DeltaShape::Option(_)
        | DeltaShape::List { .. }
        | DeltaShape::LongArray { .. }
        | DeltaShape::Map { .. } => 1,
    }
}
