//! Writes a protocol as Rust source.
//!
//! The source has no doc comments, which would enter the schema that it exports, and no inner
//! attributes, which `include!` refuses.

mod items;
mod lints;
mod modules;
mod names;
mod sets;
mod text;

use std::collections::BTreeSet;

use netmsg::schema::model::{Sender, ShapeDef, Type};

use self::items::{Items, derive_of};
use self::modules::{Module, Paths};
use self::names::unraw;
use self::text::Text;
use super::{Imported, graph};

impl Imported {
    /// The source of a module that will be called `module_name`.
    pub fn to_rust(&self, module_name: &str) -> String {
        let (root, paths) = modules::lay_out(self);
        let (file, mut text) = (File { protocol: self, paths }, Text::default());
        file.header(&mut text);
        file.module(&root, module_name, &mut text);
        text.finish()
    }
}

struct File<'p> {
    protocol: &'p Imported,
    paths: Paths<'p>,
}

impl File<'_> {
    fn header(&self, text: &mut Text) {
        text.line("// Written by `netmsg import`, and yours to edit from here on.");
        text.line("// With netmsg's feature `schema`, this gives the schema that was imported:");
        text.line("//");
        let framing = if self.protocol.dialect.framing_source().is_some() {
            "FRAMING"
        } else {
            "Framing::ID_LEN"
        };
        text.line(&format!("//     Schema::new({framing})"));
        for (name, set) in &self.protocol.schema.sets {
            let method = match set.sender {
                Some(Sender::Client) => "with_client_set",
                Some(Sender::Server) => "with_server_set",
                None => "with_set",
            };
            text.line(&format!("//         .{method}::<{name}>()"));
        }
        for name in graph::unsent(&self.protocol.schema.types) {
            text.line(&format!("//         .with_type::<{}>()", self.paths.relative(name, &[])));
        }
    }

    fn module(&self, module: &Module, module_name: &str, text: &mut Text) {
        let items = Items { protocol: self.protocol, paths: &self.paths, module: &module.path };
        self.imports(module, text);
        if module.path.is_empty() {
            if let Some(source) = self.protocol.dialect.framing_source() {
                text.gap();
                source.lines().for_each(|line| text.line(line));
            }
            items.message_sets(text);
        }
        let mut types = module.types.clone();
        types.sort_by_key(|&name| {
            let def = &self.protocol.schema.types[name];
            (def.message.map(|message| message.id), matches!(def.shape, ShapeDef::Struct(_)))
        });
        types.iter().for_each(|name| items.declared(name, text));

        for child in module.children.values() {
            let ident = &child.path[module.path.len()];
            let allow = lints::allow_module_name(module_name, unraw(ident));
            text.block(allow.as_slice(), &format!("pub mod {ident}"), |text| {
                self.module(child, unraw(ident), text);
            });
        }
    }

    fn imports(&self, module: &Module, text: &mut Text) {
        let defs = module.types.iter().map(|&name| &self.protocol.schema.types[name]);
        let mut fields = defs.clone().flat_map(graph::fields);
        let mut names: BTreeSet<_> = defs.map(derive_of).collect();
        names.extend(module.path.is_empty().then_some("MessageSet"));
        names.extend(fields.any(|field| matches!(field.ty, Type::Map { .. })).then_some("VecMap"));
        let list = match Vec::from_iter(names)[..] {
            [] => return,
            [only] => only.into(),
            ref several => format!("{{{}}}", several.join(", ")),
        };
        text.gap();
        text.entry(&[], &format!("use netmsg::{list};"));
    }
}
