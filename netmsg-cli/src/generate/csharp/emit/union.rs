//! An enum with fields: one class that can become any variant, so that it can be read into.

use super::syntax::construct;
use super::{File, put};
use crate::generate::csharp::protocol::names::{UNION_MEMBERS, bare};
use crate::generate::csharp::protocol::{Decl, Scalar, Variant, VariantNames};
use crate::generate::text::{comma_separated, quoted};

/// A parameter of `NewCircle` and `SetCircle`, and the field that it sets.
struct Parameter<'a> {
    ty: String,
    name: String,
    field: &'a str,
}

impl<'a> File<'a> {
    pub(super) fn union(&mut self, decl: &'a Decl, tag: Scalar) {
        self.members.extend(UNION_MEMBERS.split(' '));
        for names in decl.variants.iter().map(|variant| &variant.names).chain(&decl.unknown) {
            self.members
                .extend([&names.class, &names.create, &names.set, &names.get].map(String::as_str));
        }
        self.data_class(decl, |file| {
            file.declare_enum("Variant", decl, tag);
            file.state(decl);
            let holds_fields = has_fields(decl);
            for variant in &decl.variants {
                file.variant(decl, variant, holds_fields);
            }
            if let Some(names) = &decl.unknown {
                let doc = "Keeps a tag that is not declared.";
                file.setters(
                    names,
                    doc,
                    &[Parameter { ty: tag.name.into(), name: "tag".into(), field: "" }],
                    "(Variant)tag",
                    false,
                );
            }
            file.familiar_methods(decl);
            if decl.is_key {
                let parts = [("Kind", true), ("fields", false)];
                file.equality_of(&decl.name.name, &parts[..1 + usize::from(has_fields(decl))]);
            }
            file.wire_methods(
                decl,
                |file| file.renew_variant(decl),
                |file| file.write_variant(decl, tag),
                |file| file.read_variant(decl, tag),
            );
        });
    }

    fn state(&mut self, decl: &Decl) {
        let initial = decl.initial.map(|initial| &decl.variants[initial.variant]);
        self.code.gap();
        if has_fields(decl) {
            let held = self.initial_fields(decl).map(|held| format!(" = {held}"));
            put!(self, "private object fields{};", held.unwrap_or_default());
            self.code.gap();
        }
        let kind = initial.map(|variant| format!(" = Variant.{};", variant.names.member));
        self.doc("Which variant this is.");
        put!(self, "public Variant Kind {{ get; private set; }}{}", kind.unwrap_or_default());
    }

    fn initial_fields(&mut self, decl: &Decl) -> Option<String> {
        let Variant { names, fields, .. } = &decl.variants[decl.initial?.variant];
        let values = fields.iter().filter_map(|field| {
            Some(format!("{} = {}", field.name, self.initial_of_field(decl, field)?))
        });
        (!fields.is_empty()).then(|| construct(&names.class, &comma_separated(values)))
    }

    fn renew_variant(&mut self, decl: &Decl) {
        if let Some(initial) = decl.initial.filter(|_| has_fields(decl)) {
            put!(self, "this.Kind = Variant.{};", decl.variants[initial.variant].names.member);
            put!(self, "this.fields = {};", self.initial_fields(decl).unwrap_or("null".into()));
        }
    }

    fn variant(&mut self, decl: &Decl, variant: &Variant, holds_fields: bool) {
        let Variant { names, doc, fields, .. } = variant;
        let VariantNames { member, class, get, .. } = names;
        let is_tuple = fields.iter().all(|field| field.def.name.parse::<u16>().is_ok());
        let parameters: Vec<_> = fields
            .iter()
            .map(|field| Parameter {
                ty: self.type_name(&field.ty),
                name: if is_tuple { field.name.to_lowercase() } else { field.name.clone() },
                field: &field.name,
            })
            .collect();
        self.setters(names, doc, &parameters, &format!("Variant.{member}"), holds_fields);
        if fields.is_empty() {
            return;
        }
        self.code.gap();
        self.doc(&format!("The fields of {}, or null for another variant.", bare(member)));
        put!(self, "public {class} {get} => this.fields as {class};");
        self.method(format_args!("public sealed partial class {class}"), |file| {
            fields.iter().for_each(|field| file.declare_field(field, None));
            if decl.is_key {
                file.equality(class, fields);
            }
        });
    }

    /// `NewCircle` and `SetCircle`. The parameters have the fields' names, which may hide anything.
    fn setters(
        &mut self,
        names: &VariantNames,
        doc: &str,
        parameters: &[Parameter],
        kind: &str,
        holds_fields: bool,
    ) {
        let (owner, VariantNames { create, set, .. }) = (&self.name.name, names);
        let declared = comma_separated(
            parameters.iter().map(|Parameter { ty, name, .. }| format!("{ty} {name}")),
        );
        let passed = comma_separated(parameters.iter().map(|parameter| parameter.name.clone()));
        let hides_enum = parameters.iter().any(|parameter| parameter.name == "Variant");
        let scope =
            if hides_enum { format!("global::{}.", self.name.full()) } else { String::new() };
        self.code.gap();
        self.doc(doc);
        put!(self, "public static {owner} {create}({declared}) => new {owner}().{set}({passed});");
        self.code.gap();
        self.doc(doc);
        self.block(format_args!("public {owner} {set}({declared})"), |file| {
            put!(file, "this.Kind = {scope}{kind};");
            if holds_fields {
                file.store_fields(names, parameters);
            }
            put!(file, "return this;");
        });
    }

    fn store_fields(&mut self, names: &VariantNames, parameters: &[Parameter]) {
        if parameters.is_empty() {
            return put!(self, "this.fields = null;");
        }
        put!(self, "this.fields = this.{} ?? new {}();", names.get, names.class);
        for Parameter { name, field, .. } in parameters {
            put!(self, "this.{}.{field} = {name};", names.get);
        }
    }

    fn write_variant(&mut self, decl: &Decl, tag: Scalar) {
        if decl.initial.is_none() && decl.unknown.is_none() {
            // A call, not a `throw`, so that the compiler warns of no unreachable code.
            return put!(self, "writer.RefuseEmptyType();");
        }
        put!(self, "writer.Write{}(({})this.Kind);", tag.method, tag.name);
        if !has_fields(decl) {
            return;
        }
        self.block("switch (this.Kind)", |file| {
            for variant in decl.variants.iter().filter(|variant| !variant.fields.is_empty()) {
                file.case(variant, |file, path| {
                    put!(file, "var held = ({})this.fields;", variant.names.class);
                    file.write_fields("held", path, &variant.fields);
                });
            }
        });
    }

    fn read_variant(&mut self, decl: &Decl, Scalar { name: int, method, width, .. }: Scalar) {
        if decl.unknown.is_some() {
            return put!(self, "this.Kind = (Variant)reader.Read{method}();");
        }
        put!(self, "var kind = (Variant)reader.Read{method}();");
        self.block("switch (kind)", |file| {
            for variant in &decl.variants {
                file.case(variant, |file, path| file.read_case(variant, path));
            }
            let name = quoted(bare(&decl.name.name));
            put!(file, "default:");
            put!(file, "    throw Netmsg.NetException.UnknownTag({name}, ({int})kind, reader.Offset - {width});");
        });
    }

    fn read_case(&mut self, Variant { names, fields, .. }: &Variant, path: &str) {
        if fields.is_empty() {
            return put!(self, "this.{}();", names.set);
        }
        put!(self, "reader.Claim({});", self.protocol.object_cost(fields, true).memory);
        put!(self, "var held = this.{} ?? new {}();", names.get, names.class);
        put!(self, "this.Kind = kind;");
        put!(self, "this.fields = held;");
        self.read_fields("held", path, fields);
    }

    fn case(&mut self, variant: &Variant, body: impl FnOnce(&mut Self, &str)) {
        let member = &variant.names.member;
        self.block(format_args!("case Variant.{member}:"), |file| {
            body(file, &format!("{}.", bare(member)));
            put!(file, "break;");
        });
    }
}

fn has_fields(decl: &Decl) -> bool {
    decl.fields().next().is_some()
}
