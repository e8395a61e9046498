//! Expressions for the values of `default` fields.

use std::net::IpAddr;

use super::File;
use super::delta::state_format;
use super::syntax::{construct, new_tuple};
use crate::codec::{Data, Node, Value};
use crate::generate::csharp::protocol::{Decl, Scalar, Ty, Wrapper, is_csharp_enum};
use crate::generate::text::{comma_separated, quoted};
use crate::model::{ListKind, Rotation};

/// The length of a `TimeSpan`'s tick.
const NANOSECONDS_PER_TICK: u128 = 100;

impl File<'_> {
    /// Returns an expression for `node`, which was decoded as `ty`.
    pub(super) fn literal(&mut self, ty: &Ty, node: &Node) -> String {
        if let (Ty::Wrapped(Wrapper::Single, inner), Value::Items(items)) = (ty, &node.value) {
            return self.literal(inner, &items[0]);
        }
        if let Ty::Wrapped(_, inner) = ty {
            return self.literal(inner, node);
        }
        let (name, inside) = (self.type_name(ty), ty.children());
        let is_wide = self.protocol.memory(ty) > 8;
        match &node.value {
            Value::Bool(value) => value.to_string(),
            Value::Char(value) => format!("new {name}({:#x})", u32::from(*value)),
            Value::Signed(value) if is_wide => {
                format!("new {name}({}, {})", value >> 64, *value as u64)
            }
            Value::Unsigned(value) if is_wide => {
                format!("new {name}({}, {})", value >> 64, *value as u64)
            }
            Value::Signed(value) => value.to_string(),
            Value::Unsigned(value) => value.to_string(),
            Value::F32(value) => single(*value),
            Value::F64(value) => double(*value),
            Value::Rotation { xyzw, .. } if matches!(ty, Ty::SmallestThree(Rotation::Array)) => {
                construct(&name, &comma_separated(xyzw.map(single)))
            }
            Value::Rotation { xyzw, .. } => {
                format!("new {name}({})", comma_separated(xyzw.map(single)))
            }
            Value::Text(text) => quoted(text),
            Value::Bytes(bytes) => {
                self.collection(ty, &Vec::from_iter(bytes.iter().map(u8::to_string)))
            }
            Value::Items(items) => self.items_literal(ty, items),
            Value::Option(some) => {
                let some = some.as_ref().map(|some| self.literal(inside[0], some));
                self.option_literal(ty, some)
            }
            Value::Result(Ok(value)) => format!("{name}.Ok({})", self.literal(inside[0], value)),
            Value::Result(Err(error)) => format!("{name}.Err({})", self.literal(inside[1], error)),
            Value::Duration(duration) => {
                match i64::try_from(duration.as_nanos() / NANOSECONDS_PER_TICK) {
                    Ok(ticks) => format!("new {name}({ticks})"),
                    Err(_) => format!("{name}.MaxValue"),
                }
            }
            Value::IpAddr(address) => ip_address(*address),
            Value::SocketAddr(address) => {
                format!("new {name}({}, {})", ip_address(address.ip()), address.port())
            }
            Value::Uuid(uuid) => format!("new {name}(\"{uuid}\")"),
            Value::Delta(bytes) => {
                let Ty::Delta(_, state) = ty else { unreachable!("only a delta decodes as one") };
                format!("new {name}({}, {})", byte_array(bytes), state_format(*state))
            }
            Value::Data(data) => self.data_literal(&name, &self.protocol[data.def.id], data),
        }
    }

    /// Returns `Some` of an expression, or `None`.
    pub(super) fn option_literal(&mut self, option: &Ty, some: Option<String>) -> String {
        if let Ty::Optional(_) = option {
            return format!("new {}({})", self.type_name(option), some.unwrap_or_default());
        }
        some.unwrap_or("null".into())
    }

    fn items_literal(&mut self, ty: &Ty, items: &[Node]) -> String {
        if let Ty::Tuple(types) = ty {
            let values: Vec<_> =
                types.iter().zip(items).map(|(ty, item)| self.literal(ty, item)).collect();
            return new_tuple(&self.type_names(types), &values);
        }
        if let Ty::Vector(vector) = ty {
            let components = items.iter().map(|item| self.literal(&Ty::Scalar(vector.item), item));
            let components = comma_separated(components);
            return format!("new {}({components})", self.type_name(ty));
        }
        let inside = ty.children();
        let values = items.iter().map(|item| match inside[..] {
            [item_type] => self.literal(item_type, item),
            _ => {
                let entry = inside.iter().zip(item.children());
                format!(
                    "{{ {} }}",
                    comma_separated(entry.map(|(ty, (_, part))| self.literal(ty, part)))
                )
            }
        });
        let values: Vec<_> = values.collect();
        self.collection(ty, &values)
    }

    /// Returns a new list, array, set or map with these items. For `()`, it is the empty struct.
    pub(super) fn collection(&mut self, ty: &Ty, items: &[String]) -> String {
        if let (Ty::List(ListKind::Array, item, _) | Ty::Array(item, _), []) = (ty, items) {
            return self.new_array(item, 0);
        }
        let (name, values) = (self.type_name(ty), items.join(", "));
        match ty.key().and_then(|key| self.comparer(key)) {
            Some(comparer) if items.is_empty() => format!("new {name}({comparer})"),
            Some(comparer) => format!("new {name}({comparer}) {{ {values} }}"),
            None => construct(&name, &values),
        }
    }

    /// Returns a new array. In an array of arrays the count goes first: `new int[3][]`.
    pub(super) fn new_array(&mut self, item: &Ty, count: usize) -> String {
        let name = self.type_name(item);
        let (element, ranks) = name.split_at(name.trim_end_matches("[]").len());
        format!("new {element}[{count}]{ranks}")
    }

    fn data_literal(&mut self, name: &str, decl: &Decl, data: &Data) -> String {
        if let (Some(tag), Some(unknown)) =
            (data.tag.filter(|tag| tag.index.is_none()), &decl.unknown)
        {
            return match (is_csharp_enum(decl.def), data.keeps_left_over()) {
                (true, _) => format!("({name})({})", tag.value),
                (_, false) => format!("{name}.{}({})", unknown.create, tag.value),
                (_, true) => {
                    format!(
                        "{name}.{}({}, {})",
                        unknown.create,
                        tag.value,
                        byte_array(&data.left_over)
                    )
                }
            };
        }
        let variant = &decl.variants[data.tag.and_then(|tag| tag.index).unwrap_or(0)];
        if is_csharp_enum(decl.def) {
            return format!("{name}.{}", variant.names.member);
        }
        let values = variant.fields.iter().zip(&data.fields).map(|(field, value)| {
            let value = self.literal(&field.ty, value);
            if decl.tag.is_some() { value } else { format!("{} = {value}", field.name) }
        });
        let values = comma_separated(values);
        match decl.tag {
            Some(_) => format!("{name}.{}({values})", variant.names.create),
            None => construct(name, &values),
        }
    }
}

pub(super) fn byte_array(bytes: &[u8]) -> String {
    format!("new byte[] {{ {} }}", comma_separated(bytes.iter().map(u8::to_string)))
}

fn ip_address(address: IpAddr) -> String {
    format!("{}.Parse(\"{address}\")", Scalar::IpAddr.name())
}

// No literal keeps the bits of a NaN, and compilers differ on -0 and on subnormal numbers. So
// those are spelled as their bits.

pub(super) fn single(value: f32) -> String {
    if value.is_normal() || value.to_bits() == 0 {
        return format!("{value:?}f");
    }
    format!("global::System.BitConverter.Int32BitsToSingle({})", value.to_bits() as i32)
}

pub(super) fn double(value: f64) -> String {
    if value.is_normal() || value.to_bits() == 0 {
        return format!("{value:?}");
    }
    format!("global::System.BitConverter.Int64BitsToDouble({})", value.to_bits() as i64)
}
