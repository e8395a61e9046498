//! Writes a declared type as a Rust struct or enum.

use std::collections::{BTreeSet, HashMap};

use netmsg::schema::model::{Enum, Field, Len, ListKind, ShapeDef, Type, TypeDef};

use super::lints;
use super::modules::Paths;
use super::names::{self, Role, unraw};
use super::text::Text;
use crate::import::Imported;

/// Writes the items of one module.
pub struct Items<'a> {
    pub protocol: &'a Imported,
    pub paths: &'a Paths<'a>,
    pub module: &'a [String],
}

impl Items<'_> {
    pub fn declared(&self, name: &str, text: &mut Text) {
        let def = &self.protocol.schema.types[name];
        match &def.shape {
            ShapeDef::Struct(fields) => self.structure(name, def, fields, text),
            ShapeDef::Enum(def) => self.enumeration(name, def, text),
        }
    }

    fn structure(&self, name: &str, def: &TypeDef, fields: &[Field], text: &mut Text) {
        let ident = self.paths.ident(name);
        let derive = format!("derive(Clone, Debug, Default, PartialEq, {})", derive_of(def));
        let mut attributes = vec![derive];
        attributes.extend(def.message.map(|message| format!("msg(id = {})", message.id)));
        attributes.extend(encodings(fields));
        attributes.extend(rename(ident, name));
        if fields.is_empty() {
            text.gap();
            return text.entry(&attributes, &format!("pub struct {ident};"));
        }
        let wanted: Vec<_> = fields.iter().map(|field| (Role::Field, &*field.name)).collect();
        text.block(&attributes, &format!("pub struct {ident}"), |text| {
            for (field, ident) in fields.iter().zip(names::assign(&wanted)) {
                let head = format!("pub {ident}: {},", self.rust_type(&field.ty));
                text.entry(rename(&ident, &field.name).as_slice(), &head);
            }
        });
    }

    fn rust_type(&self, ty: &Type) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::U8 => "u8".into(),
            Type::I8 => "i8".into(),
            Type::U16 => "u16".into(),
            Type::I16 => "i16".into(),
            Type::I32 => "i32".into(),
            Type::I64 => "i64".into(),
            Type::F32 => "f32".into(),
            Type::F64 => "f64".into(),
            Type::String { .. } => "String".into(),
            Type::List { item, kind: ListKind::Array, .. } => {
                format!("Box<[{}]>", self.rust_type(item))
            }
            Type::List { item, .. } => format!("Vec<{}>", self.rust_type(item)),
            Type::Map { key, value, .. } => {
                format!("VecMap<{}, {}>", self.rust_type(key), self.rust_type(value))
            }
            Type::Named(name) => self.paths.relative(name, self.module),
            _ => unreachable!("the XML has no way to say {ty:?}"),
        }
    }

    fn enumeration(&self, name: &str, def: &Enum, text: &mut Text) {
        let (ident, aliases) = (self.paths.ident(name), &self.protocol.aliases[name]);
        let members = def.variants.iter().map(|variant| &variant.name).chain(&def.unknown);
        // Constants are named through the enum too, so they share the variants' scope.
        let wanted: Vec<_> = (members.clone().map(|name| (Role::Variant, &**name)))
            .chain(aliases.iter().map(|alias| (Role::Constant, &*alias.name)))
            .collect();
        let idents = names::assign(&wanted);
        let (variants, constants) = idents.split_at(idents.len() - aliases.len());
        let ident_of: HashMap<_, _> = members.zip(variants).collect();

        let default = if def.unknown.is_some() { "" } else { " Default," };
        let mut attributes =
            vec![format!("derive(Clone, Copy, Debug,{default} PartialEq, Eq, Hash, NetData)")];
        attributes.extend(rename(ident, name));
        attributes.extend(def.unknown.as_ref().map(|_| "repr(i32)".into()));
        attributes.extend(lints::allow_variant_names(ident, variants));
        text.block(&attributes, &format!("pub enum {ident}"), |text| {
            write_variants(def, &ident_of, text);
        });

        if let Some(unknown) = &def.unknown {
            text.block(&[], &format!("impl Default for {ident}"), |text| {
                let value = format!("Self::{}(0)", ident_of[unknown]);
                text.block(&[], "fn default() -> Self", |text| text.line(&value));
            });
        }
        if !aliases.is_empty() {
            text.block(&[], &format!("impl {ident}"), |text| {
                for (alias, constant) in aliases.iter().zip(constants) {
                    let original = ident_of[&alias.original];
                    text.entry(&[], &format!("pub const {constant}: Self = Self::{original};"));
                }
            });
        }
    }
}

fn write_variants(def: &Enum, ident_of: &HashMap<&String, &String>, text: &mut Text) {
    for variant in &def.variants {
        let ident = ident_of[&variant.name];
        let default = (variant.tag == 0).then(|| "default".into());
        let attributes: Vec<_> = default.into_iter().chain(rename(ident, &variant.name)).collect();
        text.entry(&attributes, &format!("{ident} = {},", variant.tag));
    }
    if let Some(name) = &def.unknown {
        let ident = ident_of[name];
        let attributes: Vec<_> =
            ["msg(unknown)".into()].into_iter().chain(rename(ident, name)).collect();
        // It needs a discriminant that no member has. It exists only if no member has 0.
        text.entry(&attributes, &format!("{ident}(i32) = 0,"));
    }
}

pub fn derive_of(def: &TypeDef) -> &'static str {
    if def.message.is_some() { "NetMessage" } else { "NetData" }
}

/// The attribute for strings and lists that are not in the default encoding.
fn encodings(fields: &[Field]) -> Option<String> {
    let mut keys = BTreeSet::new();
    for Field { ty, .. } in fields {
        if let Type::String { len, utf16, .. } = ty {
            keys.extend(utf16.then(|| "utf16".into()));
            keys.extend((*len != Len::I32).then(|| format!("string_len = {}", len.name())));
        } else if let Type::List { len, .. } = ty {
            keys.extend((*len != Len::I16).then(|| format!("list_len = {}", len.name())));
        }
    }
    (!keys.is_empty()).then(|| format!("msg({})", Vec::from_iter(keys).join(", ")))
}

fn rename(ident: &str, original: &str) -> Option<String> {
    (unraw(ident) != original).then(|| format!("msg(rename = {original:?})"))
}
