//! Converts a decoded value to another version by name, with none of the translator's code.

use netmsg_cli::codec::{Codec, Data, Node, Value, decode_value};
use netmsg_cli::model::{
    Endian, Enum, Field, Int, Len, Protocol, Removed, TextEncoding, Type, TypeDef, TypeShape,
};

use crate::random::{count, number, ordered};

/// Each method returns `None` if the reader's version cannot hold the value. Its decoder must still check
/// `max` and repeated keys.
pub struct Reference<'p> {
    pub from: &'p Protocol,
    pub to: &'p Protocol,
    pub is_outgoing: bool,
}

/// A written value, with its name and its old names.
type Source<'a, 'p> = (String, &'p [String], &'a Node<'p>);

/// A value that is read, and its field if it has one.
type Target<'p> = (String, &'p Type, Option<&'p Field>);

fn fields_of(def: &TypeDef) -> Option<&[Field]> {
    if let TypeShape::Struct(fields) = &def.shape { Some(fields) } else { None }
}

fn def_of<'p>(protocol: &'p Protocol, ty: &Type) -> Option<&'p TypeDef> {
    Some(&protocol[ty.unboxed().as_named()?])
}

/// The types inside a newtype or option, each inside the one before, and `ty` first.
fn layers<'p>(protocol: &'p Protocol, ty: &'p Type) -> Vec<&'p Type> {
    let inside = |ty: &&'p Type| match (ty, def_of(protocol, ty).and_then(fields_of)) {
        (Type::Option(inner), _) => Some(inner.unboxed()),
        (_, Some([field])) if field.name == "0" => Some(field.ty.unboxed()),
        _ => None,
    };
    std::iter::successors(Some(ty.unboxed()), inside).take(9).collect()
}

/// Whether `ty` is a newtype that stands for its value, beside the other version's type.
fn is_transparent(
    (protocol, ty): (&Protocol, &Type),
    (other_protocol, other): (&Protocol, &Type),
) -> bool {
    let (own, others) = (layers(protocol, ty), layers(other_protocol, other));
    let options =
        |layers: &[&Type]| layers.iter().filter(|it| matches!(it, Type::Option(_))).count();
    let Some(def) = def_of(protocol, ty).filter(|_| own.len() > 1) else { return false };
    match def_of(other_protocol, other).and_then(|it| Some((it, fields_of(it)?))) {
        Some((other, fields)) => {
            let old_names = &fields_of(def).unwrap()[0].was;
            let is_same = |it: &Field| {
                it.name == "0" || it.was.contains(&"0".into()) || old_names.contains(&it.name)
            };
            def_of(protocol, own[own.len() - 1]).and_then(fields_of).is_some()
                && def.name != other.name
                && !fields.iter().any(is_same)
        }
        None => !matches!(other, Type::Option(_)) || options(&others) <= options(&own),
    }
}

fn targets(fields: &[Field]) -> Vec<Target<'_>> {
    fields.iter().map(|field| (field.name.clone(), &field.ty, Some(field))).collect()
}

fn sources<'a, 'p>(data: &'a Data<'p>) -> Vec<Source<'a, 'p>> {
    let fields = data.field_defs().iter().zip(&data.fields);
    fields.map(|(field, node)| (field.name.clone(), &field.was[..], node)).collect()
}

fn counted(len: Len, items: usize, bytes: Vec<u8>) -> Option<Vec<u8>> {
    let loses_items = len == Len::Rest && items > 0 && bytes.is_empty();
    (items <= len.capacity() && !loses_items).then(|| [count(len, items), bytes].concat())
}

fn sized(def: &TypeDef, contents: Vec<u8>) -> Option<Vec<u8>> {
    def.sized.map_or(Some(contents.clone()), |len| counted(len, contents.len(), contents))
}

impl<'p> Reference<'p> {
    pub fn value(&self, node: &Node<'p>, to: &'p Type) -> Option<Vec<u8>> {
        let (to, to_def) = (to.unboxed(), def_of(self.to, to));
        let data = if let Value::Data(data) = &node.value { Some(&**data) } else { None };
        let own_type =
            data.map_or(node.ty.cloned().unwrap_or(Type::Unit), |data| Type::Named(data.def.id));
        if is_transparent((self.from, &own_type), (self.to, to)) {
            return self.value(&data?.fields[0], to);
        }
        if is_transparent((self.to, to), (self.from, &own_type)) {
            let contents =
                self.record(&[("0".into(), &[], node)], &targets(fields_of(to_def?)?), &[]);
            return sized(to_def?, contents?);
        }
        let flagged = |flag: u8, inner, ty| Some([vec![flag], self.value(inner, ty)?].concat());
        match (&node.value, to) {
            (Value::Option(None), Type::Option(_)) => Some(vec![0]),
            (Value::Option(Some(inner)), Type::Option(ty)) => flagged(1, inner, ty),
            (Value::Option(inner), _) => self.value(inner.as_ref()?, to),
            (_, Type::Option(ty)) => flagged(1, node, ty),
            (Value::Result(Ok(inner)), Type::Result { ok, .. }) => flagged(1, inner, ok),
            (Value::Result(Err(inner)), Type::Result { err, .. }) => flagged(0, inner, err),
            (Value::Char(char), Type::Char(endian)) => {
                Some(ordered(*endian, 4, u32::from(*char).into()))
            }
            (Value::Signed(_) | Value::Unsigned(_) | Value::F32(_) | Value::F64(_), _) => {
                convert_number(&node.value, to)
            }
            (Value::Text(text), Type::String { encoding, count }) => {
                let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let bytes =
                    if *encoding == TextEncoding::Utf16 { utf16 } else { text.as_bytes().to_vec() };
                counted(count.len, bytes.len(), bytes)
            }
            (Value::Rotation { bits, .. }, Type::SmallestThree(_)) => {
                Some(bits.to_le_bytes().into())
            }
            (Value::Rotation { xyzw, .. }, _) => {
                let items = xyzw.map(|it| Node { value: Value::F32(it), ty: None, span: None });
                self.items(&items, true, to)
            }
            (_, Type::SmallestThree(_)) => pack(&self.value(node, &Type::Quat(Endian::Little))?),
            (Value::Bytes(bytes), _) => {
                let byte =
                    |it: &u8| Node { value: Value::Unsigned((*it).into()), ty: None, span: None };
                self.items(&Vec::from_iter(bytes.iter().map(byte)), false, to)
            }
            (Value::Items(items), _) => {
                self.items(items, matches!(node.ty, Some(Type::Vector { .. } | Type::Quat(_))), to)
            }
            (Value::Data(data), _) => self.data(data, to),
            _ => Some(node.encode()),
        }
    }

    fn items(&self, items: &[Node<'p>], are_axes: bool, to: &'p Type) -> Option<Vec<u8>> {
        let each = |item: &'p Type| {
            Some(items.iter().map(|it| self.value(it, item)).collect::<Option<Vec<_>>>()?.concat())
        };
        match to {
            Type::List { item, count, .. } => counted(count.len, items.len(), each(item)?),
            Type::Map { key, value, count } => {
                let entry = |entry: &Node<'p>| {
                    let Value::Items(pair) = &entry.value else { panic!("{entry:?} is no entry") };
                    Some([self.value(&pair[0], key)?, self.value(&pair[1], value)?].concat())
                };
                counted(
                    count.len,
                    items.len(),
                    items.iter().map(entry).collect::<Option<Vec<_>>>()?.concat(),
                )
            }
            Type::Array { item, count } | Type::Vector { item, count } => {
                each(item).filter(|_| items.len() == *count)
            }
            Type::Quat(endian) => each(Type::quat_component(*endian)).filter(|_| items.len() == 4),
            _ => {
                let fields = def_of(self.to, to).and_then(fields_of);
                let are_axes =
                    are_axes && fields.is_some_and(|it| it.iter().all(|field| field.name != "0"));
                let sources = items
                    .iter()
                    .enumerate()
                    .map(|(at, item)| (part_name(at, are_axes), &[][..], item));
                self.any_record(&Vec::from_iter(sources), &[], to)
            }
        }
    }

    fn data(&self, data: &Data<'p>, to: &'p Type) -> Option<Vec<u8>> {
        match def_of(self.to, to).and_then(|def| Some((def, def.as_enum()?))) {
            Some((def, shape)) => sized(def, self.variant(data, shape)?),
            None => self.any_record(&sources(data), &data.def.removed, to),
        }
    }

    fn any_record(
        &self,
        sources: &[Source<'_, 'p>],
        removed: &'p [Removed],
        to: &'p Type,
    ) -> Option<Vec<u8>> {
        if let Some(def) = def_of(self.to, to) {
            return sized(def, self.record(sources, &targets(fields_of(def)?), removed)?);
        }
        let has_names = sources.iter().all(|source| source.0 != "0");
        let (parts, are_axes) = match to {
            Type::Array { item, count } => (vec![&**item; *count], false),
            Type::Vector { item, count } => (vec![&**item; *count], has_names),
            Type::Quat(endian) => (vec![Type::quat_component(*endian); 4], has_names),
            _ => (to.children(), false),
        };
        let targets =
            parts.into_iter().enumerate().map(|(at, ty)| (part_name(at, are_axes), ty, None));
        self.record(sources, &Vec::from_iter(targets), removed)
    }

    fn record(
        &self,
        sources: &[Source<'_, 'p>],
        targets: &[Target<'p>],
        removed: &'p [Removed],
    ) -> Option<Vec<u8>> {
        let write = |(name, ty, field): &Target<'p>| {
            let source = sources.iter().find(|(own, was, _)| match self.is_outgoing {
                true => own == name || was.contains(name),
                false => own == name || field.is_some_and(|field| field.was.contains(own)),
            });
            let bytes = match (source, field) {
                (Some((.., node)), _) => self.value(node, ty)?,
                (None, Some(field)) if !self.is_outgoing => {
                    field.added.clone().or(field.default.clone()).unwrap()
                }
                (None, _) => {
                    let (own, bytes) =
                        removed.iter().find(|it| it.name == *name).unwrap().value.as_ref().unwrap();
                    self.value(&decode_value(self.from, own, bytes).ok()?, ty)?
                }
            };
            let reads_as_default = bytes.is_empty()
                && field.is_some_and(|it| it.default.as_ref().is_some_and(|it| !it.is_empty()));
            (!reads_as_default).then_some(bytes)
        };
        Some(targets.iter().map(write).collect::<Option<Vec<_>>>()?.concat())
    }

    fn variant(&self, data: &Data<'p>, to: &'p Enum) -> Option<Vec<u8>> {
        let (from, tag) = (data.def.as_enum().unwrap(), data.tag.unwrap());
        let own = tag.index.map(|index| &from.variants[index]);
        let counterpart = to.variants.iter().find(|it| match (own, self.is_outgoing) {
            (None, _) => false,
            (Some(own), true) => it.name == own.name || own.was.contains(&it.name),
            (Some(own), false) => it.name == own.name || it.was.contains(&own.name),
        });
        if let Some((own, variant)) = own.zip(counterpart) {
            let fields = self.record(&sources(data), &targets(&variant.fields), &own.removed)?;
            return Some([number(to.tag, variant.tag as u128), fields].concat());
        }
        let fallback = match own {
            Some(_) if !self.is_outgoing => return None,
            Some(own) => own.fallback.as_ref(),
            None => from
                .unknown
                .as_ref()
                .unwrap()
                .fallback
                .as_ref()
                .filter(|_| self.is_outgoing && to.unknown.is_none()),
        };
        if let Some(bytes) = fallback {
            let Value::Data(data) =
                Codec::new(self.from).ok()?.decode(data.def.id, bytes).ok()?.value
            else {
                panic!()
            };
            return self.variant(&data, to);
        }
        let keeps_bytes = to.unknown.as_ref()?.keeps_bytes && data.keeps_left_over();
        let is_free = |tag: &i128| holds(to.tag, *tag) && to.index_of(*tag).is_none();
        let spare = || (0..=to.tag.max() as i128).rev().find(is_free).filter(|_| self.is_outgoing);
        let tag = Some(tag.value).filter(is_free).or_else(spare)?;
        Some(
            [
                number(to.tag, tag as u128),
                if keeps_bytes { data.left_over.clone() } else { Vec::new() },
            ]
            .concat(),
        )
    }
}

fn part_name(index: usize, is_axis: bool) -> String {
    if is_axis { ["x", "y", "z", "w"][index].into() } else { index.to_string() }
}

fn holds(int: Int, value: i128) -> bool {
    value >= int.min() && (value < 0 || value as u128 <= int.max())
}

/// Numbers go through their decimal text, which is exact.
fn convert_number(value: &Value<'_>, to: &Type) -> Option<Vec<u8>> {
    let (text, is_integer) = match *value {
        Value::F32(value) if matches!(to, Type::F32(_)) => {
            return float_bytes(to, value.to_bits().into());
        }
        Value::F64(value) if matches!(to, Type::F64(_)) => {
            return float_bytes(to, value.to_bits().into());
        }
        Value::F32(value) if value.is_nan() => {
            return float_bytes(to, f64::from(value).to_bits().into());
        }
        Value::F64(value) if value.is_nan() => {
            return float_bytes(to, (value as f32).to_bits().into());
        }
        Value::Signed(value) => (value.to_string(), true),
        Value::Unsigned(value) => (value.to_string(), true),
        Value::F32(value) => (format!("{value:.1100}"), false),
        Value::F64(value) => (format!("{value:.1100}"), false),
        _ => unreachable!(),
    };
    let float: f64 = text.parse().unwrap();
    let is_kept = |rounded: f64| {
        if is_integer {
            format!("{rounded:.0}") == text
        } else {
            rounded.is_finite() == float.is_finite()
        }
    };
    match *to {
        Type::Int(int) | Type::NonZero(int) => {
            let whole =
                if is_integer { &text } else { text.trim_end_matches('0').strip_suffix('.')? };
            let signed =
                whole.parse::<i128>().ok().filter(|it| holds(int, *it)).map(|it| it as u128);
            Some(number(int, signed.or(whole.parse().ok().filter(|it| *it <= int.max()))?))
        }
        Type::F32(_) => float_bytes(to, (float as f32).to_bits().into())
            .filter(|_| is_kept((float as f32).into())),
        Type::F64(_) => float_bytes(to, float.to_bits().into()).filter(|_| is_kept(float)),
        Type::Quantized(range) => {
            let step = (float * f64::from(range.steps) + 0.5).floor();
            let is_inside = step >= range.lo.into() && step <= range.hi.into();
            is_inside
                .then(|| ordered(Endian::Little, range.width(), (step as i32 - range.lo) as u128))
        }
        _ => panic!("{value:?} was paired with {to:?}"),
    }
}

fn float_bytes(ty: &Type, bits: u128) -> Option<Vec<u8>> {
    match *ty {
        Type::F32(endian) => Some(ordered(endian, 4, bits)),
        Type::F64(endian) => Some(ordered(endian, 8, bits)),
        _ => None,
    }
}

/// Packs four floats as derived code does, if they are a unit quaternion.
fn pack(floats: &[u8]) -> Option<Vec<u8>> {
    #[derive(netmsg::NetData)]
    struct Packed(#[msg(smallest_three)] [f32; 4]);

    let rotation: [f32; 4] = netmsg::from_slice(floats).unwrap();
    let square: f64 = rotation.iter().map(|it| f64::from(*it) * f64::from(*it)).sum();
    (0.99..=1.01).contains(&square).then(|| netmsg::to_vec(&Packed(rotation)).unwrap())
}
