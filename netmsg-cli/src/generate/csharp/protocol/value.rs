//! The values of `default` fields, decoded from their bytes.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use netmsg::Limits;
use netmsg::schema::model::{Len, ListKind};

use super::{Decl, Field, Prefix, Protocol, Scalar, ScalarKind, Ty};

/// Parts that take no bytes could otherwise make a short default into any amount of code.
const FREE_PARTS: usize = 1024;
const PARTS_PER_BYTE: usize = 8;

/// A value of a [`Ty`], without its boxes.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The bytes of a scalar, as a little-endian number.
    Bits(u128),
    Text(String),
    /// Those of a list, array or tuple; none or one for an `Option`; pairs for a map.
    Items(Vec<Value>),
    /// An enum's variant by its index, or its undeclared tag.
    Tag(Result<usize, i128>),
    Object {
        class: usize,
        variant: Result<usize, i128>,
        fields: Vec<Value>,
    },
}

impl Value {
    /// The class of each object in it.
    pub fn classes(&self) -> Vec<usize> {
        let (mut classes, mut pending) = (Vec::new(), vec![self]);
        while let Some(value) = pending.pop() {
            match value {
                Self::Items(items) => pending.extend(items),
                Self::Object { class, fields, .. } => {
                    classes.push(*class);
                    pending.extend(fields);
                }
                _ => {}
            }
        }
        classes
    }
}

impl Scalar {
    /// The integer that these bits are.
    pub fn integer(self, bits: u128) -> i128 {
        let unused = if self.kind == ScalarKind::Signed { 128 - 8 * self.width } else { 0 };
        ((bits << unused) as i128) >> unused
    }
}

impl Protocol<'_> {
    pub(super) fn decode_defaults(&mut self, at: usize) -> Result<()> {
        let decode = |field: &Field| {
            let Some(bytes) = &field.def.default else { return Ok(None) };
            let parts_left = FREE_PARTS + PARTS_PER_BYTE * bytes.len();
            let mut decoder = Decoder { types: &self.types, bytes, parts_left, depth: 0 };
            let value = decoder.value(&field.ty).and_then(|value| {
                ensure!(decoder.bytes.is_empty(), "bytes are left over");
                Ok(Some(value))
            });
            value.with_context(|| format!("the default of `{}`", field.def.name))
        };
        let defaults = self.types[at].fields().map(decode).collect::<Result<Vec<_>>>()?;
        let fields = self.types[at].variants.iter_mut().flat_map(|variant| &mut variant.fields);
        fields.zip(defaults).for_each(|(field, default)| field.default = default);
        Ok(())
    }
}

struct Decoder<'a> {
    types: &'a [Decl<'a>],
    bytes: &'a [u8],
    parts_left: usize,
    depth: usize,
}

impl<'a> Decoder<'a> {
    fn value(&mut self, ty: &Ty) -> Result<Value> {
        self.parts_left = self.parts_left.checked_sub(1).context("it has too many empty parts")?;
        ensure!(self.depth < Limits::DEFAULT_MAX_DEPTH, "it nests too deep");
        self.depth += 1;
        let value = match ty {
            Ty::Scalar(scalar) => self.scalar(*scalar)?,
            Ty::Text(prefix) => {
                let count = self.count(prefix.len)?.unwrap_or(self.bytes.len());
                check_max(count, *prefix)?;
                Value::Text(str::from_utf8(self.take(count)?)?.into())
            }
            Ty::List(kind, item, prefix) => {
                let items = self.items(*prefix, |decoder| decoder.value(item))?;
                if *kind == ListKind::Set {
                    check_distinct(items.iter())?;
                }
                Value::Items(items)
            }
            Ty::Map(key, value, prefix) => {
                let entries = self.items(*prefix, |d| Ok([d.value(key)?, d.value(value)?]))?;
                check_distinct(entries.iter().map(|[key, _]| key))?;
                Value::Items(entries.into_iter().map(|entry| Value::Items(entry.into())).collect())
            }
            Ty::Array(item, count) => self.each((0..*count).map(|_| &**item))?,
            Ty::Tuple(items) => self.each(items)?,
            Ty::Nullable(some) | Ty::Optional(some) => {
                let is_some = self.bits(1)? != 0;
                self.each(is_some.then_some(&**some))?
            }
            Ty::Boxed(held) => self.value(held)?,
            Ty::Enum(at) => Value::Tag(self.variant(*at)?),
            Ty::Class(at) if self.types[*at].def.sized => {
                let count = self.count(Len::I32)?.unwrap_or(0);
                let bytes = self.take(count)?;
                self.within(bytes, |decoder| decoder.object(*at))?
            }
            Ty::Class(at) => self.object(*at)?,
        };
        self.depth -= 1;
        Ok(value)
    }

    fn scalar(&mut self, scalar: Scalar) -> Result<Value> {
        let bits = self.bits(scalar.width)?;
        let is_valid = scalar.kind != ScalarKind::Char || char::from_u32(bits as u32).is_some();
        ensure!(is_valid, "{bits:#x} is not a Unicode scalar value");
        Ok(Value::Bits(if scalar.kind == ScalarKind::Bool { bits.min(1) } else { bits }))
    }

    fn each<'t>(&mut self, types: impl IntoIterator<Item = &'t Ty>) -> Result<Value> {
        types.into_iter().map(|ty| self.value(ty)).collect::<Result<_>>().map(Value::Items)
    }

    fn items<T>(
        &mut self,
        prefix: Prefix,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (count, mut items) = (self.count(prefix.len)?, Vec::new());
        while count.map_or(!self.bytes.is_empty(), |count| items.len() < count) {
            items.push(item(self)?);
        }
        check_max(items.len(), prefix).map(|()| items)
    }

    fn object(&mut self, class: usize) -> Result<Value> {
        let (variant, types) = (self.variant(class)?, self.types);
        let fields = variant.map_or(&[][..], |index| &types[class].variants[index].fields);
        let values = fields.iter().map(|field| match &field.def.default {
            Some(bytes) if self.bytes.is_empty() => self.within(bytes, |d| d.value(&field.ty)),
            _ => self.value(&field.ty),
        });
        Ok(Value::Object { class, variant, fields: values.collect::<Result<_>>()? })
    }

    fn variant(&mut self, at: usize) -> Result<Result<usize, i128>> {
        let decl = &self.types[at];
        let Some(scalar) = decl.tag else { return Ok(Ok(0)) };
        let tag = scalar.integer(self.bits(scalar.width)?);
        match decl.variants.iter().position(|variant| variant.tag == tag) {
            None if decl.unknown.is_none() => bail!("no variant has tag {tag}"),
            index => Ok(index.ok_or(tag)),
        }
    }

    fn within(
        &mut self,
        bytes: &'a [u8],
        decode: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let outer = std::mem::replace(&mut self.bytes, bytes);
        let value = decode(self);
        self.bytes = outer;
        value
    }

    /// `None` for the rest of the bytes.
    fn count(&mut self, len: Len) -> Result<Option<usize>> {
        let count = self.bits(len.width())? as usize;
        ensure!(count <= len.capacity(), "a count is negative");
        Ok((len != Len::Rest).then_some(count))
    }

    fn bits(&mut self, width: usize) -> Result<u128> {
        Ok(self.take(width)?.iter().rfold(0, |bits, byte| bits << 8 | u128::from(*byte)))
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.bytes.split_off(..count).context("its bytes end too soon")
    }
}

fn check_max(count: usize, prefix: Prefix) -> Result<()> {
    ensure!(prefix.max.is_none_or(|max| count <= max), "it is over its max");
    Ok(())
}

fn check_distinct<'a>(mut keys: impl Iterator<Item = &'a Value>) -> Result<()> {
    let mut seen = HashSet::new();
    ensure!(keys.all(|key| seen.insert(key)), "a key is repeated");
    Ok(())
}
