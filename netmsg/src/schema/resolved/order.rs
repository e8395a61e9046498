//! Orders in which to visit types so that each comes after those it depends on.
//!
//! None of them recurses, because a schema may hold a chain of types of any length.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

use super::{Field, Protocol, Type, TypeDef, TypeId};

impl Field {
    /// The named types that every value of this field holds: not those in an option, a result or a
    /// collection, which can do without.
    pub fn required_types(&self) -> Vec<TypeId> {
        let always_holds = |ty: &Type| {
            matches!(
                ty,
                Type::Box(_) | Type::Opaque(_) | Type::Tuple(_) | Type::Array { count: 1.., .. }
            )
        };
        self.named_types(always_holds)
    }

    fn named_types(&self, enters: impl Fn(&Type) -> bool) -> Vec<TypeId> {
        self.ty.parts_through(enters).into_iter().filter_map(Type::as_named).collect()
    }
}

impl Protocol {
    /// Every type, each after those that it holds with no box, collection or delta between.
    pub fn by_value_order(&self) -> Vec<TypeId> {
        self.dependency_order(|ty| !ty.is_indirect())
    }

    /// The types that have a finite value, each with the index of the first variant that can be
    /// built from types earlier in the list. For a struct the index is 0.
    ///
    /// `needs` returns the types that a new value of a field creates, such as
    /// [`Field::required_types`]. A type that cannot be built without itself is left out.
    pub fn build_order(&self, needs: impl Fn(&Field) -> Vec<TypeId>) -> Vec<(TypeId, usize)> {
        self.order_by(|def| {
            let of_variant = |fields: &[Field]| fields.iter().flat_map(&needs).collect();
            def.field_lists().into_iter().map(of_variant).collect()
        })
    }

    /// Each type after all those that its fields reach through types that `enters` accepts. Types
    /// that reach a cycle are left out.
    pub(super) fn dependency_order(&self, enters: impl Fn(&Type) -> bool) -> Vec<TypeId> {
        let needs = |def: &TypeDef| {
            vec![def.fields().flat_map(|field| field.named_types(&enters)).collect()]
        };
        self.order_by(needs).into_iter().map(|(id, _)| id).collect()
    }

    /// A topological sort in which a type has several lists of needs, and any one of them will do.
    fn order_by(&self, choices: impl Fn(&TypeDef) -> Vec<Vec<TypeId>>) -> Vec<(TypeId, usize)> {
        // For each type, the choices that wait for it. For each choice, how many it still waits for.
        let mut waiting = vec![Vec::new(); self.types.len()];
        let (mut missing, mut ready) = (Vec::new(), VecDeque::new());
        for def in &self.types {
            for (choice, needs) in choices(def).into_iter().enumerate() {
                for need in &needs {
                    waiting[need.index()].push((missing.len(), def.id, choice));
                }
                missing.push(needs.len());
                ready.extend(needs.is_empty().then_some((def.id, choice)));
            }
        }
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.types.len()]);
        while let Some((id, choice)) = ready.pop_front() {
            if core::mem::replace(&mut is_placed[id.index()], true) {
                continue;
            }
            order.push((id, choice));
            for &(counter, owner, choice) in &waiting[id.index()] {
                missing[counter] -= 1;
                ready.extend((missing[counter] == 0).then_some((owner, choice)));
            }
        }
        order
    }
}
