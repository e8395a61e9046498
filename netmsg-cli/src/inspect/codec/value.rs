use std::ops::Range;

use netmsg::schema::model::Len;

use super::Step;

/// A value, and where in the body it was.
#[derive(Debug)]
pub struct Node<'a> {
    pub value: Value<'a>,
    /// `None` for a `default` field that was left out. The spans inside it then mean nothing.
    pub span: Option<Range<usize>>,
}

/// All that is needed to show a value, or to write it again. `Len::Rest` stands for no count.
#[derive(Debug)]
pub enum Value<'a> {
    Bool(bool),
    Char(char),
    Signed {
        value: i128,
        width: usize,
    },
    Unsigned {
        value: u128,
        width: usize,
    },
    F32(f32),
    F64(f64),
    Text(Len, &'a str),
    /// A list or array of `u8`.
    Bytes(Len, &'a [u8]),
    /// A list, array, tuple, vector or `()`.
    List(Len, Vec<Node<'a>>),
    /// A set, or a map as lists of key and value, in the order of the wire.
    Unordered(Len, Vec<Node<'a>>),
    Option(Option<Box<Node<'a>>>),
    Data(Box<Data<'a>>),
}

/// A struct, or a variant of an enum.
#[derive(Debug)]
pub struct Data<'a> {
    pub name: &'a str,
    pub sized: bool,
    pub tag: Option<Tag<'a>>,
    pub fields: Vec<(&'a str, Node<'a>)>,
    /// The bytes of `sized` data after its last known field.
    pub left_over: usize,
}

#[derive(Debug)]
pub struct Tag<'a> {
    pub value: i128,
    pub width: usize,
    pub variant: &'a str,
    /// False where the `unknown` variant keeps it.
    pub is_declared: bool,
}

impl<'a> Node<'a> {
    /// The values directly inside, each with the step that leads to it. An option adds no step.
    pub fn children(&self) -> Box<dyn Iterator<Item = (Option<Step<'a>>, &Node<'a>)> + '_> {
        match &self.value {
            Value::List(_, items) | Value::Unordered(_, items) => {
                Box::new(items.iter().enumerate().map(|(at, item)| (Some(Step::Item(at)), item)))
            }
            Value::Option(inner) => Box::new(inner.iter().map(|inner| (None, &**inner))),
            Value::Data(data) => {
                let variant = data.tag.as_ref().map(|tag| tag.variant);
                let step = move |name| Some(Step::Field { variant, name });
                Box::new(data.fields.iter().map(move |(name, node)| (step(name), node)))
            }
            _ => Box::new(std::iter::empty()),
        }
    }
}
