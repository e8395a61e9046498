//! An enum without fields, as a C# enum.

use super::read::read_scalar;
use super::{File, put};
use crate::generate::csharp::names::bare;
use crate::generate::csharp::protocol::{Decl, Scalar};
use crate::generate::text::quoted;
use crate::model::Int;

/// The namespace of the code that reads and writes enums. A C# enum cannot have methods, so each
/// gets a class here with the enum's full name.
const CODECS: &str = "Netmsg.Enums";

/// Returns the full name of an enum's `Read` or `Write` method.
pub(super) fn codec(decl: &Decl, verb: &str) -> String {
    format!("{CODECS}.{}.{verb}{}", decl.name.full(), bare(&decl.name.name))
}

impl File<'_> {
    pub(super) fn csharp_enum(&mut self, decl: &Decl, tag: Int) {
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

    pub(super) fn declare_enum(&mut self, name: &str, decl: &Decl, tag: Int) {
        let int = Scalar::Int(tag).name();
        let base = if int == "int" { String::new() } else { format!(" : {int}") };
        self.block(format_args!("public enum {name}{base}"), |file| {
            for variant in &decl.variants {
                file.doc(variant.doc);
                put!(file, "{} = {},", variant.names.member, variant.tag);
            }
        });
    }

    /// Each method's name includes the class's, so that it can never equal it, which C# forbids.
    fn enum_codec(&mut self, decl: &Decl, tag: Int) {
        let (full, width, tag) = (decl.name.full(), tag.width, Scalar::Int(tag));
        let int = tag.name();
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
            file.write_scalar(tag, "tag");
        });
        self.method(
            format!("public static global::{full} Read{name}(Netmsg.NetReader reader)"),
            |file| {
                put!(file, "var tag = {};", read_scalar(tag));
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
