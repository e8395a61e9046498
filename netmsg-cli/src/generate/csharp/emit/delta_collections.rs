//! The statements that apply a delta to a list, an option or a map.

use std::fmt::Display;

use super::baseline::slots;
use super::delta::{Part, count_arguments};
use super::{File, put};
use crate::model::{Count, DeltaShape};

impl File<'_> {
    /// `begin` is the runtime's method for a list or for a long array, and `count` its first arguments.
    pub(super) fn apply_items(
        &mut self,
        begin: &str,
        count: impl Display,
        items: Part,
        place: &str,
    ) {
        let (list, item) = (self.local("list"), items.child(0));
        put!(self, "var {list} = delta.{begin}({count}, {});", self.row_arguments(item));
        put!(self, "{place} = {list}.Resize({place});");
        self.block(format_args!("while ({list}.Next())"), |file| {
            let current = format!("{place}[{list}.Index]");
            put!(file, "{current} = {};", file.apply_local("item", item, &current));
        });
    }

    pub(super) fn apply_option(&mut self, option: Part, place: &str) {
        let (list, some) = (self.local("option"), option.child(0));
        put!(self, "var {list} = delta.BeginOption({});", self.row_arguments(some));
        put!(self, "if ({list}.Count == 0) {place} = {};", self.option_literal(option.ty, None));
        self.block(format_args!("while ({list}.Next())"), |file| {
            if option.ty.is_reference() {
                return file.apply(some, place);
            }
            let value = file.apply_local("some", some, &format!("{place}.GetValueOrDefault()"));
            put!(file, "{place} = {};", file.option_literal(option.ty, Some(value)));
        });
    }

    pub(super) fn apply_map(&mut self, entries: Part, count: Count, place: &str) {
        let (model, map) = (self.protocol.model, self.local("map"));
        let (key, value) = (entries.child(0), entries.child(1));
        let types = format!("{}, {}", self.type_name(key.ty), self.type_name(value.ty));
        let arguments = [
            count_arguments(count),
            format!("keySlots: {}", slots(model, key.wire)),
            format!("keyMemory: {}", self.protocol.memory(key.ty)),
            self.row_arguments(value),
            format!("comparer: {}", self.comparer(key.ty).unwrap_or("null".into())),
        ];
        put!(self, "var {map} = delta.BeginMap<{types}>({});", arguments.join(", "));
        put!(self, "{place} = {map}.Items;");
        self.block(format_args!("while ({map}.Next())"), |file| {
            let is_number = matches!(model.delta_shape(key.wire), DeltaShape::Number(_));
            file.block(format_args!("if ({map}.BeginKey(isNumber: {is_number}))"), |file| {
                // Reading starts from the old key, to reuse an equal string. It must not change one.
                let previous = if key.ty.holds_mutable_object() {
                    file.zero(key.ty)
                } else {
                    format!("{map}.NextOldKey")
                };
                put!(file, "{map}.EndKey({});", file.apply_local("key", key, &previous));
            });
            put!(
                file,
                "{map}.Value = {};",
                file.apply_local("item", value, &format!("{map}.Value"))
            );
        });
    }

    /// Applies to a new local, which starts as `previous`, and returns its name.
    fn apply_local(&mut self, name: &'static str, part: Part, previous: &str) -> String {
        let local = self.local(name);
        put!(self, "var {local} = {previous};");
        self.apply(part, &local);
        local
    }
}
