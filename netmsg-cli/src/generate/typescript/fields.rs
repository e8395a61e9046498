//! The statements that read and write the fields of a struct or variant.
//!
//! The variable `field` holds the name of the field at hand, for the path of an error. As in Rust,
//! a run of fixed-size fields is checked for its size once, before any of them is read.

use super::codecs::Codecs;
use super::inline::Inline;
use super::names::{key, property, variable};
use super::{File, PURE};
use crate::generate::names::sanitize;
use crate::generate::text::{comma_separated, put, quoted};
use crate::model::{Field, Type, TypeDef, TypeShape, Variant};

/// One field, and how generated code handles it.
pub struct Slot {
    property: String,
    variable: String,
    /// Its name in errors, as a string literal.
    path: String,
    access: Access,
    /// If its size is fixed: that size, and its row in the table of its run.
    row: Option<(usize, String)>,
    /// The name of the table of a run that starts here.
    table: String,
}

enum Access {
    Inline(Inline),
    /// The name of a codec.
    Codec(String),
}

impl Slot {
    pub fn is_inline(&self) -> bool {
        matches!(self.access, Access::Inline(_))
    }

    fn size(&self) -> usize {
        self.row.as_ref().map_or(0, |(size, _)| *size)
    }
}

fn size_of(slots: &[Slot]) -> usize {
    slots.iter().map(Slot::size).sum()
}

/// Splits slots into groups of consecutive inline ones, and single others.
fn groups(slots: &[Slot]) -> impl Iterator<Item = &[Slot]> {
    slots.chunk_by(|a, b| a.is_inline() && b.is_inline())
}

/// Returns a new variable for a position: `at`, then `at2` and so on.
fn next_position(count: &mut usize) -> String {
    *count += 1;
    if *count == 1 { "at".into() } else { format!("at{count}") }
}

impl File<'_> {
    /// Plans the fields of a struct or variant, and declares the codecs that they need.
    pub(super) fn slots(
        &mut self,
        def: &TypeDef,
        variant: Option<&Variant>,
        fields: &[Field],
    ) -> Vec<Slot> {
        let mut slots = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let property = self.cx.names.of_field(field);
            let variant_name = variant.map_or(String::new(), |it| format!("{}.", it.name));
            let path = quoted(&format!("{variant_name}{}", field.name));
            let helper = self.helper_name(def, variant, field, index);
            let access = self.access(field, &helper);
            let size = self.cx.protocol.size_of_fields(std::slice::from_ref(field)).fixed_len();
            let row = size.map(|size| match &access {
                Access::Codec(codec) if self.has_fields(&field.ty) => {
                    (size, format!("[{path}, {size}, {codec}]"))
                }
                Access::Codec(_) | Access::Inline(_) => (size, format!("[{path}, {size}]")),
            });
            let (variable, table) = (variable(&property, index), format!("{helper}$run"));
            slots.push(Slot { property, variable, path, access, row, table });
        }
        slots
    }

    /// A name that no other field's constants have, such as `Bag$_items` or `Shape$2$_text`.
    fn helper_name(
        &self,
        def: &TypeDef,
        variant: Option<&Variant>,
        field: &Field,
        index: usize,
    ) -> String {
        let tag = variant.map_or(String::new(), |it| format!("${}", it.tag).replace('-', "_"));
        let is_usable = sanitize(&field.name) == field.name;
        let field = if is_usable { field.name.clone() } else { index.to_string() };
        format!("{}{tag}$_{field}", self.cx.names.of_type(def.id))
    }

    fn access(&mut self, field: &Field, helper: &str) -> Access {
        let codecs = Codecs { cx: self.cx, prefix: PURE };
        let codec = match (&field.default, Inline::of(&field.ty)) {
            (None, Some(inline)) => return Access::Inline(inline),
            (None, None) => codecs.of(&field.ty),
            (Some(bytes), _) => {
                let bytes = format!("[{}]", comma_separated(bytes.iter().map(u8::to_string)));
                codecs.call("withDefault", [codecs.of(&field.ty), bytes])
            }
        };
        if !codec.starts_with(PURE) {
            return Access::Codec(codec);
        }
        let ty = self.cx.type_of(&field.ty);
        self.helpers.push(format!("const {helper}: $.Codec<{ty}> = {codec};"));
        Access::Codec(helper.into())
    }

    /// Whether an error inside this type names one of its own fields.
    fn has_fields(&self, ty: &Type) -> bool {
        let is_struct = |id| matches!(self.cx.protocol[id].shape, TypeShape::Struct(_));
        matches!(ty, Type::Tuple(_)) || ty.as_named().is_some_and(is_struct)
    }

    /// Reads the fields, and returns an object that has them after the properties in `head`.
    pub(super) fn read_fields(&mut self, slots: &[Slot], head: Option<String>) {
        let mut positions = 0;
        for (number, run) in slots.chunk_by(|a, b| a.row.is_some() && b.row.is_some()).enumerate() {
            let is_checked = size_of(run) > 0;
            let mut table = is_checked.then(|| self.run_table(run));
            if is_checked && number > 0 {
                put!(self, "field = \"\";");
            }
            if !run.iter().all(Slot::is_inline)
                && let Some(table) = table.take()
            {
                put!(self, "reader.requireRun({}, {table});", size_of(run));
            }
            for group in groups(run) {
                self.read_group(group, table.as_deref(), &mut positions);
            }
        }
        let entry = |slot: &Slot| match key(&slot.property) {
            key if key == slot.variable => key,
            key => format!("{key}: {}", slot.variable),
        };
        match comma_separated(head.into_iter().chain(slots.iter().map(entry))).as_str() {
            "" => put!(self, "return {{}};"),
            entries => put!(self, "return {{ {entries} }};"),
        }
    }

    /// Declares the table that names the fields of a run, and returns its name.
    fn run_table(&mut self, run: &[Slot]) -> String {
        let rows =
            comma_separated(run.iter().flat_map(|slot| &slot.row).map(|(_, row)| row.clone()));
        let name = &run[0].table;
        self.helpers.push(format!("const {name}: $.Run = [{rows}];"));
        name.clone()
    }

    fn read_group(&mut self, group: &[Slot], table: Option<&str>, positions: &mut usize) {
        let at = self.take("reader", group, table, positions);
        let mut offset = 0;
        for Slot { variable, path, access, .. } in group {
            match access {
                Access::Inline(inline) => {
                    put!(self, "const {variable} = {};", inline.get(&at, offset));
                    offset += inline.size();
                }
                Access::Codec(codec) => {
                    put!(self, "field = {path};");
                    put!(self, "const {variable} = {codec}.read(reader);");
                }
            }
        }
    }

    /// Takes the bytes of a group of inline fields, and returns the variable that has their position.
    fn take(
        &mut self,
        from: &str,
        group: &[Slot],
        table: Option<&str>,
        positions: &mut usize,
    ) -> String {
        if !group[0].is_inline() {
            return String::new();
        }
        let at = next_position(positions);
        let arguments = [size_of(group).to_string()].into_iter().chain(table.map(String::from));
        put!(self, "const {at} = {from}.take({});", comma_separated(arguments));
        at
    }

    /// Writes the fields of `value`.
    pub(super) fn write_fields(&mut self, slots: &[Slot]) {
        let inline_groups = groups(slots).filter(|group| group[0].is_inline()).count();
        let mut positions = 0;
        for group in groups(slots) {
            let at = self.take("writer", group, None, &mut positions);
            if group[0].is_inline() {
                // Taking room may have replaced the view.
                let declaration = match (positions, inline_groups) {
                    (1, 1) => "const ",
                    (1, _) => "let ",
                    _ => "",
                };
                put!(self, "{declaration}view = writer.view;");
            }
            let mut offset = 0;
            for slot in group {
                let value = property("value", &slot.property);
                put!(self, "field = {};", slot.path);
                match &slot.access {
                    Access::Inline(inline) => {
                        inline
                            .set(&at, offset, &value)
                            .iter()
                            .for_each(|line| self.code.line(line));
                        offset += inline.size();
                    }
                    Access::Codec(codec) => put!(self, "{codec}.write(writer, {value});"),
                }
            }
        }
    }
}
