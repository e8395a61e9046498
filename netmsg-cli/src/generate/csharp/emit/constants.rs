//! The classes of constants: `NetProtocol` and `NetMax`.

use super::literal::{double, single};
use super::{File, put};
use crate::generate::csharp::protocol::{Constants, FieldMax};
use crate::generate::text::quoted;
use crate::model::Constant;

impl File<'_> {
    pub(super) fn constants(&mut self, constants: &Constants) {
        self.doc("The constants that the protocol declares.");
        self.block(format_args!("public static partial class {}", self.name.name), |file| {
            for (name, value) in &constants.values {
                let (ty, value) = match value {
                    Constant::Integer(value) => (smallest_integer_type(*value), value.to_string()),
                    Constant::F32(value) => ("float", single(*value)),
                    Constant::F64(value) => ("double", double(*value)),
                    Constant::Bool(value) => ("bool", value.to_string()),
                    Constant::String(value) => ("string", quoted(value)),
                };
                // A float that no literal can spell is a call, which a `const` cannot be.
                let kind = if value.ends_with(')') { "static readonly" } else { "const" };
                put!(file, "public {kind} {ty} {name} = {value};");
            }
        });
    }

    pub(super) fn field_maxes(&mut self, maxes: &[FieldMax]) {
        self.doc("The `max` of each field that has one.");
        self.block(format_args!("public static class {}", self.name.name), |file| {
            for FieldMax { name, field, max, is_text } in maxes {
                let unit = if *is_text { "bytes on the wire" } else { "items" };
                file.code.gap();
                file.doc(&format!("The most {unit} that {field} may have."));
                put!(file, "public const int {name} = {max};");
            }
        });
    }
}

/// Returns `int` if it holds the value, because C# converts a constant `int` to any type that fits.
fn smallest_integer_type(value: i128) -> &'static str {
    match (i32::try_from(value), i64::try_from(value)) {
        (Ok(_), _) => "int",
        (_, Ok(_)) => "long",
        _ => "ulong",
    }
}
