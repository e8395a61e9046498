//! Reads the XML of `BaseMsg` code generators, in any of their spellings.

use std::collections::HashMap;

use roxmltree::Node;

use super::declare::{Body, Declaration, Field, FieldType, Member, Spelling};
use super::element::{Reader, attribute, elements, ensure_leaf, quoted_tag, required, tag};
use super::literal;
use super::report::{Place, Quoted};

pub fn read<'a>(reader: &mut Reader<'a, '_>, root: Node) -> Vec<Declaration<'a>> {
    elements(root).filter_map(|node| reader.declaration(node)).collect()
}

impl<'a> Reader<'a, '_> {
    fn declaration(&mut self, node: Node) -> Option<Declaration<'a>> {
        let place = self.tree.place(node);
        let body = match tag(node).as_str() {
            "enum" => Body::Enum(self.members(node)),
            "data" => Body::Data(self.fields(node)),
            "message" => Body::Message(self.accept(node, message_id(node)), self.fields(node)),
            _ => {
                let cause = format!("{} is not `enum`, `data` or `message`", quoted_tag(node));
                self.report.fault(place, cause);
                return None;
            }
        };
        self.warn_of_misspelt_namespace(node);
        Some(Declaration { place, name: self.accept(node, full_name(node))?, body })
    }

    /// Unknown attributes are ignored and `namespace` is optional, so a typo in it would go unseen.
    fn warn_of_misspelt_namespace(&mut self, node: Node) {
        let is_near = |name: &&str| {
            name.len() < 12
                && matches!(strsim::osa_distance(&name.to_ascii_lowercase(), "namespace"), 1 | 2)
        };
        for name in node.attributes().map(|found| found.name()).filter(is_near) {
            let warning = format!("{} is ignored: did you mean `namespace`?", Quoted(name));
            self.report.warn(self.tree.place(node), warning);
        }
    }

    fn fields(&mut self, owner: Node) -> Vec<Field<'a>> {
        let children = self.named_children(owner, field_name).into_iter();
        let read = |(node, name)| self.accept(node, field(node, name, self.tree.place(node)));
        children.filter_map(read).collect()
    }

    fn members(&mut self, owner: Node) -> Vec<Member<'a>> {
        let (mut members, mut numbers) = (Vec::new(), HashMap::new());
        let mut next = Some(0);
        for (node, name) in self.named_children(owner, field_name) {
            let text: String =
                node.children().filter(Node::is_text).filter_map(|text| text.text()).collect();
            let number = match text.trim() {
                "" => next.ok_or_else(|| format!("the number of `{name}` does not fit in an int")),
                text => numbers.get(text).map_or_else(|| literal::int(text), |&number| Ok(number)),
            };
            let Some(number) = self.accept(node, number) else { continue };
            next = number.checked_add(1);
            numbers.insert(name, number);
            members.push(Member { place: self.tree.place(node), name: name.into(), number });
        }
        members
    }
}

fn full_name(node: Node) -> Result<String, String> {
    let name = literal::identifier(required(node, "name")?)?;
    Ok(match attribute(node, &["namespace"])? {
        Some(namespace) => format!("{}.{name}", literal::namespace(namespace)?),
        None => name.into(),
    })
}

fn message_id(node: Node) -> Result<i32, String> {
    if let Some(body) = attribute(node, &["datatype"])? {
        let body = Quoted(body);
        return Err(format!("`datatype` makes {body} a protobuf body, which is another format"));
    }
    literal::int(required(node, "id")?).map_err(|cause| format!("the id {cause}"))
}

fn field_name<'n>(node: Node<'n, 'n>) -> Result<&'n str, String> {
    if tag(node) != "field" {
        return Err(format!("{} stands where only `field` may", quoted_tag(node)));
    }
    ensure_leaf(node)?;
    literal::identifier(required(node, "name")?)
}

fn field<'a>(node: Node, name: &str, place: Place<'a>) -> Result<Field<'a>, String> {
    let optional = |names| attribute(node, names).map(|value| value.map(String::from));
    let spelling = Spelling {
        ty: required(node, "type")?.into(),
        item: optional(&["data", "T"])?,
        key: optional(&["TKey"])?,
        value: optional(&["TValue"])?,
    };
    Ok(Field { place, name: name.into(), ty: FieldType::Spelled(spelling) })
}
