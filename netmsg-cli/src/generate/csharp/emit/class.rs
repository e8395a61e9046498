//! A struct as a class, and the members that every generated class has.

use super::syntax::len_argument;
use super::{File, put};
use crate::generate::csharp::names::bare;
use crate::generate::csharp::protocol::{Decl, Field};
use crate::generate::text::quoted;
use crate::model::{self, Len};

impl<'a> File<'a> {
    pub(super) fn class(&mut self, decl: &'a Decl) {
        let fields = &decl.variants[0].fields;
        self.members.extend(fields.iter().map(|field| field.name.as_str()));
        self.data_class(decl, |file| {
            for field in fields {
                let initial = file.initial_of_field(decl, field);
                file.declare_field(field, initial);
            }
            file.base_class_methods(decl);
            if decl.is_key {
                file.equality_of_fields(&decl.name.name, fields);
            }
            file.wire_methods(
                decl,
                |file| file.renew_fields(decl, fields),
                |file| file.write_fields("this", "", fields),
                |file| file.read_fields("this", "", fields),
            );
            file.copy_methods(decl, |file| file.copy_fields("this", "source", fields));
            file.request_members(decl);
        });
    }

    pub(super) fn data_class(&mut self, decl: &Decl, members: impl FnOnce(&mut Self)) {
        let base = &self.protocol.base;
        let mut bases = match decl.def.message {
            Some(_) => format!("{}, Netmsg.INetMessage", base.message),
            None => format!("{}, Netmsg.INetData", base.data),
        };
        bases += &format!(", Netmsg.INetCopyable<{}>", decl.name.name);
        if let Some(reply) = self.reply_class(decl) {
            bases += &format!(", Netmsg.INetRequest, Netmsg.INetRequest<{reply}>");
        } else if decl.def.request_id().is_some() {
            bases += ", Netmsg.INetRequestId";
        }
        self.doc(&decl.def.doc);
        self.block(format_args!("public partial class {} : {bases}", decl.name.name), members);
    }

    fn reply_class(&self, decl: &Decl) -> Option<String> {
        Some(self.refer(&self.protocol[decl.def.message?.reply?].name))
    }

    /// What the client needs to pair a request with its reply.
    fn request_members(&mut self, decl: &Decl) {
        let Some(Field { name, .. }) = decl.fields().find(|field| field.def.is_request_id) else {
            return;
        };
        self.code.gap();
        put!(
            self,
            "uint Netmsg.INetRequestId.RequestId {{ get => this.{name}; set => this.{name} = value; }}"
        );
        if let Some(reply) = self.reply_class(decl) {
            put!(
                self,
                "{} Netmsg.INetRequest.NewReply() => new {reply}();",
                self.protocol.base.message
            );
        }
    }

    pub(super) fn declare_field(&mut self, field: &Field, initial: Option<String>) {
        if !field.def.doc.is_empty() {
            self.code.gap();
            self.doc(&field.def.doc);
        }
        let initial = initial.map(|value| format!(" = {value}")).unwrap_or_default();
        put!(self, "public {} {}{initial};", self.type_name(&field.ty), field.name);
    }

    /// The methods of `BaseData` and `BaseMsg`.
    pub(super) fn base_class_methods(&mut self, decl: &Decl) {
        let base = &self.protocol.base;
        let mut encoded = String::from("Netmsg.Wire.Encode(this)");
        let mut end_of_body = String::new();
        self.code.gap();
        if let Some(message) = decl.def.message {
            let framing_of = |set: &usize| self.refer(&self.protocol.sets[*set].name) + ".Framing";
            let mut framings = Vec::from_iter(decl.sets.iter().map(framing_of));
            if framings.is_empty() {
                framings.push("Netmsg.Framing.IdLen".into());
            }
            encoded = format!("Netmsg.Wire.Encode(this, {})", framings[0]);
            if decl.def.fields().any(model::Field::depends_on_end) {
                end_of_body = format!(", new[] {{ {} }}", framings.join(", "));
            }
            put!(self, "public override int {}() => {};", base.id, message.key.id);
            put!(self, "public int GetGroup() => {};", message.key.group);
        }
        put!(self, "public override int {}() => {encoded}.Length;", base.size);
        put!(self, "public override byte[] {}() => {encoded}.ToArray();", base.write);
        let (read, decode) = (&base.read, "Netmsg.Wire.Decode(this, bytes, beginIndex");
        put!(
            self,
            "public override int {read}(byte[] bytes, int beginIndex = 0) => {decode}{end_of_body});"
        );
        if let Some(read) = &base.sized_read {
            put!(
                self,
                "public int {read}(byte[] bytes, int beginIndex, int length) => {decode}, length);"
            );
        }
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
            put!(self, "bool Netmsg.INetMessage.IsExact => {};", message.is_exact);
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

    /// Replaces the objects that reading would reuse. As in hand-written code, what a caller kept
    /// from one `Reading` is then not changed by the next.
    fn renew_fields(&mut self, decl: &Decl, fields: &[Field]) {
        for field in fields.iter().filter(|field| field.ty.holds_mutable_object()) {
            let value = self.initial_of_field(decl, field).unwrap_or_else(|| self.zero(&field.ty));
            put!(self, "this.{} = {value};", field.name);
        }
    }

    fn wire_body(&mut self, decl: &Decl, stream: &str, body: impl FnOnce(&mut Self)) {
        let unusual_len = decl.def.sized.filter(|len| *len != Len::I32).map(len_argument);
        if decl.def.sized.is_some() {
            put!(self, "int sized = {stream}.BeginSized({});", unusual_len.unwrap_or_default());
        }
        if decl.fields().next().is_some() {
            self.naming_fields(body)
        } else {
            body(self)
        }
        match unusual_len {
            Some(len) if stream == "writer" => put!(self, "writer.EndSized(sized, {len});"),
            _ if decl.def.sized.is_some() => put!(self, "{stream}.EndSized(sized);"),
            _ => {}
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

    pub(super) fn enter_field(&mut self, path: &str, field: &Field) {
        put!(self, "at = {};", quoted(&format!("{path}{}", bare(&field.name))));
    }
}
