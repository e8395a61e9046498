//! What one file declares, in any of the generators' spellings. Types are still names here.

use std::collections::HashMap;

use roxmltree::Node;

use super::document::{Source, Tree};
use super::literal;
use super::report::{Place, Quoted, Report};

pub struct Declaration<'a> {
    pub place: Place<'a>,
    /// With its namespace: `Harbor.CrateData`.
    pub name: String,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    Enum(Vec<Member<'a>>),
    Data(Vec<Field<'a>>),
    /// The id is `None` where it had a fault.
    Message(Option<i32>, Vec<Field<'a>>),
}

pub struct Member<'a> {
    pub place: Place<'a>,
    pub name: String,
    pub number: i32,
}

pub struct Field<'a> {
    pub place: Place<'a>,
    pub name: String,
    pub ty: String,
    /// The item of an array or list, or the name of an enum.
    pub item: Option<String>,
    pub key: Option<String>,
    pub value: Option<String>,
}

/// Leaves out what has a fault, and gives `None` if that is the whole file.
pub fn read<'a>(source: &'a Source, report: &mut Report<'a>) -> Option<Vec<Declaration<'a>>> {
    let tree = source.parse().map_err(|(place, cause)| report.fault(place, cause)).ok()?;
    let root = tree.document.root_element();
    if !matches!(tag(root).as_str(), "messages" | "message") {
        let cause = format!("the root is {}, not `messages` or `message`", quoted_tag(root));
        report.fault(tree.place(root), cause);
        return None;
    }
    if elements(root).next().is_none() {
        report.warn(tree.place(root), "the file declares nothing");
    }
    let mut reader = Reader { tree: &tree, report };
    Some(elements(root).filter_map(|node| reader.declaration(node)).collect())
}

struct Reader<'a, 'r> {
    tree: &'r Tree<'a>,
    report: &'r mut Report<'a>,
}

impl<'a> Reader<'a, '_> {
    fn accept<T>(&mut self, node: Node, result: Result<T, String>) -> Option<T> {
        self.report.accept(self.tree.place(node), result)
    }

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

    /// Unknown attributes are ignored, and this is the one whose absence is no fault.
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

    /// The `field` elements of a declaration, with their names, which are distinct.
    fn named_children<'n>(&mut self, owner: Node<'n, 'n>) -> Vec<(Node<'n, 'n>, &'n str)> {
        let mut lines = HashMap::new();
        let named = |node| {
            let line = self.tree.place(node).line;
            let distinct = field_name(node).and_then(|name| match lines.insert(name, line) {
                Some(first) => Err(format!("the field `{name}` is on line {first} already")),
                None => Ok((node, name)),
            });
            self.accept(node, distinct)
        };
        elements(owner).filter_map(named).collect()
    }

    fn fields(&mut self, owner: Node) -> Vec<Field<'a>> {
        let children = self.named_children(owner).into_iter();
        let read = |(node, name)| self.accept(node, field(node, name, self.tree.place(node)));
        children.filter_map(read).collect()
    }

    fn members(&mut self, owner: Node) -> Vec<Member<'a>> {
        let (mut members, mut numbers) = (Vec::new(), HashMap::new());
        let mut next = Some(0);
        for (node, name) in self.named_children(owner) {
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

fn elements<'n>(parent: Node<'n, 'n>) -> impl Iterator<Item = Node<'n, 'n>> {
    parent.children().filter(Node::is_element)
}

fn tag(node: Node) -> String {
    node.tag_name().name().to_ascii_lowercase()
}

fn quoted_tag<'n>(node: Node<'n, 'n>) -> Quoted<'n> {
    Quoted(node.tag_name().name())
}

/// The value under any of these names, in any letter case. An empty one counts as none.
fn attribute<'n>(node: Node<'n, 'n>, names: &[&str]) -> Result<Option<&'n str>, String> {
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

fn required<'n>(node: Node<'n, 'n>, name: &str) -> Result<&'n str, String> {
    attribute(node, &[name])?.ok_or_else(|| format!("this {} has no `{name}`", tag(node)))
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
    if let Some(inner) = elements(node).next() {
        return Err(format!(
            "this field holds {}, and a field holds no element",
            quoted_tag(inner)
        ));
    }
    literal::identifier(required(node, "name")?)
}

fn field<'a>(node: Node, name: &str, place: Place<'a>) -> Result<Field<'a>, String> {
    let optional = |names| attribute(node, names).map(|value| value.map(String::from));
    Ok(Field {
        place,
        name: name.into(),
        ty: required(node, "type")?.into(),
        item: optional(&["data", "T"])?,
        key: optional(&["TKey"])?,
        value: optional(&["TValue"])?,
    })
}
