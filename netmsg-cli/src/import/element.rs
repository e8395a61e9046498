//! Reads XML elements and attributes in any letter case, and reports faults at their line.

use std::collections::HashMap;

use roxmltree::Node;

use super::document::Tree;
use super::report::{Quoted, Report};

/// One file's XML, and the report that takes its faults.
pub struct Reader<'a, 'r> {
    pub tree: &'r Tree<'a>,
    pub report: &'r mut Report<'a>,
}

impl Reader<'_, '_> {
    /// Returns the value, or reports the fault at this element and returns `None`.
    pub fn accept<T>(&mut self, node: Node, result: Result<T, String>) -> Option<T> {
        self.report.accept(self.tree.place(node), result)
    }

    /// The elements inside `owner`, each with the name that `name_of` reads. A repeat is a fault.
    pub fn named_children<'n>(
        &mut self,
        owner: Node<'n, 'n>,
        name_of: fn(Node<'n, 'n>) -> Result<&'n str, String>,
    ) -> Vec<(Node<'n, 'n>, &'n str)> {
        let mut lines = HashMap::new();
        let named = |node| {
            let line = self.tree.place(node).line;
            let distinct = name_of(node).and_then(|name| match lines.insert(name, line) {
                Some(first) => Err(format!("the field `{name}` is on line {first} already")),
                None => Ok((node, name)),
            });
            self.accept(node, distinct)
        };
        elements(owner).filter_map(named).collect()
    }
}

pub fn elements<'n>(parent: Node<'n, 'n>) -> impl Iterator<Item = Node<'n, 'n>> {
    parent.children().filter(Node::is_element)
}

/// The element's name in lower case.
pub fn tag(node: Node) -> String {
    node.tag_name().name().to_ascii_lowercase()
}

pub fn quoted_tag<'n>(node: Node<'n, 'n>) -> Quoted<'n> {
    Quoted(node.tag_name().name())
}

/// The value of the attribute that has any of these names. An empty value counts as none.
pub fn attribute<'n>(node: Node<'n, 'n>, names: &[&str]) -> Result<Option<&'n str>, String> {
    let mut found = node
        .attributes()
        .filter(|found| names.iter().any(|name| found.name().eq_ignore_ascii_case(name)))
        .map(|found| (found.name(), found.value().trim()))
        .filter(|(_, value)| !value.is_empty());
    let Some((name, value)) = found.next() else { return Ok(None) };
    match found.find(|(_, other)| *other != value) {
        Some((other, _)) => Err(format!("`{name}` and `{other}` disagree: keep one")),
        None => Ok(Some(value)),
    }
}

pub fn required<'n>(node: Node<'n, 'n>, name: &str) -> Result<&'n str, String> {
    attribute(node, &[name])?.ok_or_else(|| format!("this {} has no `{name}`", tag(node)))
}

/// Checks that a field's element holds no other element.
pub fn ensure_leaf(node: Node) -> Result<(), String> {
    match elements(node).next() {
        Some(inner) => {
            Err(format!("this field holds {}, and a field holds no element", quoted_tag(inner)))
        }
        None => Ok(()),
    }
}
