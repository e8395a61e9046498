//! Decodes counts, strings, and all the types that have items.

use std::collections::HashSet;

use super::decode::{Decoded, Decoder};
use super::{Fault, Node, Step, Value};
use crate::model::{Count, Endian, Len, ListKind, Size, TextEncoding, Type};

/// A list, set or map. A map's key is its `item`.
#[derive(Clone, Copy)]
struct Collection<'p> {
    item: &'p Type,
    value: Option<&'p Type>,
    count: Count,
    is_unique: bool,
}

pub(super) fn within_max<'p>(
    count: usize,
    max: usize,
    unit: &str,
    start: usize,
) -> Decoded<'p, usize> {
    if count > max {
        return Err(Fault::at(start, format_args!("{count} {unit}, over the max of {max}")));
    }
    Ok(count)
}

/// An error's text becomes the reason in a `Fault`.
fn utf16_text(bytes: &[u8]) -> Result<String, String> {
    let (units, []) = bytes.as_chunks() else {
        return Err(format!("UTF-16 text has an odd number of bytes, {}", bytes.len()));
    };
    let chars = char::decode_utf16(units.iter().copied().map(u16::from_le_bytes));
    chars.collect::<Result<_, _>>().map_err(|error| {
        format!("UTF-16 text has an unpaired surrogate, {:#06x}", error.unpaired_surrogate())
    })
}

impl<'p, 'b> Decoder<'p, 'b> {
    /// Reads a count. That of `rest` is the number of bytes left.
    pub(super) fn count(&mut self, prefix: Count, unit: &str) -> Decoded<'p, usize> {
        let (start, len, width) = (self.position, prefix.len, prefix.len.width());
        let endian = if len.is_big_endian() { Endian::Big } else { Endian::Little };
        let count = match len {
            Len::Rest => self.remaining() as i128,
            Len::Varint => self.varint(32)? as i128,
            Len::I16 | Len::I16Be | Len::I32 | Len::I32Be => self.signed(width, endian)?,
            Len::U8 | Len::U16 | Len::U16Be | Len::U32 | Len::U32Be => {
                self.unsigned(width, endian)? as i128
            }
            Len::U16PlusOne | Len::U16PlusOneBe => {
                self.unsigned(width, endian)?.saturating_sub(1) as i128
            }
        };
        let negative = |_| Fault::at(start, format_args!("negative length {count}"));
        within_max(count.try_into().map_err(negative)?, prefix.limit(), unit, start)
    }

    /// Reads a count, and that many bytes.
    pub(super) fn counted_bytes(&mut self, count: Count) -> Decoded<'p, &'b [u8]> {
        let start = self.position;
        let len = self.count(count, "bytes")?;
        self.take(len, start)
    }

    pub(super) fn text(&mut self, encoding: TextEncoding, count: Count) -> Decoded<'p> {
        let (start, bytes) = (self.position, self.counted_bytes(count)?);
        let text = match encoding {
            TextEncoding::Utf8 => String::from_utf8(bytes.into()).or(Err("invalid UTF-8".into())),
            TextEncoding::Utf16 => utf16_text(bytes),
        };
        text.map(Value::Text).map_err(|reason| Fault::at(start, reason))
    }

    pub(super) fn tuple(&mut self, types: impl IntoIterator<Item = &'p Type>) -> Decoded<'p> {
        self.sequence(types, Step::Part)
    }

    fn sequence(
        &mut self,
        types: impl IntoIterator<Item = &'p Type>,
        step: fn(usize) -> Step<'p>,
    ) -> Decoded<'p> {
        let mut items = Vec::new();
        for (index, ty) in types.into_iter().enumerate() {
            items.push(self.node(ty).map_err(|fault| fault.inside(step(index)))?);
        }
        items.shrink_to_fit();
        Ok(Value::Items(items))
    }

    pub(super) fn array(&mut self, item: &'p Type, count: usize) -> Decoded<'p> {
        if item.is_byte() {
            return Ok(Value::Bytes(self.take(count, self.position)?.into()));
        }
        self.repeated(item, count)
    }

    /// Reads `count` items that have no count before them.
    pub(super) fn repeated(&mut self, item: &'p Type, count: usize) -> Decoded<'p> {
        let item_len = self.protocol.size(item).fixed_len().unwrap_or(0);
        self.require(item_len.saturating_mul(count), self.position)?;
        self.sequence(std::iter::repeat_n(item, count), Step::Item)
    }

    pub(super) fn list(&mut self, item: &'p Type, kind: ListKind, count: Count) -> Decoded<'p> {
        let is_unique = kind == ListKind::Set;
        if !item.is_byte() || is_unique {
            return self.collection(Collection { item, value: None, count, is_unique });
        }
        let (start, len) = (self.position, self.count(count, "items")?);
        self.deeper(|this| Ok(Value::Bytes(this.take(len, start)?.into())))
    }

    pub(super) fn map(&mut self, key: &'p Type, value: &'p Type, count: Count) -> Decoded<'p> {
        self.collection(Collection { item: key, value: Some(value), count, is_unique: true })
    }

    fn collection(&mut self, of: Collection<'p>) -> Decoded<'p> {
        let (start, count) = (self.position, self.item_count(of)?);
        let nodes = self.deeper(|this| this.items(of, count))?;
        within_max(nodes.len(), of.count.limit(), "items", start)?;
        Ok(Value::Items(nodes))
    }

    /// Reads the count, and refuses it at once if the bytes left cannot hold that many items.
    /// Returns `None` for `rest` items of no fixed size, which can only be counted by reading them.
    fn item_count(&mut self, of: Collection<'p>) -> Decoded<'p, Option<usize>> {
        let parts = [of.item].into_iter().chain(of.value);
        let size: Size = parts.map(|part| self.protocol.size(part)).sum();
        let (start, item_len) = (self.position, size.fixed_len().unwrap_or(0));
        let count = match (of.count.len == Len::Rest, item_len) {
            (true, 0) => return Ok(None),
            (true, _) => {
                within_max(self.remaining().div_ceil(item_len), of.count.limit(), "items", start)?
            }
            (false, _) => self.count(of.count, "items")?,
        };
        self.require(count.saturating_mul(item_len), start)?;
        Ok(Some(count))
    }

    fn items(&mut self, of: Collection<'p>, count: Option<usize>) -> Decoded<'p, Vec<Node<'p>>> {
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        let has_more = |this: &Self, read: usize| match count {
            Some(count) => read < count,
            None => this.remaining() > 0 && read <= of.count.limit(),
        };
        while has_more(self, nodes.len()) {
            let (start, step) = (self.position, Step::Item(nodes.len()));
            let node = match of.value {
                Some(value) => self.spanned(None, |this| this.tuple([of.item, value])),
                None => self.node(of.item),
            };
            let node = node.map_err(|fault| fault.inside(step))?;
            if self.position == start {
                if count.is_none() {
                    break;
                }
                self.budget.spend_empty_item().map_err(|reason| self.fault(reason))?;
            }
            if of.is_unique {
                check_unique(&node, of, start, &mut seen).map_err(|fault| fault.inside(step))?;
            }
            nodes.push(node);
        }
        nodes.shrink_to_fit();
        Ok(nodes)
    }
}

/// Adds a set's item, or the key of a map's entry, to `seen`.
fn check_unique<'p>(
    node: &Node<'_>,
    of: Collection<'_>,
    start: usize,
    seen: &mut HashSet<Vec<u8>>,
) -> Decoded<'p, ()> {
    let (key, what) = match (&node.value, of.value) {
        (Value::Items(entry), Some(_)) => (&entry[0], "key"),
        _ => (node, "item"),
    };
    if seen.insert(key.identity()) {
        return Ok(());
    }
    Err(Fault::at(start, format_args!("repeats an earlier {what}")))
}
