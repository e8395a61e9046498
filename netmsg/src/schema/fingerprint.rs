//! The fingerprint: a hash of all that decides a protocol's bytes and their meaning.
//!
//! Shipped clients hold it, so no release may compute another value for the same protocol.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;
use siphasher::sip::SipHasher24;

use super::file::{SchemaFile, Sender};
use crate::wire::describe::{Field, ShapeDef, Type, TypeDef};

impl SchemaFile {
    pub(super) fn fingerprint(&self) -> [u8; 8] {
        let mut types = Types { file: self, visited: BTreeMap::new(), cycles: BTreeMap::new() };
        let sets = [Sender::Client, Sender::Server].map(|sender| {
            let set = self.set_of(sender)?;
            let messages: Vec<_> = set.messages.iter().map(|name| types.label(name)).collect();
            Some((&set.framing, messages))
        });
        hash(&sets).to_be_bytes()
    }
}

/// Labels each type by its contents, so that its name does not matter.
struct Types<'a> {
    file: &'a SchemaFile,
    /// `None` while the type's fields are being visited.
    visited: BTreeMap<String, Option<u64>>,
    /// A number for each type that was met again inside itself, where it has no hash yet.
    cycles: BTreeMap<String, usize>,
}

impl Types<'_> {
    fn label(&mut self, name: &str) -> String {
        match self.visited.get(name) {
            Some(Some(hash)) => return format!("{hash:x}"),
            Some(None) => {
                let next = self.cycles.len();
                return format!("cycle {}", self.cycles.entry(name.into()).or_insert(next));
            }
            None => self.visited.insert(name.into(), None),
        };
        let def = self.essence(self.file.types[name].clone().without_history());
        self.visited.insert(name.into(), Some(hash(&(def, self.cycles.get(name)))));
        self.label(name)
    }

    /// Removes docs and names of types.
    fn essence(&mut self, mut def: TypeDef) -> TypeDef {
        def.doc.clear();
        let reply = def.reply.and_then(|name| self.file.types[&name].message);
        def.reply = reply.map(|reply| format!("{}:{}", reply.group, reply.id));
        match &mut def.shape {
            ShapeDef::Struct(fields) => self.strip_fields(fields),
            ShapeDef::Enum(shape) => {
                for variant in &mut shape.variants {
                    variant.doc.clear();
                    self.strip_fields(&mut variant.fields);
                }
            }
        }
        def
    }

    fn strip_fields(&mut self, fields: &mut [Field]) {
        for field in fields {
            field.doc.clear();
            self.replace_names(&mut field.ty);
        }
    }

    fn replace_names(&mut self, ty: &mut Type) {
        if let Type::Named(name) = ty {
            *name = self.label(name);
        }
        ty.children_mut().into_iter().for_each(|child| self.replace_names(child));
    }
}

/// Hashes the JSON, whose format is stable.
fn hash(value: &impl Serialize) -> u64 {
    SipHasher24::new().hash(&serde_json::to_vec(value).expect("every key of a schema is a string"))
}
