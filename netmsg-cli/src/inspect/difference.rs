//! Where a body and its value's bytes part.

use super::codec::{Fault, Node, Path, Value};
use super::counted;

/// The first field of `message` that would not be written as it stands in `body`.
pub(super) fn first_difference<'a>(message: &Node<'a>, body: &[u8]) -> Option<Fault<'a>> {
    let read = |node: &Node<'_>| node.span.clone().map_or(&[][..], |span| &body[span]);
    let differs = |node: &Node<'_>| node.encode() != read(node);
    if !differs(message) {
        return None;
    }
    let (mut node, mut path, mut offset) = (message, Path::default(), 0);
    // An option's flag comes before its value, and the spans in a default are not the body's.
    let has_odd_flag =
        |node: &Node<'_>| matches!(node.value, Value::Option(_)) && read(node)[0] > 1;
    'descend: while node.span.is_some() && !has_odd_flag(node) {
        let mut end = node.span.as_ref().map_or(offset, |span| span.end);
        for (step, child) in node.children() {
            if differs(child) {
                path.0.extend(step);
                (node, offset) = (child, child.span.as_ref().map_or(end, |span| span.start));
                continue 'descend;
            }
            end = child.span.as_ref().map_or(end, |span| span.end);
        }
        break;
    }
    Some(match (&node.span, &node.value) {
        (None, _) => Fault::new(path, offset, "is absent, and netmsg would write its default"),
        (Some(span), Value::Data(data)) => {
            let reason = counted(data.left_over, "byte") + " left over in `sized` data";
            Fault::new(path, span.end - data.left_over, reason)
        }
        (Some(_), _) => {
            let (sent, written) = (read(node)[0], node.encode()[0]);
            Fault::new(path, offset, format!("is {sent:02x}, and netmsg would write {written:02x}"))
        }
    })
}
