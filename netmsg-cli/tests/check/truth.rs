//! The checker against what really happens to random values.

use std::collections::BTreeMap;

use fastrand::Rng;
use netmsg::Framing;
use netmsg::schema::Schema;
use netmsg::schema::model::{Len, SchemaFile, Shape, Type};
use netmsg_cli::check::{Breaks, compare};
use netmsg_cli::codec::{Codec, Node, Step, Value};
use netmsg_cli::model::Protocol;

use crate::mutation::mutate;
use support::zoo::Zoo;

/// Writes random values, by no code of the command's.
struct Writer<'a> {
    schema: &'a SchemaFile,
    rng: &'a mut Rng,
}

impl Writer<'_> {
    fn counted(&mut self, len: Len, max: Option<usize>, item: &[&Type]) -> Vec<u8> {
        let count = self.rng.choice([0, 0, 1, 1, 2, 6]).unwrap().min(max.unwrap_or(usize::MAX));
        let items = (0..count).flat_map(|_| item).flat_map(|ty| self.value(ty));
        count.to_le_bytes().into_iter().take(len.width()).chain(items).collect()
    }

    fn value(&mut self, ty: &Type) -> Vec<u8> {
        let len = match ty {
            Type::Named(name) => return self.named(name),
            Type::Box(inner) => return self.value(inner),
            Type::Option(inner) if self.rng.bool() => return [vec![1], self.value(inner)].concat(),
            Type::Option(_) | Type::Bool => {
                return vec![(*ty == Type::Bool && self.rng.bool()).into()];
            }
            Type::Char => return u32::from(self.rng.char(..)).to_le_bytes().into(),
            Type::String { len, max, .. } => return self.counted(*len, *max, &[&Type::Bool]),
            Type::List { item, len, max, .. } => return self.counted(*len, *max, &[item]),
            Type::Map { key, value, len, max } => return self.counted(*len, *max, &[key, value]),
            Type::Array { item, count } => {
                return (0..*count).flat_map(|_| self.value(item)).collect();
            }
            Type::Tuple(items) => return items.iter().flat_map(|item| self.value(item)).collect(),
            _ => width(ty),
        };
        (0..len).map(|_| self.rng.u8(..)).collect()
    }

    fn named(&mut self, name: &str) -> Vec<u8> {
        let def = &self.schema.types[name];
        let (mut bytes, fields) = match &def.shape {
            Shape::Struct(fields) => (Vec::new(), fields),
            Shape::Enum(def) => {
                // Favours the first variant, so that trees end.
                let count = if self.rng.bool() { 1 } else { def.variants.len() };
                let variant = &def.variants[self.rng.usize(..count)];
                (variant.tag.to_le_bytes()[..width(&def.tag.as_type())].to_vec(), &variant.fields)
            }
        };
        fields.iter().for_each(|field| bytes.extend(self.value(&field.ty)));
        if def.sized { [&(bytes.len() as i32).to_le_bytes()[..], &bytes].concat() } else { bytes }
    }
}

fn width(ty: &Type) -> usize {
    match ty {
        Type::Unit => 0,
        Type::U8 | Type::I8 => 1,
        Type::U16 | Type::I16 => 2,
        Type::U32 | Type::I32 | Type::F32 => 4,
        Type::U64 | Type::I64 | Type::F64 | Type::Vec2 => 8,
        Type::Vec3 => 12,
        _ => 16,
    }
}

/// Each value that was sent, by a path of `doc`s, which no mutation changes.
fn leaves(schema: &SchemaFile, node: &Node<'_>, path: String, out: &mut BTreeMap<String, String>) {
    let (mut fields, mut path) = (&[][..], path);
    match &node.value {
        Value::Data(data) => match (&schema.types[&data.def.name].shape, &data.tag) {
            (Shape::Enum(def), Some(tag)) => {
                let Some(variant) = def.variants.iter().find(|it| it.tag == tag.value) else {
                    return;
                };
                (fields, path) = (&variant.fields, format!("{path}/{}", variant.doc));
                out.insert(path.clone(), String::new());
            }
            (Shape::Struct(own), _) => fields = own,
            _ => unreachable!(),
        },
        Value::Bytes(bytes) => {
            out.extend(
                bytes.iter().enumerate().map(|(at, it)| (format!("{path}/{at}"), it.to_string())),
            );
        }
        Value::Items(_) | Value::Option(_) => {}
        _ => drop(out.insert(path.clone(), serde_json::to_string(node).unwrap())),
    }
    for (at, (step, child)) in node.children().enumerate().filter(|(_, it)| it.1.span.is_some()) {
        let step =
            if let Some(Step::Field { .. }) = step { &fields[at].doc } else { &at.to_string() };
        leaves(schema, child, format!("{path}/{step}"), out);
    }
}

/// Whether every random message that `from` writes is read by `to` with its values in place.
fn gets_across(from: &SchemaFile, to: &SchemaFile, rng: &mut Rng) -> bool {
    let models = [from, to].map(|schema| Protocol::new(schema).unwrap());
    let [own, other] = models.each_ref().map(|model| Codec::new(model).unwrap());
    from.sets["Zoo"].messages.iter().all(|name| {
        let ids = [from, to].map(|schema| schema.types[name].message.unwrap().id);
        ids[0] == ids[1]
            && (0..8).all(|_| {
                let body = Writer { schema: from, rng }.named(name);
                // A random set may repeat an item, and then is no value.
                let Ok(sent) = own.decode(models[0].type_named(name).unwrap().id, &body) else {
                    return true;
                };
                let Ok(read) = other.decode(models[1].type_named(name).unwrap().id, &body) else {
                    return false;
                };
                let [sent, read] = [(from, sent), (to, read)].map(|(schema, node)| {
                    let mut values = BTreeMap::new();
                    leaves(schema, &node, String::new(), &mut values);
                    values
                });
                read.iter().all(|(path, value)| sent.get(path) == Some(value))
                    && sent.keys().all(|path| read.contains_key(path) || !is_known(to, path))
            })
    })
}

/// Whether a schema has every field and variant on a path.
fn is_known(schema: &SchemaFile, path: &str) -> bool {
    let has = |doc: &str| {
        schema.types.values().any(|def| {
            matches!(&def.shape, Shape::Enum(def) if def.variants.iter().any(|it| it.doc == doc))
                || def.field_lists().into_iter().flatten().any(|field| field.doc == doc)
        })
    };
    path.split('/').filter(|step| step.starts_with(char::is_alphabetic)).all(has)
}

/// The zoo, with a name for every field, and a `doc` that is its identity.
fn shipped() -> SchemaFile {
    let json = Schema::new(Framing::ID_LEN).with_set::<Zoo>().to_json().unwrap();
    let mut schema = SchemaFile::from_json(&json).unwrap();
    let mut ids = (0..).map(|id| format!("id{id}"));
    for def in schema.types.values_mut() {
        let lists = match &mut def.shape {
            Shape::Struct(fields) => vec![fields],
            Shape::Enum(def) => {
                def.variants.iter_mut().zip(&mut ids).for_each(|(variant, id)| variant.doc = id);
                def.variants.iter_mut().map(|variant| &mut variant.fields).collect()
            }
        };
        for (field, id) in lists.into_iter().flatten().zip(&mut ids) {
            (field.name, field.doc) = (format!("f{}", field.name), id);
        }
    }
    schema
}

#[test]
fn a_change_called_safe_never_fails_or_changes_a_value() {
    let old = shipped();
    let (mut safe, mut broken, mut seen_to_break) = (0, 0, 0);
    for seed in 0..400 {
        let (mut new, rng) = (old.clone(), &mut Rng::with_seed(seed));
        mutate(&mut new, rng);
        if new == old || !Protocol::new(&new).is_ok_and(|new| Codec::new(&new).is_ok()) {
            continue;
        }
        let changes = compare(&old, &new).unwrap();
        let breaks = changes.iter().fold(Breaks::NEITHER, |all, change| all.or(change.breaks));
        for (breaks, from, to) in [(breaks.old_to_new, &old, &new), (breaks.new_to_old, &new, &old)]
        {
            let works = gets_across(from, to, rng);
            assert!(breaks || works, "seed {seed}: {changes:#?}");
            *(if breaks { &mut broken } else { &mut safe }) += 1;
            seen_to_break += usize::from(!works);
        }
    }
    println!("{safe} directions called safe; {seen_to_break} of {broken} breaks seen");
    // A few small values cannot show every break, such as that of a high `max`.
    assert!(safe > 150 && seen_to_break * 10 > broken * 7);
}
