//! The decoder's part for strings and for all that has items.

use std::collections::HashSet;

use netmsg::Limits;
use netmsg::schema::model::{Len, ListKind, Type};

use super::decode::{Decoded, Decoder};
use super::{Fault, Node, Step, Value};

const MAX_EMPTY_ITEMS: usize = Limits::DEFAULT_MAX_MEMORY / Limits::EMPTY_ITEM_COST;

/// A collection as the schema gives it. A map's entries are a key, as `item`, and a `value`.
#[derive(Clone, Copy)]
struct Items<'a> {
    item: &'a Type,
    value: Option<&'a Type>,
    len: Len,
    max: Option<usize>,
    is_unique: bool,
}

fn within_max<'a>(
    count: usize,
    max: Option<usize>,
    unit: &str,
    start: usize,
) -> Decoded<'a, usize> {
    match max {
        Some(max) if count > max => {
            Err(Fault::at(start, format_args!("{count} {unit}, over the max of {max}")))
        }
        _ => Ok(count),
    }
}

impl<'a> Decoder<'a> {
    /// Reads a count. That of `rest` is the bytes left.
    pub(super) fn count(&mut self, len: Len, max: Option<usize>, unit: &str) -> Decoded<'a, usize> {
        let start = self.position;
        let count = match len {
            Len::Rest => self.remaining() as i128,
            Len::I16 | Len::I32 => self.signed(len.width())?,
            _ => self.unsigned(len.width())? as i128,
        };
        let negative = |_| Fault::at(start, format_args!("negative length {count}"));
        within_max(count.try_into().map_err(negative)?, max, unit, start)
    }

    pub(super) fn text(&mut self, len: Len, max: Option<usize>) -> Decoded<'a> {
        let start = self.position;
        let count = self.count(len, max, "bytes")?;
        let text = str::from_utf8(self.take(count, start)?);
        Ok(Value::Text(len, text.map_err(|_| Fault::at(start, "invalid UTF-8"))?))
    }

    pub(super) fn tuple(&mut self, types: impl IntoIterator<Item = &'a Type>) -> Decoded<'a> {
        let mut items = Vec::new();
        for (index, ty) in types.into_iter().enumerate() {
            items.push(self.node(ty).map_err(|fault| fault.inside(Step::Item(index)))?);
        }
        items.shrink_to_fit();
        Ok(Value::List(Len::Rest, items))
    }

    pub(super) fn array(&mut self, item: &'a Type, count: usize) -> Decoded<'a> {
        if *item == Type::U8 {
            return Ok(Value::Bytes(Len::Rest, self.take(count, self.position)?));
        }
        let size = self.codec.layouts.fixed_len(item).unwrap_or(0);
        self.require(size.saturating_mul(count), self.position)?;
        self.tuple(std::iter::repeat_n(item, count))
    }

    pub(super) fn list(
        &mut self,
        item: &'a Type,
        kind: ListKind,
        len: Len,
        max: Option<usize>,
    ) -> Decoded<'a> {
        let is_unique = kind == ListKind::Set;
        if *item != Type::U8 || is_unique {
            return self.collection(Items { item, value: None, len, max, is_unique });
        }
        let start = self.position;
        let count = self.count(len, max, "items")?;
        self.deeper(|this| Ok(Value::Bytes(len, this.take(count, start)?)))
    }

    pub(super) fn map(
        &mut self,
        key: &'a Type,
        value: &'a Type,
        len: Len,
        max: Option<usize>,
    ) -> Decoded<'a> {
        self.collection(Items { item: key, value: Some(value), len, max, is_unique: true })
    }

    fn collection(&mut self, items: Items<'a>) -> Decoded<'a> {
        let start = self.position;
        let count = self.item_count(items)?;
        let nodes = self.deeper(|this| this.items(items, count))?;
        within_max(nodes.len(), items.max, "items", start)?;
        Ok(if items.is_unique { Value::Unordered } else { Value::List }(items.len, nodes))
    }

    /// Refuses at once what cannot be there. `None` is for `rest` items of no fixed size.
    fn item_count(&mut self, items: Items<'a>) -> Decoded<'a, Option<usize>> {
        let (start, layouts) = (self.position, &self.codec.layouts);
        let value_size = items.value.map_or(Some(0), |value| layouts.fixed_len(value));
        let sizes = layouts.fixed_len(items.item).zip(value_size);
        let size = sizes.map_or(0, |(item, value)| item.saturating_add(value));
        let count = match (items.len, size) {
            (Len::Rest, 0) => return Ok(None),
            (Len::Rest, _) => {
                within_max(self.remaining().div_ceil(size), items.max, "items", start)?
            }
            (len, _) => self.count(len, items.max, "items")?,
        };
        self.require(count.saturating_mul(size), start)?;
        Ok(Some(count))
    }

    fn items(&mut self, items: Items<'a>, count: Option<usize>) -> Decoded<'a, Vec<Node<'a>>> {
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        while match count {
            Some(count) => nodes.len() < count,
            None => self.remaining() > 0 && items.max.is_none_or(|max| nodes.len() <= max),
        } {
            let (start, step) = (self.position, Step::Item(nodes.len()));
            let node = match items.value {
                Some(value) => self.spanned(|this| this.tuple([items.item, value])),
                None => self.node(items.item),
            };
            let node = node.map_err(|fault| fault.inside(step))?;
            if self.position == start {
                if count.is_none() {
                    break;
                }
                self.charge_empty_item()?;
            }
            if items.is_unique {
                note_unique(&node, items, start, &mut seen).map_err(|fault| fault.inside(step))?;
            }
            nodes.push(node);
        }
        nodes.shrink_to_fit();
        Ok(nodes)
    }

    fn charge_empty_item(&mut self) -> Decoded<'a, ()> {
        self.empty_items += 1;
        if self.empty_items <= MAX_EMPTY_ITEMS {
            return Ok(());
        }
        let limit = Limits::DEFAULT_MAX_MEMORY;
        let reason = format!("the message needs more than the memory limit of {limit} bytes");
        Err(Fault::at(self.position, reason))
    }
}

fn note_unique<'a>(
    node: &Node<'_>,
    items: Items<'_>,
    start: usize,
    seen: &mut HashSet<Vec<u8>>,
) -> Decoded<'a, ()> {
    let (key, what) = match (&node.value, items.value) {
        (Value::List(_, entry), Some(_)) => (&entry[0], "key"),
        _ => (node, "item"),
    };
    if seen.insert(key.identity()) {
        return Ok(());
    }
    Err(Fault::at(start, format_args!("repeats an earlier {what}")))
}
