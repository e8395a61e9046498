//! An enum with fields: one class that can become any variant, so that it can be read into.

use super::equality::Compared;
use super::syntax::construct;
use super::{File, put};
use crate::generate::csharp::names::{UNION_MEMBERS, bare};
use crate::generate::csharp::protocol::{Decl, Scalar, Variant, VariantNames};
use crate::generate::text::comma_separated;
use crate::model::Int;

/// A parameter of `NewCircle` and `SetCircle`, and the field that it sets.
struct Parameter<'a> {
    ty: String,
    name: String,
    field: &'a str,
}

impl<'a> File<'a> {
    pub(super) fn union(&mut self, decl: &'a Decl, tag: Int) {
        self.members.extend(UNION_MEMBERS.split(' '));
        for names in decl.variants.iter().map(|variant| &variant.names).chain(&decl.unknown) {
            self.members
                .extend([&names.class, &names.create, &names.set, &names.get].map(String::as_str));
        }
        self.data_class(decl, |file| {
            file.declare_enum("Variant", decl, tag);
            file.state(decl);
            decl.variants.iter().for_each(|variant| file.variant(decl, variant));
            if let Some(names) = &decl.unknown {
                file.unknown_variant(decl, names, tag);
            }
            file.base_class_methods(decl);
            if decl.is_key {
                let mut members = vec![Compared { name: "Kind", has_operator: true }];
                members.extend(
                    decl.has_payload().then_some(Compared { name: "fields", has_operator: false }),
                );
                file.equality(&decl.name.name, &members);
            }
            file.wire_methods(
                decl,
                |file| file.renew_variant(decl),
                |file| file.write_variant(decl, tag),
                |file| file.read_variant(decl, tag),
            );
            file.copy_methods(decl, |file| file.copy_variant(decl));
        });
    }

    fn state(&mut self, decl: &Decl) {
        let initial = decl.initial.map(|initial| &decl.variants[initial.variant]);
        self.code.gap();
        if decl.has_payload() {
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
        if let Some(initial) = decl.initial.filter(|_| decl.has_payload()) {
            put!(self, "this.Kind = Variant.{};", decl.variants[initial.variant].names.member);
            put!(self, "this.fields = {};", self.initial_fields(decl).unwrap_or("null".into()));
        }
    }

    fn variant(&mut self, decl: &Decl, variant: &Variant) {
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
        self.setters(names, doc, &parameters, &format!("Variant.{member}"), |file| {
            if decl.has_payload() {
                file.store_fields(names, &parameters);
            }
        });
        if fields.is_empty() {
            return;
        }
        self.code.gap();
        self.doc(&format!("The fields of {}, or null for another variant.", bare(member)));
        put!(self, "public {class} {get} => this.fields as {class};");
        self.method(format_args!("public sealed partial class {class}"), |file| {
            fields.iter().for_each(|field| file.declare_field(field, None));
            if decl.is_key {
                file.equality_of_fields(class, fields);
            }
        });
    }

    /// The members for tags that are not declared. `Kind` holds the tag, and `fields` any bytes.
    fn unknown_variant(&mut self, decl: &Decl, names: &VariantNames, tag: Int) {
        let parameter =
            |ty: &str, name: &str| Parameter { ty: ty.into(), name: name.into(), field: "" };
        let tag = parameter(Scalar::Int(tag).name(), "tag");
        if !decl.keeps_unknown_bytes() {
            return self.setters(
                names,
                "Keeps a tag that is not declared.",
                &[tag],
                "(Variant)tag",
                |_| {},
            );
        }
        let doc = "Keeps a tag that is not declared, and the bytes that follow it.";
        self.setters(names, doc, &[tag, parameter("byte[]", "bytes")], "(Variant)tag", |file| {
            put!(file, "this.fields = bytes ?? new byte[0];");
        });
        self.code.gap();
        self.doc(
            "The bytes that follow a tag that is not declared, or null for a declared variant.",
        );
        put!(self, "public byte[] {} => this.fields as byte[];", names.get);
    }

    /// Writes `NewCircle` and `SetCircle`. Their parameters have the fields' names, which may hide
    /// other names. `store` writes the statements that keep the parameters.
    fn setters(
        &mut self,
        names: &VariantNames,
        doc: &str,
        parameters: &[Parameter],
        kind: &str,
        store: impl FnOnce(&mut Self),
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
            store(file);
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
}
