//! Prints a message as a tree of fields, for a person to read.

#![deny(clippy::wildcard_enum_match_arm)]

use std::io::{self, Write};
use std::ops::Range;

use super::hex_text::spaced;
use super::json::non_finite;
use super::reading::FollowedDelta;
use crate::codec::{Data, Node, Step, Value};
use crate::model::{Len, Type};
use crate::terminal::Plain;
use crate::words::counted;

const BYTES_PER_ROW: usize = 8;

/// The most numbers that share a line.
const MAX_INLINE_ITEMS: usize = 16;

pub(super) struct Tree<'a> {
    pub(super) out: &'a mut dyn Write,
    pub(super) body: &'a [u8],
    /// The deltas in the body, in order.
    pub(super) deltas: &'a [FollowedDelta<'a>],
    /// Whether each line starts with the offset and the bytes of its value.
    pub(super) shows_bytes: bool,
}

impl Tree<'_> {
    pub(super) fn message(&mut self, node: &Node<'_>) -> io::Result<()> {
        let has_no_bytes_of_its_own = matches!(&node.value, Value::Data(data) if data.tag.is_none() && data.def.sized.is_none());
        if has_no_bytes_of_its_own {
            return self.children(node, 1, true);
        }
        self.node("", node, 1, true)
    }

    /// Prints a line for bytes of the body that belong to no field.
    pub(super) fn raw(&mut self, label: &str, span: Range<usize>, depth: usize) -> io::Result<()> {
        let text = match (self.shows_bytes, &self.body[span.clone()]) {
            (_, []) => return Ok(()),
            (true, bytes) => format!("{label}: {}", counted(bytes.len(), "byte")),
            (false, bytes) => format!("{label}: {}", byte_list(bytes)),
        };
        self.line(&text, span, depth)
    }

    /// `is_sent` is false for a value that is not in the body: a default, or the state of a delta.
    fn node(
        &mut self,
        label: &str,
        node: &Node<'_>,
        depth: usize,
        is_sent: bool,
    ) -> io::Result<()> {
        let remark = if is_sent && node.span.is_none() { " (absent: the default)" } else { "" };
        let span = node.span.clone().filter(|_| is_sent);
        let (shown, variants) = unwrap_variants(node);
        let inline = self.inline(shown);
        let first_child = shown.children().find_map(|(_, child)| child.span.clone());
        let left_over = skipped_len(shown);
        let own = span.clone().map_or(0..0, |span| match (&inline, first_child) {
            (None, Some(child)) => span.start..child.start,
            _ => span.start..span.end - left_over,
        });
        let text = inline.clone().unwrap_or_else(|| summary(shown));
        let open: String = variants.iter().map(|name| format!("{name}(")).collect();
        let close = ")".repeat(variants.len());
        self.line(&format!("{label}{open}{text}{close}{remark}"), own, depth)?;
        if inline.is_none() {
            self.children(shown, depth + 1, span.is_some())?;
        }
        if span.is_some() {
            self.state_after(shown, depth + 1)?;
        }
        span.map_or(Ok(()), |span| self.raw("left over", span.end - left_over..span.end, depth + 1))
    }

    /// If `node` is a delta, prints the resulting state.
    fn state_after(&mut self, node: &Node<'_>, depth: usize) -> io::Result<()> {
        let (Value::Delta(_), Some(span)) = (&node.value, &node.span) else { return Ok(()) };
        let found = self.deltas.binary_search_by_key(&span.start, |delta| delta.offset);
        let Ok(FollowedDelta { sequence, baseline, state, .. }) = found.map(|at| &self.deltas[at])
        else {
            return Ok(());
        };
        let label = match baseline {
            Some(baseline) => format!("state {sequence}, changed from {baseline}: "),
            None => format!("state {sequence}, sent whole: "),
        };
        match state {
            Some(state) => self.node(&label, state, depth, false),
            None => self.line(&format!("{label}unknown without its baseline"), 0..0, depth),
        }
    }

    fn children(&mut self, node: &Node<'_>, depth: usize, is_sent: bool) -> io::Result<()> {
        for (step, child) in node.children() {
            if let (Some(Type::Map { .. }), Value::Items(entry)) = (node.ty, &child.value) {
                self.entry(&entry[0], &entry[1], depth, is_sent)?;
                continue;
            }
            let label = match step {
                Some(Step::Field { name, .. }) => format!("{}: ", Plain(name)),
                Some(Step::Part(index) | Step::Item(index)) => format!("[{index}]: "),
                None => String::new(),
            };
            self.node(&label, child, depth, is_sent)?;
        }
        Ok(())
    }

    /// A key that fits on a line is its value's label. With `shows_bytes`, its bytes need a line of their own.
    fn entry(
        &mut self,
        key: &Node<'_>,
        value: &Node<'_>,
        depth: usize,
        is_sent: bool,
    ) -> io::Result<()> {
        let label =
            self.inline(key).or_else(|| key.children().next().is_none().then(|| summary(key)));
        if let Some(label) = label.filter(|_| !(self.shows_bytes && is_sent)) {
            return self.node(&format!("{label}: "), value, depth, is_sent);
        }
        self.node("key: ", key, depth, is_sent)?;
        self.node("value: ", value, depth, is_sent)
    }

    /// The one-line text of a short list or tuple of simple values. With `shows_bytes`, each item
    /// needs a line of its own.
    fn inline(&self, node: &Node<'_>) -> Option<String> {
        let Value::Items(items) = &node.value else { return None };
        let is_simple =
            |item: &Node<'_>| item.children().next().is_none() && skipped_len(item) == 0;
        let fits = items.is_empty() || !self.shows_bytes && items.len() <= MAX_INLINE_ITEMS;
        (fits && !is_unordered(node) && items.iter().all(is_simple)).then(|| {
            let texts: Vec<_> = items.iter().map(summary).collect();
            let (open, close) = if has_count(node) { ('[', ']') } else { ('(', ')') };
            format!("{open}{}{close}", texts.join(", "))
        })
    }

    fn line(&mut self, text: &str, span: Range<usize>, depth: usize) -> io::Result<()> {
        let indent = "  ".repeat(depth);
        if !self.shows_bytes {
            return writeln!(self.out, "{indent}{text}");
        }
        let rows = self.body[span.clone()].chunks(BYTES_PER_ROW).zip(span.step_by(BYTES_PER_ROW));
        let mut rows = rows.map(|(bytes, offset)| format!("{offset:>6}  {}", spaced(bytes)));
        let width = 7 + 3 * BYTES_PER_ROW;
        writeln!(self.out, "{:width$}{indent}{text}", rows.next().unwrap_or_default())?;
        rows.try_for_each(|row| writeln!(self.out, "{row}"))
    }
}

/// The value inside any `Some`, `Ok` and `Err`, and the names of those, outermost first.
fn unwrap_variants<'n, 'p>(mut node: &'n Node<'p>) -> (&'n Node<'p>, Vec<&'static str>) {
    let mut names = Vec::new();
    while let Value::Option(Some(inner)) | Value::Result(Ok(inner) | Err(inner)) = &node.value {
        names.push(variant_name(&node.value));
        node = inner;
    }
    (node, names)
}

fn variant_name(value: &Value<'_>) -> &'static str {
    let Value::Result(result) = value else { return "Some" };
    if result.is_ok() { "Ok" } else { "Err" }
}

/// Whether a count comes before a node's items. Those without one are shown in parentheses.
fn has_count(node: &Node<'_>) -> bool {
    node.ty.and_then(Type::outer_count).is_some_and(|count| count.len != Len::Rest)
}

fn byte_list(bytes: &[u8]) -> String {
    format!("<{}>", spaced(bytes))
}

/// A value without its children.
fn summary(node: &Node<'_>) -> String {
    match &node.value {
        Value::Bool(value) => value.to_string(),
        Value::Char(value) => format!("{value:?}"),
        Value::Signed(value) => value.to_string(),
        Value::Unsigned(value) => value.to_string(),
        Value::F32(value) if value.is_finite() => format!("{value:?}"),
        Value::F32(value) => non_finite((*value).into(), value.to_bits().into(), 4),
        Value::F64(value) if value.is_finite() => format!("{value:?}"),
        Value::F64(value) => non_finite(*value, value.to_bits(), 8),
        Value::Rotation { xyzw: [x, y, z, w], .. } => format!("{:?}", (x, y, z, w)),
        Value::Text(text) => format!("{text:?}"),
        Value::Bytes(bytes) => byte_list(bytes),
        Value::Items(items) if items.is_empty() && !has_count(node) && !is_unordered(node) => {
            "()".into()
        }
        Value::Items(items) => counted(items.len(), "item"),
        Value::Option(None) => "None".into(),
        Value::Option(Some(_)) | Value::Result(_) => variant_name(&node.value).into(),
        Value::Duration(value) => format!("{value:?}"),
        Value::IpAddr(value) => value.to_string(),
        Value::SocketAddr(value) => value.to_string(),
        Value::Uuid(value) => value.to_string(),
        Value::Delta(bytes) => format!("a delta of {}", counted(bytes.len(), "byte")),
        Value::Data(data) => Plain(&data_name(data)).to_string(),
    }
}

fn is_unordered(node: &Node<'_>) -> bool {
    node.ty.is_some_and(Type::is_unordered)
}

/// How many bytes at the end of `sized` data are skipped.
fn skipped_len(node: &Node<'_>) -> usize {
    if let Value::Data(data) = &node.value { data.skipped().len() } else { 0 }
}

fn data_name(data: &Data<'_>) -> String {
    match data.tag {
        None => data.def.name.clone(),
        Some(tag) if tag.index.is_some() => tag.name.into(),
        Some(tag) if data.keeps_left_over() => {
            format!("{}({}, {})", tag.name, tag.value, byte_list(&data.left_over))
        }
        Some(tag) => format!("{}({})", tag.name, tag.value),
    }
}
