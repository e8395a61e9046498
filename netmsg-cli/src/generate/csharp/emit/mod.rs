//! The C# of each type and set.

mod class;
mod enums;
mod literal;
mod read;
mod set;
mod syntax;
mod union;
mod write;

use std::collections::{BTreeMap, HashSet};

use netmsg::schema::model::ListKind;

use super::protocol::names::{self, TypeName};
use super::protocol::{Prefix, Protocol, ScalarKind, Ty};
use crate::generate::text::{Code, comma_separated, put};

/// The code of each type and set, with its name.
pub fn files<'a>(protocol: &'a Protocol) -> impl Iterator<Item = (&'a TypeName, String)> {
    let types = protocol.types.iter().map(|decl| {
        let mut file = File::new(protocol, &decl.name);
        match decl.tag {
            Some(tag) if decl.is_plain_enum() => file.plain_enum(decl, tag),
            Some(tag) => file.in_namespace(|file| file.union(decl, tag)),
            None => file.in_namespace(|file| file.class(decl)),
        }
        (&decl.name, file.finish())
    });
    let sets = protocol.sets.iter().map(|set| {
        let mut file = File::new(protocol, &set.name);
        file.in_namespace(|file| file.set(set));
        (&set.name, file.finish())
    });
    types.chain(sets)
}

/// One .cs file being written.
struct File<'a> {
    protocol: &'a Protocol<'a>,
    name: &'a TypeName,
    code: Code,
    /// The members in scope, which hide types of the same name.
    members: HashSet<&'a str>,
    /// The alias of each of Unity's types that the file uses.
    aliases: BTreeMap<&'static str, String>,
    /// How many locals of each name the current method has.
    locals: BTreeMap<&'static str, usize>,
}

impl<'a> File<'a> {
    fn new(protocol: &'a Protocol<'a>, name: &'a TypeName) -> Self {
        let (code, aliases, locals) = (Code::new(4), BTreeMap::new(), BTreeMap::new());
        let members = names::CLASS_MEMBERS.split(' ').collect();
        Self { protocol, name, code, members, aliases, locals }
    }

    fn finish(self) -> String {
        let mut head =
            String::from("#pragma warning disable 1591 // Docs are the schema's to give.\n");
        head += "using System;\nusing System.Collections.Generic;\n";
        if !self.aliases.is_empty() {
            for (directive, owner) in
                [("#if UNITY_5_3_OR_NEWER", "UnityEngine"), ("#else", "Netmsg")]
            {
                head += &format!("{directive}\n");
                for (name, alias) in &self.aliases {
                    head += &format!("using {alias} = {owner}.{name};\n");
                }
            }
            head += "#endif\n";
        }
        format!("{head}\n{}", self.code.into_text())
    }

    fn block(&mut self, head: impl std::fmt::Display, body: impl FnOnce(&mut Self)) {
        self.code.line(head);
        self.code.open("{");
        body(self);
        self.code.close("}");
    }

    fn doc(&mut self, text: &str) {
        syntax::doc_comment(&mut self.code, text);
    }

    fn method(&mut self, head: impl std::fmt::Display, body: impl FnOnce(&mut Self)) {
        self.locals.clear();
        self.code.gap();
        self.block(head, body);
    }

    fn in_namespace(&mut self, body: impl FnOnce(&mut Self)) {
        match &self.name.namespace[..] {
            "" => body(self),
            namespace => self.block(format_args!("namespace {namespace}"), body),
        }
    }

    /// A name for a local: `count`, then `count2`.
    fn local(&mut self, name: &'static str) -> String {
        let uses = self.locals.entry(name).or_default();
        *uses += 1;
        if *uses == 1 { name.into() } else { format!("{name}{uses}") }
    }

    /// The short name where nothing can hide it. Locals and parameters are lowercase.
    fn refer(&self, name: &TypeName) -> String {
        let is_clear = name.namespace == self.name.namespace
            && !self.members.contains(name.name.as_str())
            && !name.name.starts_with(|c: char| c == '@' || c.is_ascii_lowercase());
        if is_clear { name.name.clone() } else { format!("global::{}", name.full()) }
    }

    fn type_name(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Scalar(scalar) if scalar.kind == ScalarKind::Vector => self.alias(scalar.name),
            Ty::Scalar(scalar) => scalar.name.into(),
            Ty::Text(_) => "string".into(),
            Ty::List(ListKind::List, item, _) => format!("List<{}>", self.type_name(item)),
            Ty::List(ListKind::Set, item, _) => format!("HashSet<{}>", self.type_name(item)),
            Ty::List(ListKind::Array, item, _) | Ty::Array(item, _) => self.type_name(item) + "[]",
            Ty::Map(key, value, _) => {
                format!("Dictionary<{}, {}>", self.type_name(key), self.type_name(value))
            }
            Ty::Tuple(items) => {
                format!(
                    "ValueTuple<{}>",
                    comma_separated(items.iter().map(|ty| self.type_name(ty)))
                )
            }
            Ty::Nullable(some) if !some.is_reference() => self.type_name(some) + "?",
            Ty::Nullable(inner) | Ty::Boxed(inner) => self.type_name(inner),
            Ty::Optional(some) => format!("Netmsg.Optional<{}>", self.type_name(some)),
            Ty::Enum(at) | Ty::Class(at) => self.refer(&self.protocol.types[*at].name),
        }
    }

    /// Unity's own name, unless the protocol has a type of that name too.
    fn alias(&mut self, name: &'static str) -> String {
        let mut alias = String::from(name);
        while self.protocol.words.contains(&alias) {
            alias.insert_str(0, "Unity");
        }
        self.aliases.entry(name).or_insert(alias).clone()
    }

    /// The comparer of a table with these keys. Those with few values need none.
    fn comparer(&mut self, key: &Ty) -> Option<String> {
        let is_few = |at: usize| {
            let decl = &self.protocol.types[at];
            decl.unknown.is_none() || decl.tag.is_some_and(|tag| tag.width <= 2)
        };
        match key.unboxed() {
            Ty::Scalar(scalar) if scalar.is_integer() && scalar.width > 2 => {
                Some("Netmsg.KeyComparer.Instance".into())
            }
            Ty::Text(_) => Some("Netmsg.KeyComparer.Instance".into()),
            Ty::Scalar(_) => None,
            Ty::Enum(at) if is_few(*at) => None,
            _ => Some(format!("Netmsg.KeyComparer<{}>.Instance", self.type_name(key))),
        }
    }

    /// Runs `body` so that an exception learns which field it was in.
    fn naming_fields(&mut self, body: impl FnOnce(&mut Self)) {
        put!(self, "string at = \"\";");
        self.block("try", body);
        put!(self, "catch (Netmsg.NetException error) when (error.InField(at)) {{ }}");
    }
}

impl Prefix {
    fn len_argument(self) -> String {
        format!("Netmsg.Len.{:?}", self.len)
    }

    fn max_argument(self) -> String {
        self.max.map(|max| format!(", max: {max}")).unwrap_or_default()
    }

    /// The arguments that a string's prefix adds, where it is not the usual one.
    fn text_arguments(self) -> String {
        match self.len {
            netmsg::schema::model::Len::I32 => self.max_argument(),
            _ => format!(", {}{}", self.len_argument(), self.max_argument()),
        }
    }
}
