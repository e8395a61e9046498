//! A decoded value as a flat list, in which the values of two schemas can be compared.

use netmsg_cli::codec::{Codec, Node, Value};
use netmsg_cli::model::{Protocol, Type, TypeId};

#[derive(Debug)]
pub struct Token {
    pub content: Content,
    /// The name of the innermost field around it that has one.
    pub field: String,
    /// It took no bytes: it is part of a `default`, or it is an empty `rest` field.
    pub is_absent: bool,
}

#[derive(Debug)]
pub enum Content {
    /// A number, a tag, a count or a text.
    Value(String),
    /// The contents of `sized` data, whose reader may stop early.
    Sized(Vec<Token>),
    /// Bytes that an `unknown` variant holds.
    Kept,
    /// The state of a `Delta`.
    State(Vec<Token>),
}

/// Decodes a body. Returns `None` if it is refused.
pub fn tokens(protocol: &Protocol, id: TypeId, body: &[u8]) -> Option<Vec<Token>> {
    let node = Codec::new(protocol).ok()?.decode(id, body).ok()?;
    let mut list = List { protocol, tokens: Vec::new(), field: "", is_absent: false };
    list.add(&node)?;
    Some(list.tokens)
}

struct List<'p> {
    protocol: &'p Protocol,
    tokens: Vec<Token>,
    field: &'p str,
    is_absent: bool,
}

impl<'p> List<'p> {
    fn push(&mut self, content: Content) {
        self.tokens.push(Token { content, field: self.field.into(), is_absent: self.is_absent });
    }

    fn values<T: ToString>(&mut self, values: impl IntoIterator<Item = T>) {
        values.into_iter().for_each(|value| self.push(Content::Value(value.to_string())));
    }

    fn add(&mut self, node: &Node<'p>) -> Option<()> {
        let was_absent = self.is_absent;
        let is_rest = node.ty.is_some_and(Type::is_rest);
        self.is_absent |= node.span.as_ref().is_none_or(|span| is_rest && span.is_empty());
        let is_counted = matches!(node.ty, Some(Type::List { .. } | Type::Map { .. }));
        match &node.value {
            Value::Bool(value) => self.values([u8::from(*value)]),
            Value::Char(value) => self.values([format!("{value:?}")]),
            Value::Signed(value) => self.values([value]),
            Value::Unsigned(value) => self.values([value]),
            Value::F32(value) => self.values([format!("f32 {:x}", value.to_bits())]),
            Value::F64(value) => self.values([format!("f64 {:x}", value.to_bits())]),
            Value::Rotation { bits, .. } => self.values([format!("rotation {bits}")]),
            Value::Text(text) => self.values([format!("{text:?}")]),
            Value::Bytes(bytes) => {
                self.values(is_counted.then(|| format!("{} items", bytes.len())));
                self.values(bytes);
            }
            Value::Items(items) => {
                self.values(is_counted.then(|| format!("{} items", items.len())))
            }
            Value::Option(inner) => self.values([u8::from(inner.is_some())]),
            Value::Result(result) => self.values([u8::from(result.is_ok())]),
            Value::Duration(time) => self.values([time.as_secs(), time.subsec_nanos().into()]),
            Value::IpAddr(_) | Value::Uuid(_) => self.values(node.encode()),
            Value::SocketAddr(address) => {
                self.values(node.encode().split_last_chunk::<2>()?.0);
                self.values([address.port()]);
            }
            // Nobody sent a default, and its bytes may be no state if the type contains itself.
            Value::Delta(_) if self.is_absent => self.values(["delta"]),
            Value::Delta(bytes) => {
                let state = node.ty?.children()[0].as_named()?;
                self.push(Content::State(tokens(self.protocol, state, bytes)?));
            }
            Value::Data(data) => {
                let (start, outer) = (self.tokens.len(), self.field);
                self.values(data.tag.map(|tag| tag.value));
                for (def, field) in data.field_defs().iter().zip(&data.fields) {
                    self.field = if def.name == "0" { outer } else { &def.name };
                    self.add(field)?;
                }
                self.field = outer;
                if data.keeps_left_over() && !data.left_over.is_empty() {
                    self.push(Content::Kept);
                }
                if data.def.sized.is_some() {
                    let contents = self.tokens.split_off(start);
                    self.push(Content::Sized(contents));
                }
            }
        }
        if !matches!(node.value, Value::Data(_)) {
            node.children().try_for_each(|(_, child)| self.add(child))?;
        }
        self.is_absent = was_absent;
        Some(())
    }
}
