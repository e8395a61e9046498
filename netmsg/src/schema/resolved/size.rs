//! How many bytes a type takes on the wire, and how deep its values can nest.

use super::{Field, IntEncoding, Protocol, Type, TypeDef, TypeShape};

/// What is known of a type's size before any bytes are seen. Sums saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// No value has fewer bytes. An enum or a `Result` counts as its tag alone.
    pub min: usize,
    /// Whether the type has an `Encode::FIXED_LEN` in Rust, which is then `min`. A box has none.
    pub is_fixed: bool,
}

impl Size {
    pub const fn fixed(len: usize) -> Self {
        Self { min: len, is_fixed: true }
    }

    pub const fn at_least(min: usize) -> Self {
        Self { min, is_fixed: false }
    }

    /// The size of every value, if it is fixed.
    pub fn fixed_len(self) -> Option<usize> {
        self.is_fixed.then_some(self.min)
    }

    /// The size of this followed by `other`.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { min: self.min.saturating_add(other.min), is_fixed: self.is_fixed && other.is_fixed }
    }
}

impl core::iter::Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::fixed(0), Self::and)
    }
}

impl Protocol {
    /// The size of a type on the wire. Named types are looked up, so this is cheap.
    pub fn size(&self, ty: &Type) -> Size {
        match ty {
            Type::Unit => Size::fixed(0),
            Type::Bool => Size::fixed(1),
            Type::Char(_) | Type::F32(_) | Type::SmallestThree(_) => Size::fixed(4),
            Type::F64(_) => Size::fixed(8),
            Type::Duration => Size::fixed(12),
            Type::Quat(_) | Type::Uuid => Size::fixed(16),
            Type::Int(int) | Type::NonZero(int) => match int.encoding {
                IntEncoding::Fixed(_) => Size::fixed(int.width),
                IntEncoding::Varint => Size::at_least(1),
            },
            Type::Quantized(range) => Size::fixed(range.width()),
            Type::String { count, .. } | Type::List { count, .. } | Type::Map { count, .. } => {
                Size::at_least(count.len.width())
            }
            Type::Vector { item, count } | Type::Array { item, count } => {
                let item = self.size(item);
                Size { min: item.min.saturating_mul(*count), ..item }
            }
            Type::Tuple(items) => items.iter().map(|item| self.size(item)).sum(),
            Type::Option(_) | Type::Result { .. } | Type::Delta(_) => Size::at_least(1),
            Type::Box(inner) => Size::at_least(self.size(inner).min),
            Type::Opaque(inner) => self.size(inner),
            Type::IpAddr => Size::at_least(5),
            Type::SocketAddr => Size::at_least(7),
            Type::Named(id) => self[*id].size,
        }
    }

    /// The size of a struct's or a variant's fields. One with a `default` may take no bytes.
    pub fn size_of_fields(&self, fields: &[Field]) -> Size {
        let size = |field: &Field| match field.default {
            Some(_) => Size::at_least(0),
            None => self.size(&field.ty),
        };
        fields.iter().map(size).sum()
    }

    /// As [`TypeDef::max_depth`], for any type. A `Delta` is only bytes, and counts as none.
    pub fn max_depth(&self, ty: &Type) -> Option<usize> {
        if let Type::Named(id) = ty {
            return self[*id].max_depth;
        }
        if let Type::Delta(_) = ty {
            return Some(0);
        }
        let is_level = matches!(ty, Type::Box(_) | Type::List { .. } | Type::Map { .. });
        Some(self.deepest(ty.children())? + usize::from(is_level))
    }

    fn deepest<'t>(&self, types: impl IntoIterator<Item = &'t Type>) -> Option<usize> {
        types.into_iter().try_fold(0, |deepest, ty| Some(deepest.max(self.max_depth(ty)?)))
    }

    /// Fills in each type's `size` and `max_depth`.
    pub(super) fn measure(&mut self) {
        // The first order settles which sizes are fixed. The second adds what boxes hold.
        let finite = self.build_order(Field::required_types).into_iter().map(|(id, _)| id);
        for id in self.by_value_order().into_iter().chain(finite) {
            self.types[id.index()].size = self.size_of_def(&self[id]);
        }
        for id in self.dependency_order(|ty| !matches!(ty, Type::Delta(_))) {
            self.types[id.index()].max_depth =
                self.deepest(self[id].fields().map(|field| &field.ty));
        }
    }

    fn size_of_def(&self, def: &TypeDef) -> Size {
        let contents = match &def.shape {
            TypeShape::Struct(fields) => self.size_of_fields(fields),
            TypeShape::Enum(def) => Size { min: def.tag.width, is_fixed: !def.has_fields() },
        };
        def.sized.map_or(contents, |len| Size::at_least(len.width()).and(contents))
    }
}
