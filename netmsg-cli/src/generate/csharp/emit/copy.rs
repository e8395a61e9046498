//! The code behind `Copy` and `CopyFrom`, which copy deeply and reuse the objects of their target.

use super::syntax::{new_tuple, tuple_member};
use super::{File, put};
use crate::generate::csharp::protocol::{Decl, Field, Ty};
use crate::model::ListKind;

impl File<'_> {
    /// `body` copies from `source`, which has the class's own type, to `this`.
    pub(super) fn copy_methods(&mut self, decl: &Decl, body: impl FnOnce(&mut Self)) {
        let class = &decl.name.name;
        self.code.gap();
        put!(self, "Netmsg.Copier Netmsg.INetData.Copier {{ get; set; }}");
        put!(self, "Netmsg.INetData Netmsg.INetData.New() => new {class}();");
        self.method(
            "void Netmsg.INetData.CopyFrom(Netmsg.INetData data, Netmsg.Copier copier)",
            |file| {
                if decl.tag.is_some() || decl.fields().next().is_some() {
                    put!(file, "var source = ({class})data;");
                }
                body(file);
            },
        );
    }

    pub(super) fn copy_fields(&mut self, target: &str, source: &str, fields: &[Field]) {
        for Field { name, ty, .. } in fields {
            let (to, from) = (format!("{target}.{name}"), format!("{source}.{name}"));
            put!(self, "{to} = {};", self.copy(ty, "copier", &to, &from));
        }
    }

    /// Returns an expression for a copy of `from`, which reuses the objects in `to`.
    fn copy(&mut self, ty: &Ty, copier: &str, to: &str, from: &str) -> String {
        if !ty.holds_mutable_object() {
            return from.into();
        }
        let method = match ty {
            Ty::Class(_) => "Data",
            Ty::Delta(..) => "Delta",
            Ty::Scalar(_) => "EndPoint",
            Ty::List(ListKind::List, ..) => "List",
            Ty::List(ListKind::Set, ..) => "Set",
            Ty::List(ListKind::Array, ..) | Ty::Array(..) | Ty::SmallestThree(_) => "Array",
            Ty::Map(..) => "Map",
            Ty::Result(..) => "Result",
            Ty::Optional(_) => "Optional",
            Ty::Nullable(some) if !some.is_reference() => "Nullable",
            Ty::Nullable(inner) | Ty::Wrapped(_, inner) => {
                return self.copy(inner, copier, to, from);
            }
            Ty::Tuple(items) => return self.copy_tuple(items, copier, to, from),
            Ty::NonZero(_) | Ty::Vector(_) | Ty::Text(..) | Ty::Enum(_) => return from.into(),
        };
        let mut functions: Vec<_> =
            ty.children().into_iter().map(|item| self.copy_function(item)).collect();
        while functions.pop_if(|function| function.is_none()).is_some() {}
        let functions =
            functions.iter().map(|function| format!(", {}", function.as_deref().unwrap_or("null")));
        format!("{copier}.{method}({to}, {from}{})", functions.collect::<String>())
    }

    fn copy_tuple(&mut self, items: &[Ty], copier: &str, to: &str, from: &str) -> String {
        let copies = items.iter().enumerate().map(|(index, item)| {
            let member = tuple_member(index, items.len());
            self.copy(item, copier, &format!("{to}{member}"), &format!("{from}{member}"))
        });
        let copies: Vec<_> = copies.collect();
        new_tuple(&self.type_names(items), &copies)
    }

    /// Returns a lambda that copies an item, or `None` if assigning it is enough. The lambda takes
    /// the copier as an argument: one that captured it would be allocated on every call.
    fn copy_function(&mut self, item: &Ty) -> Option<String> {
        item.holds_mutable_object().then(|| {
            let [copier, to, from] = ["c", "dst", "src"].map(|name| self.local(name));
            format!("({copier}, {to}, {from}) => {}", self.copy(item, &copier, &to, &from))
        })
    }
}
