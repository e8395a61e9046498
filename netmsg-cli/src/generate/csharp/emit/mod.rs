//! Writes the C# of each type and set.

mod class;
mod constants;
mod copy;
mod delta;
mod enums;
mod equality;
mod initial;
mod literal;
mod read;
mod read_collections;
mod set;
mod syntax;
mod types;
mod union;
mod union_codec;
mod write;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;

use super::names::TypeName;
use super::protocol::{CSharpProtocol, MAX_CLASS, is_csharp_enum};
use crate::generate::text::{Code, put};

/// Returns the code of each type, each set and the class of constants, with its name.
pub fn declared_files<'a>(
    protocol: &'a CSharpProtocol,
) -> impl Iterator<Item = (&'a TypeName, String)> {
    let types = protocol.types.iter().map(|decl| {
        File::text(protocol, &decl.name, |file| match decl.tag {
            Some(tag) if is_csharp_enum(decl.def) => file.csharp_enum(decl, tag),
            Some(tag) => file.in_namespace(|file| file.union(decl, tag)),
            None => file.in_namespace(|file| file.class(decl)),
        })
    });
    let sets = protocol
        .sets
        .iter()
        .map(|set| File::text(protocol, &set.name, |file| file.in_namespace(|file| file.set(set))));
    let constants = protocol.constants.iter().map(|constants| {
        File::text(protocol, &constants.name, |file| {
            file.in_namespace(|file| file.constants(constants))
        })
    });
    protocol.declared_names().zip(types.chain(sets).chain(constants))
}

/// Returns the name and code of each class that this protocol adds to the runtime's namespace.
pub fn support_files(protocol: &CSharpProtocol) -> Vec<(&'static str, String)> {
    let mut files = Vec::new();
    let mut add = |class: &'static str, body: &dyn Fn(&mut File)| {
        let name = TypeName { namespace: "Netmsg".into(), name: class.into() };
        files.push((class, File::text(protocol, &name, |file| file.in_namespace(body))));
    };
    let maxes = protocol.field_maxes();
    if !maxes.is_empty() {
        add(MAX_CLASS, &|file| file.field_maxes(&maxes));
    }
    if !protocol.delta_states.is_empty() {
        add(delta::STATES_CLASS, &|file| file.delta_states());
    }
    files
}

/// One .cs file that is being written.
struct File<'a> {
    protocol: &'a CSharpProtocol<'a>,
    name: &'a TypeName,
    code: Code,
    /// The members in scope, which hide types of the same name.
    members: HashSet<&'a str>,
    /// For each of Unity's types that the file uses: its alias, and its stand-in outside Unity.
    aliases: BTreeMap<&'static str, (String, String)>,
    /// How many locals of each name the current method has.
    locals: BTreeMap<&'static str, usize>,
}

impl<'a> File<'a> {
    fn text(
        protocol: &'a CSharpProtocol<'a>,
        name: &'a TypeName,
        body: impl FnOnce(&mut Self),
    ) -> String {
        let members = protocol.class_members.split(' ').collect();
        let (code, aliases, locals) = (Code::new(4), BTreeMap::new(), BTreeMap::new());
        let mut file = Self { protocol, name, code, members, aliases, locals };
        body(&mut file);
        format!("{}\n{}", file.preamble(), file.code.into_text())
    }

    fn preamble(&self) -> String {
        let mut code = Code::new(4);
        code.line(
            "#pragma warning disable 1591 // Only what the schema documents has doc comments.",
        );
        code.line("using System;");
        code.line("using System.Collections.Generic;");
        if !self.aliases.is_empty() {
            code.line("#if UNITY_5_3_OR_NEWER");
            for (name, (alias, _)) in &self.aliases {
                code.line(format_args!("using {alias} = UnityEngine.{name};"));
            }
            code.line("#else");
            for (alias, stand_in) in self.aliases.values() {
                code.line(format_args!("using {alias} = {stand_in};"));
            }
            code.line("#endif");
        }
        code.into_text()
    }

    fn block(&mut self, head: impl Display, body: impl FnOnce(&mut Self)) {
        self.code.line(head);
        self.code.open("{");
        body(self);
        self.code.close("}");
    }

    fn doc(&mut self, text: &str) {
        syntax::doc_comment(&mut self.code, text);
    }

    fn method(&mut self, head: impl Display, body: impl FnOnce(&mut Self)) {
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

    /// Returns a new name for a local: `count`, then `count2`.
    fn local(&mut self, name: &'static str) -> String {
        let uses = self.locals.entry(name).or_default();
        *uses += 1;
        if *uses == 1 { name.into() } else { format!("{name}{uses}") }
    }

    fn for_each_index(&mut self, count: &str, body: impl FnOnce(&mut Self, &str)) {
        let i = self.local("i");
        self.block(format_args!("for (int {i} = 0; {i} < {count}; {i}++)"), |file| body(file, &i));
    }

    /// Wraps `body`, which keeps the local `at` up to date, so that an exception names its field.
    fn naming_fields(&mut self, body: impl FnOnce(&mut Self)) {
        put!(self, "string at = \"\";");
        self.block("try", body);
        put!(self, "catch (Netmsg.NetException error) {{ error.InField(at); throw; }}");
    }
}
