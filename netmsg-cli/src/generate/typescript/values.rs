//! The value that is exported beside each type, with `encode`, `decode` and a message's id.

use super::names::{key, of_constant};
use super::types::int_literal;
use super::{File, PURE};
use crate::generate::text::{comma_separated, put, quoted};
use crate::model::{Message, Type, TypeDef};

impl File<'_> {
    pub(super) fn type_value(&mut self, def: &TypeDef) {
        let name = self.cx.names.of_type(def.id);
        let (mut ty, mut value) = (self.value_type(def, true), self.plain_value(def));
        if self.cx.deltas.is_root(def.id) {
            ty = format!("{ty} & $.NetDeltaType<{name}>");
            value = self.cx.with_delta(&value, &Type::Named(def.id));
        }
        let Some(it) = def.as_enum().filter(|it| !it.has_fields()) else {
            return put!(self, "export const {name}: {ty} = {value};");
        };
        self.code.open(format!("export const {name} = {PURE}$.withVariants({value}, {{"));
        for variant in &it.variants {
            self.doc(&variant.doc);
            put!(self, "{}: {},", key(&of_constant(variant)), int_literal(it.tag, variant.tag));
        }
        self.code.close("});");
    }

    /// The TypeScript type of the value. Without `shows_reply` it leaves out a request's reply, so
    /// that a request can be its own reply.
    fn value_type(&self, def: &TypeDef, shows_reply: bool) -> String {
        let (ty, name) = (self.cx.names.of_type(def.id), quoted(&def.name));
        let Some(message) = def.message else { return format!("$.NetType<{ty}, {name}>") };
        let Some(id_field) = self.id_field(def) else {
            return format!("$.NetMessage<{ty}, {name}>");
        };
        match message.reply.filter(|_| shows_reply) {
            Some(reply) => {
                let reply = self.value_type(&self.cx.protocol[reply], false);
                format!("$.NetRequest<{ty}, {id_field}, {reply}, {name}>")
            }
            None => format!("$.NetCallMessage<{ty}, {id_field}, {name}>"),
        }
    }

    /// The property that holds a call's id, as a string literal.
    fn id_field(&self, def: &TypeDef) -> Option<String> {
        def.request_id().map(|field| quoted(&self.cx.names.of_field(field)))
    }

    fn plain_value(&self, def: &TypeDef) -> String {
        let (name, codec) = (quoted(&def.name), self.cx.names.of_codec(def.id));
        let Some(Message { key, is_exact, reply }) = def.message else {
            return format!("{PURE}$.dataType({name}, {codec})");
        };
        let mut header = vec![format!("id: {}", key.id), format!("group: {}", key.group)];
        header.extend(self.id_field(def).map(|field| format!("idField: {field}")));
        header.extend(reply.map(|reply| format!("reply: () => {}", self.cx.names.of_type(reply))));
        let exact = if is_exact { ", true" } else { "" };
        format!("{PURE}$.messageType({name}, {codec}, {{ {} }}{exact})", comma_separated(header))
    }
}
