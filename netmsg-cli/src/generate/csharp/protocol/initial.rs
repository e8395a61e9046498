//! Chooses what `new` creates for each type, so that construction always terminates, even for a
//! recursive type.

use std::collections::HashMap;

use super::{CSharpProtocol, Decl, Field, Ty, is_csharp_enum};
use crate::codec::Node;
use crate::model::{self, TypeId};

/// What `new` creates.
#[derive(Clone, Copy)]
pub struct Initial {
    /// The position of an enum's variant. For a struct it is 0.
    pub variant: usize,
    /// Whether defaults and `Result`s are filled in. They are not where they hold the type itself.
    pub is_complete: bool,
    pub(super) memory: usize,
}

impl CSharpProtocol<'_> {
    /// Chooses each type's initial value: its first variant that can be built from types whose
    /// initial values are already known.
    pub(super) fn find_initial_values(&mut self) {
        let fields = self.types.iter().flat_map(Decl::fields);
        let fields: HashMap<_, _> =
            fields.map(|field| (std::ptr::from_ref(field.def), field)).collect();
        let complete =
            self.model.build_order(|def| self.created_by(fields[&std::ptr::from_ref(def)]));
        self.set_initial_values(complete, true);

        let still_missing = |field: &model::Field| {
            field.required_types().into_iter().filter(|id| self[*id].initial.is_none()).collect()
        };
        self.set_initial_values(self.model.build_order(still_missing), false);
    }

    fn set_initial_values(&mut self, order: Vec<(TypeId, usize)>, is_complete: bool) {
        for (id, variant) in order {
            let memory = self.new_value_memory(&self[id], variant, is_complete);
            self.types[id.index()].initial.get_or_insert(Initial { variant, is_complete, memory });
        }
    }

    /// Whether a new `Result` is `Ok`. It is `Err`, unless only that side may hold its own owner.
    pub fn starts_as_ok(&self, ok: &Ty, err: &Ty) -> bool {
        let may_recurse = |ty: &Ty| ty.classes().any(|id| self.model[id].max_depth.is_none());
        let is_impossible = |ty: &Ty| {
            let (Ty::Class(id) | Ty::Enum(id)) = ty.unwrapped() else { return false };
            self[*id].variants.is_empty()
        };
        is_impossible(err) || (may_recurse(err) && !may_recurse(ok))
    }

    /// The classes that a new value of this field creates.
    fn created_by(&self, field: &Field) -> Vec<TypeId> {
        let mut created: Vec<_> = field.default.iter().flat_map(classes_in).collect();
        let mut pending = vec![&field.ty];
        while let Some(ty) = pending.pop() {
            created.extend(ty.as_class());
            if let Ty::Result(ok, err) = ty {
                pending.push(if self.starts_as_ok(ok, err) { ok } else { err });
            } else if matches!(ty, Ty::Array(_, 1..) | Ty::Wrapped(..) | Ty::Tuple(_)) {
                pending.extend(ty.children());
            }
        }
        created
    }
}

/// The class of each object in a value.
pub fn classes_in(value: &Node) -> Vec<TypeId> {
    value.named_types().into_iter().filter(|def| !is_csharp_enum(def)).map(|def| def.id).collect()
}
