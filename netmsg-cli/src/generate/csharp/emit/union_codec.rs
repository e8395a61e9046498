//! The statements that write, read and copy an enum with fields.

use super::read::read_scalar;
use super::{File, put};
use crate::generate::csharp::names::bare;
use crate::generate::csharp::protocol::{Decl, Scalar, Variant};
use crate::generate::text::quoted;
use crate::model::Int;

impl File<'_> {
    pub(super) fn write_variant(&mut self, decl: &Decl, tag: Int) {
        if decl.initial.is_none() && decl.unknown.is_none() {
            // This is a call, and not a `throw`, so that the compiler sees no unreachable code.
            return put!(self, "writer.RefuseEmptyType();");
        }
        let tag = Scalar::Int(tag);
        self.write_scalar(tag, &format!("({})this.Kind", tag.name()));
        self.switch_on_payload(
            decl,
            "this",
            |file| put!(file, "writer.WriteBlock(bytes, 0, bytes.Length);"),
            |file, variant, path| {
                put!(file, "var held = ({})this.fields;", variant.names.class);
                file.write_fields("held", path, &variant.fields);
            },
        );
    }

    pub(super) fn read_variant(&mut self, decl: &Decl, tag: Int) {
        let read_tag = read_scalar(Scalar::Int(tag));
        if decl.unknown.is_some() && !decl.has_payload() {
            return put!(self, "this.Kind = (Variant){read_tag};");
        }
        put!(self, "var kind = (Variant){read_tag};");
        self.block("switch (kind)", |file| {
            for variant in &decl.variants {
                file.case(variant, |file, path| file.read_case(variant, path));
            }
            put!(file, "default:");
            if decl.keeps_unknown_bytes() {
                put!(file, "    this.Kind = kind;");
                put!(file, "    this.fields = reader.ReadRest(this.fields as byte[]);");
                return put!(file, "    break;");
            }
            let (name, int, width) = (quoted(bare(&decl.name.name)), Scalar::Int(tag).name(), tag.width);
            put!(file, "    throw Netmsg.NetException.UnknownTag({name}, ({int})kind, reader.Offset - {width});");
        });
    }

    pub(super) fn copy_variant(&mut self, decl: &Decl) {
        put!(self, "this.Kind = source.Kind;");
        if decl.has_payload() {
            put!(self, "this.fields = copier.Reuse(this.fields, source.fields);");
        }
        self.switch_on_payload(
            decl,
            "source",
            |file| put!(file, "this.fields = copier.Array((byte[])this.fields, bytes);"),
            |file, Variant { names, fields, .. }, _| {
                put!(file, "var held = this.{} ?? new {}();", names.get, names.class);
                put!(file, "this.fields = held;");
                file.copy_fields("held", &format!("source.{}", names.get), fields);
            },
        );
    }

    fn read_case(&mut self, Variant { names, fields, .. }: &Variant, path: &str) {
        if fields.is_empty() {
            return put!(self, "this.{}();", names.set);
        }
        put!(self, "reader.Claim({});", self.protocol.object_memory(fields, true));
        put!(self, "var held = this.{} ?? new {}();", names.get, names.class);
        put!(self, "this.Kind = kind;");
        put!(self, "this.fields = held;");
        self.read_fields("held", path, fields);
    }

    /// Writes `on_bytes` for the local `bytes` of an unknown variant, and `on_fields` for each
    /// variant that has fields.
    fn switch_on_payload(
        &mut self,
        decl: &Decl,
        owner: &str,
        on_bytes: impl FnOnce(&mut Self),
        on_fields: impl Fn(&mut Self, &Variant, &str),
    ) {
        if decl.keeps_unknown_bytes() {
            self.block(format_args!("if ({owner}.fields is byte[] bytes)"), on_bytes);
        }
        if decl.fields().next().is_none() {
            return;
        }
        let otherwise = if decl.keeps_unknown_bytes() { "else " } else { "" };
        self.block(format_args!("{otherwise}switch ({owner}.Kind)"), |file| {
            for variant in decl.variants.iter().filter(|variant| !variant.fields.is_empty()) {
                file.case(variant, |file, path| on_fields(file, variant, path));
            }
        });
    }

    /// `body` gets what goes before each field's name in an exception.
    fn case(&mut self, variant: &Variant, body: impl FnOnce(&mut Self, &str)) {
        let member = &variant.names.member;
        self.block(format_args!("case Variant.{member}:"), |file| {
            body(file, &format!("{}.", bare(member)));
            put!(file, "break;");
        });
    }
}
