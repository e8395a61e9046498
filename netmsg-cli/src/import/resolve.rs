//! Joins the declarations of all files into the types of one schema.

use std::collections::{BTreeMap, HashMap, HashSet};

use netmsg::schema::model::{Enum, Field, Int, MessageDef, ShapeDef, TypeDef, Variant};

use super::declare::{self, Body, Declaration, FieldType, Member};
use super::graph::{self, Types};
use super::lookup::Index;
use super::names::{split_name, unused_name};
use super::report::Report;

/// The most messages in a protocol. It is the limit of `#[derive(MessageSet)]`, and the highest id
/// that a PDL header holds.
const MAX_MESSAGES: usize = u16::MAX as usize;

#[derive(Default)]
pub struct Resolved {
    pub types: Types,
    /// The names of the messages, sorted by id.
    pub messages: Vec<String>,
    /// The aliases of each enum, by the enum's name.
    pub aliases: HashMap<String, Vec<Alias>>,
}

/// An enum member that has the same number as an earlier one.
pub struct Alias {
    pub name: String,
    pub original: String,
}

/// Looks up every field's type. The result is complete only if no fault was reported.
pub fn resolve<'a>(declarations: &[Declaration<'a>], report: &mut Report<'a>) -> Resolved {
    let mut index = Index::default();
    let distinct: Vec<_> = declarations.iter().filter(|found| index.add(found, report)).collect();
    let mut resolved = Resolved { messages: messages(&distinct, report), ..Resolved::default() };
    for Declaration { name, body, .. } in &distinct {
        let (id, shape) = match body {
            Body::Enum(members) => {
                let (def, aliases) = enumeration(members, report);
                resolved.aliases.insert(name.clone(), aliases);
                (None, ShapeDef::Enum(def))
            }
            Body::Data(fields) => (None, structure(name, fields, &index, report)),
            Body::Message(id, fields) => (*id, structure(name, fields, &index, report)),
        };
        let message = id.map(|id| MessageDef { id, group: 0, exact: false });
        let def = TypeDef { message, ..TypeDef::new(shape) };
        resolved.types.insert(name.clone(), def);
    }
    refuse_cycles(&resolved.types, &distinct, report);
    resolved
}

fn messages<'a>(declarations: &[&Declaration<'a>], report: &mut Report<'a>) -> Vec<String> {
    let mut owners = BTreeMap::new();
    for &message in declarations {
        let Body::Message(Some(id), _) = message.body else { continue };
        let first = *owners.entry(id).or_insert(message);
        if first.name != message.name {
            let (name, other, place) = (&message.name, &first.name, first.place);
            let cause = format_args!("`{name}` repeats id {id}, which `{other}` has at {place}");
            report.fault(message.place, cause);
        }
    }
    if let Some(excess) = owners.values().nth(MAX_MESSAGES) {
        report.fault(excess.place, format!("more than {MAX_MESSAGES} messages"));
    }
    owners.into_values().map(|message| message.name.clone()).collect()
}

fn structure<'a>(
    owner: &str,
    fields: &[declare::Field<'a>],
    index: &Index,
    report: &mut Report<'a>,
) -> ShapeDef {
    let resolve = |field: &declare::Field<'a>| {
        let ty = match &field.ty {
            FieldType::Known(ty) => Ok(ty.clone()),
            FieldType::Spelled(spelling) => index.field_type(spelling, split_name(owner).0),
        };
        let ty = ty.map_err(|cause| format!("field `{}`: {cause}", field.name));
        let ty = report.accept(field.place, ty)?;
        Some(Field::new(&field.name, ty))
    };
    ShapeDef::Struct(fields.iter().filter_map(resolve).collect())
}

fn enumeration<'a>(members: &[Member<'a>], report: &mut Report<'a>) -> (Enum, Vec<Alias>) {
    let (mut variants, mut aliases, mut owners) = (Vec::new(), Vec::new(), HashMap::new());
    for Member { place, name, number } in members {
        let original = *owners.entry(*number).or_insert(name);
        if original == name {
            let (name, tag) = (name.clone(), (*number).into());
            variants.push(Variant::new(name, tag, Vec::new()));
        } else {
            let text = format_args!(
                "`{name}` repeats the number of `{original}`, so it is a constant in the Rust, \
                 and the schema and the C# have only `{original}`"
            );
            report.warn(*place, text);
            aliases.push(Alias { name: name.clone(), original: original.clone() });
        }
    }
    // C# sends 0 for an enum field that was never set, whether or not a member has that number.
    let unknown = (!owners.contains_key(&0)).then(|| {
        let taken: HashSet<_> = members.iter().map(|member| &*member.name).collect();
        unused_name("Undeclared", &taken)
    });
    (Enum { unknown, ..Enum::new(Int::I32, variants) }, aliases)
}

fn refuse_cycles<'a>(types: &Types, declarations: &[&Declaration<'a>], report: &mut Report<'a>) {
    let closing: HashSet<_> = graph::by_value(types).closing_fields.into_iter().collect();
    for Declaration { name, body, .. } in declarations {
        let Body::Data(fields) = body else { continue };
        for field in fields.iter().filter(|field| closing.contains(&(&**name, &*field.name))) {
            let cause = format_args!(
                "field `{}` makes `{name}` contain itself, so its bytes never end: use a list",
                field.name
            );
            report.fault(field.place, cause);
        }
    }
}
