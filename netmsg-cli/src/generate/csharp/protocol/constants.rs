//! The constants of generated code: those of the schema, and the `max` of each field.

use std::collections::HashSet;

use anyhow::Result;

use super::CSharpProtocol;
use crate::generate::csharp::names::{self, TypeName, bare};
use crate::model::{self, Constant};

/// The class that holds the `max` of each field. It is in the runtime's namespace.
pub const MAX_CLASS: &str = "NetMax";

/// The class `NetProtocol`, with the constants that the schema declares.
pub struct Constants<'a> {
    pub name: TypeName,
    pub values: Vec<(String, &'a Constant)>,
}

impl<'a> Constants<'a> {
    /// Returns `None` if the schema has no constants.
    pub fn new(model: &'a model::Protocol, namespace: Option<&str>) -> Result<Option<Self>> {
        if model.constants.is_empty() {
            return Ok(None);
        }
        let class = TypeName::new("NetProtocol", namespace, &[])?;
        let mut scope = names::scope();
        let values = model.constants.iter().map(|(source, value)| {
            let name = names::constant(source, &class.name);
            scope.claim(&name, source).map(|()| (name, value))
        });
        Ok(Some(Self { values: values.collect::<Result<_>>()?, name: class }))
    }
}

/// The `max` of one field.
pub struct FieldMax {
    /// Such as `Chat_text`.
    pub name: String,
    /// Such as `Chat.text`.
    pub field: String,
    pub max: usize,
    /// Whether it counts the bytes of a string, and not the items of a collection.
    pub is_text: bool,
}

impl CSharpProtocol<'_> {
    /// Returns the `max` of every field that has one. Of two that get the same name, the second
    /// gets a `_` at its end, so that these constants are never the reason to refuse a schema.
    pub fn field_maxes(&self) -> Vec<FieldMax> {
        let (mut maxes, mut taken) = (Vec::new(), HashSet::new());
        for decl in &self.types {
            // The namespace from `--namespace` is the same for all, and is left out.
            let has_own_namespace = decl.def.name.split('<').take(1).any(|path| path.contains('.'));
            let owner = if has_own_namespace { decl.name.full() } else { decl.name.name.clone() };
            for variant in &decl.variants {
                for field in &variant.fields {
                    let Some((max, is_text)) = field.ty.outer_max() else { continue };
                    let words = owner.split('.').chain([&*variant.names.member, &field.name]);
                    let words: Vec<_> = words.map(bare).filter(|word| !word.is_empty()).collect();
                    let mut name = names::constant(&words.join("_"), MAX_CLASS);
                    while !taken.insert(name.clone()) {
                        name.push('_');
                    }
                    maxes.push(FieldMax { name, field: words.join("."), max, is_text });
                }
            }
        }
        maxes
    }
}
