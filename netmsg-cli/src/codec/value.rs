//! A decoded value. It borrows names from the protocol, and nothing from the bytes.

use std::net::{IpAddr, SocketAddr};
use std::ops::Range;
use std::time::Duration;

use uuid::Uuid;

use super::{Path, Step};
use crate::model::{Field, Type, TypeDef, TypeShape};

/// A value, and where in the body it was.
#[derive(Clone, Debug)]
pub struct Node<'p> {
    pub value: Value<'p>,
    /// Its type, without any boxes around it. `None` for a whole message, and for a map's entry.
    pub ty: Option<&'p Type>,
    /// `None` for a value that is not in the body, such as a `default` field that was left out.
    /// The spans inside it then mean nothing.
    pub span: Option<Range<usize>>,
}

/// A value as the program sees it, without its encoding. A box is the value that it holds.
#[derive(Clone, Debug)]
pub enum Value<'p> {
    Bool(bool),
    Char(char),
    /// A signed `Int` or `NonZero`.
    Signed(i128),
    /// An unsigned `Int` or `NonZero`.
    Unsigned(u128),
    /// An `F32` or a `Quantized`.
    F32(f32),
    F64(f64),
    /// A `SmallestThree`. It keeps its bits, because packing `xyzw` again may give others.
    Rotation {
        bits: u32,
        xyzw: [f32; 4],
    },
    Text(String),
    /// An `Array` of `u8`, or a `List` of `u8` that is not a set.
    Bytes(Vec<u8>),
    /// Any other `List` or `Array`, a `Tuple`, a `Vector` or a `Quat`. `Unit` is an empty one.
    /// A `Map` is its entries, each an `Items` of key and value. All are in the order of the wire.
    Items(Vec<Node<'p>>),
    Option(Option<Box<Node<'p>>>),
    Result(Result<Box<Node<'p>>, Box<Node<'p>>>),
    Duration(Duration),
    IpAddr(IpAddr),
    SocketAddr(SocketAddr),
    Uuid(Uuid),
    /// The bytes of a `Delta`, after its count.
    Delta(Vec<u8>),
    Data(Box<Data<'p>>),
}

/// A struct, or a variant of an enum.
#[derive(Clone, Debug)]
pub struct Data<'p> {
    pub def: &'p TypeDef,
    /// `None` for a struct.
    pub tag: Option<Tag<'p>>,
    /// One for each of [`field_defs`](Self::field_defs).
    pub fields: Vec<Node<'p>>,
    /// The bytes of `sized` data after its last known field. Readers skip them, unless
    /// [`keeps_left_over`](Self::keeps_left_over).
    pub left_over: Vec<u8>,
}

/// Which variant an enum's value is.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'p> {
    pub value: i128,
    /// The variant's name, or that of the `unknown` variant.
    pub name: &'p str,
    /// The position in the enum's `variants`. `None` if the `unknown` variant keeps the tag.
    pub index: Option<usize>,
}

impl<'p> Data<'p> {
    /// The fields of the struct, or of this variant. An `unknown` variant has none.
    pub fn field_defs(&self) -> &'p [Field] {
        match (&self.def.shape, self.tag.and_then(|tag| tag.index)) {
            (TypeShape::Struct(fields), _) => fields,
            (TypeShape::Enum(def), Some(index)) => &def.variants[index].fields,
            (TypeShape::Enum(_), None) => &[],
        }
    }

    /// Whether this is an `unknown` variant that holds `left_over` as its bytes.
    pub fn keeps_left_over(&self) -> bool {
        let unknown = self.def.as_enum().and_then(|def| def.unknown.as_ref());
        unknown.is_some_and(|unknown| unknown.keeps_bytes)
            && self.tag.is_some_and(|tag| tag.index.is_none())
    }

    /// The bytes at the end of `sized` data that a reader skips.
    pub fn skipped(&self) -> &[u8] {
        if self.keeps_left_over() { &[] } else { &self.left_over }
    }

    /// The step from this value to one of its fields.
    pub fn step_to(&self, field: &'p Field) -> Step<'p> {
        Step::Field { variant: self.tag.map(|tag| tag.name), name: &field.name }
    }
}

type Children<'n, 'p> = Box<dyn Iterator<Item = (Option<Step<'p>>, &'n Node<'p>)> + 'n>;

impl<'p> Node<'p> {
    /// The values directly inside, each with the step that leads to it. An option or a result adds
    /// no step.
    pub fn children(&self) -> Children<'_, 'p> {
        match &self.value {
            Value::Items(items) => {
                let is_tuple = matches!(self.ty, None | Some(Type::Tuple(_)));
                let step = if is_tuple { Step::Part } else { Step::Item };
                Box::new(items.iter().enumerate().map(move |(at, item)| (Some(step(at)), item)))
            }
            Value::Option(Some(inner)) | Value::Result(Ok(inner) | Err(inner)) => {
                Box::new(std::iter::once((None, &**inner)))
            }
            Value::Data(data) => {
                let steps = data.field_defs().iter().map(|field| Some(data.step_to(field)));
                Box::new(steps.zip(&data.fields))
            }
            Value::Bool(_)
            | Value::Char(_)
            | Value::Signed(_)
            | Value::Unsigned(_)
            | Value::F32(_)
            | Value::F64(_)
            | Value::Rotation { .. }
            | Value::Text(_)
            | Value::Bytes(_)
            | Value::Option(None)
            | Value::Duration(_)
            | Value::IpAddr(_)
            | Value::SocketAddr(_)
            | Value::Uuid(_)
            | Value::Delta(_) => Box::new(std::iter::empty()),
        }
    }

    /// Calls `visit` for this value and for each one inside it, innermost first, with its path.
    /// Values that were not sent, such as absent `default` fields, are left out.
    pub fn visit_sent<'n>(&'n self, visit: &mut impl FnMut(&Path<'p>, &'n Self)) {
        self.visit_at(&mut Path::default(), visit);
    }

    fn visit_at<'n>(&'n self, path: &mut Path<'p>, visit: &mut impl FnMut(&Path<'p>, &'n Self)) {
        let depth = path.0.len();
        for (step, child) in self.children().filter(|(_, child)| child.span.is_some()) {
            path.0.extend(step);
            child.visit_at(path, visit);
            path.0.truncate(depth);
        }
        visit(path, self);
    }

    /// The type of each struct and enum value in it, with repeats.
    pub fn named_types(&self) -> Vec<&'p TypeDef> {
        let (mut defs, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            if let Value::Data(data) = &node.value {
                defs.push(data.def);
            }
            pending.extend(node.children().map(|(_, child)| child));
        }
        defs
    }
}
