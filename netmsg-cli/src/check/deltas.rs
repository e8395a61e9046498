//! The stricter rule for the state of a `Delta`.
//!
//! A delta does not hold a value's ordinary bytes. It sends some types part by part and others
//! whole, so two types with the same ordinary bytes may still differ here. docs/wire-format.md
//! lists the shapes.

use std::mem::discriminant;

use super::change::{Breaks, Kind};
use super::part::Part;
use super::site::{InDelta, Site};
use super::spell;
use super::walk::Walk;
use crate::model::DeltaShape;

impl<'p> Walk<'p> {
    /// Compares how a delta sends two types. Returns how their own parts are sent, or `None` after
    /// reporting that the types have nothing in common.
    pub(super) fn delta_shapes(
        &mut self,
        old: Part<'p>,
        new: Part<'p>,
        site: Site<'p>,
    ) -> Option<InDelta> {
        let (Part::Type(old_type), Part::Type(new_type)) = (old, new) else {
            return Some(InDelta::Whole);
        };
        let (old_def, new_def) = (old.def(self.old), new.def(self.new));
        let what = match (self.old.delta_shape(old_type), self.new.delta_shape(new_type)) {
            (DeltaShape::Opaque, DeltaShape::Opaque) => return Some(InDelta::Whole),
            // Between two structs, comparing the fields names the one that came or went.
            (DeltaShape::Group(was), DeltaShape::Group(is))
                if was.len() != is.len() && old_def.and(new_def).is_none() =>
            {
                spell::retyping(old, new, [self.old, self.new])
            }
            (was, is) if discriminant(&was) == discriminant(&is) => return Some(InDelta::InParts),
            _ if old_def.zip(new_def).is_some_and(|(was, is)| was.is_delta != is.is_delta) => {
                let derives = new_def.is_some_and(|def| def.is_delta);
                format!(
                    "its type {} `NetDelta`",
                    if derives { "now derives" } else { "no longer derives" }
                )
            }
            _ => spell::retyping(old, new, [self.old, self.new]),
        };
        self.report(site, Kind::DeltaChanged, Breaks::BOTH, what);
        None
    }
}
