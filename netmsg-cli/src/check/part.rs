//! The pieces of a message that are compared.

use crate::model::{Field, Len, Protocol, Type, TypeDef};

/// A piece of a message that can be compared with another.
#[derive(Clone, Copy)]
pub(super) enum Part<'p> {
    Type(&'p Type),
    /// A struct or enum, with its count if it is `sized`.
    Def(&'p TypeDef),
    /// A struct's fields, or an enum's tag and fields, without that count.
    Contents(&'p TypeDef),
    /// This many bytes, such as those of an address.
    Octets(usize),
    /// The second half of a `Duration`.
    Nanoseconds,
}

/// One value in a group.
#[derive(Clone, Copy)]
pub(super) struct Member<'p> {
    pub(super) part: Part<'p>,
    /// The name by which a move or a rename is found. Empty for an item of a tuple or array.
    pub(super) name: &'p str,
    /// The field that it is, or that it lies in. Changes are reported there.
    pub(super) field: Option<&'p Field>,
    /// The struct that has this field, if that is nested in the type being compared.
    pub(super) owner: Option<&'p TypeDef>,
    /// The `default` field that starts here. The data may then end before this member.
    pub(super) optional: Option<&'p Field>,
}

impl<'p> Member<'p> {
    pub(super) fn unnamed(part: Part<'p>) -> Self {
        Self { part, name: "", field: None, owner: None, optional: None }
    }

    pub(super) fn of_type(ty: &'p Type) -> Self {
        Self::unnamed(Part::Type(ty))
    }

    pub(super) fn of_fields(fields: &'p [Field]) -> Vec<Self> {
        let member = |field: &'p Field| {
            let is_index = field.name.bytes().all(|byte| byte.is_ascii_digit());
            Self {
                name: if is_index { "" } else { &field.name },
                field: Some(field),
                optional: field.default.is_some().then_some(field),
                ..Self::of_type(&field.ty)
            }
        };
        fields.iter().map(member).collect()
    }
}

impl<'p> Part<'p> {
    /// Looks through boxes and names to the part that has the bytes.
    pub(super) fn resolve(self, protocol: &'p Protocol) -> Self {
        if let Self::Type(Type::Box(inner) | Type::Opaque(inner)) = self {
            Self::Type(inner).resolve(protocol)
        } else if let Self::Type(Type::Named(id)) = self {
            Self::Def(&protocol[*id])
        } else {
            self
        }
    }

    /// The struct or enum that this is, if it is one.
    pub(super) fn def(self, protocol: &'p Protocol) -> Option<&'p TypeDef> {
        match self.resolve(protocol) {
            Self::Def(def) | Self::Contents(def) => Some(def),
            Self::Type(_) | Self::Octets(_) | Self::Nanoseconds => None,
        }
    }

    /// The fewest bytes that it takes.
    pub(super) fn min_size(self, protocol: &Protocol) -> usize {
        match self {
            Self::Type(ty) => protocol.size(ty).min,
            Self::Def(def) => def.size.min,
            Self::Contents(def) => def.size.min.saturating_sub(def.sized.map_or(0, Len::width)),
            Self::Octets(count) => count,
            Self::Nanoseconds => 4,
        }
    }

    /// Whether it is a `rest` string or collection, which has no bytes when it is empty.
    pub(super) fn is_rest(self, protocol: &Protocol) -> bool {
        let Self::Type(ty) = self else { return false };
        ty.is_rest() && self.min_size(protocol) == 0
    }

    /// Whether it never has any bytes, like `()`.
    pub(super) fn is_empty(self, protocol: &'p Protocol) -> bool {
        // A struct that holds only a box of itself has a size of 0 too, but no depth.
        let has_depth = || match self {
            Self::Type(Type::Array { count: 0, .. }) => true,
            Self::Type(ty) => protocol.max_depth(ty).is_some(),
            Self::Def(def) | Self::Contents(def) => def.max_depth.is_some(),
            Self::Octets(_) | Self::Nanoseconds => true,
        };
        self.min_size(protocol) == 0 && !self.is_rest(protocol) && has_depth()
    }
}
