//! Random changes to a schema.

use fastrand::Rng;
use netmsg::schema::model::{Field, Int, Len, ListKind, SchemaFile, Shape, Type, Variant};

fn mutate_type(ty: &mut Type, rng: &mut Rng) {
    let lens = [Len::U8, Len::I16, Len::U16, Len::I32, Len::U32, Len::Rest];
    match (rng.u8(..8), &mut *ty) {
        (0, _) => *ty = Type::Box(Box::new(ty.clone())),
        (1, _) => {
            *ty = rng.choice([Type::I32, Type::U32, Type::F32, Type::U8, Type::Bool]).unwrap()
        }
        (2 | 3, Type::String { len, .. } | Type::List { len, .. } | Type::Map { len, .. }) => {
            *len = rng.choice(lens).unwrap();
        }
        (4, Type::String { max, .. } | Type::List { max, .. } | Type::Map { max, .. }) => {
            *max = rng.bool().then(|| rng.usize(..6));
        }
        (5, Type::List { kind, .. }) => {
            *kind = rng.choice([ListKind::List, ListKind::Array, ListKind::Set]).unwrap();
        }
        (5, Type::Map { key, value, len, max }) => {
            let item = Box::new(Type::Tuple(vec![(**key).clone(), (**value).clone()]));
            *ty = Type::List { item, kind: ListKind::List, len: *len, max: *max };
        }
        (2, Type::Array { count, .. }) => *count += 1,
        (_, Type::List { item, .. } | Type::Array { item, .. } | Type::Map { value: item, .. })
        | (_, Type::Option(item) | Type::Box(item)) => mutate_type(item, rng),
        (_, Type::Tuple(items)) => mutate_type(rng.choice(items).unwrap(), rng),
        _ => *ty = Type::Option(Box::new(ty.clone())),
    }
}

fn mutate_fields(fields: &mut Vec<Field>, rng: &mut Rng) {
    let default = rng.bool().then(|| vec![9, 0, 0, 0]);
    let fresh = Field { doc: "fresh".into(), default, ..Field::new("fresh", Type::I32) };
    let [at, other] = [(); 2].map(|()| rng.usize(..fields.len().max(1)));
    match if fields.is_empty() { 0 } else { rng.u8(..10) } {
        0 | 1 => fields.push(fresh),
        2 => fields.insert(at, fresh),
        3 => drop(fields.remove(at)),
        4 => fields.swap(at, other),
        5 => fields[at].name += "_renamed",
        _ if fields[at].default.is_some() => fields[at].default = None,
        _ => mutate_type(&mut fields[at].ty, rng),
    }
}

/// Makes one change, which may leave the schema invalid. A `doc` stays with its field or variant.
pub fn mutate(schema: &mut SchemaFile, rng: &mut Rng) {
    let def = rng.choice(schema.types.values_mut()).unwrap();
    match (rng.u8(..14), &mut def.shape, &mut def.message) {
        (0, ..) => def.sized = !def.sized,
        (1, _, Some(message)) => message.exact = !message.exact,
        (2, _, Some(message)) => message.id += 100,
        (_, Shape::Struct(fields), _) => mutate_fields(fields, rng),
        (choice, Shape::Enum(def), _) => {
            let at = rng.usize(..def.variants.len());
            let (name, doc) = ("Fresh".into(), "fresh".into());
            match choice {
                1 | 2 => def.variants.push(Variant { name, doc, tag: 50, fields: Vec::new() }),
                3 if at > 0 => drop(def.variants.remove(at)),
                4 => def.variants[at].tag += 20,
                5 => def.variants[at].name += "Renamed",
                6 => def.tag = rng.choice([Int::U8, Int::I16, Int::U32, Int::I64]).unwrap(),
                7 => def.unknown = def.unknown.is_none().then(|| "Other".into()),
                8 => {
                    (def.variants[0].tag, def.variants[at].tag) =
                        (def.variants[at].tag, def.variants[0].tag)
                }
                _ => mutate_fields(&mut def.variants[at].fields, rng),
            }
        }
    }
}
