//! The class that applies deltas to each type of state.
//!
//! The runtime's `DeltaReader` reads the bits and keeps the baseline. For each number, string or
//! opaque value that changed, it gives that value's bytes to an ordinary `NetReader`. The code here
//! walks the state beside it, and reads those bytes as any message would.

use super::baseline::slots;
use super::syntax::{len_argument, text_method, tuple_member};
use super::{File, put};
use crate::generate::csharp::protocol::{Decl, Ty};
use crate::model::{Count, DeltaNumber, DeltaShape, Int, IntEncoding, Len, Type};

pub(super) const STATES_CLASS: &str = "DeltaStates";

/// A part of a state. Its wire type decides its shape in a delta, and its C# type how it is held.
#[derive(Clone, Copy)]
pub(super) struct Part<'t> {
    pub wire: &'t Type,
    pub ty: &'t Ty,
}

impl<'t> Part<'t> {
    /// The part at this position inside a collection, option, box or tuple.
    pub fn child(self, index: usize) -> Self {
        Self { wire: self.wire.children()[index], ty: self.ty.children()[index] }
    }
}

/// Returns the object that applies deltas to the state at this position of `delta_states`.
pub(super) fn state_format(position: usize) -> String {
    format!("Netmsg.{STATES_CLASS}.State{position}")
}

/// Returns the arguments that describe a count: its kind, and the largest that is accepted.
pub(super) fn count_arguments(count: Count) -> String {
    format!("{}, max: {}", len_argument(count.len), count.limit().min(i32::MAX as usize))
}

impl File<'_> {
    pub(super) fn delta_states(&mut self) {
        let protocol = self.protocol;
        self.block(format_args!("internal static class {STATES_CLASS}"), |file| {
            for (position, (wire, ty)) in protocol.delta_states.iter().enumerate() {
                file.state_members(position, Part { wire, ty });
            }
            for decl in protocol
                .types
                .iter()
                .filter(|decl| decl.def.is_delta && decl.fields().next().is_some())
            {
                file.struct_method(decl);
            }
        });
    }

    fn state_members(&mut self, position: usize, state: Part) {
        let (name, row) = (self.type_name(state.ty), self.row_arguments(state));
        let (format, method) = (format!("DeltaFormat<{name}>"), format!("ApplyState{position}"));
        self.code.gap();
        put!(
            self,
            "public static readonly {format} State{position} = new {format}({method}, {row});"
        );
        let head = format!(
            "private static void {method}(DeltaReader delta, NetReader reader, ref {name} state)"
        );
        self.method(head, |file| file.apply(state, "state"));
    }

    /// The overload of `Apply` for one `NetDelta` struct.
    fn struct_method(&mut self, decl: &Decl) {
        let (model, class) = (self.protocol.model, self.refer(&decl.name));
        let sized = count_arguments(Count { len: decl.def.sized.unwrap_or(Len::Rest), max: None });
        let head =
            format!("private static void Apply(DeltaReader delta, NetReader reader, {class} data)");
        self.method(head, |file| {
            let all_slots: usize = decl.fields().map(|field| slots(model, &field.def.ty)).sum();
            put!(file, "var row = delta.BeginStruct(slots: {all_slots});");
            let group = file.begin_group(decl.fields().count());
            file.naming_fields(|file| {
                let mut slot = 0;
                for field in decl.fields() {
                    let part = Part { wire: &field.def.ty, ty: &field.ty };
                    file.if_part_changed(&group, slot, |file| {
                        file.enter_field("", field);
                        file.apply(part, &format!("data.{}", field.name));
                    });
                    slot += slots(model, part.wire);
                }
            });
            put!(file, "delta.EndStruct(row, {sized});");
        });
    }

    /// Applies a value's change to `place`, or reads the value in full. The runtime knows which.
    pub(super) fn apply(&mut self, part: Part, place: &str) {
        if let Type::Box(_) = part.wire {
            return self.reading_deeper(|file| file.apply(part.child(0), place));
        }
        match self.protocol.model.delta_shape(part.wire) {
            DeltaShape::Flag => self.apply_fixed("Flag()", part.ty, place),
            DeltaShape::Number(DeltaNumber::Int(int) | DeltaNumber::NonZero(int))
                if int.encoding == IntEncoding::Varint =>
            {
                let call = format!("Varint(bits: {}, isSigned: {})", int.bits(), int.is_signed);
                self.apply_fixed(&call, part.ty, place);
            }
            DeltaShape::Number(number) => {
                self.apply_fixed(&format!("Number(bits: {})", number.bits()), part.ty, place);
            }
            DeltaShape::Rotation => self.apply_fixed("Rotation()", part.ty, place),
            DeltaShape::Text { encoding, count } => {
                put!(self, "delta.BeginBytes({});", count_arguments(count));
                put!(
                    self,
                    "{place} = reader.Read{}({place}, Netmsg.Len.Rest);",
                    text_method(encoding)
                );
                put!(self, "delta.EndBytes();");
            }
            DeltaShape::Opaque => {
                put!(self, "delta.BeginBytes();");
                self.read(part.ty, place);
                put!(self, "delta.EndBytes();");
            }
            DeltaShape::Group(parts) => self.apply_group(part.ty, &parts, place),
            DeltaShape::Option(_) => self.apply_option(part, place),
            DeltaShape::LongArray { count, .. } => {
                self.apply_items("BeginArray", count, part, place)
            }
            DeltaShape::List { count, .. } => self.reading_deeper(|file| {
                file.apply_items("BeginList", count_arguments(count), part, place);
            }),
            DeltaShape::Map { count, .. } => {
                self.reading_deeper(|file| file.apply_map(part, count, place))
            }
        }
    }

    /// Applies a flag, number or rotation, whose new value the runtime gives in little-endian bytes.
    fn apply_fixed(&mut self, call: &str, ty: &Ty, place: &str) {
        put!(self, "delta.{call};");
        if let Ty::Scalar(scalar) = ty {
            self.read(&Ty::Scalar(scalar.little_endian()), place);
        } else if let Ty::NonZero(int) = ty {
            self.read(&Ty::NonZero(Int::little_endian(int.width, int.is_signed)), place);
        } else {
            self.read(ty, place);
        }
    }

    /// Applies a struct, a short array, a vector or a tuple.
    fn apply_group(&mut self, group: &Ty, parts: &[&Type], place: &str) {
        if let Ty::Class(_) = group {
            self.create_if_null(group, place);
            return put!(self, "Apply(delta, reader, {place});");
        }
        let (model, local) = (self.protocol.model, self.begin_group(parts.len()));
        if let Ty::Array(ty, count) = group {
            let (item, width) = (Part { wire: parts[0], ty }, slots(model, parts[0]));
            put!(self, "{place} = reader.Resize({place}, {count});");
            return self.for_each_index(&count.to_string(), |file, i| {
                file.if_part_changed(&local, format!("{width} * {i}"), |file| {
                    file.apply(item, &format!("{place}[{i}]"))
                });
            });
        }
        let mut slot = 0;
        for (index, &wire) in parts.iter().enumerate() {
            self.if_part_changed(&local, slot, |file| {
                if let Ty::Vector(vector) = group {
                    let component = format!("{place}.{}", vector.components()[index]);
                    return file.apply(Part { wire, ty: &Ty::Scalar(vector.item) }, &component);
                }
                let item = format!("{place}{}", tuple_member(index, parts.len()));
                file.apply(Part { wire, ty: group.children()[index] }, &item);
            });
            slot += slots(model, wire);
        }
    }

    fn begin_group(&mut self, parts: usize) -> String {
        let group = self.local("parts");
        put!(self, "var {group} = delta.BeginGroup({parts});");
        group
    }

    fn if_part_changed(
        &mut self,
        group: &str,
        slot: impl std::fmt::Display,
        body: impl FnOnce(&mut Self),
    ) {
        self.block(format_args!("if (delta.NextPart(ref {group}, slot: {slot}))"), body);
    }

    /// Returns the arguments that say how much room one value takes, in the baseline and in the state.
    pub(super) fn row_arguments(&self, part: Part) -> String {
        let (slots, memory) =
            (slots(self.protocol.model, part.wire), self.protocol.memory(part.ty));
        format!("slots: {slots}, memory: {memory}")
    }
}
