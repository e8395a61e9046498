//! Expressions for the values that `new` gives, and for defaults.

use netmsg::schema::model::ListKind;

use super::File;
use super::syntax::construct;
use crate::generate::csharp::protocol::{Decl, Field, Scalar, ScalarKind, Ty, Value};
use crate::generate::text::{comma_separated, quoted};

impl File<'_> {
    /// `None` where C#'s own default will do.
    pub(super) fn initial_of_field(&mut self, owner: &Decl, field: &Field) -> Option<String> {
        match &field.default {
            Some(value) if owner.initial.is_some_and(|initial| initial.has_defaults) => {
                Some(self.literal(&field.ty, value))
            }
            _ => self.initial(&field.ty),
        }
    }

    pub(super) fn zero(&mut self, ty: &Ty) -> String {
        format!("default({})", self.type_name(ty))
    }

    fn initial(&mut self, ty: &Ty) -> Option<String> {
        Some(match ty {
            Ty::Scalar(Scalar { name: "Quaternion", .. }) => {
                format!("new {}(0, 0, 0, 1)", self.type_name(ty))
            }
            Ty::Scalar(_) | Ty::Nullable(_) | Ty::Optional(_) => return None,
            Ty::Text(_) => quoted(""),
            Ty::List(..) | Ty::Map(..) => self.collection(ty, &[]),
            Ty::Array(item, count) => match self.initial(item).filter(|_| *count > 0) {
                Some(each) => {
                    format!("Netmsg.Wire.Filled<{}>({count}, () => {each})", self.type_name(item))
                }
                None => self.new_array(item, *count),
            },
            Ty::Tuple(items) => {
                let values: Vec<_> = items.iter().map(|item| self.initial(item)).collect();
                values.iter().find(|value| value.is_some())?;
                let values = values.into_iter().zip(items);
                let values = values.map(|(value, item)| value.unwrap_or_else(|| self.zero(item)));
                let values = comma_separated(values);
                format!("new {}({values})", self.type_name(ty))
            }
            Ty::Boxed(held) => return self.initial(held),
            Ty::Enum(at) => {
                // 0, as in hand-written code, unless that cannot be sent.
                let Decl { variants, unknown, .. } = &self.protocol.types[*at];
                if unknown.is_some() || variants.iter().any(|variant| variant.tag == 0) {
                    return None;
                }
                let first = variants.first()?;
                format!("{}.{}", self.type_name(ty), first.names.member)
            }
            Ty::Class(at) => {
                self.protocol.types[*at].initial?;
                construct(&self.type_name(ty), "")
            }
        })
    }

    pub(super) fn literal(&mut self, ty: &Ty, value: &Value) -> String {
        let (ty, name) = (ty.unboxed(), self.type_name(ty));
        match (ty, value) {
            (Ty::Scalar(scalar), Value::Bits(bits)) => scalar_literal(*scalar, &name, *bits),
            (_, Value::Text(text)) => quoted(text),
            (Ty::Enum(at), Value::Tag(Ok(variant))) => {
                format!("{name}.{}", self.protocol.types[*at].variants[*variant].names.member)
            }
            (_, Value::Tag(Err(tag))) => format!("({name})({tag})"),
            (_, Value::Object { class, variant, fields }) => {
                self.object(&name, &self.protocol.types[*class], *variant, fields)
            }
            (Ty::Tuple(types), Value::Items(items)) => {
                let items = types.iter().zip(items).map(|(ty, item)| self.literal(ty, item));
                format!("new {name}({})", comma_separated(items))
            }
            (Ty::Nullable(some), Value::Items(items)) => {
                items.first().map_or("null".into(), |item| self.literal(some, item))
            }
            (Ty::Optional(some), Value::Items(items)) => {
                format!(
                    "new {name}({})",
                    comma_separated(items.iter().map(|v| self.literal(some, v)))
                )
            }
            (_, Value::Items(items)) => self.collection(ty, items),
            _ => unreachable!("a value is decoded as its own type"),
        }
    }

    fn collection(&mut self, ty: &Ty, items: &[Value]) -> String {
        let name = self.type_name(ty);
        let values = comma_separated(items.iter().map(|value| match (ty, value) {
            (Ty::List(_, item, _) | Ty::Array(item, _), _) => self.literal(item, value),
            (Ty::Map(key, held, _), Value::Items(pair)) => {
                format!("{{ {}, {} }}", self.literal(key, &pair[0]), self.literal(held, &pair[1]))
            }
            _ => unreachable!("only collections have items, and those of a map are pairs"),
        }));
        let comparer = match ty {
            Ty::List(ListKind::Array, item, _) | Ty::Array(item, _) if items.is_empty() => {
                return self.new_array(item, 0);
            }
            Ty::List(ListKind::Set, key, _) | Ty::Map(key, ..) => self.comparer(key),
            _ => None,
        };
        match comparer {
            Some(comparer) if items.is_empty() => format!("new {name}({comparer})"),
            Some(comparer) => format!("new {name}({comparer}) {{ {values} }}"),
            None => construct(&name, &values),
        }
    }

    /// The count of an array of arrays goes first: `new int[3][]`.
    fn new_array(&mut self, item: &Ty, count: usize) -> String {
        let name = self.type_name(item);
        let (element, ranks) = name.split_at(name.trim_end_matches("[]").len());
        format!("new {element}[{count}]{ranks}")
    }

    fn object(
        &mut self,
        name: &str,
        decl: &Decl,
        variant: Result<usize, i128>,
        values: &[Value],
    ) -> String {
        let variant = match (variant, &decl.unknown) {
            (Err(tag), Some(unknown)) => return format!("{name}.{}({tag})", unknown.create),
            (index, _) => &decl.variants[index.unwrap_or_default()],
        };
        let values = variant.fields.iter().zip(values).map(|(field, value)| {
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

fn scalar_literal(scalar: Scalar, name: &str, bits: u128) -> String {
    match scalar.kind {
        ScalarKind::Unit => construct(name, ""),
        ScalarKind::Bool => (bits != 0).to_string(),
        ScalarKind::Char => format!("new {name}({bits:#x})"),
        ScalarKind::Signed | ScalarKind::Unsigned if scalar.is_integer() => {
            scalar.integer(bits).to_string()
        }
        ScalarKind::Signed => format!("new {name}({}, {})", (bits >> 64) as i64, bits as u64),
        ScalarKind::Unsigned => format!("new {name}({}, {})", bits >> 64, bits as u64),
        ScalarKind::Float if scalar.width == 4 => single(bits as u32),
        ScalarKind::Float => double(bits as u64),
        ScalarKind::Vector => {
            let parts = (0..scalar.width / 4).map(|index| single((bits >> (32 * index)) as u32));
            format!("new {name}({})", comma_separated(parts))
        }
    }
}

// No literal keeps the bits of a NaN, and compilers differ on -0 and on subnormal numbers.

fn single(bits: u32) -> String {
    match f32::from_bits(bits) {
        value if value.is_normal() || bits == 0 => format!("{value:?}f"),
        _ => format!("global::System.BitConverter.Int32BitsToSingle({})", bits as i32),
    }
}

fn double(bits: u64) -> String {
    match f64::from_bits(bits) {
        value if value.is_normal() || bits == 0 => format!("{value:?}"),
        _ => format!("global::System.BitConverter.Int64BitsToDouble({})", bits as i64),
    }
}
