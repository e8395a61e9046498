//! Namespaces as modules, and the paths between their types.

use std::collections::{BTreeMap, HashMap};

use super::names::{self, Role};
use crate::import::Imported;
use crate::import::names::split_name;

#[derive(Default)]
pub struct Module<'p> {
    /// The identifiers of the modules from the file's own down to this one.
    pub path: Vec<String>,
    /// The child modules, keyed by the last part of their namespace.
    pub children: BTreeMap<&'p str, Module<'p>>,
    /// Full names, as in the schema.
    pub types: Vec<&'p str>,
}

/// Where each type is: its modules, then its own identifier.
#[derive(Default)]
pub struct Paths<'p>(HashMap<&'p str, Vec<String>>);

pub fn lay_out(protocol: &Imported) -> (Module<'_>, Paths<'_>) {
    let (mut root, mut paths) = (Module::default(), Paths::default());
    for name in protocol.schema.types.keys() {
        let parts = split_name(name).0.split_terminator('.');
        let module = parts.fold(&mut root, |outer, part| outer.children.entry(part).or_default());
        module.types.push(name);
    }
    root.name_contents(
        &Vec::from_iter(protocol.schema.sets.keys().map(String::as_str)),
        &mut paths,
    );
    (root, paths)
}

impl<'p> Module<'p> {
    /// Assigns the identifiers. The sets' names are valid Rust and come first, so they never change.
    fn name_contents(&mut self, sets: &[&str], paths: &mut Paths<'p>) {
        let types = sets.iter().copied().chain(self.types.iter().map(|name| split_name(name).1));
        let modules = self.children.keys().map(|name| (Role::Module, *name));
        let wanted: Vec<_> = types.map(|name| (Role::Type, name)).chain(modules).collect();
        let idents = names::assign(&wanted).into_iter().skip(sets.len());
        let mut inner_paths = idents.map(|ident| [&self.path[..], &[ident]].concat());

        paths.0.extend(self.types.iter().copied().zip(&mut inner_paths));
        for (child, path) in self.children.values_mut().zip(inner_paths) {
            child.path = path;
            child.name_contents(&[], paths);
        }
    }
}

impl Paths<'_> {
    pub fn ident(&self, name: &str) -> &str {
        self.0[name].last().expect("a path ends in its type")
    }

    /// The path from within a module. It is relative, so that the file may be anywhere in a crate.
    pub fn relative(&self, name: &str, module: &[String]) -> String {
        let path = &self.0[name];
        let shared = path.iter().zip(module).take_while(|(to, from)| to == from).count();
        "super::".repeat(module.len() - shared) + &path[shared..].join("::")
    }
}
