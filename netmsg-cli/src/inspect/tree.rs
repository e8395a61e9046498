//! A message as a tree of fields, for a person.

use std::io::{self, Write};
use std::ops::Range;

use netmsg::schema::model::Len;

use super::codec::{Data, Node, Step, Value};
use super::counted;
use super::json::non_finite;
use crate::terminal::Plain;

const BYTES_PER_ROW: usize = 8;

/// The most numbers that share a line.
const MAX_INLINE_ITEMS: usize = 16;

pub(super) struct Tree<'a> {
    pub(super) out: &'a mut dyn Write,
    pub(super) body: &'a [u8],
    /// Whether each line has the bytes that it stands for beside it.
    pub(super) shows_bytes: bool,
}

impl Tree<'_> {
    pub(super) fn message(&mut self, node: &Node<'_>) -> io::Result<()> {
        match &node.value {
            Value::Data(data) if data.tag.is_none() && !data.sized => self.children(node, 1, true),
            _ => self.node("", node, 1, true),
        }
    }

    /// A line for bytes of the body that are no field.
    pub(super) fn raw(&mut self, label: &str, span: Range<usize>, depth: usize) -> io::Result<()> {
        let text = match (self.shows_bytes, &self.body[span.clone()]) {
            (_, []) => return Ok(()),
            (true, bytes) => format!("{label}: {}", counted(bytes.len(), "byte")),
            (false, bytes) => format!("{label}: {}", byte_list(bytes)),
        };
        self.line(&text, span, depth)
    }

    /// `is_sent` is false inside a default value.
    fn node(
        &mut self,
        label: &str,
        node: &Node<'_>,
        depth: usize,
        is_sent: bool,
    ) -> io::Result<()> {
        let remark = if is_sent && node.span.is_none() { " (absent: the default)" } else { "" };
        let span = node.span.clone().filter(|_| is_sent);
        let (shown, somes) = unwrap_options(node);
        let inline = self.inline(shown);
        let first_child = shown.children().find_map(|(_, child)| child.span.clone());
        let left_over = match &shown.value {
            Value::Data(data) => data.left_over,
            _ => 0,
        };
        let own = span.clone().map_or(0..0, |span| match (&inline, first_child) {
            (None, Some(child)) => span.start..child.start,
            _ => span.start..span.end - left_over,
        });
        let text = inline.clone().unwrap_or_else(|| summary(&shown.value));
        let (open, close) = ("Some(".repeat(somes), ")".repeat(somes));
        self.line(&format!("{label}{open}{text}{close}{remark}"), own, depth)?;
        if inline.is_none() {
            self.children(shown, depth + 1, span.is_some())?;
        }
        span.map_or(Ok(()), |span| self.raw("left over", span.end - left_over..span.end, depth + 1))
    }

    fn children(&mut self, node: &Node<'_>, depth: usize, is_sent: bool) -> io::Result<()> {
        for (step, child) in node.children() {
            let label = match step {
                Some(Step::Field { name, .. }) => format!("{}: ", Plain(name)),
                Some(Step::Item(index)) => format!("[{index}]: "),
                None => String::new(),
            };
            self.node(&label, child, depth, is_sent)?;
        }
        Ok(())
    }

    /// A short list or tuple of plain values on one line, unless each is to be beside its bytes.
    fn inline(&self, node: &Node<'_>) -> Option<String> {
        let Value::List(len, items) = &node.value else { return None };
        let is_plain = |item: &Node<'_>| match &item.value {
            Value::Data(data) => data.fields.is_empty() && data.left_over == 0,
            _ => item.children().next().is_none(),
        };
        let fits = items.is_empty() || !self.shows_bytes && items.len() <= MAX_INLINE_ITEMS;
        (fits && items.iter().all(is_plain)).then(|| {
            let texts: Vec<_> = items.iter().map(|item| summary(&item.value)).collect();
            let (open, close) = if *len == Len::Rest { ('(', ')') } else { ('[', ']') };
            format!("{open}{}{close}", texts.join(", "))
        })
    }

    fn line(&mut self, text: &str, span: Range<usize>, depth: usize) -> io::Result<()> {
        let indent = "  ".repeat(depth);
        if !self.shows_bytes {
            return writeln!(self.out, "{indent}{text}");
        }
        let rows = self.body[span.clone()].chunks(BYTES_PER_ROW).zip(span.step_by(BYTES_PER_ROW));
        let mut rows = rows.map(|(bytes, offset)| format!("{offset:>6}  {}", spaced_hex(bytes)));
        let width = 7 + 3 * BYTES_PER_ROW;
        writeln!(self.out, "{:width$}{indent}{text}", rows.next().unwrap_or_default())?;
        rows.try_for_each(|row| writeln!(self.out, "{row}"))
    }
}

/// The value inside any `Some`s, and how many there were.
fn unwrap_options<'n, 'a>(mut node: &'n Node<'a>) -> (&'n Node<'a>, usize) {
    let mut somes = 0;
    while let Value::Option(Some(inner)) = &node.value {
        (node, somes) = (inner, somes + 1);
    }
    (node, somes)
}

fn spaced_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

fn byte_list(bytes: &[u8]) -> String {
    format!("<{}>", spaced_hex(bytes))
}

/// A value without its children.
fn summary(value: &Value<'_>) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Char(value) => format!("{value:?}"),
        Value::Signed { value, .. } => value.to_string(),
        Value::Unsigned { value, .. } => value.to_string(),
        Value::F32(value) if value.is_finite() => format!("{value:?}"),
        Value::F32(value) => non_finite((*value).into(), value.to_bits().into(), 4),
        Value::F64(value) if value.is_finite() => format!("{value:?}"),
        Value::F64(value) => non_finite(*value, value.to_bits(), 8),
        Value::Text(_, text) => format!("{text:?}"),
        Value::Bytes(_, bytes) => byte_list(bytes),
        Value::List(Len::Rest, items) if items.is_empty() => "()".into(),
        Value::List(_, items) | Value::Unordered(_, items) => counted(items.len(), "item"),
        Value::Option(_) => "None".into(),
        Value::Data(data) => Plain(&data_name(data)).to_string(),
    }
}

fn data_name(data: &Data<'_>) -> String {
    match &data.tag {
        None => data.name.into(),
        Some(tag) if tag.is_declared => tag.variant.into(),
        Some(tag) => format!("{}({})", tag.variant, tag.value),
    }
}
