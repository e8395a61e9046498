//! The statements that write a value.

use netmsg::schema::model::ListKind;

use super::{File, enums, put};
use crate::generate::csharp::protocol::{Prefix, Scalar, ScalarKind, Ty};

impl File<'_> {
    pub(super) fn write(&mut self, ty: &Ty, value: &str) {
        match ty {
            Ty::Scalar(Scalar { kind: ScalarKind::Vector, method, .. }) => {
                let vector = self.local("vector");
                put!(self, "var {vector} = {value};");
                put!(self, "writer.Write{method}(ref {vector});");
            }
            Ty::Scalar(scalar) => put!(self, "writer.Write{}({value});", scalar.method),
            Ty::Text(prefix) => {
                put!(self, "writer.WriteString({value}{});", prefix.text_arguments())
            }
            Ty::List(kind, item, prefix) => {
                let size = if *kind == ListKind::Array { "Length" } else { "Count" };
                let count = self.write_count(value, size, *prefix);
                self.writing_deeper(ty, |file| match kind {
                    ListKind::List => file.write_indexed(item, value, &count),
                    ListKind::Array => file.write_array(item, value, &count),
                    ListKind::Set => file.write_each(value, |file, entry| file.write(item, entry)),
                });
            }
            Ty::Map(key, held, prefix) => {
                self.write_count(value, "Count", *prefix);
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
                for (number, item) in (1..).zip(items) {
                    self.write(item, &format!("{value}.Item{number}"));
                }
            }
            Ty::Nullable(some) if some.is_reference() => {
                self.write_option(&format!("{value} != null"), some, value);
            }
            Ty::Nullable(some) | Ty::Optional(some) => {
                self.write_option(&format!("{value}.HasValue"), some, &format!("{value}.Value"));
            }
            Ty::Boxed(held) => self.writing_deeper(ty, |file| file.write(held, value)),
            Ty::Enum(at) => {
                put!(
                    self,
                    "{}(writer, {value});",
                    enums::codec(&self.protocol.types[*at], "Write")
                );
            }
            Ty::Class(_) => {
                put!(self, "if ({value} == null) throw Netmsg.NetException.NullData();");
                put!(self, "{value}.WriteTo(writer);");
            }
        }
    }

    /// Gives the local that holds the count. Null counts as empty.
    fn write_count(&mut self, value: &str, size: &str, prefix: Prefix) -> String {
        let count = self.local("count");
        put!(self, "int {count} = {value} == null ? 0 : {value}.{size};");
        put!(
            self,
            "writer.WriteCount({count}, {}{});",
            prefix.len_argument(),
            prefix.max_argument()
        );
        count
    }

    /// Only through a class can a value hold itself.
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

    pub(super) fn for_each_index(&mut self, count: &str, body: impl FnOnce(&mut Self, &str)) {
        let i = self.local("i");
        self.block(format_args!("for (int {i} = 0; {i} < {count}; {i}++)"), |file| body(file, &i));
    }
}
