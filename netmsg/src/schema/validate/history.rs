//! Checks what a type says of older versions.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use super::{Check, ensure, ensure_distinct};
use crate::schema::file::SchemaFile;
use crate::wire::describe::{Field, Removed, ShapeDef, TypeDef};

impl SchemaFile {
    pub(super) fn check_history(&self, def: &TypeDef, unnestable: &BTreeSet<&String>) -> Check {
        let shape = match &def.shape {
            ShapeDef::Struct(fields) => {
                return self.check_old_fields(fields, &def.removed, unnestable);
            }
            ShapeDef::Enum(shape) => shape,
        };
        let names = shape.variants.iter().flat_map(|it| it.was.iter().chain([&it.name]));
        let removed = def.removed.iter().map(|removed| &removed.name);
        ensure_distinct("variants, with those of older versions,", names.chain(removed))?;
        ensure(def.removed.iter().all(|it| it.ty.is_none() && it.value.is_none()), || {
            "a removed variant has no value".into()
        })?;
        (shape.variants.iter())
            .try_for_each(|it| self.check_old_fields(&it.fields, &it.removed, unnestable))
    }

    fn check_old_fields(
        &self,
        fields: &[Field],
        removed: &[Removed],
        unnestable: &BTreeSet<&String>,
    ) -> Check {
        let names = fields.iter().flat_map(|field| field.was.iter().chain([&field.name]));
        let removed_names = removed.iter().map(|removed| &removed.name);
        ensure_distinct("fields, with those of older versions,", names.chain(removed_names))?;
        removed.iter().try_for_each(|Removed { name, ty, value }| {
            ensure(ty.is_some() == value.is_some(), || {
                "it needs a type and a value, or neither".into()
            })
            .and_then(|()| {
                ty.iter().try_for_each(|ty| self.check_field_type(ty, false, unnestable))
            })
            .map_err(|why| format!("removed field `{name}`: {why}"))
        })
    }
}
