//! An enum without fields.

use super::{File, put};
use crate::generate::csharp::protocol::names::bare;
use crate::generate::csharp::protocol::{Decl, Scalar};
use crate::generate::text::quoted;

/// A C# enum has no methods. Each one's are in a class of its own full name, under this namespace.
const CODECS: &str = "Netmsg.Enums";

/// The method that does `verb` to this enum.
pub(super) fn codec(decl: &Decl, verb: &str) -> String {
    format!("{CODECS}.{}.{verb}{}", decl.name.full(), bare(&decl.name.name))
}

impl File<'_> {
    pub(super) fn plain_enum(&mut self, decl: &Decl, tag: Scalar) {
        self.in_namespace(|file| {
            file.doc(&decl.def.doc);
            file.declare_enum(&decl.name.name, decl, tag);
        });
        let namespace = format!("{CODECS}.{}", decl.name.namespace);
        self.code.gap();
        self.block(format_args!("namespace {}", namespace.trim_end_matches('.')), |file| {
            let head = format!("internal static class {}", decl.name.name);
            file.block(head, |file| file.enum_codec(decl, tag));
        });
    }

    pub(super) fn declare_enum(&mut self, name: &str, decl: &Decl, tag: Scalar) {
        let base = if tag.name == "int" { String::new() } else { format!(" : {}", tag.name) };
        self.block(format_args!("public enum {name}{base}"), |file| {
            for variant in &decl.variants {
                file.doc(variant.doc);
                put!(file, "{} = {},", variant.names.member, variant.tag);
            }
        });
    }

    /// Each method has the name of the class within its own, since none may have just that name.
    fn enum_codec(&mut self, decl: &Decl, tag: Scalar) {
        let (full, Scalar { name: int, method, width, .. }) = (decl.name.full(), tag);
        let name = bare(&decl.name.name);
        let (text, is_strict) = (quoted(name), decl.unknown.is_none());
        let head = format!(
            "public static void Write{name}(Netmsg.NetWriter writer, global::{full} value)"
        );
        self.method(head, |file| {
            put!(file, "var tag = ({int})value;");
            if is_strict {
                put!(
                    file,
                    "if (!Is{name}(tag)) throw Netmsg.NetException.UnknownTag({text}, tag);"
                );
            }
            put!(file, "writer.Write{method}(tag);");
        });
        self.method(
            format!("public static global::{full} Read{name}(Netmsg.NetReader reader)"),
            |file| {
                put!(file, "var tag = reader.Read{method}();");
                if is_strict {
                    let error = format!(
                        "Netmsg.NetException.UnknownTag({text}, tag, reader.Offset - {width})"
                    );
                    put!(file, "if (!Is{name}(tag)) throw {error};");
                }
                put!(file, "return (global::{full})tag;");
            },
        );
        if is_strict {
            self.method(format!("private static bool Is{name}({int} tag)"), |file| {
                if !decl.variants.is_empty() {
                    file.block("switch (tag)", |file| {
                        decl.variants
                            .iter()
                            .for_each(|variant| put!(file, "case {}:", variant.tag));
                        put!(file, "    return true;");
                    });
                }
                put!(file, "return false;");
            });
        }
    }
}
