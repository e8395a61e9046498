//! A schema with its C# names, types and costs. All that can be refused is refused here.

mod cost;
pub mod names;
mod ty;
mod value;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use netmsg::schema::model::{self, ListKind, SchemaFile, SetDef, Shape, TypeDef};

pub use cost::Cost;
use names::{CLASS_MEMBERS, TypeName, UNION_MEMBERS, bare};
use ty::Index;
pub use ty::{Prefix, Scalar, ScalarKind, Ty};
pub use value::Value;

use super::Options;
use crate::generate::FieldNames;
use crate::generate::names::Claims;

pub struct Protocol<'a> {
    pub types: Vec<Decl<'a>>,
    pub sets: Vec<Set<'a>>,
    /// Every part of the name of a type, set or namespace.
    pub words: HashSet<String>,
}

/// A struct or enum.
pub struct Decl<'a> {
    pub name: TypeName,
    pub def: &'a TypeDef,
    /// An enum's tag.
    pub tag: Option<Scalar>,
    /// An enum's variants. A struct has one, with no name.
    pub variants: Vec<Variant<'a>>,
    /// The variant that keeps undeclared tags.
    pub unknown: Option<VariantNames>,
    /// Whether it is part of a key, and so compares by value.
    pub is_key: bool,
    /// The set whose framing `Writing` uses.
    pub home: Option<usize>,
    /// What `new` gives. A type that has no finite value has none.
    pub initial: Option<Initial>,
}

#[derive(Clone, Copy)]
pub struct Initial {
    pub variant: usize,
    /// False where a default holds the type itself, so that `new` would never end.
    pub has_defaults: bool,
    cost: Cost,
}

#[derive(Default)]
pub struct Variant<'a> {
    pub names: VariantNames,
    pub doc: &'a str,
    pub tag: i128,
    pub fields: Vec<Field<'a>>,
}

/// For `Circle`: `Circle`, `CircleFields`, `NewCircle`, `SetCircle` and `AsCircle`.
#[derive(Default)]
pub struct VariantNames {
    pub member: String,
    pub class: String,
    pub create: String,
    pub set: String,
    pub get: String,
}

pub struct Field<'a> {
    pub name: String,
    pub def: &'a model::Field,
    pub ty: Ty,
    pub default: Option<Value>,
}

pub struct Set<'a> {
    pub name: TypeName,
    pub def: &'a SetDef,
    /// Each message, with the name of its event.
    pub messages: Vec<(usize, String)>,
}

/// A message needs its methods, and `sized` data its count, so those are classes.
fn is_plain_enum(def: &TypeDef) -> bool {
    let has_fields = def.field_lists().iter().any(|fields| !fields.is_empty());
    matches!(def.shape, Shape::Enum(_)) && !has_fields && def.message.is_none() && !def.sized
}

impl<'a> Protocol<'a> {
    pub fn new(schema: &'a SchemaFile, options: &Options) -> Result<Self> {
        let namespace = options.namespace.as_deref();
        let entries = schema.types.iter().enumerate();
        let index: Index =
            entries.map(|(at, (name, def))| (name.as_str(), (at, is_plain_enum(def)))).collect();
        let in_type = |name: &str| format!("type `{name}`");
        let types = schema.types.iter().map(|(name, def)| {
            Decl::new(name, def, options, &index).with_context(|| in_type(name))
        });
        let types = types.collect::<Result<Vec<_>>>()?;
        let sets = schema.sets.iter().map(|(name, def)| {
            Set::new(name, def, namespace, &index, &types).with_context(|| format!("set `{name}`"))
        });
        let sets = sets.collect::<Result<Vec<_>>>()?;

        let type_names = types.iter().map(|decl| &decl.name).zip(schema.types.keys().cloned());
        let set_sources = schema.sets.keys().map(|name| format!("set {name}"));
        let all: Vec<_> =
            type_names.chain(sets.iter().map(|set| &set.name).zip(set_sources)).collect();
        names::check_distinct(&all)?;
        let paths = all.iter().flat_map(|(name, _)| name.namespace.split('.').chain([&*name.name]));
        let words = paths.map(String::from).collect();

        let mut protocol = Self { types, sets, words };
        for (at, name) in schema.types.keys().enumerate() {
            protocol.decode_defaults(at).with_context(|| in_type(name))?;
        }
        protocol.find_initial_values();
        for (decl, name) in protocol.types.iter().zip(schema.types.keys()) {
            protocol.check_costs(decl).with_context(|| in_type(name))?;
        }
        protocol.mark_keys();
        protocol.find_homes();
        Ok(protocol)
    }

    fn mark_keys(&mut self) {
        let parts = self.types.iter().flat_map(Decl::fields).flat_map(|field| field.ty.parts());
        let keys = parts.filter_map(|part| match part {
            Ty::Map(key, ..) | Ty::List(ListKind::Set, key, _) => Some(key),
            _ => None,
        });
        let mut pending: Vec<_> = keys.flat_map(|key| key.classes()).collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut self.types[at].is_key, true) {
                pending.extend(self.types[at].fields().flat_map(|field| field.ty.classes()));
            }
        }
    }

    fn find_homes(&mut self) {
        for (at, set) in self.sets.iter().enumerate() {
            for (message, _) in &set.messages {
                self.types[*message].home.get_or_insert(at);
            }
        }
    }
}

impl<'a> Decl<'a> {
    fn new(name: &str, def: &'a TypeDef, options: &Options, index: &Index) -> Result<Self> {
        let members: &[&str] = match def.shape {
            _ if is_plain_enum(def) => &[],
            Shape::Struct(_) => &[CLASS_MEMBERS],
            Shape::Enum(_) => &[CLASS_MEMBERS, UNION_MEMBERS],
        };
        let name = TypeName::new(name, options.namespace.as_deref(), members)?;
        let (tag, variants, unknown) = match &def.shape {
            Shape::Struct(fields) => {
                let fields = Field::list(fields, &name.name, options.field_names, index)?;
                (None, vec![Variant { fields, ..Variant::default() }], None)
            }
            Shape::Enum(def) => {
                let mut claims = [names::scope(), names::scope()];
                let mut names = |variant: &str| VariantNames::new(variant, &name.name, &mut claims);
                let unknown = def.unknown.as_deref().map(&mut names).transpose()?;
                let variants = def.variants.iter().map(|variant| {
                    let names = names(&variant.name)?;
                    let fields =
                        Field::list(&variant.fields, &names.class, options.field_names, index)?;
                    Ok(Variant { names, doc: &variant.doc, tag: variant.tag, fields })
                });
                (Some(Scalar::of(&def.tag.as_type())), variants.collect::<Result<_>>()?, unknown)
            }
        };
        Ok(Self { name, def, tag, variants, unknown, is_key: false, home: None, initial: None })
    }

    pub fn is_plain_enum(&self) -> bool {
        is_plain_enum(self.def)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }
}

impl VariantNames {
    fn new(source: &str, owner: &str, [members, methods]: &mut [Claims; 2]) -> Result<Self> {
        let member = names::enum_member(source);
        members.claim(&member, source)?;
        let mut derived = |prefix: &str, suffix: &str| {
            let name = names::identifier(&format!("{prefix}{}{suffix}", bare(&member)), &[owner]);
            methods.claim(&name, source).map(|()| name)
        };
        Ok(Self {
            class: derived("", "Fields")?,
            create: derived("New", "")?,
            set: derived("Set", "")?,
            get: derived("As", "")?,
            member,
        })
    }
}

impl<'a> Field<'a> {
    fn list(
        fields: &'a [model::Field],
        class: &str,
        style: FieldNames,
        index: &Index,
    ) -> Result<Vec<Self>> {
        let mut claims = names::scope();
        let field = |def: &'a model::Field| {
            let name = names::field(&def.name, class, style);
            claims.claim(&name, &def.name)?;
            let ty = Ty::new(&def.ty, index).with_context(|| format!("field `{}`", def.name))?;
            Ok(Self { name, def, ty, default: None })
        };
        fields.iter().map(field).collect()
    }
}

impl<'a> Set<'a> {
    fn new(
        name: &str,
        def: &'a SetDef,
        namespace: Option<&str>,
        index: &Index,
        types: &[Decl],
    ) -> Result<Self> {
        let name = TypeName::of_set(name, namespace)?;
        let members: Vec<_> = def.messages.iter().map(|source| index[source.as_str()].0).collect();
        let mut namesakes = HashMap::<&str, usize>::new();
        for &at in &members {
            *namesakes.entry(&types[at].name.name).or_default() += 1;
        }
        let mut claims = names::scope();
        let messages = members.iter().zip(&def.messages).map(|(&at, source)| {
            let message = &types[at].name;
            let is_alone = namesakes[message.name.as_str()] == 1;
            let words = if is_alone { message.name.clone() } else { message.full() };
            let event = format!("On{}", words.replace(['.', '@'], ""));
            let event = names::identifier(&event, &[&name.name]);
            claims.claim(&event, source).map(|()| (at, event))
        });
        Ok(Self { messages: messages.collect::<Result<_>>()?, name, def })
    }
}
