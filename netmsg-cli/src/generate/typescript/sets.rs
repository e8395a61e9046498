//! For each message set: the union of its messages, its framing and ids, and its decoder.

use netmsg::HeaderField;
use serde_json::json;

use super::names::{of_set, of_set_decoder};
use super::{File, PURE};
use crate::generate::text::{comma_separated, put, quoted};
use crate::model::Set;

/// The `$kind` of a frame whose id is not in the set. No type's name has a `$`.
const UNKNOWN: &str = "\"$unknown\"";

/// A message of a set: its name in TypeScript, and its key as a string literal.
type Member<'a> = (&'a str, String);

impl File<'_> {
    pub(super) fn set(&mut self, set: &Set) {
        let cx = self.cx;
        let member =
            |&id| Some((cx.names.of_type(id), quoted(&cx.protocol[id].message?.key.to_string())));
        let members: Vec<Member> = set.messages.iter().filter_map(member).collect();
        self.set_union(set, &members);
        self.set_value(set, &members);
        self.set_decoder(set, &members);
    }

    fn set_union(&mut self, set: &Set, members: &[Member]) {
        let arm = |(name, _): &Member| format!("{{ $kind: \"{name}\"; message: {name} }}");
        let mut arms: Vec<_> = members.iter().map(arm).collect();
        arms.extend(
            set.keeps_unknown.then(|| format!("{{ $kind: {UNKNOWN}; frame: $.NetFrame }}")),
        );
        self.code.gap();
        self.doc(&set.doc);
        put!(self, "export type {} ={};", of_set(set), union_of(&arms));
    }

    fn set_value(&mut self, set: &Set, members: &[Member]) {
        let types: Vec<_> = members.iter().map(|(name, _)| format!("typeof {name}")).collect();
        let header = comma_separated(set.header.iter().map(|field| header_field(*field)));
        let covers = json!(set.len_covers);
        self.code.gap();
        self.doc(&set.doc);
        let (name, types) = (of_set(set), union_of(&types));
        self.code.open(format!("export const {name}: $.NetSet<{types}\n> = {PURE}$.messageSet("));
        put!(self, "{},", quoted(&set.name));
        put!(self, "{PURE}new $.Framing([{header}], {covers}, {}),", set.framing.max_body());
        put!(self, "[{}],", comma_separated(members.iter().map(|(_, key)| key.clone())));
        put!(self, "{},", set.keeps_unknown);
        if let Some(version) = self.cx.protocol.version_for(set) {
            let (name, fingerprint) = (quoted(&version.name), version.fingerprint);
            put!(self, "{PURE}$.managed({name}, {fingerprint:?}),");
        }
        self.code.close(");");
    }

    fn set_decoder(&mut self, set: &Set, members: &[Member]) {
        let (name, limits) = (of_set(set), if members.is_empty() { "_limits" } else { "limits" });
        self.code.gap();
        put!(
            self,
            "/** Decodes a frame as whichever message of `{name}` it is, or throws a `NetError`. */"
        );
        let parameters = format!("frame: $.NetFrame, {limits}?: $.NetLimits");
        self.code.open(format!("export function {}({parameters}): {name} {{", of_set_decoder(set)));
        self.code.open("switch ($.frameKey(frame)) {");
        for (name, key) in members {
            put!(self, "case {key}:");
            put!(
                self,
                "  return {{ $kind: \"{name}\", message: {name}.decode(frame.body, limits) }};"
            );
        }
        put!(self, "default:");
        let set_name = quoted(&set.name);
        if set.keeps_unknown {
            put!(self, "  return {{ $kind: {UNKNOWN}, frame: $.keepUnknown(frame, {set_name}) }};");
        } else {
            put!(self, "  throw $.unknownId(frame, {set_name});");
        }
        self.code.close("}");
        self.code.close("}");
    }
}

/// A union with each arm on a line of its own.
fn union_of(arms: &[String]) -> String {
    if arms.is_empty() {
        return " never".into();
    }
    arms.iter().flat_map(|arm| ["\n  | ", arm]).collect()
}

/// The runtime spells headers as the schema file does: `{"id": "u8"}` becomes `["id", "u8"]`.
fn header_field(field: HeaderField) -> String {
    json!(field).to_string().replace('{', "[").replace(':', ", ").replace('}', "]")
}
