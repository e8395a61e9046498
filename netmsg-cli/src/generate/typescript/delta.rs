//! The types that `DeltaDecoder` takes: those that are the `T` of a `Delta<T>`.

use std::collections::BTreeSet;

use netmsg::sync::Table;

use super::codecs::Codecs;
use super::names::{export_name, fields_of, of_place};
use super::{Context, File, PURE};
use crate::generate::text::{comma_separated, put};
use crate::model::{Protocol, Type, TypeId};

#[derive(Default)]
pub struct DeltaTypes<'a> {
    /// The structs and enums.
    roots: BTreeSet<TypeId>,
    pub unnamed_roots: Vec<UnnamedRoot<'a>>,
}

/// The state of a field such as `Delta<Vec<u8>>`, which is exported under the field's name.
pub struct UnnamedRoot<'a> {
    pub name: String,
    state: &'a Type,
}

impl<'a> DeltaTypes<'a> {
    pub fn of(protocol: &'a Protocol) -> Self {
        let mut types = Self::default();
        for def in &protocol.types {
            for (variant, field) in fields_of(def) {
                let parts = field.ty.parts().into_iter();
                let states = parts
                    .filter_map(|ty| if let Type::Delta(it) = ty { Some(&**it) } else { None });
                for (index, state) in states.enumerate() {
                    if let Some(id) = state.as_named() {
                        types.roots.insert(id);
                        continue;
                    }
                    let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
                    let name = of_place(def, variant, field) + &suffix;
                    types.unnamed_roots.push(UnnamedRoot { name, state });
                }
            }
        }
        types
    }

    pub fn is_root(&self, id: TypeId) -> bool {
        self.roots.contains(&id)
    }
}

impl File<'_> {
    pub(super) fn unnamed_delta_types(&mut self) {
        for UnnamedRoot { name, state } in &self.cx.deltas.unnamed_roots {
            let (name, ty) = (export_name(name), self.cx.type_of(state));
            self.code.gap();
            self.doc("The state of a `Delta` field, for `new DeltaDecoder`.");
            let value = self.cx.with_delta(&format!("{{ name: \"{name}\" }}"), state);
            put!(self, "export const {name}: $.NetDeltaType<{ty}> = {value};");
        }
    }
}

impl Context<'_> {
    /// The expression that gives `value` the codec and the table of shapes of a state.
    pub(super) fn with_delta(&self, value: &str, state: &Type) -> String {
        let codec = match state.as_named() {
            Some(id) => self.names.of_codec(id).to_string(),
            None => Codecs { cx: self, prefix: PURE }.of(state),
        };
        let table = Table::for_delta(self.protocol, state).to_bytes();
        format!(
            "{PURE}$.withDelta({value}, {codec}, [{}])",
            comma_separated(table.iter().map(u8::to_string))
        )
    }
}
