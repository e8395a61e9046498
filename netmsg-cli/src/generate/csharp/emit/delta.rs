//! The class that has, for each type of state in a `Delta`, its ordinary decoder and its table of shapes.

use netmsg::sync::Table;

use super::literal::byte_array;
use super::{File, put};

pub(super) const STATES_CLASS: &str = "DeltaStates";

/// Returns the format of the state at this position of `delta_states`.
pub(super) fn state_format(position: usize) -> String {
    format!("Netmsg.{STATES_CLASS}.State{position}")
}

impl File<'_> {
    pub(super) fn delta_states(&mut self) {
        let protocol = self.protocol;
        self.block(format_args!("internal static class {STATES_CLASS}"), |file| {
            for (position, (wire, ty)) in protocol.delta_states.iter().enumerate() {
                let (name, method) = (file.type_name(ty), format!("ReadState{position}"));
                let (format, table) = (format!("DeltaFormat<{name}>"), Table::for_delta(protocol.model, wire));
                let table = byte_array(&table.to_bytes());
                file.code.gap();
                put!(file, "public static readonly {format} State{position} = new {format}({method}, {table});");
                let head = format!("private static void {method}(NetReader reader, ref {name} state)");
                file.method(head, |file| file.read(ty, "state"));
            }
        });
    }
}
