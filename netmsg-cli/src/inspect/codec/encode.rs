use netmsg::schema::model::Len;

use super::{Data, Node, Value};

impl Node<'_> {
    /// The bytes that derived code would write for this value, with maps and sets in the order read.
    pub fn encode(&self) -> Vec<u8> {
        Encoder::run(self, false)
    }

    /// Bytes that are the same just where the values are.
    pub(super) fn identity(&self) -> Vec<u8> {
        Encoder::run(self, true)
    }
}

struct Encoder {
    out: Vec<u8>,
    sorts: bool,
}

impl Encoder {
    fn run(node: &Node<'_>, sorts: bool) -> Vec<u8> {
        let mut encoder = Self { out: Vec::new(), sorts };
        encoder.node(node);
        encoder.out
    }

    fn number(&mut self, bits: u128, width: usize) {
        self.out.extend_from_slice(&bits.to_le_bytes()[..width]);
    }

    fn count(&mut self, len: Len, count: usize) {
        self.number(count as u128, len.width());
    }

    fn bytes(&mut self, len: Len, bytes: &[u8]) {
        self.count(len, bytes.len());
        self.out.extend_from_slice(bytes);
    }

    fn node(&mut self, node: &Node<'_>) {
        match &node.value {
            Value::Bool(value) => self.number((*value).into(), 1),
            Value::Char(value) => self.number((*value).into(), 4),
            Value::Signed { value, width } => self.number(*value as u128, *width),
            Value::Unsigned { value, width } => self.number(*value, *width),
            Value::F32(value) => self.number(value.to_bits().into(), 4),
            Value::F64(value) => self.number(value.to_bits().into(), 8),
            Value::Text(len, text) => self.bytes(*len, text.as_bytes()),
            Value::Bytes(len, bytes) => self.bytes(*len, bytes),
            Value::Unordered(len, items) if self.sorts => {
                let mut sorted: Vec<_> = items.iter().map(Node::identity).collect();
                sorted.sort();
                self.count(*len, items.len());
                self.out.extend(sorted.concat());
            }
            Value::List(len, items) | Value::Unordered(len, items) => {
                self.count(*len, items.len());
                items.iter().for_each(|item| self.node(item));
            }
            Value::Option(inner) => {
                self.number(inner.is_some().into(), 1);
                inner.iter().for_each(|inner| self.node(inner));
            }
            Value::Data(data) => self.data(data),
        }
    }

    fn data(&mut self, data: &Data<'_>) {
        if data.sized {
            self.count(Len::I32, 0);
        }
        let start = self.out.len();
        if let Some(tag) = &data.tag {
            self.number(tag.value as u128, tag.width);
        }
        data.fields.iter().for_each(|(_, field)| self.node(field));
        if data.sized {
            let len = (self.out.len() - start) as u32;
            self.out[start - 4..start].copy_from_slice(&len.to_le_bytes());
        }
    }
}
