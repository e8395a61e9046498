//! The statements that write a value.

use super::syntax::{
    is_zero, len_argument, max_argument, rotation_parts, text_arguments, text_method, tuple_member,
};
use super::{File, enums, put};
use crate::generate::csharp::protocol::{Scalar, Ty, Vector, Wrapper};
use crate::generate::text::comma_separated;
use crate::model::{Count, ListKind, Rotation};

impl File<'_> {
    pub(super) fn write(&mut self, ty: &Ty, value: &str) {
        match ty {
            Ty::Scalar(scalar) => self.write_scalar(*scalar, value),
            Ty::NonZero(int) => {
                put!(self, "if ({}) throw Netmsg.NetException.Zero();", is_zero(*int, value));
                self.write_scalar(Scalar::Int(*int), value);
            }
            Ty::Vector(vector) => self.write_vector(*vector, value),
            Ty::SmallestThree(rotation) => {
                if *rotation == Rotation::Array {
                    put!(self, "writer.RequireLength({value}, 4);");
                }
                put!(
                    self,
                    "writer.WriteSmallestThree({});",
                    rotation_parts(*rotation, value).join(", ")
                );
            }
            Ty::Text(encoding, count) => {
                put!(
                    self,
                    "writer.Write{}({value}{});",
                    text_method(*encoding),
                    text_arguments(*count)
                );
            }
            Ty::List(kind, item, items) => {
                let size = if *kind == ListKind::Array { "Length" } else { "Count" };
                let count = self.write_count(value, size, items.count);
                self.writing_deeper(ty, |file| match kind {
                    ListKind::List => file.write_indexed(item, value, &count),
                    ListKind::Array => file.write_array(item, value, &count),
                    ListKind::Set => file.write_each(value, |file, entry| file.write(item, entry)),
                });
            }
            Ty::Map(key, held, items) => {
                self.write_count(value, "Count", items.count);
                self.writing_deeper(ty, |file| {
                    file.write_each(value, |file, entry| {
                        file.write(key, &format!("{entry}.Key"));
                        file.write(held, &format!("{entry}.Value"));
                    });
                });
            }
            Ty::Array(item, count) => {
                put!(self, "writer.RequireLength({value}, {count});");
                self.write_array(item, value, &count.to_string());
            }
            Ty::Tuple(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.write(item, &format!("{value}{}", tuple_member(index, items.len())));
                }
            }
            Ty::Nullable(some) if some.is_reference() => {
                self.write_option(&format!("{value} != null"), some, value);
            }
            Ty::Nullable(some) | Ty::Optional(some) => {
                self.write_option(&format!("{value}.HasValue"), some, &format!("{value}.Value"));
            }
            Ty::Result(ok, err) => {
                self.write_option(&format!("{value}.IsOk"), ok, &format!("{value}.Value"));
                self.block("else", |file| file.write(err, &format!("{value}.Error")));
            }
            Ty::Wrapped(Wrapper::Box, inner) => {
                self.writing_deeper(ty, |file| file.write(inner, value))
            }
            Ty::Wrapped(Wrapper::Single | Wrapper::Opaque, inner) => self.write(inner, value),
            Ty::Delta(..) => put!(self, "writer.WriteDelta({value});"),
            Ty::Enum(id) => {
                put!(self, "{}(writer, {value});", enums::codec(&self.protocol[*id], "Write"))
            }
            Ty::Class(_) => {
                put!(self, "if ({value} == null) throw Netmsg.NetException.NullData();");
                put!(self, "{value}.WriteTo(writer);");
            }
        }
    }

    pub(super) fn write_scalar(&mut self, scalar: Scalar, value: &str) {
        let arguments = comma_separated([value.into()].into_iter().chain(scalar.arguments()));
        put!(self, "writer.Write{}({arguments});", scalar.method());
    }

    fn write_vector(&mut self, vector: Vector, value: &str) {
        if let Some(method) = vector.method() {
            let local = self.local("vector");
            put!(self, "var {local} = {value};");
            return put!(self, "writer.Write{method}(ref {local});");
        }
        for component in vector.components() {
            self.write_scalar(vector.item, &format!("{value}.{component}"));
        }
    }

    /// Writes a collection's count, and returns the local that holds it. Null counts as empty.
    fn write_count(&mut self, value: &str, property: &str, count: Count) -> String {
        let local = self.local("count");
        put!(self, "int {local} = {value} == null ? 0 : {value}.{property};");
        put!(
            self,
            "writer.WriteCount({local}, {}{});",
            len_argument(count.len),
            max_argument(count)
        );
        local
    }

    /// Counts a level of nesting around `body` if the type holds a class, since only through a
    /// class can a value hold itself.
    fn writing_deeper(&mut self, ty: &Ty, body: impl FnOnce(&mut Self)) {
        if ty.classes().next().is_none() {
            return body(self);
        }
        put!(self, "writer.Enter();");
        body(self);
        put!(self, "writer.Leave();");
    }

    fn write_array(&mut self, item: &Ty, value: &str, count: &str) {
        match item.block_width() {
            Some(width) => put!(self, "writer.WriteBlock({value}, 0, {width}L * {count});"),
            None => self.write_indexed(item, value, count),
        }
    }

    fn write_indexed(&mut self, ty: &Ty, value: &str, count: &str) {
        self.for_each_index(count, |file, index| {
            let item = file.local("item");
            put!(file, "var {item} = {value}[{index}];");
            file.write(ty, &item);
        });
    }

    fn write_each(&mut self, value: &str, body: impl FnOnce(&mut Self, &str)) {
        let entry = self.local("entry");
        self.block(format_args!("if ({value} != null)"), |file| {
            file.block(format_args!("foreach (var {entry} in {value})"), |file| body(file, &entry));
        });
    }

    fn write_option(&mut self, is_some: &str, some: &Ty, value: &str) {
        put!(self, "writer.WriteBool({is_some});");
        self.block(format_args!("if ({is_some})"), |file| file.write(some, value));
    }
}
