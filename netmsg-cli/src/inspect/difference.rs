//! Finds the first field whose bytes differ from those that netmsg would write.

use super::hex_text::spaced;
use crate::codec::{Fault, Node, Path, Value};
use crate::words::counted;

/// The first field of `message` that netmsg would not write as it stands in `body`.
pub(super) fn first_difference<'p>(message: &Node<'p>, body: &[u8]) -> Option<Fault<'p>> {
    let differs = |node: &Node<'_>| node.encode() != sent(node, body);
    if !differs(message) {
        return None;
    }
    let (mut node, mut path, mut offset) = (message, Path::default(), 0);
    'descend: while let Some(span) = &node.span {
        if let Some(reason) = own_difference(node, body) {
            return Some(Fault::new(path, offset, reason));
        }
        let mut end = span.end;
        for (step, child) in node.children() {
            if differs(child) {
                path.0.extend(step);
                (node, offset) = (child, child.span.as_ref().map_or(end, |span| span.start));
                continue 'descend;
            }
            end = child.span.as_ref().map_or(end, |span| span.end);
        }
        let skipped = if let Value::Data(data) = &node.value { data.skipped().len() } else { 0 };
        let reason = counted(skipped, "byte") + " left over in `sized` data";
        return Some(Fault::new(path, span.end - skipped, reason));
    }
    Some(Fault::new(path, offset, "is absent, and netmsg would write its default"))
}

fn sent<'b>(node: &Node<'_>, body: &'b [u8]) -> &'b [u8] {
    node.span.clone().map_or(&[], |span| &body[span])
}

/// Compares the bytes that come before a node's children: a number, a string, a flag or a count.
fn own_difference(node: &Node<'_>, body: &[u8]) -> Option<String> {
    // A tag has only one spelling, and the count of `sized` data follows from its fields.
    if matches!(node.value, Value::Data(_)) {
        return None;
    }
    let (mut own_sent, encoded) = (sent(node, body), node.encode());
    let mut own_written = &encoded[..];
    for (_, child) in node.children() {
        own_sent = &own_sent[..own_sent.len() - sent(child, body).len()];
        own_written = &own_written[..own_written.len() - child.encode().len()];
    }
    if own_sent == own_written {
        return None;
    }
    // The text after a string's count is the same in both, and may be long.
    while let ([sent @ .., a], [written @ .., b]) = (own_sent, own_written)
        && a == b
        && !written.is_empty()
    {
        (own_sent, own_written) = (sent, written);
    }
    Some(format!("is {}, and netmsg would write {}", spaced(own_sent), spaced(own_written)))
}
