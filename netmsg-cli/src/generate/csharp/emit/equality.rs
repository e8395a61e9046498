//! `Equals` and `GetHashCode` by value, for a class that is part of a key.

use super::{File, put};
use crate::generate::csharp::protocol::{Field, Ty};

/// A member that takes part in the comparison.
pub(super) struct Compared<'a> {
    pub name: &'a str,
    /// Whether `==` compares it by value.
    pub has_operator: bool,
}

impl File<'_> {
    pub(super) fn equality_of_fields(&mut self, class: &str, fields: &[Field]) {
        let has_operator = |ty: &Ty| {
            matches!(ty, Ty::Scalar(scalar) if scalar.is_integer())
                || matches!(ty, Ty::Text(..) | Ty::Enum(_))
        };
        let members = fields.iter().map(|field| Compared {
            name: &field.name,
            has_operator: has_operator(field.ty.simplified()),
        });
        self.equality(class, &members.collect::<Vec<_>>());
    }

    pub(super) fn equality(&mut self, class: &str, members: &[Compared]) {
        self.method("public override bool Equals(object obj)", |file| {
            put!(file, "var other = obj as {class};");
            put!(file, "if (other == null) return false;");
            for Compared { name, has_operator } in members {
                let differs = if *has_operator {
                    format!("this.{name} != other.{name}")
                } else {
                    format!("!Netmsg.KeyComparer.Same(this.{name}, other.{name})")
                };
                put!(file, "if ({differs}) return false;");
            }
            put!(file, "return true;");
        });
        self.method("public override int GetHashCode()", |file| {
            put!(file, "int hash = 0;");
            for Compared { name, .. } in members {
                put!(file, "hash = Netmsg.KeyComparer.Hash(hash, this.{name});");
            }
            put!(file, "return hash;");
        });
    }
}
