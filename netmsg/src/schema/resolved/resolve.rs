//! Turns a validated schema file into a [`Protocol`].

use alloc::boxed::Box;
use alloc::vec::Vec;
use std::collections::HashMap;

use super::{
    Count, Endian, Enum, Field, Int, IntEncoding, Key, Len, Message, Protocol, Quantized, Removed,
    Rotation, Set, Size, TextEncoding, Type, TypeDef, TypeId, TypeShape, Unknown, Variant,
};
use crate::schema::{SchemaError, model as file};

pub(super) fn protocol(schema: &file::SchemaFile) -> Result<Protocol, SchemaError> {
    let ids = schema.types.keys().enumerate().map(|(at, name)| (name.as_str(), TypeId(at)));
    let resolver = Resolver { ids: ids.collect() };
    let sets = schema.sets.iter().map(|(name, def)| resolver.set(name, def));
    let mut protocol = Protocol {
        version: schema.version.clone(),
        types: schema.types.iter().map(|(name, def)| resolver.type_def(name, def)).collect(),
        sets: sets.collect::<Result<_, _>>()?,
        constants: schema.constants.clone().into_iter().collect(),
    };
    protocol.measure();
    protocol.measure_memory();
    Ok(protocol)
}

struct Resolver<'s> {
    ids: HashMap<&'s str, TypeId>,
}

impl Resolver<'_> {
    fn set(&self, name: &str, def: &file::SetDef) -> Result<Set, SchemaError> {
        Ok(Set {
            name: name.into(),
            doc: def.doc.clone(),
            framing: def.framing.to_framing()?,
            header: def.framing.header.clone(),
            len_covers: def.framing.len_covers,
            messages: def.messages.iter().map(|name| self.ids[name.as_str()]).collect(),
            keeps_unknown: def.unknown,
            sender: def.sender,
            retired: def.retired.iter().map(|&(group, id)| Key { group, id }).collect(),
        })
    }

    fn type_def(&self, name: &str, def: &file::TypeDef) -> TypeDef {
        let message = def.message.map(|file::MessageDef { id, group, exact }| Message {
            key: Key { group, id },
            is_exact: exact,
            reply: def.reply.as_deref().map(|name| self.ids[name]),
        });
        TypeDef {
            id: self.ids[name],
            name: name.into(),
            doc: def.doc.clone(),
            message,
            sized: def.sized.then(|| def.sized_len.unwrap_or(Len::I32)),
            is_delta: def.delta,
            shape: match &def.shape {
                file::ShapeDef::Struct(fields) => TypeShape::Struct(self.fields(fields)),
                file::ShapeDef::Enum(def) => TypeShape::Enum(self.enum_def(def)),
            },
            removed: self.removed(&def.removed),
            size: Size::at_least(0),
            max_depth: None,
            memory: 0,
        }
    }

    fn enum_def(&self, def: &file::Enum) -> Enum {
        let variants = def.variants.iter().map(|variant| Variant {
            name: variant.name.clone(),
            doc: variant.doc.clone(),
            tag: variant.tag,
            fields: self.fields(&variant.fields),
            was: variant.was.clone(),
            fallback: variant.fallback.clone(),
            removed: self.removed(&variant.removed),
        });
        let endian = if def.big_endian { Endian::Big } else { Endian::Little };
        Enum {
            tag: fixed_int(def.tag.width(), def.tag.is_signed(), endian),
            variants: variants.collect(),
            unknown: def.unknown.clone().map(|name| Unknown {
                name,
                keeps_bytes: def.unknown_bytes,
                fallback: def.unknown_fallback.clone(),
            }),
            index_by_tag: def.variants.iter().map(|variant| variant.tag).zip(0..).collect(),
        }
    }

    fn fields(&self, fields: &[file::Field]) -> Vec<Field> {
        let field = |field: &file::Field| Field {
            name: field.name.clone(),
            doc: field.doc.clone(),
            ty: self.ty(&field.ty, Endian::Little),
            default: field.default.clone(),
            is_request_id: field.request_id,
            was: field.was.clone(),
            added: field.added.clone(),
            is_widened: field.widened,
        };
        fields.iter().map(field).collect()
    }

    fn removed(&self, removed: &[file::Removed]) -> Vec<Removed> {
        let resolve = |removed: &file::Removed| Removed {
            name: removed.name.clone(),
            value: removed
                .ty
                .as_ref()
                .map(|ty| self.ty(ty, Endian::Little))
                .zip(removed.value.clone()),
        };
        removed.iter().map(resolve).collect()
    }

    /// `endian` is `Big` only for the number directly inside a `big_endian`.
    fn ty(&self, ty: &file::Type, endian: Endian) -> Type {
        use file::Type as File;
        let inner = |ty: &File| Box::new(self.ty(ty, Endian::Little));
        let int = |width, is_signed| Type::Int(fixed_int(width, is_signed, endian));
        let floats = |count| Type::Vector { item: Type::F32(endian).into(), count };
        match *ty {
            File::Unit => Type::Unit,
            File::Bool => Type::Bool,
            File::Char => Type::Char(endian),
            File::U8 => int(1, false),
            File::I8 => int(1, true),
            File::U16 => int(2, false),
            File::I16 => int(2, true),
            File::U32 => int(4, false),
            File::I32 => int(4, true),
            File::U64 => int(8, false),
            File::I64 => int(8, true),
            File::U128 => int(16, false),
            File::I128 => int(16, true),
            File::F32 => Type::F32(endian),
            File::F64 => Type::F64(endian),
            File::Vec2 => floats(2),
            File::Vec3 => floats(3),
            File::Vec4 => floats(4),
            File::Quat => Type::Quat(endian),
            File::Duration => Type::Duration,
            File::IpAddr => Type::IpAddr,
            File::SocketAddr => Type::SocketAddr,
            File::Uuid => Type::Uuid,
            File::BigEndian(ref number) => self.ty(number, Endian::Big),
            File::Varint(int) => Type::Int(Int {
                width: int.width(),
                is_signed: int.is_signed(),
                encoding: IntEncoding::Varint,
            }),
            File::NonZero(ref int) => {
                let Type::Int(int) = *inner(int) else { unreachable!("validation checks it") };
                Type::NonZero(int)
            }
            File::Quantized { lo, hi, steps } => Type::Quantized(Quantized { lo, hi, steps }),
            File::SmallestThree(ref held) => {
                let is_quat = **held == File::Quat;
                Type::SmallestThree(if is_quat { Rotation::Quat } else { Rotation::Array })
            }
            File::Vector { ref item, count } => Type::Vector { item: inner(item), count },
            File::String { len, max, utf16 } => Type::String {
                encoding: if utf16 { TextEncoding::Utf16 } else { TextEncoding::Utf8 },
                count: Count { len, max },
            },
            File::List { ref item, kind, len, max } => {
                Type::List { item: inner(item), kind, count: Count { len, max } }
            }
            File::Map { ref key, ref value, len, max } => {
                Type::Map { key: inner(key), value: inner(value), count: Count { len, max } }
            }
            File::Array { ref item, count } => Type::Array { item: inner(item), count },
            File::Tuple(ref items) => Type::Tuple(items.iter().map(|item| *inner(item)).collect()),
            File::Option(ref some) => Type::Option(inner(some)),
            File::Result { ref ok, ref err } => Type::Result { ok: inner(ok), err: inner(err) },
            File::Box(ref held) => Type::Box(inner(held)),
            File::Delta(ref state) => Type::Delta(inner(state)),
            File::Opaque(ref held) => Type::Opaque(inner(held)),
            File::Named(ref name) => Type::Named(self.ids[name.as_str()]),
        }
    }
}

fn fixed_int(width: usize, is_signed: bool, endian: Endian) -> Int {
    let endian = if width == 1 { Endian::Little } else { endian };
    Int { width, is_signed, encoding: IntEncoding::Fixed(endian) }
}
