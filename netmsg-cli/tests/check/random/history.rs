//! Random changes that only a translator can serve, and the attributes that a game would write for them.

use netmsg::Framing;
use netmsg::schema::model::{
    Field, Removed, SchemaFile, Sender, SetDef, ShapeDef, Type, TypeDef, Variant,
};
use netmsg_cli::model::{self, Protocol};

use super::{Generator, MESSAGE, Writer, field_lists};

impl Generator {
    pub fn change_freely(&mut self) {
        match self.rng.u8(..8) {
            0..3 => self.change(),
            3 | 4 => self.attempt(|it| it.edit_definition(Self::rename_or_shuffle)),
            _ => self.attempt(|it| {
                it.edit_definition(|it, def| {
                    let fields = field_lists(def).into_iter().flatten().collect::<Vec<_>>();
                    if let Some(field) = it.rng.choice(fields) {
                        it.edit_type(&mut field.ty, Self::related_type);
                    }
                });
            }),
        }
    }

    fn rename_or_shuffle(&mut self, def: &mut TypeDef) {
        if let ShapeDef::Enum(shape) = &mut def.shape
            && self.rng.bool()
        {
            let Variant { name, was, .. } = self.pick(&mut shape.variants);
            return was.push(std::mem::replace(name, self.name("V")));
        }
        let fields = self.pick(field_lists(def));
        if self.rng.bool() {
            self.rng.shuffle(fields);
        } else if let Some(Field { name, was, .. }) = self.rng.choice(fields) {
            was.push(std::mem::replace(name, self.name("f")));
        }
    }

    /// A type that holds much the same values in other bytes.
    fn related_type(&mut self, ty: Type) -> Type {
        use Type::*;
        match (self.rng.u8(..8), ty) {
            (0, ty) => Option(ty.into()),
            (1, ty) => self.declare(TypeDef::new(ShapeDef::Struct(vec![Field::new("0", ty)]))),
            (_, Option(inner) | Box(inner) | SmallestThree(inner)) => *inner,
            (_, Quat) => SmallestThree(Quat.into()),
            (_, Vec2) => Vector { item: self.float().into(), count: 2 },
            (_, Vec3) => {
                let axes = ["z", "x", "y"].map(|axis| Field::new(axis, F64));
                self.declare(TypeDef::new(ShapeDef::Struct(axes.into())))
            }
            (2..5, Vector { item, count }) => Array { item, count },
            (_, Vector { count, .. }) => Vector { item: self.float().into(), count },
            (_, Array { item, .. }) => {
                List { item, kind: self.list_kind(), len: self.len(), max: self.max() }
            }
            (2, List { item, .. }) => Array { item, count: 2 },
            (_, List { item, .. }) => {
                List { item, kind: self.list_kind(), len: self.len(), max: None }
            }
            (_, Map { key, value, max, .. }) => Map { key, value, len: self.len(), max },
            (_, String { utf16, .. }) => String { len: self.len(), max: self.max(), utf16: !utf16 },
            (_, Char) => BigEndian(Char.into()),
            (_, ty @ (Named(_) | Tuple(_) | Result { .. } | Bool | Uuid | Duration | IpAddr)) => {
                Box(ty.into())
            }
            (2, _) => F64,
            (3 | 4, _) => self.float(),
            _ => self.integer(),
        }
    }

    /// The schema so far as a version, in which `sender` sends the message. It has most of the attributes
    /// that the `shipped` ones need.
    pub fn version(&mut self, sender: Sender, shipped: &[SchemaFile]) -> SchemaFile {
        let mut schema = self.finished();
        let set = |side| {
            let messages = Vec::from_iter((side == sender).then(|| MESSAGE.into()));
            (
                format!("{side:?}Msg"),
                SetDef { sender: Some(side), ..SetDef::new(Framing::ID_LEN, messages) },
            )
        };
        schema.sets = [Sender::Client, Sender::Server].map(set).into();
        let draft = Protocol::new(&schema).unwrap();
        for (def, resolved) in schema.types.values_mut().zip(&draft.types) {
            self.add_values(def, resolved, &draft);
        }
        for (index, old) in shipped.iter().enumerate() {
            self.list_removed(&mut schema, old, &format!("Old{index}."));
        }
        schema.with_version(&shipped.len().to_string())
    }

    fn add_values(&mut self, def: &mut TypeDef, resolved: &model::TypeDef, protocol: &Protocol) {
        for (field, resolved) in field_lists(def).into_iter().flatten().zip(resolved.fields()) {
            field.widened = !self.one_in(4);
            let value = Writer::default_value(protocol, &resolved.ty, self.rng.u64(..));
            field.added = Some(value).filter(|_| !self.one_in(10));
        }
        if let ShapeDef::Enum(shape) = &mut def.shape {
            let fallbacks = shape.variants.iter_mut().map(|variant| &mut variant.fallback);
            for fallback in fallbacks.chain([&mut shape.unknown_fallback]) {
                let value = Writer::new(protocol, &mut self.rng, false).data(resolved);
                *fallback = Some(value).filter(|_| !self.one_in(3));
            }
        }
    }

    /// The values of removed fields have their old types, which are copied under `prefix`.
    fn list_removed(&mut self, schema: &mut SchemaFile, old: &SchemaFile, prefix: &str) {
        let old_protocol = Protocol::new(old).unwrap();
        for ((name, was), resolved) in old.types.iter().zip(&old_protocol.types) {
            let mut copy = TypeDef { removed: Vec::new(), ..was.clone() };
            field_lists(&mut copy)
                .into_iter()
                .flatten()
                .for_each(|it| move_under(prefix, &mut it.ty));
            if let ShapeDef::Enum(shape) = &mut copy.shape {
                shape.variants.iter_mut().for_each(|variant| variant.removed.clear());
            }
            schema.types.insert(format!("{prefix}{name}"), copy);

            let Some(TypeDef { shape, removed, .. }) = schema.types.get_mut(name) else { continue };
            let mut list_fields = |index: usize, fields: &[Field], removed: &mut Vec<Removed>| {
                for (old, resolved) in
                    was.field_lists()[index].iter().zip(resolved.field_lists()[index])
                {
                    let is_live =
                        fields.iter().any(|it| it.name == old.name || it.was.contains(&old.name));
                    if is_live || old.ty.is_rest() || removed.iter().any(|it| it.name == old.name) {
                        continue;
                    }
                    let value =
                        Writer::default_value(&old_protocol, &resolved.ty, self.rng.u64(..));
                    let mut ty = old.ty.clone();
                    move_under(prefix, &mut ty);
                    removed.push(Removed {
                        name: old.name.clone(),
                        ty: Some(ty),
                        value: Some(value),
                    });
                }
            };
            match (&was.shape, shape) {
                (ShapeDef::Struct(_), ShapeDef::Struct(fields)) => list_fields(0, fields, removed),
                (ShapeDef::Enum(was), ShapeDef::Enum(shape)) => {
                    for (index, Variant { name, .. }) in was.variants.iter().enumerate() {
                        match shape
                            .variants
                            .iter_mut()
                            .find(|it| it.name == *name || it.was.contains(name))
                        {
                            Some(variant) => {
                                list_fields(index, &variant.fields, &mut variant.removed)
                            }
                            None if removed.iter().any(|it| it.name == *name) => {}
                            None => {
                                removed.push(Removed { name: name.clone(), ty: None, value: None })
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

fn move_under(prefix: &str, ty: &mut Type) {
    match ty {
        Type::Named(name) => name.insert_str(0, prefix),
        Type::List { item, .. } | Type::Array { item, .. } => move_under(prefix, item),
        Type::Option(inner) | Type::Box(inner) | Type::Delta(inner) | Type::Opaque(inner) => {
            move_under(prefix, inner);
        }
        Type::Map { key: one, value: other, .. } | Type::Result { ok: one, err: other } => {
            [one, other].into_iter().for_each(|inner| move_under(prefix, inner));
        }
        Type::Tuple(items) => items.iter_mut().for_each(|item| move_under(prefix, item)),
        _ => {}
    }
}
