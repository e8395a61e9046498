//! A struct as a class, and what it shares with an enum that has fields.

use super::{File, put};
use crate::generate::csharp::protocol::names::bare;
use crate::generate::csharp::protocol::{Decl, Field, Ty};
use crate::generate::text::quoted;

impl<'a> File<'a> {
    pub(super) fn class(&mut self, decl: &'a Decl) {
        let fields = &decl.variants[0].fields;
        self.members.extend(fields.iter().map(|field| field.name.as_str()));
        self.data_class(decl, |file| {
            for field in fields {
                let initial = file.initial_of_field(decl, field);
                file.declare_field(field, initial);
            }
            file.familiar_methods(decl);
            if decl.is_key {
                file.equality(&decl.name.name, fields);
            }
            file.wire_methods(
                decl,
                |file| file.renew_fields(decl, fields),
                |file| file.write_fields("this", "", fields),
                |file| file.read_fields("this", "", fields),
            );
        });
    }

    pub(super) fn data_class(&mut self, decl: &Decl, members: impl FnOnce(&mut Self)) {
        let bases = match decl.def.message {
            Some(_) => "BaseMsg, Netmsg.INetMessage",
            None => "BaseData, Netmsg.INetData",
        };
        self.doc(&decl.def.doc);
        self.block(format_args!("public partial class {} : {bases}", decl.name.name), members);
    }

    pub(super) fn declare_field(&mut self, field: &Field, initial: Option<String>) {
        if !field.def.doc.is_empty() {
            self.code.gap();
            self.doc(&field.def.doc);
        }
        let initial = initial.map(|value| format!(" = {value}")).unwrap_or_default();
        put!(self, "public {} {}{initial};", self.type_name(&field.ty), field.name);
    }

    /// Those of `BaseData` and `BaseMsg`.
    pub(super) fn familiar_methods(&mut self, decl: &Decl) {
        let mut encoded = String::from("Netmsg.Wire.Encode(this)");
        self.code.gap();
        if let Some(message) = decl.def.message {
            let home = decl.home.map(|set| self.refer(&self.protocol.sets[set].name));
            let framing = home.map_or("Netmsg.Framing.IdLen".into(), |set| set + ".Framing");
            encoded = format!("Netmsg.Wire.Encode(this, {framing})");
            put!(self, "public override int GetID() => {};", message.id);
            put!(self, "public int GetGroup() => {};", message.group);
        }
        put!(self, "public override int GetBytesNum() => {encoded}.Length;");
        put!(self, "public override byte[] Writing() => {encoded}.ToArray();");
        self.code.line(
            "public override int Reading(byte[] bytes, int beginIndex = 0) => Netmsg.Wire.Decode(this, bytes, beginIndex);",
        );
        self.code.line(
            "public int Reading(byte[] bytes, int beginIndex, int length) => Netmsg.Wire.Decode(this, bytes, beginIndex, length);",
        );
    }

    pub(super) fn wire_methods(
        &mut self,
        decl: &Decl,
        renew: impl FnOnce(&mut Self),
        write: impl FnOnce(&mut Self),
        read: impl FnOnce(&mut Self),
    ) {
        self.code.gap();
        put!(self, "string Netmsg.INetData.TypeName => {};", quoted(bare(&decl.name.name)));
        if let Some(message) = decl.def.message {
            put!(self, "bool Netmsg.INetMessage.IsExact => {};", message.exact);
        }
        put!(self, "void Netmsg.INetData.WriteTo(Netmsg.NetWriter writer) => WriteTo(writer);");
        put!(self, "void Netmsg.INetData.ReadFrom(Netmsg.NetReader reader) => ReadFrom(reader);");
        self.method("void Netmsg.INetData.Renew()", renew);
        self.method("internal void WriteTo(Netmsg.NetWriter writer)", |file| {
            file.wire_body(decl, "writer", write);
        });
        self.method("internal void ReadFrom(Netmsg.NetReader reader)", |file| {
            file.wire_body(decl, "reader", read);
        });
    }

    /// As in hand-written code, what a caller kept from one `Reading` outlives the next.
    fn renew_fields(&mut self, decl: &Decl, fields: &[Field]) {
        let is_shared =
            |ty: &Ty| matches!(ty, Ty::List(..) | Ty::Map(..) | Ty::Array(..) | Ty::Class(_));
        for field in fields.iter().filter(|field| field.ty.parts().into_iter().any(is_shared)) {
            let value = self.initial_of_field(decl, field).unwrap_or_else(|| self.zero(&field.ty));
            put!(self, "this.{} = {value};", field.name);
        }
    }

    fn wire_body(&mut self, decl: &Decl, stream: &str, body: impl FnOnce(&mut Self)) {
        if decl.def.sized {
            put!(self, "int sized = {stream}.BeginSized();");
        }
        if decl.fields().next().is_some() {
            self.naming_fields(body)
        } else {
            body(self)
        }
        if decl.def.sized {
            put!(self, "{stream}.EndSized(sized);");
        }
    }

    /// `path` goes before each field's name in an exception.
    pub(super) fn write_fields(&mut self, owner: &str, path: &str, fields: &[Field]) {
        for field in fields {
            self.enter_field(path, field);
            self.write(&field.ty, &format!("{owner}.{}", field.name));
        }
    }

    pub(super) fn read_fields(&mut self, owner: &str, path: &str, fields: &[Field]) {
        for field in fields {
            let place = format!("{owner}.{}", field.name);
            self.enter_field(path, field);
            let Some(default) = &field.default else {
                self.read(&field.ty, &place);
                continue;
            };
            self.block("if (reader.AtEnd)", |file| file.reset(&field.ty, &place, default));
            self.block("else", |file| file.read(&field.ty, &place));
        }
    }

    fn enter_field(&mut self, path: &str, field: &Field) {
        put!(self, "at = {};", quoted(&format!("{path}{}", bare(&field.name))));
    }

    /// Equality by value, for a class that is part of a key.
    pub(super) fn equality(&mut self, class: &str, fields: &[Field]) {
        let is_simple = |ty: &Ty| match ty {
            Ty::Scalar(scalar) => scalar.is_integer(),
            other => matches!(other, Ty::Text(_) | Ty::Enum(_)),
        };
        let parts = fields.iter().map(|field| (field.name.as_str(), is_simple(&field.ty)));
        self.equality_of(class, &parts.collect::<Vec<_>>());
    }

    /// Each part is a member, and whether `==` compares it by value.
    pub(super) fn equality_of(&mut self, class: &str, parts: &[(&str, bool)]) {
        self.method("public override bool Equals(object obj)", |file| {
            put!(file, "var other = obj as {class};");
            put!(file, "if (other == null) return false;");
            for (name, is_simple) in parts {
                if *is_simple {
                    put!(file, "if (this.{name} != other.{name}) return false;");
                } else {
                    put!(
                        file,
                        "if (!Netmsg.KeyComparer.Same(this.{name}, other.{name})) return false;"
                    );
                }
            }
            put!(file, "return true;");
        });
        self.method("public override int GetHashCode()", |file| {
            put!(file, "int hash = 0;");
            for (name, _) in parts {
                put!(file, "hash = Netmsg.KeyComparer.Hash(hash, this.{name});");
            }
            put!(file, "return hash;");
        });
    }
}
