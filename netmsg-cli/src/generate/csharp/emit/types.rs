//! How a file spells each type.

use super::File;
use super::syntax::tuple_type;
use crate::generate::csharp::names::TypeName;
use crate::generate::csharp::protocol::{Scalar, Ty, Vector};
use crate::model::{Endian, ListKind, Rotation};

impl File<'_> {
    /// Returns a type's short name if nothing can hide it, and its full name otherwise. Locals and
    /// parameters start in lowercase, so they may hide any type that does.
    pub(super) fn refer(&self, name: &TypeName) -> String {
        let is_visible = name.namespace == self.name.namespace
            && !self.members.contains(name.name.as_str())
            && !name.name.starts_with(|c: char| c == '@' || c.is_ascii_lowercase());
        if is_visible { name.name.clone() } else { format!("global::{}", name.full()) }
    }

    pub(super) fn type_name(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Scalar(scalar) => scalar.name().into(),
            Ty::NonZero(int) => Scalar::Int(*int).name().into(),
            Ty::Vector(vector) => self.vector_name(*vector),
            Ty::SmallestThree(Rotation::Quat) => {
                self.vector_name(Vector::quaternion(Endian::Little))
            }
            Ty::SmallestThree(Rotation::Array) => "float[]".into(),
            Ty::Text(..) => "string".into(),
            Ty::List(ListKind::List, item, _) => format!("List<{}>", self.type_name(item)),
            Ty::List(ListKind::Set, item, _) => format!("HashSet<{}>", self.type_name(item)),
            Ty::List(ListKind::Array, item, _) | Ty::Array(item, _) => self.type_name(item) + "[]",
            Ty::Map(key, value, _) => {
                format!("Dictionary<{}, {}>", self.type_name(key), self.type_name(value))
            }
            Ty::Tuple(items) => tuple_type(&self.type_names(items)),
            Ty::Nullable(some) if !some.is_reference() => self.type_name(some) + "?",
            Ty::Nullable(inner) | Ty::Wrapped(_, inner) => self.type_name(inner),
            Ty::Optional(some) => format!("Netmsg.Optional<{}>", self.type_name(some)),
            Ty::Result(ok, err) => {
                format!("Netmsg.Result<{}, {}>", self.type_name(ok), self.type_name(err))
            }
            Ty::Delta(state, _) => format!("Netmsg.Delta<{}>", self.type_name(state)),
            Ty::Enum(id) | Ty::Class(id) => self.refer(&self.protocol[*id].name),
        }
    }

    pub(super) fn type_names(&mut self, types: &[Ty]) -> Vec<String> {
        types.iter().map(|ty| self.type_name(ty)).collect()
    }

    /// One of Unity's types gets an alias: Unity's own name, unless the protocol uses that name too.
    fn vector_name(&mut self, vector: Vector) -> String {
        let Some(name) = vector.unity_name() else { return vector.runtime_name() };
        let mut alias = String::from(name);
        while self.protocol.words.contains(&alias) {
            alias.insert_str(0, "Unity");
        }
        self.aliases.entry(name).or_insert((alias, vector.runtime_name())).0.clone()
    }

    /// Returns the comparer of a hash table with these keys. A key with few values needs none,
    /// since a peer cannot send many that collide.
    pub(super) fn comparer(&mut self, key: &Ty) -> Option<String> {
        let typed = Some(String::from("Netmsg.KeyComparer.Instance"));
        match key.unwrapped() {
            Ty::Scalar(Scalar::Int(int)) | Ty::NonZero(int) => {
                typed.filter(|_| matches!(int.width, 4 | 8))
            }
            Ty::Text(..) => typed,
            Ty::Vector(vector) if vector.is_unity_int_vector() => typed,
            Ty::Scalar(
                Scalar::Unit
                | Scalar::Bool
                | Scalar::Char(_)
                | Scalar::F32(_)
                | Scalar::F64(_)
                | Scalar::Quantized(_),
            ) => None,
            Ty::Enum(id)
                if self.protocol[*id].unknown.is_none() || self.protocol.memory(key) <= 2 =>
            {
                None
            }
            Ty::Scalar(Scalar::Duration | Scalar::Uuid | Scalar::IpAddr | Scalar::SocketAddr)
            | Ty::Vector(_)
            | Ty::SmallestThree(_)
            | Ty::List(..)
            | Ty::Map(..)
            | Ty::Array(..)
            | Ty::Tuple(_)
            | Ty::Nullable(_)
            | Ty::Optional(_)
            | Ty::Result(..)
            | Ty::Wrapped(..)
            | Ty::Delta(..)
            | Ty::Enum(_)
            | Ty::Class(_) => Some(format!("Netmsg.KeyComparer<{}>.Instance", self.type_name(key))),
        }
    }
}
