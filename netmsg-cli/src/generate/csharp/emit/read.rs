//! The statements that read a value into a variable or field, and reuse the objects that it holds.

use super::delta::state_format;
use super::syntax::{is_zero, rotation_parts, text_arguments, text_method, tuple_member};
use super::{File, enums, put};
use crate::codec::{Node, Value};
use crate::generate::csharp::protocol::{Scalar, Ty, Vector, Wrapper};
use crate::model::Rotation;

/// Returns the call that reads a scalar.
pub(super) fn read_scalar(scalar: Scalar) -> String {
    format!("reader.Read{}({})", scalar.method(), scalar.arguments().join(", "))
}

impl File<'_> {
    /// Reads into `place`, which is anything that can be assigned to.
    pub(super) fn read(&mut self, ty: &Ty, place: &str) {
        match ty {
            Ty::Scalar(_) | Ty::Enum(_) | Ty::Text(..) | Ty::Delta(..) => {
                put!(self, "{place} = {};", self.read_expression(ty, place).unwrap_or_default());
            }
            Ty::NonZero(int) => {
                let start = self.local("start");
                put!(self, "int {start} = reader.Offset;");
                put!(self, "{place} = {};", read_scalar(Scalar::Int(*int)));
                put!(
                    self,
                    "if ({}) throw Netmsg.NetException.Zero({start});",
                    is_zero(*int, place)
                );
            }
            Ty::Vector(vector) => self.read_vector(*vector, place),
            Ty::SmallestThree(rotation) => {
                if *rotation == Rotation::Array {
                    put!(self, "{place} = reader.Resize({place}, 4);");
                }
                let parts = rotation_parts(*rotation, place).join(", out ");
                put!(self, "reader.ReadSmallestThree(out {parts});");
            }
            Ty::List(kind, item, items) => self.read_list(ty, *kind, item, *items, place),
            Ty::Map(key, value, items) => self.read_map(ty, key, value, *items, place),
            Ty::Array(item, count) => self.read_array(item, place, &count.to_string()),
            Ty::Tuple(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.read(item, &format!("{place}{}", tuple_member(index, items.len())));
                }
            }
            Ty::Nullable(some) | Ty::Optional(some) => {
                self.block("if (reader.ReadBool())", |file| file.read_some(ty, some, place));
                self.block("else", |file| {
                    put!(file, "{place} = {};", file.option_literal(ty, None))
                });
            }
            Ty::Result(ok, err) => {
                self.block("if (reader.ReadBool())", |file| {
                    file.read_side(ty, ok, "Ok", "Value", place)
                });
                self.block("else", |file| file.read_side(ty, err, "Err", "Error", place));
            }
            Ty::Wrapped(Wrapper::Box, inner) => self.reading_deeper(|file| file.read(inner, place)),
            Ty::Wrapped(Wrapper::Single | Wrapper::Opaque, inner) => self.read(inner, place),
            Ty::Class(_) => {
                self.create_if_null(ty, place);
                put!(self, "{place}.ReadFrom(reader);");
            }
        }
    }

    /// Counts a level of nesting around `body`.
    pub(super) fn reading_deeper(&mut self, body: impl FnOnce(&mut Self)) {
        put!(self, "reader.Enter();");
        body(self);
        put!(self, "reader.Leave();");
    }

    pub(super) fn create_if_null(&mut self, class: &Ty, place: &str) {
        put!(self, "if ({place} == null) {place} = new {}();", self.type_name(class));
    }

    /// Sets `place` to its default value. An empty collection keeps its memory.
    pub(super) fn reset(&mut self, ty: &Ty, place: &str, default: &Node) {
        let is_empty = matches!(&default.value, Value::Items(items) if items.is_empty())
            || matches!(&default.value, Value::Bytes(bytes) if bytes.is_empty());
        let value = match ty.unwrapped().key() {
            Some(key) if is_empty => self.emptied(key, place, "0"),
            None if is_empty && matches!(ty.unwrapped(), Ty::List(..)) => {
                format!("reader.Resize({place}, 0)")
            }
            _ => self.literal(ty, default),
        };
        put!(self, "{place} = {value};");
    }

    /// Returns the call that reads a value, for the types that one call reads.
    fn read_expression(&self, ty: &Ty, previous: &str) -> Option<String> {
        match ty.simplified() {
            Ty::Scalar(scalar) => Some(read_scalar(*scalar)),
            Ty::Text(encoding, count) => {
                let (method, arguments) = (text_method(*encoding), text_arguments(*count));
                Some(format!("reader.Read{method}({previous}{arguments})"))
            }
            Ty::Enum(id) => Some(format!("{}(reader)", enums::codec(&self.protocol[*id], "Read"))),
            Ty::Delta(_, state) => {
                Some(format!("reader.ReadDelta({previous}, {})", state_format(*state)))
            }
            Ty::NonZero(_)
            | Ty::Vector(_)
            | Ty::SmallestThree(_)
            | Ty::List(..)
            | Ty::Map(..)
            | Ty::Array(..)
            | Ty::Tuple(_)
            | Ty::Nullable(_)
            | Ty::Optional(_)
            | Ty::Result(..)
            | Ty::Wrapped(..)
            | Ty::Class(_) => None,
        }
    }

    /// Reads into a new local, which starts as `previous`, and returns its name.
    pub(super) fn read_local(
        &mut self,
        name: &'static str,
        ty: &Ty,
        previous: Option<&str>,
    ) -> String {
        let local = self.local(name);
        if let Some(value) = self.read_expression(ty, previous.unwrap_or("null")) {
            put!(self, "var {local} = {value};");
            return local;
        }
        let previous = previous.map_or_else(|| self.zero(ty), String::from);
        put!(self, "var {local} = {previous};");
        self.read(ty, &local);
        local
    }

    fn read_vector(&mut self, vector: Vector, place: &str) {
        if let Some(method) = vector.method() {
            return put!(self, "reader.Read{method}(ref {place});");
        }
        for component in vector.components() {
            put!(self, "{place}.{component} = {};", read_scalar(vector.item));
        }
    }

    fn read_some(&mut self, option: &Ty, some: &Ty, place: &str) {
        if option.is_reference() {
            put!(self, "reader.Claim({});", self.protocol.memory(some));
            return self.read(some, place);
        }
        let value = self.read_local("some", some, Some(&format!("{place}.GetValueOrDefault()")));
        put!(self, "{place} = {};", self.option_literal(option, Some(value)));
    }

    /// Reads one side of a `Result`: `Ok` with its `Value`, or `Err` with its `Error`.
    fn read_side(&mut self, result: &Ty, held: &Ty, side: &str, property: &str, place: &str) {
        if held.holds_mutable_object() {
            put!(self, "reader.Claim({});", self.protocol.memory(held));
        }
        let value =
            self.read_local("side", held, Some(&format!("{place}.Get{property}OrDefault()")));
        put!(self, "{place} = {}.{side}({value});", self.type_name(result));
    }
}
