//! Reads `PDL.xml`, the format of the `PacketGenerator` in Rookiss's game server course.
//!
//! A packet's id is its position, and a field's type is its element's name. A `list` declares its
//! item in place, so this module makes up a named type for each.
//!
//! The original generator silently skips an element that it does not know, while many projects have
//! extended theirs. Only the user knows which applies, so such an element is a fault.

use std::collections::{HashMap, HashSet};

use netmsg::schema::model::{Len, ListKind, Type};
use roxmltree::Node;

use super::declare::{Body, Declaration, Field, FieldType};
use super::element::{Reader, elements, ensure_leaf, quoted_tag, required, tag};
use super::literal;

/// The most lists inside one another. Each costs a level of recursion.
const MAX_LIST_DEPTH: usize = 16;

pub fn read<'a>(reader: &mut Reader<'a, '_>, root: Node) -> Vec<Declaration<'a>> {
    let named = |node| Some((node, reader.accept(node, packet_name(node))?));
    let packets: Vec<_> = elements(root).filter_map(named).collect();
    let taken = packets.iter().map(|(_, name)| name.to_string()).collect();
    let mut pdl = Pdl { reader, declarations: Vec::new(), items: HashMap::new(), taken };
    for (id, (node, name)) in (1..).zip(packets) {
        pdl.warn_of_empty_tag(node);
        let body = Body::Message(Some(id), pdl.fields(node, name, 0));
        pdl.declare(node, name.into(), body);
    }
    pdl.declarations
}

struct Pdl<'a, 'r, 'p> {
    reader: &'p mut Reader<'a, 'r>,
    declarations: Vec<Declaration<'a>>,
    /// The type that was declared for each list, by a text of the list's name and fields.
    items: HashMap<String, String>,
    /// The names of all packets, and of the item types so far.
    taken: HashSet<String>,
}

impl<'a> Pdl<'a, '_, '_> {
    fn declare(&mut self, node: Node, name: String, body: Body<'a>) {
        self.declarations.push(Declaration { place: self.reader.tree.place(node), name, body });
    }

    /// After `<packet/>` the original generator reads one element too many.
    fn warn_of_empty_tag(&mut self, node: Node) {
        let is_empty_tag = node.document().input_text()[node.range()].ends_with("/>");
        if is_empty_tag && node.next_sibling_element().is_some() {
            let warning = "the usual generator skips the packet after one that ends in `/>`, and \
                netmsg does not: compare the ids with `PacketID` in GenPackets.cs";
            self.reader.report.warn(self.reader.tree.place(node), warning);
        }
    }

    /// The fields of a packet or list that lies in `depth` lists of the packet named `packet`.
    fn fields(&mut self, owner: Node, packet: &str, depth: usize) -> Vec<Field<'a>> {
        let children = self.reader.named_children(owner, name);
        let read = |(node, name): (Node, &str)| {
            let ty = match tag(node).as_str() {
                "list" => self.list(node, name, packet, depth),
                _ => scalar(node),
            };
            let ty = FieldType::Known(self.reader.accept(node, ty)?);
            Some(Field { place: self.reader.tree.place(node), name: name.into(), ty })
        };
        children.into_iter().filter_map(read).collect()
    }

    fn list(&mut self, node: Node, name: &str, packet: &str, depth: usize) -> Result<Type, String> {
        if depth == MAX_LIST_DEPTH {
            return Err(format!("lists nest more than {MAX_LIST_DEPTH} deep"));
        }
        let fields = self.fields(node, packet, depth + 1);
        let wanted = capitalized(name);
        let signature =
            format!("{wanted} {:?}", Vec::from_iter(fields.iter().map(|it| (&it.name, &it.ty))));
        let item = self.items.get(&signature).cloned().unwrap_or_else(|| {
            let item = self.item_name(&wanted, packet);
            self.declare(node, item.clone(), Body::Data(fields));
            self.items.insert(signature, item.clone());
            item
        });
        let item = Type::Named(item).into();
        Ok(Type::List { item, kind: ListKind::List, len: Len::U16, max: None })
    }

    /// In the old C# an item is a class inside its packet, so different items may share a name.
    /// Here the later ones take their packet's name too: `Ship`, and then `S_Wrecks_Ship`.
    fn item_name(&mut self, wanted: &str, packet: &str) -> String {
        let qualified = format!("{packet}_{wanted}");
        let numbered = (self.taken.len()..).map(|number| format!("{qualified}{number}"));
        let mut candidates = [wanted.into(), qualified.clone()].into_iter().chain(numbered);
        candidates.find(|name| self.taken.insert(name.clone())).expect("the numbers do not end")
    }
}

fn name<'n>(node: Node<'n, 'n>) -> Result<&'n str, String> {
    literal::identifier(required(node, "name")?)
}

fn packet_name<'n>(node: Node<'n, 'n>) -> Result<&'n str, String> {
    if tag(node) != "packet" {
        return Err(format!(
            "{} is not `packet`. The usual generator skips it and gives it no id, so to keep the \
             later ids, remove it or move it to the end",
            quoted_tag(node)
        ));
    }
    name(node)
}

fn scalar(node: Node) -> Result<Type, String> {
    let ty = match tag(node).as_str() {
        "bool" => Type::Bool,
        "byte" => Type::U8,
        "sbyte" => Type::I8,
        "short" => Type::I16,
        "ushort" => Type::U16,
        "int" => Type::I32,
        "long" => Type::I64,
        "float" => Type::F32,
        "double" => Type::F64,
        "string" => Type::String { len: Len::U16, max: None, utf16: true },
        _ => {
            return Err(format!(
                "unknown type {}: it is not bool, byte, sbyte, short, ushort, int, long, float, \
                 double, string or list. The usual generator sends nothing for it, so remove it. If \
                 yours does send it, then add the field to the Rust",
                quoted_tag(node)
            ));
        }
    };
    ensure_leaf(node).map(|()| ty)
}

fn capitalized(name: &str) -> String {
    let mut chars = name.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
