//! The TypeScript type and the codec of each struct and enum.

use super::codecs::{Codecs, len_codec};
use super::fields::Slot;
use super::names::key;
use super::types::{int_literal, int_type};
use super::{File, PURE};
use crate::generate::text::{put, quoted};
use crate::model::{Enum, Field, TypeDef, TypeShape, Variant};

impl File<'_> {
    pub(super) fn definition(&mut self, def: &TypeDef) {
        let name = self.cx.names.of_type(def.id);
        self.code.gap();
        self.doc(&def.doc);
        match &def.shape {
            TypeShape::Struct(fields) => {
                self.interface(name, fields);
                self.struct_codec(def, fields);
            }
            TypeShape::Enum(it) if it.has_fields() => {
                self.union(name, it);
                self.union_codec(def, it);
            }
            TypeShape::Enum(it) => self.tag_enum(def, it),
        }
        self.code.gap();
        self.doc(&def.doc);
        self.type_value(def);
    }

    fn interface(&mut self, name: &str, fields: &[Field]) {
        if fields.is_empty() {
            return put!(self, "export type {name} = {{ [key: string]: never }};");
        }
        self.code.open(format!("export interface {name} {{"));
        self.properties(fields);
        self.code.close("}");
    }

    fn properties(&mut self, fields: &[Field]) {
        for field in fields {
            self.doc(&field.doc);
            put!(self, "{}: {};", key(&self.cx.names.of_field(field)), self.cx.type_of(&field.ty));
        }
    }

    fn union(&mut self, name: &str, def: &Enum) {
        self.code.open(format!("export type {name} ="));
        for variant in &def.variants {
            self.code.open("| {");
            self.doc(&variant.doc);
            put!(self, "$kind: {};", quoted(&variant.name));
            self.properties(&variant.fields);
            self.code.close("}");
        }
        if let Some(unknown) = &def.unknown {
            let (kind, tag) = (quoted(&unknown.name), int_type(def.tag));
            put!(self, "| {{ $kind: {kind}; tag: {tag}; bytes: Uint8Array }}");
        }
        self.code.dedent();
    }

    /// The start and the end of the declaration of a type's codec.
    fn codec_declaration(&self, def: &TypeDef) -> (String, &'static str) {
        let names = &self.cx.names;
        let head =
            format!("const {}: $.Codec<{}> =", names.of_codec(def.id), names.of_type(def.id));
        match def.sized {
            Some(len) => {
                let ty = names.of_type(def.id);
                (format!("{head} {PURE}$.sized<{ty}>({}, ", len_codec(len)), ");")
            }
            None => (format!("{head} "), ";"),
        }
    }

    /// Declares a codec whose members `members` writes.
    fn codec(&mut self, def: &TypeDef, members: impl FnOnce(&mut Self)) {
        let (head, tail) = self.codec_declaration(def);
        self.code.gap();
        self.code.open(format!("{head}{{"));
        members(self);
        self.code.close(format!("}}{tail}"));
    }

    /// Writes a method. If it `names_fields`, an error gains the name in the variable `field`.
    fn method(&mut self, signature: &str, names_fields: bool, body: impl FnOnce(&mut Self)) {
        self.code.open(format!("{signature} {{"));
        if names_fields {
            put!(self, "let field = \"\";");
            self.code.open("try {");
        }
        body(self);
        if names_fields {
            self.code.close("} catch (error) {");
            put!(self, "  throw $.within(error, field);");
            put!(self, "}}");
        }
        self.code.close("},");
    }

    fn read_method<'s>(
        &mut self,
        slots: impl Iterator<Item = &'s Slot>,
        body: impl FnOnce(&mut Self),
    ) {
        let (inline, others): (Vec<_>, Vec<_>) = slots.partition(|slot| slot.is_inline());
        self.method("read(reader)", !others.is_empty(), |file| {
            if !inline.is_empty() {
                put!(file, "const {{ view }} = reader;");
            }
            body(file);
        });
    }

    fn struct_codec(&mut self, def: &TypeDef, fields: &[Field]) {
        let slots = self.slots(def, None, fields);
        self.codec(def, |file| {
            if let Some(size) = def.size.fixed_len() {
                put!(file, "size: {size},");
                put!(file, "hasFields: true,");
            }
            if slots.is_empty() {
                put!(file, "read: () => ({{}}),");
                return put!(file, "write() {{}},");
            }
            file.read_method(slots.iter(), |file| file.read_fields(&slots, None));
            file.method("write(writer, value)", true, |file| file.write_fields(&slots));
        });
    }

    fn union_codec(&mut self, def: &TypeDef, it: &Enum) {
        let slots_of = |variant| (variant, self.slots(def, Some(variant), &variant.fields));
        let variants: Vec<(&Variant, _)> = it.variants.iter().map(slots_of).collect();
        let mut tag = Codecs { cx: self.cx, prefix: PURE }.int(it.tag);
        if tag.starts_with(PURE) {
            let helper = format!("{}$tag", self.cx.names.of_type(def.id));
            self.helpers.push(format!("const {helper} = {tag};"));
            tag = helper;
        }
        let slots = || variants.iter().flat_map(|(_, slots)| slots);
        self.codec(def, |file| {
            file.read_method(slots(), |file| file.read_variant(def, it, &tag, &variants));
            file.method("write(writer, value)", slots().next().is_some(), |file| {
                file.write_variant(def, it, &tag, &variants);
            });
        });
    }

    fn read_variant(
        &mut self,
        def: &TypeDef,
        it: &Enum,
        tag: &str,
        variants: &[(&Variant, Vec<Slot>)],
    ) {
        put!(self, "const tag = {tag}.read(reader);");
        self.code.open("switch (tag) {");
        for (variant, slots) in variants {
            self.code.open(format!("case {}: {{", int_literal(it.tag, variant.tag)));
            self.read_fields(slots, Some(format!("$kind: {}", quoted(&variant.name))));
            self.code.close("}");
        }
        put!(self, "default:");
        match &it.unknown {
            Some(unknown) => {
                let kind = quoted(&unknown.name);
                put!(
                    self,
                    "  return {{ $kind: {kind}, tag, bytes: $.readUnknownFields(reader) }};"
                );
            }
            None => {
                let (name, size) = (quoted(&def.name), it.tag.width);
                put!(self, "  return $.unknownTag(reader, {name}, tag, {size});");
            }
        }
        self.code.close("}");
    }

    fn write_variant(
        &mut self,
        def: &TypeDef,
        it: &Enum,
        tag: &str,
        variants: &[(&Variant, Vec<Slot>)],
    ) {
        self.code.open("switch (value.$kind) {");
        for (variant, slots) in variants {
            self.code.open(format!("case {}: {{", quoted(&variant.name)));
            put!(self, "{tag}.write(writer, {});", int_literal(it.tag, variant.tag));
            self.write_fields(slots);
            put!(self, "break;");
            self.code.close("}");
        }
        if let Some(unknown) = &it.unknown {
            self.code.open(format!("case {}: {{", quoted(&unknown.name)));
            put!(self, "{tag}.write(writer, value.tag);");
            put!(self, "$.writeUnknownFields(writer, value.bytes);");
            put!(self, "break;");
            self.code.close("}");
        }
        put!(self, "default:");
        put!(self, "  $.unknownVariant(value, {});", quoted(&def.name));
        self.code.close("}");
    }

    /// An enum without fields, whose values are its tags.
    fn tag_enum(&mut self, def: &TypeDef, it: &Enum) {
        let codecs = Codecs { cx: self.cx, prefix: PURE };
        let tags: Vec<_> =
            it.variants.iter().map(|variant| int_literal(it.tag, variant.tag)).collect();
        let (ty, codec) = if it.unknown.is_some() {
            (int_type(it.tag).into(), codecs.int(it.tag))
        } else {
            let arguments =
                [quoted(&def.name), codecs.int(it.tag), format!("[{}]", tags.join(", "))];
            let ty = if tags.is_empty() { "never".into() } else { tags.join(" | ") };
            (ty, codecs.call("enumeration", arguments))
        };
        put!(self, "export type {} = {ty};", self.cx.names.of_type(def.id));
        let (head, tail) = self.codec_declaration(def);
        self.code.gap();
        put!(self, "{head}{codec}{tail}");
    }
}
