//! The TypeScript names of types, fields and variants.
//!
//! No name of a type holds a `$`, so generated code uses `$` in all names of its own.

use anyhow::{Context, Result};

use crate::generate::FieldNames;
use crate::generate::names::{Claims, sanitize, set_name, spell_arguments};
use crate::generate::text::quoted;
use crate::model::{Field, Protocol, Set, TypeDef, TypeId, TypeShape, Variant};
use crate::words::is_in;

/// Words that cannot name a variable in a module.
const KEYWORDS: &str = "arguments await break case catch class const continue debugger default \
    delete do else enum eval export extends false finally for function if implements import in \
    instanceof interface let new null package private protected public return static super switch \
    this throw true try typeof var void while with yield";

/// Words that mean something else where a type is expected.
const TYPE_KEYWORDS: &str = "abstract any as asserts async bigint boolean declare infer intrinsic \
    is keyof never number object readonly string symbol type undefined unique unknown";

/// The globals that the generated folder uses, or that it does once compiled to CommonJS.
const GLOBALS: &str = "Array ArrayBuffer BigInt DataView Error Infinity JSON Map Math NaN Number \
    Object Promise Set String Symbol TextDecoder TextEncoder URL Uint8Array WeakSet WebSocket \
    __esModule __proto__ exports globalThis require";

/// The other names that `protocol.ts` declares where it refers to types.
const DECLARED: &str = "NetMax NetProtocol frame limits";

/// The variables of a generated `read` method, but for `at`, `at2` and so on.
const READ_VARIABLES: &str = "error field reader tag undefined view";

/// The members of a type's value, beside which the variants of an enum without fields stand.
const TYPE_MEMBERS: &str = "decode deltaShape encode group id idField name reply write";

/// The property that tells the variants of a union apart.
const KIND: &str = "$kind";

pub struct Names {
    /// By the index of the type.
    types: Vec<String>,
    field_names: FieldNames,
}

impl Names {
    /// Names every type, and refuses names that collide. `states` are the names of the unnamed states of deltas.
    pub fn of(protocol: &Protocol, states: &[&str], field_names: FieldNames) -> Result<Self> {
        let types = protocol.types.iter().map(|def| export_name(&def.name)).collect();
        let names = Self { types, field_names };
        let mut exports = Claims::new("TypeScript");
        for def in &protocol.types {
            exports.claim(names.of_type(def.id), &def.name)?;
            names.check_members(def).with_context(|| format!("type `{}`", def.name))?;
        }
        for set in &protocol.sets {
            exports.claim(&of_set(set), &set.name)?;
            exports.claim(&of_set_decoder(set), &format!("the decoder of {}", set.name))?;
        }
        for state in states {
            exports.claim(&export_name(state), &format!("the state of {state}"))?;
        }
        Ok(names)
    }

    fn check_members(&self, def: &TypeDef) -> Result<()> {
        for fields in def.field_lists() {
            let mut claims = Claims::new("TypeScript");
            if def.as_enum().is_some() {
                claims.claim(KIND, "the variant's name")?;
            }
            fields.iter().try_for_each(|field| claims.claim(&self.of_field(field), &field.name))?;
        }
        let mut claims = Claims::new("TypeScript");
        match &def.shape {
            TypeShape::Enum(def) if !def.has_fields() => {
                def.variants.iter().try_for_each(|it| claims.claim(&of_constant(it), &it.name))
            }
            TypeShape::Enum(_) | TypeShape::Struct(_) => Ok(()),
        }
    }

    pub fn of_type(&self, id: TypeId) -> &str {
        &self.types[id.index()]
    }

    /// The name of the constant that holds a type's codec.
    pub fn of_codec(&self, id: TypeId) -> String {
        format!("{}$codec", self.of_type(id))
    }

    /// The name of a field's property. It may be any text.
    pub fn of_field(&self, field: &Field) -> String {
        self.field_names.apply(&field.name)
    }
}

/// Spells a name of the schema as an export: `Gear.Page<u8>` becomes `Gear_PageOfU8`.
pub fn export_name(name: &str) -> String {
    let (path, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
    let name = sanitize(&format!("{path}{}", spell_arguments(arguments)));
    let is_listed = [KEYWORDS, TYPE_KEYWORDS, GLOBALS, DECLARED].iter().any(|it| is_in(it, &name));
    if is_listed || is_exported_by_runtime(&name) { name + "_" } else { name }
}

pub fn of_set(set: &Set) -> String {
    export_name(&set_name(&set.name))
}

/// The name of the function that decodes any message of a set.
pub fn of_set_decoder(set: &Set) -> String {
    format!("decode{}", of_set(set))
}

/// The property that holds the tag of a variant of an enum without fields.
pub fn of_constant(variant: &Variant) -> String {
    let name = &variant.name;
    if is_in(TYPE_MEMBERS, name) { format!("{name}_") } else { name.clone() }
}

/// Joins the names of a type, its variant and its field, as in `Shape_Label_text`.
pub fn of_place(def: &TypeDef, variant: Option<&Variant>, field: &Field) -> String {
    let variant = variant.map_or(String::new(), |variant| format!("{}_", variant.name));
    sanitize(&format!("{}_{variant}{}", export_name(&def.name), field.name))
}

/// Returns every field of a type, each with its variant.
pub fn fields_of(def: &TypeDef) -> Vec<(Option<&Variant>, &Field)> {
    match &def.shape {
        TypeShape::Struct(fields) => fields.iter().map(|field| (None, field)).collect(),
        TypeShape::Enum(def) => (def.variants.iter())
            .flat_map(|variant| variant.fields.iter().map(move |field| (Some(variant), field)))
            .collect(),
    }
}

fn is_identifier(name: &str) -> bool {
    sanitize(name) == name
}

/// Whether a name is a number as JavaScript prints it, like those of a tuple struct's fields.
fn is_index(name: &str) -> bool {
    name.parse::<u16>().is_ok_and(|index| index.to_string() == name)
}

/// Spells a property as the key of an object or interface.
pub fn key(name: &str) -> String {
    match name {
        // In any other form, this key sets the object's prototype.
        "__proto__" => format!("[{}]", quoted(name)),
        _ if is_identifier(name) || is_index(name) => name.into(),
        _ => quoted(name),
    }
}

/// The expression for a property of `object`.
pub fn property(object: &str, name: &str) -> String {
    match name {
        _ if is_index(name) => format!("{object}[{name}]"),
        _ if is_identifier(name) => format!("{object}.{name}"),
        _ => format!("{object}[{}]", quoted(name)),
    }
}

/// The variable that holds a property while it is read. `index` is the position of its field.
pub fn variable(name: &str, index: usize) -> String {
    let is_position = name.trim_end_matches(|c: char| c.is_ascii_digit()) == "at";
    let is_taken = [KEYWORDS, GLOBALS, READ_VARIABLES].iter().any(|words| is_in(words, name));
    if is_identifier(name) && !is_position && !is_taken { name.into() } else { format!("${index}") }
}

/// Whether `index.ts` exports something of the runtime under this name.
fn is_exported_by_runtime(name: &str) -> bool {
    let public = include_str!("../../../runtime/typescript/public.ts");
    let lists = public.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    lists.flat_map(|list| list.split([',', ' ', '\n'])).any(|word| word == name)
}
