//! Checks a schema file from anywhere for all that the Rust compiler guarantees of derived types.

mod cycles;
mod encoding;
mod history;
mod version;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};

use self::cycles::check_cycles;
use self::encoding::{check_encoding, check_sized_len, is_u32};
use super::SchemaError;
use super::file::{Constant, SchemaFile, SetDef};
use crate::wire::describe::{Enum, Field, ShapeDef, Type, TypeDef};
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

/// Checks each of `items`, and names the first one that fails.
fn check_each<T>(
    what: &str,
    items: &BTreeMap<String, T>,
    check: impl Fn(&str, &T) -> Check,
) -> Result<(), SchemaError> {
    items.iter().try_for_each(|(name, item)| {
        check(name, item).map_err(|why| SchemaError::invalid(format!("{what} `{name}`: {why}")))
    })
}

impl SchemaFile {
    /// Checks that every name resolves, that ids, tags and names are distinct, that each attribute
    /// and encoding stands where it may, and that no type contains itself by value.
    pub fn validate(&self) -> Result<(), SchemaError> {
        let unnestable = self.types.iter().filter(|(_, def)| depends_on_frame_end(def));
        let unnestable = unnestable.map(|(name, _)| name).collect();
        check_each("type", &self.types, |_, def| self.check_type(def, &unnestable))?;
        check_each("set", &self.sets, |_, set| self.check_set(set))?;
        check_each("constant", &self.constants, check_constant)?;
        check_cycles(&self.types).map_err(SchemaError::invalid)?;
        self.validate_version()
    }

    fn resolve(&self, name: &str) -> Result<&TypeDef, String> {
        self.types.get(name).ok_or_else(|| format!("there is no type `{name}`"))
    }

    fn check_set(&self, set: &SetDef) -> Check {
        let framing = set.framing.to_framing().map_err(|error| error.to_string())?;
        let retired: BTreeSet<_> = set.retired.iter().collect();
        let mut owners = BTreeMap::new();
        for name in &set.messages {
            let message =
                self.resolve(name)?.message.ok_or_else(|| format!("`{name}` is not a message"))?;
            let key = Key::new(message.group, message.id);
            ensure(framing.holds(key), || format!("`{name}`: {}", framing.no_room_for(key)))?;
            ensure(!retired.contains(&(message.group, message.id)), || {
                format!("`{name}` has id {key}, which is retired")
            })?;
            if let Some(first) = owners.insert(key.0, name) {
                return Err(format!("`{first}` and `{name}` both have id {key}"));
            }
        }
        Ok(())
    }

    fn check_type(&self, def: &TypeDef, unnestable: &BTreeSet<&String>) -> Check {
        match &def.shape {
            ShapeDef::Struct(_) => {}
            ShapeDef::Enum(_) if def.delta => return Err("`delta` is for structs".into()),
            ShapeDef::Enum(shape) => check_variants(shape, def.sized)?,
        }
        if let Some(len) = def.sized_len {
            ensure(def.sized, || "`sized_len` needs `sized`".into())?;
            check_sized_len(len)?;
        }
        self.check_request(def)?;
        for fields in def.field_lists() {
            ensure_distinct("fields", fields.iter().map(|field| &field.name))?;
            for (index, field) in fields.iter().enumerate() {
                check_position(def, field, fields.get(index + 1))
                    .and_then(|()| self.check_field_type(&field.ty, true, unnestable))
                    .map_err(|why| format!("field `{}`: {why}", field.name))?;
            }
        }
        self.check_history(def, unnestable)
    }

    fn check_request(&self, def: &TypeDef) -> Check {
        let has_id = |def: &TypeDef| def.fields().any(|field| field.request_id);
        let mut ids = def.fields().filter(|field| field.request_id);
        if let Some(id) = ids.next() {
            let is_struct_message =
                def.message.is_some() && matches!(def.shape, ShapeDef::Struct(_));
            ensure(is_struct_message && is_u32(&id.ty) && ids.next().is_none(), || {
                "`request_id` is for one `u32` field of a message that is a struct".into()
            })?;
        }
        let Some(reply) = &def.reply else { return Ok(()) };
        ensure(has_id(def), || "it has a `reply`, so it needs a `request_id` field".into())?;
        ensure(has_id(self.resolve(reply)?), || {
            format!("its reply `{reply}` needs a `request_id` field")
        })
    }

    fn check_field_type(
        &self,
        ty: &Type,
        outermost: bool,
        unnestable: &BTreeSet<&String>,
    ) -> Check {
        ensure(outermost || !ty.is_rest(), || "an item cannot take the rest of the frame".into())?;
        check_encoding(ty)?;
        if let Type::Named(name) = ty {
            self.resolve(name)?;
            ensure(!unnestable.contains(name), || {
                format!("`{name}` depends on the end of its frame, so it cannot be nested")
            })?;
        }
        let outermost = outermost && matches!(ty, Type::Option(_) | Type::Box(_) | Type::Opaque(_));
        ty.children()
            .into_iter()
            .try_for_each(|child| self.check_field_type(child, outermost, unnestable))
    }
}

fn check_constant(name: &str, constant: &Constant) -> Check {
    ensure(!name.is_empty(), || "it has no name".into())?;
    let ensure_finite =
        |value: f64| ensure(value.is_finite(), || format!("{value} is not a finite number"));
    match *constant {
        Constant::Integer(value) => {
            let fits = i64::try_from(value).is_ok() || u64::try_from(value).is_ok();
            ensure(fits, || format!("{value} does not fit in 64 bits"))
        }
        Constant::F32(value) => ensure_finite(value.into()),
        Constant::F64(value) => ensure_finite(value),
        Constant::Bool(_) | Constant::String(_) => Ok(()),
    }
}

fn check_variants(def: &Enum, is_sized: bool) -> Check {
    ensure_distinct(
        "variants",
        def.variants.iter().map(|variant| &variant.name).chain(&def.unknown),
    )?;
    ensure(!def.unknown_bytes || (is_sized && def.unknown.is_some()), || {
        "`unknown_bytes` is for a `sized` enum with an `unknown` variant".into()
    })?;
    let may_have_fields = def.unknown.is_none() || def.unknown_bytes;
    let mut owners = BTreeMap::new();
    for variant in &def.variants {
        let (name, tag) = (&variant.name, variant.tag);
        ensure(def.tag.range().contains(&tag), || {
            format!("the tag of `{name}`, {tag}, does not fit its type")
        })?;
        ensure(may_have_fields || variant.fields.is_empty(), || {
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

fn depends_on_frame_end(def: &TypeDef) -> bool {
    let depends = |field: &Field| field.ty.is_rest() || (field.default.is_some() && !def.sized);
    def.message.is_some_and(|message| message.exact || def.fields().any(depends))
}
