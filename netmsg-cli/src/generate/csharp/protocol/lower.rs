//! Chooses the C# type for each wire type.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::decl::is_csharp_enum;
use super::{Items, Scalar, Ty, Vector, Wrapper};
use crate::model::{self, Count, Type};

/// The most items in a tuple: twice what Rust's own tuples can send.
const MAX_TUPLE_ITEMS: usize = 32;

/// Converts wire types, and collects the types of the states that deltas hold.
pub struct Lowering<'a> {
    model: &'a model::Protocol,
    pub delta_states: Vec<(&'a Type, Ty)>,
    /// The position of each in `delta_states`, by the `Debug` text of its wire type.
    delta_positions: HashMap<String, usize>,
}

impl<'a> Lowering<'a> {
    pub fn new(model: &'a model::Protocol) -> Self {
        Self { model, delta_states: Vec::new(), delta_positions: HashMap::new() }
    }

    pub fn lower(&mut self, ty: &'a Type) -> Result<Ty> {
        Ok(match ty {
            Type::Unit => Ty::Scalar(Scalar::Unit),
            Type::Bool => Ty::Scalar(Scalar::Bool),
            Type::Char(endian) => Ty::Scalar(Scalar::Char(*endian)),
            Type::Int(int) => Ty::Scalar(Scalar::Int(*int)),
            Type::F32(endian) => Ty::Scalar(Scalar::F32(*endian)),
            Type::F64(endian) => Ty::Scalar(Scalar::F64(*endian)),
            Type::Quantized(range) => Ty::Scalar(Scalar::Quantized(*range)),
            Type::Duration => Ty::Scalar(Scalar::Duration),
            Type::Uuid => Ty::Scalar(Scalar::Uuid),
            Type::IpAddr => Ty::Scalar(Scalar::IpAddr),
            Type::SocketAddr => Ty::Scalar(Scalar::SocketAddr),
            Type::NonZero(int) => Ty::NonZero(*int),
            Type::Vector { item, count } => {
                let Ty::Scalar(item) = self.lower(item)? else { bail!("a vector holds numbers") };
                Ty::Vector(Vector { item, count: *count, is_quaternion: false })
            }
            Type::Quat(endian) => Ty::Vector(Vector::quaternion(*endian)),
            Type::SmallestThree(rotation) => Ty::SmallestThree(*rotation),
            Type::String { encoding, count } => Ty::Text(*encoding, within_int(*count)),
            Type::List { item, kind, count } => {
                Ty::List(*kind, self.boxed(item)?, self.items(*count, ty))
            }
            Type::Map { key, value, count } => {
                let key = never_null(self.lower(key)?);
                Ty::Map(key.into(), self.boxed(value)?, self.items(*count, ty))
            }
            Type::Array { item, count } => Ty::Array(self.boxed(item)?, *count),
            Type::Tuple(items) => self.tuple(items)?,
            Type::Option(some) => match self.boxed(some)? {
                some if some.is_option() => Ty::Optional(some),
                some => Ty::Nullable(some),
            },
            Type::Result { ok, err } => Ty::Result(self.boxed(ok)?, self.boxed(err)?),
            Type::Box(inner) => Ty::Wrapped(Wrapper::Box, self.boxed(inner)?),
            Type::Opaque(inner) => Ty::Wrapped(Wrapper::Opaque, self.boxed(inner)?),
            Type::Delta(state) => Ty::Delta(self.boxed(state)?, self.delta_position(state)?),
            Type::Named(id) if is_csharp_enum(&self.model[*id]) => Ty::Enum(*id),
            Type::Named(id) => Ty::Class(*id),
        })
    }

    fn boxed(&mut self, ty: &'a Type) -> Result<Box<Ty>> {
        self.lower(ty).map(Box::new)
    }

    fn items(&self, count: Count, collection: &Type) -> Items {
        let size = collection.children().into_iter().map(|part| self.model.size(part)).sum();
        Items { count: within_int(count), size }
    }

    fn tuple(&mut self, items: &'a [Type]) -> Result<Ty> {
        ensure!(items.len() <= MAX_TUPLE_ITEMS, "a tuple has over {MAX_TUPLE_ITEMS} items");
        Ok(match items {
            [] => Ty::Scalar(Scalar::Unit),
            [single] => Ty::Wrapped(Wrapper::Single, self.boxed(single)?),
            _ => Ty::Tuple(items.iter().map(|item| self.lower(item)).collect::<Result<_>>()?),
        })
    }

    fn delta_position(&mut self, state: &'a Type) -> Result<usize> {
        let key = format!("{state:?}");
        if let Some(position) = self.delta_positions.get(&key) {
            return Ok(*position);
        }
        let lowered = self.lower(state)?;
        let position = self.delta_states.len();
        self.delta_states.push((state, lowered));
        self.delta_positions.insert(key, position);
        Ok(position)
    }
}

/// Drops a `max` that cannot be reached: no C# collection holds more than an `int` can count.
fn within_int(count: Count) -> Count {
    Count { max: count.max.filter(|max| *max < i32::MAX as usize), ..count }
}

/// A `Dictionary` takes no null key, so an `Option` there is a struct.
fn never_null(key: Ty) -> Ty {
    if let Ty::Wrapped(wrapper, inner) = key {
        return Ty::Wrapped(wrapper, never_null(*inner).into());
    }
    if let Ty::Nullable(some) = key { Ty::Optional(some) } else { key }
}
