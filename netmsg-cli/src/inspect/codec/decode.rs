use netmsg::Limits;
use netmsg::schema::model::{Enum, Field, Len, Shape, Type};

use super::layout::integer;
use super::{Codec, Data, Fault, MAX_NESTING, Named, Node, Step, Tag, Value};
use crate::inspect::counted;

pub(super) type Decoded<'a, T = Value<'a>> = Result<T, Fault<'a>>;

pub(super) struct Decoder<'a> {
    pub(super) codec: &'a Codec<'a>,
    /// The body, up to the end of the `sized` data being read.
    bytes: &'a [u8],
    pub(super) position: usize,
    /// Boxes and collections, as the runtime counts them.
    depth: usize,
    /// Values of every kind, for this decoder's own stack.
    nesting: usize,
    budget: usize,
    values: usize,
    pub(super) empty_items: usize,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(codec: &'a Codec<'a>, bytes: &'a [u8], budget: usize) -> Self {
        Self { codec, bytes, position: 0, depth: 0, nesting: 0, budget, values: 0, empty_items: 0 }
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.len() - self.position
    }

    /// Checks that `len` bytes are left for the value that began at `start`.
    pub(super) fn require(&self, len: usize, start: usize) -> Decoded<'a, ()> {
        match self.remaining() {
            left if left < len => {
                Err(Fault::at(start, format_args!("needs {}, {left} left", counted(len, "byte"))))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn take(&mut self, len: usize, start: usize) -> Decoded<'a, &'a [u8]> {
        self.require(len, start)?;
        self.position += len;
        Ok(&self.bytes[self.position - len..self.position])
    }

    pub(super) fn expect_end(&self) -> Decoded<'a, ()> {
        match self.remaining() {
            0 => Ok(()),
            left => Err(Fault::at(self.position, counted(left, "byte") + " left over")),
        }
    }

    pub(super) fn unsigned(&mut self, width: usize) -> Decoded<'a, u128> {
        let mut bytes = [0; 16];
        bytes[..width].copy_from_slice(self.take(width, self.position)?);
        Ok(u128::from_le_bytes(bytes))
    }

    pub(super) fn signed(&mut self, width: usize) -> Decoded<'a, i128> {
        let unused = 128 - 8 * width;
        Ok((self.unsigned(width)? << unused) as i128 >> unused)
    }

    fn charge(&mut self, values: usize) -> Decoded<'a, ()> {
        self.values += values;
        let reason = if self.values > self.budget {
            format!("holds more than the limit of {} values", self.budget)
        } else if self.nesting >= MAX_NESTING {
            format!("nests deeper than the limit of {MAX_NESTING} values")
        } else {
            return Ok(());
        };
        Err(Fault::at(self.position, reason))
    }

    pub(super) fn spanned(
        &mut self,
        decode: impl FnOnce(&mut Self) -> Decoded<'a>,
    ) -> Decoded<'a, Node<'a>> {
        self.charge(1)?;
        let start = self.position;
        self.nesting += 1;
        let value = decode(self)?;
        self.nesting -= 1;
        Ok(Node { value, span: Some(start..self.position) })
    }

    /// Runs `decode` inside a box or collection.
    pub(super) fn deeper<T>(
        &mut self,
        decode: impl FnOnce(&mut Self) -> Decoded<'a, T>,
    ) -> Decoded<'a, T> {
        if self.depth >= Limits::DEFAULT_MAX_DEPTH {
            let reason = format!("nests deeper than the limit of {} levels", self.depth);
            return Err(Fault::at(self.position, reason));
        }
        self.depth += 1;
        let result = decode(self);
        self.depth -= 1;
        result
    }

    pub(super) fn node(&mut self, ty: &'a Type) -> Decoded<'a, Node<'a>> {
        self.spanned(|this| this.value(ty))
    }

    fn value(&mut self, ty: &'a Type) -> Decoded<'a> {
        match ty {
            Type::Named(name) => self.named(name),
            Type::Box(inner) => self.deeper(|this| this.value(inner)),
            Type::Option(inner) => self.option(inner),
            Type::String { len, max, .. } => self.text(*len, *max),
            Type::List { item, kind, len, max } => self.list(item, *kind, *len, *max),
            Type::Map { key, value, len, max } => self.map(key, value, *len, *max),
            Type::Array { item, count } => self.array(item, *count),
            Type::Tuple(items) => self.tuple(items),
            Type::Unit => self.tuple([]),
            Type::Vec2 => self.array(&Type::F32, 2),
            Type::Vec3 => self.array(&Type::F32, 3),
            Type::Vec4 | Type::Quat => self.array(&Type::F32, 4),
            _ => self.scalar(ty),
        }
    }

    fn scalar(&mut self, ty: &Type) -> Decoded<'a> {
        Ok(match (ty, integer(ty)) {
            (_, Some((width, true))) => Value::Signed { value: self.signed(width)?, width },
            (_, Some((width, false))) => Value::Unsigned { value: self.unsigned(width)?, width },
            (Type::F32, _) => Value::F32(f32::from_bits(self.unsigned(4)? as u32)),
            (Type::F64, _) => Value::F64(f64::from_bits(self.unsigned(8)? as u64)),
            (Type::Bool, _) => Value::Bool(self.unsigned(1)? != 0),
            (Type::Char, _) => {
                let (start, code) = (self.position, self.unsigned(4)? as u32);
                let invalid = || format!("{code:#x} is not a Unicode scalar value");
                Value::Char(char::from_u32(code).ok_or_else(|| Fault::at(start, invalid()))?)
            }
            _ => unreachable!("`value` takes the other types"),
        })
    }

    fn option(&mut self, inner: &'a Type) -> Decoded<'a> {
        let is_some = self.unsigned(1)? != 0;
        Ok(Value::Option(if is_some { Some(Box::new(self.node(inner)?)) } else { None }))
    }

    pub(super) fn named(&mut self, name: &'a str) -> Decoded<'a> {
        let (named, outer) = (&self.codec.types[name], self.bytes);
        let sized = named.def.sized;
        if sized {
            let start = self.position;
            let len = self.count(Len::I32, None, "bytes")?;
            self.require(len, start)?;
            self.bytes = &outer[..self.position + len];
        }
        let mut data = Box::new(Data { name, sized, tag: None, fields: Vec::new(), left_over: 0 });
        let fields = match &named.def.shape {
            Shape::Struct(fields) => fields,
            Shape::Enum(def) => self.variant(named, def, &mut data)?,
        };
        self.fields(fields, &mut data)?;
        if sized {
            data.left_over = self.remaining();
            (self.position, self.bytes) = (self.bytes.len(), outer);
        }
        Ok(Value::Data(data))
    }

    /// Reads the tag into `data`, and gives the fields that follow it.
    fn variant(
        &mut self,
        named: &Named<'a>,
        def: &'a Enum,
        data: &mut Data<'a>,
    ) -> Decoded<'a, &'a [Field]> {
        let start = self.position;
        let (width, has_sign) = integer(&def.tag.as_type()).expect("a tag is an integer");
        let value = if has_sign { self.signed(width)? } else { self.unsigned(width)? as i128 };
        let declared = named.variants.get(&value);
        let Some(variant) = declared.map(|variant| &variant.name).or(def.unknown.as_ref()) else {
            let reason = format!("`{}` has no variant with tag {value}", data.name);
            return Err(Fault::at(start, reason));
        };
        data.tag = Some(Tag { value, width, variant, is_declared: declared.is_some() });
        Ok(declared.map_or(&[], |variant| &variant.fields))
    }

    fn fields(&mut self, fields: &'a [Field], data: &mut Data<'a>) -> Decoded<'a, ()> {
        let variant = data.tag.as_ref().map(|tag| tag.variant);
        data.fields.reserve_exact(fields.len());
        for Field { name, ty, default, .. } in fields {
            let node = match default {
                Some(bytes) if self.remaining() == 0 => self.default_value(ty, bytes),
                _ => self.node(ty),
            };
            let node = node.map_err(|fault| fault.inside(Step::Field { variant, name }))?;
            data.fields.push((name, node));
        }
        Ok(())
    }

    /// The value of a field that was left out, from the bytes that the schema has for it.
    pub(super) fn default_value(&mut self, ty: &'a Type, bytes: &'a [u8]) -> Decoded<'a, Node<'a>> {
        self.charge(bytes.len())?;
        let mut inner = Self { bytes, position: 0, depth: 0, ..*self };
        let node = inner.node(ty)?;
        inner.expect_end()?;
        self.values = inner.values;
        Ok(Node { span: None, ..node })
    }
}
