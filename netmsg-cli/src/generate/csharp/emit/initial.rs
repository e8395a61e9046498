//! Expressions for the initial values of fields in a `new` object.

use super::File;
use super::syntax::{construct, new_tuple};
use crate::generate::csharp::protocol::{Decl, Field, Scalar, Ty};
use crate::generate::text::quoted;
use crate::model::Rotation;

const ANY_ADDRESS: &str = "global::System.Net.IPAddress.Any";

impl File<'_> {
    /// Returns a field's first value, or `None` where C#'s own default is right.
    pub(super) fn initial_of_field(&mut self, owner: &Decl, field: &Field) -> Option<String> {
        let is_complete = owner.initial.is_some_and(|initial| initial.is_complete);
        match &field.default {
            Some(value) if is_complete => Some(self.literal(&field.ty, value)),
            _ => self.initial(&field.ty, is_complete),
        }
    }

    /// Returns C#'s own default of a type.
    pub(super) fn zero(&mut self, ty: &Ty) -> String {
        format!("default({})", self.type_name(ty))
    }

    fn initial_or_zero(&mut self, ty: &Ty, fills_results: bool) -> String {
        self.initial(ty, fills_results).unwrap_or_else(|| self.zero(ty))
    }

    fn initial(&mut self, ty: &Ty, fills_results: bool) -> Option<String> {
        Some(match ty {
            Ty::Scalar(Scalar::IpAddr) => ANY_ADDRESS.into(),
            Ty::Scalar(Scalar::SocketAddr) => {
                format!("new {}({ANY_ADDRESS}, 0)", self.type_name(ty))
            }
            Ty::Vector(vector) if !vector.is_quaternion => return None,
            Ty::Vector(_) | Ty::SmallestThree(Rotation::Quat) => {
                format!("new {}(0, 0, 0, 1)", self.type_name(ty))
            }
            Ty::SmallestThree(Rotation::Array) => "new float[] { 0, 0, 0, 1 }".into(),
            Ty::Scalar(_) | Ty::Nullable(_) | Ty::Optional(_) => return None,
            Ty::NonZero(_) => "1".into(),
            Ty::Text(..) => quoted(""),
            Ty::List(..) | Ty::Map(..) => self.collection(ty, &[]),
            Ty::Array(item, count) => {
                match self.initial(item, fills_results).filter(|_| *count > 0) {
                    Some(each) => {
                        format!(
                            "Netmsg.Wire.Filled<{}>({count}, () => {each})",
                            self.type_name(item)
                        )
                    }
                    None => self.new_array(item, *count),
                }
            }
            Ty::Tuple(items) => {
                let values: Vec<_> =
                    items.iter().map(|item| self.initial(item, fills_results)).collect();
                if values.iter().all(Option::is_none) {
                    return None;
                }
                let values = values.into_iter().zip(items);
                let values: Vec<_> =
                    values.map(|(value, item)| value.unwrap_or_else(|| self.zero(item))).collect();
                new_tuple(&self.type_names(items), &values)
            }
            Ty::Result(..) if !fills_results => return None,
            Ty::Result(ok, err) => {
                let (side, held) =
                    if self.protocol.starts_as_ok(ok, err) { ("Ok", ok) } else { ("Err", err) };
                format!("{}.{side}({})", self.type_name(ty), self.initial_or_zero(held, true))
            }
            Ty::Wrapped(_, inner) => return self.initial(inner, fills_results),
            Ty::Delta(..) => construct(&self.type_name(ty), ""),
            Ty::Enum(id) => {
                // An enum starts at 0, as in hand-written code, unless 0 cannot be sent.
                let Decl { variants, unknown, .. } = &self.protocol[*id];
                if unknown.is_some() || variants.iter().any(|variant| variant.tag == 0) {
                    return None;
                }
                let first = variants.first()?;
                format!("{}.{}", self.type_name(ty), first.names.member)
            }
            Ty::Class(id) => {
                self.protocol[*id].initial?;
                construct(&self.type_name(ty), "")
            }
        })
    }
}
