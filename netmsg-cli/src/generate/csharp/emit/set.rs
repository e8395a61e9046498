//! A message set: its framing, and an event for each message.

use netmsg::HeaderField;

use super::{File, put};
use crate::generate::csharp::names::SET_MEMBERS;
use crate::generate::csharp::protocol::Set;
use crate::generate::text::{comma_separated, quoted};
use crate::model::{self, Key};

impl<'a> File<'a> {
    pub(super) fn set(&mut self, set: &'a Set) {
        self.members.extend(SET_MEMBERS.split(' '));
        let (name, base_msg) = (&set.name.name, &self.protocol.base.message);
        let messages: Vec<_> = set
            .messages
            .iter()
            .map(|(id, event)| {
                let decl = &self.protocol[*id];
                (
                    decl.def.message.map_or(0, |message| switch_key(message.key)),
                    self.refer(&decl.name),
                    event,
                )
            })
            .collect();
        self.doc(&set.def.doc);
        self.block(
            format_args!("public sealed partial class {name} : Netmsg.MessageSet"),
            |file| {
                file.framing(set.def);
                file.code.gap();
                let base = format!("base(Framing, {}, limits)", set.def.keeps_unknown);
                put!(file, "public {name}(Netmsg.NetLimits limits = null) : {base} {{ }}");
                file.code.gap();
                for (_, class, event) in &messages {
                    put!(file, "public event Action<{class}> {event};");
                }
                file.code.gap();
                file.doc("A new message with this id, or null if the set has none.");
                file.block(
                    format!("public static {base_msg} GetMessage(int id, int group = 0)"),
                    |file| {
                        put!(file, "return NewMessage(Key(group, id));");
                    },
                );
                file.code.gap();
                put!(file, "internal override {base_msg} Create(long key) => NewMessage(key);");
                file.method(
                    format!("internal override void Raise(long key, {base_msg} message)"),
                    |file| {
                        file.switch_on_key(messages.iter().map(|(key, class, event)| {
                            format!("case {key}: {event}?.Invoke(({class})message); break;")
                        }));
                    },
                );
                file.method(format!("private static {base_msg} NewMessage(long key)"), |file| {
                    file.switch_on_key(
                        messages
                            .iter()
                            .map(|(key, class, _)| format!("case {key}: return new {class}();")),
                    );
                    put!(file, "return null;");
                });
            },
        );
    }

    fn switch_on_key(&mut self, cases: impl ExactSizeIterator<Item = String>) {
        if cases.len() > 0 {
            self.block("switch (key)", |file| cases.for_each(|case| file.code.line(case)));
        }
    }

    fn framing(&mut self, set: &model::Set) {
        // The runtime names its header fields and widths as Rust does.
        let field = |field: &HeaderField| {
            format!("Netmsg.HeaderField.{field:?}").replace('(', "(Netmsg.HeaderInt.")
        };
        let max_body = set.framing.max_body().min(i32::MAX as usize);
        self.doc("The header of the set's frames, and their largest body.");
        put!(self, "public static readonly Netmsg.Framing Framing = new Netmsg.Framing(");
        put!(self, "    new[] {{ {} }},", comma_separated(set.header.iter().map(field)));
        let greeting = self.protocol.model.version_for(set).map(|version| {
            let fingerprint = u64::from_be_bytes(version.fingerprint);
            format!(".WithVersion({}, 0x{fingerprint:016X}UL)", quoted(&version.name))
        });
        let (covers, greeting) = (set.len_covers, greeting.unwrap_or_default());
        put!(self, "    Netmsg.LenCovers.{covers:?}, {max_body}){greeting};");
    }
}

/// Returns a group and id as one number, as the runtime's `MessageSet.Key` does.
fn switch_key(key: Key) -> i64 {
    (i64::from(key.group) << 32).wrapping_add(key.id.into())
}
