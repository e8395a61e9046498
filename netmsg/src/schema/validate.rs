//! What the Rust compiler guarantees of derived types, checked for a file from anywhere.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::SchemaError;
use super::file::{SchemaFile, SetDef};
use crate::wire::describe::{Enum, Field, Shape, Type, TypeDef};
use crate::wire::error::Key;

type Check = Result<(), String>;

fn ensure(holds: bool, reason: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(reason()) }
}

fn ensure_distinct<'a>(what: &str, names: impl IntoIterator<Item = &'a String>) -> Check {
    let mut seen = BTreeSet::new();
    names.into_iter().try_for_each(|name| {
        ensure(!name.is_empty(), || format!("one of its {what} has no name"))?;
        ensure(seen.insert(name), || format!("two {what} are named `{name}`"))
    })
}

impl SchemaFile {
    /// Checks that every name resolves, that ids, tags and names are distinct, that `rest` and
    /// `default` stand where they may, and that no type contains itself by value.
    pub fn validate(&self) -> Result<(), SchemaError> {
        let unnestable = self
            .types
            .iter()
            .filter(|(_, def)| leans_on_frame_end(def))
            .map(|(name, _)| name)
            .collect();
        for (name, def) in &self.types {
            let checked = self.check_type(def, &unnestable);
            checked.map_err(|why| SchemaError::invalid(format!("type `{name}`: {why}")))?;
        }
        for (name, set) in &self.sets {
            self.check_set(set)
                .map_err(|why| SchemaError::invalid(format!("set `{name}`: {why}")))?;
        }
        self.check_cycles().map_err(SchemaError::invalid)
    }

    fn resolve(&self, name: &str) -> Result<&TypeDef, String> {
        self.types.get(name).ok_or_else(|| format!("there is no type `{name}`"))
    }

    fn check_set(&self, set: &SetDef) -> Check {
        let framing = set.framing.to_framing().map_err(|error| error.to_string())?;
        let mut owners = BTreeMap::new();
        for name in &set.messages {
            let message =
                self.resolve(name)?.message.ok_or_else(|| format!("`{name}` is not a message"))?;
            let key = Key::new(message.group, message.id);
            ensure(framing.holds(key), || format!("`{name}`: {}", framing.no_room_for(key)))?;
            if let Some(first) = owners.insert(key.0, name) {
                return Err(format!("`{first}` and `{name}` both have id {key}"));
            }
        }
        Ok(())
    }

    fn check_type(&self, def: &TypeDef, unnestable: &BTreeSet<&String>) -> Check {
        if let Shape::Enum(def) = &def.shape {
            check_variants(def)?;
        }
        for fields in def.field_lists() {
            ensure_distinct("fields", fields.iter().map(|field| &field.name))?;
            for (index, field) in fields.iter().enumerate() {
                check_position(def, field, fields.get(index + 1))
                    .and_then(|()| self.check_field_type(&field.ty, true, unnestable))
                    .map_err(|why| format!("field `{}`: {why}", field.name))?;
            }
        }
        Ok(())
    }

    fn check_field_type(
        &self,
        ty: &Type,
        outermost: bool,
        unnestable: &BTreeSet<&String>,
    ) -> Check {
        ensure(outermost || !ty.is_rest(), || "an item cannot take the rest of the frame".into())?;
        if let Type::Named(name) = ty {
            self.resolve(name)?;
            ensure(!unnestable.contains(name), || {
                format!("`{name}` leans on the end of its frame, so it cannot be nested")
            })?;
        }
        let outermost = outermost && matches!(ty, Type::Option(_) | Type::Box(_));
        ty.children()
            .into_iter()
            .try_for_each(|child| self.check_field_type(child, outermost, unnestable))
    }

    /// A depth-first search with a stack of its own, since a hostile chain may be of any length.
    fn check_cycles(&self) -> Check {
        let mut is_open = BTreeMap::new();
        let mut stack: Vec<_> = self.types.keys().map(|name| (name, false)).collect();
        while let Some((name, leaving)) = stack.pop() {
            match is_open.get(name) {
                _ if leaving => drop(is_open.insert(name, false)),
                Some(true) => {
                    return Err(format!(
                        "type `{name}` contains itself, with no box or collection between"
                    ));
                }
                Some(false) => {}
                None => {
                    is_open.insert(name, true);
                    stack.push((name, true));
                    stack.extend(
                        held_by_value(&self.types[name]).into_iter().map(|inner| (inner, false)),
                    );
                }
            }
        }
        Ok(())
    }
}

fn check_variants(def: &Enum) -> Check {
    ensure_distinct(
        "variants",
        def.variants.iter().map(|variant| &variant.name).chain(&def.unknown),
    )?;
    let mut owners = BTreeMap::new();
    for variant in &def.variants {
        let (name, tag) = (&variant.name, variant.tag);
        ensure(def.tag.range().contains(&tag), || {
            format!("the tag of `{name}`, {tag}, does not fit its type")
        })?;
        ensure(def.unknown.is_none() || variant.fields.is_empty(), || {
            format!("`unknown` cannot stand beside `{name}`, which has fields")
        })?;
        if let Some(first) = owners.insert(tag, name) {
            return Err(format!("`{first}` and `{name}` both have tag {tag}"));
        }
    }
    Ok(())
}

fn check_position(owner: &TypeDef, field: &Field, next: Option<&Field>) -> Check {
    let is_message = owner.message.is_some();
    let rest_fits = is_message && !owner.sized && next.is_none();
    ensure(!field.ty.is_rest() || rest_fits, || {
        "`rest` is for the last field of a message".into()
    })?;
    let default_fits =
        (is_message || owner.sized) && next.is_none_or(|next| next.default.is_some());
    ensure(field.default.is_none() || default_fits, || {
        "`default` is for the end of a message or of `sized` data".into()
    })
}

fn leans_on_frame_end(def: &TypeDef) -> bool {
    let mut fields = def.field_lists().into_iter().flatten();
    let leans = |field: &Field| field.ty.is_rest() || (field.default.is_some() && !def.sized);
    def.message.is_some_and(|message| message.exact || fields.any(leans))
}

/// The named types that are part of `def` with no allocation between.
fn held_by_value(def: &TypeDef) -> Vec<&String> {
    let mut pending: Vec<_> =
        def.field_lists().into_iter().flatten().map(|field| &field.ty).collect();
    let mut held = Vec::new();
    while let Some(ty) = pending.pop() {
        match ty {
            Type::Named(name) => held.push(name),
            Type::Array { .. } | Type::Tuple(_) | Type::Option(_) => pending.extend(ty.children()),
            _ => {}
        }
    }
    held
}
