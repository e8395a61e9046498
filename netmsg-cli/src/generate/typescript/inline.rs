//! Fields that are read and written with direct `DataView` calls, which is faster than a codec.

use super::types::{COMPONENTS, is_bigint};
use crate::generate::text::comma_separated;
use crate::model::{Endian, IntEncoding, Type};

/// The longest array that is written out item by item.
const MAX_ITEMS: usize = 16;

/// A number or `bool` of fixed width.
pub struct Scalar {
    /// What follows `get` and `set` in the names of `DataView`'s methods.
    accessor: String,
    size: usize,
    endian: Endian,
    /// The runtime's function that checks a value before it is written, and its further arguments.
    check: (String, &'static str),
    is_bool: bool,
}

/// A scalar, or a few of one kind.
pub enum Inline {
    Single(Scalar),
    Vector(Scalar, usize),
    Array(Scalar, usize),
}

impl Scalar {
    fn of(ty: &Type) -> Option<Self> {
        let scalar = |accessor: &str, size, endian, check: &str| Self {
            accessor: accessor.into(),
            size,
            endian,
            check: (check.into(), ""),
            is_bool: *ty == Type::Bool,
        };
        if let Type::Int(int) = ty
            && let IntEncoding::Fixed(endian) = int.encoding
            && int.width <= 8
        {
            let (kind, sign) = if int.is_signed { ("Int", "Signed") } else { ("Uint", "Unsigned") };
            if is_bigint(*int) {
                let big = scalar(&format!("Big{kind}64"), 8, endian, "");
                return Some(Self { check: (format!("check{sign}"), ", 64"), ..big });
            }
            let check = format!("check{}", int.to_string().to_uppercase());
            Some(scalar(&format!("{kind}{}", int.bits()), int.width, endian, &check))
        } else if let Type::F32(endian) = ty {
            Some(scalar("Float32", 4, *endian, "checkFloat"))
        } else if let Type::F64(endian) = ty {
            Some(scalar("Float64", 8, *endian, "checkFloat"))
        } else {
            (*ty == Type::Bool).then(|| scalar("Uint8", 1, Endian::Little, "checkBool"))
        }
    }

    fn order_argument(&self) -> &'static str {
        if self.size > 1 && self.endian == Endian::Little { ", true" } else { "" }
    }

    fn get(&self, at: &str, offset: usize) -> String {
        let (position, order) = (position(at, offset), self.order_argument());
        let comparison = if self.is_bool { " !== 0" } else { "" };
        format!("view.get{}({position}{order}){comparison}", self.accessor)
    }

    fn set(&self, at: &str, offset: usize, value: &str) -> String {
        let (position, order) = (position(at, offset), self.order_argument());
        let (check, more) = &self.check;
        format!("view.set{}({position}, $.{check}({value}{more}){order});", self.accessor)
    }
}

fn position(at: &str, offset: usize) -> String {
    if offset == 0 { at.into() } else { format!("{at} + {offset}") }
}

impl Inline {
    /// Returns `None` for a type that needs a codec.
    pub fn of(ty: &Type) -> Option<Self> {
        if let Type::Opaque(inner) = ty {
            Self::of(inner)
        } else if let Type::Vector { item, count } = ty {
            Some(Self::Vector(Scalar::of(item)?, *count))
        } else if let Type::Quat(endian) = ty {
            Some(Self::Vector(Scalar::of(&Type::F32(*endian))?, 4))
        } else if let Type::Array { item, count: count @ 1..=MAX_ITEMS } = ty {
            Some(Self::Array(Scalar::of(item).filter(|_| !item.is_byte())?, *count))
        } else {
            Scalar::of(ty).map(Self::Single)
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Single(scalar) => scalar.size,
            Self::Vector(scalar, count) | Self::Array(scalar, count) => scalar.size * count,
        }
    }

    /// The expression for the value that is `offset` bytes after the position in the variable `at`.
    pub fn get(&self, at: &str, offset: usize) -> String {
        let item = |scalar: &Scalar, index| scalar.get(at, offset + index * scalar.size);
        match self {
            Self::Single(scalar) => item(scalar, 0),
            Self::Vector(scalar, count) => {
                let component = |index| format!("{}: {}", COMPONENTS[index], item(scalar, index));
                format!("{{ {} }}", comma_separated((0..*count).map(component)))
            }
            Self::Array(scalar, count) => {
                format!("[{}]", comma_separated((0..*count).map(|index| item(scalar, index))))
            }
        }
    }

    /// The statements that check `value`, and store it there.
    pub fn set(&self, at: &str, offset: usize, value: &str) -> Vec<String> {
        let item = |scalar: &Scalar, index: usize, accessor: String| {
            scalar.set(at, offset + index * scalar.size, &format!("{value}{accessor}"))
        };
        match self {
            Self::Single(scalar) => vec![scalar.set(at, offset, value)],
            Self::Vector(scalar, count) => (0..*count)
                .map(|index| item(scalar, index, format!(".{}", COMPONENTS[index])))
                .collect(),
            Self::Array(scalar, count) => {
                let items = (0..*count).map(|index| item(scalar, index, format!("[{index}]!")));
                [format!("$.checkLength({value}, {count});")].into_iter().chain(items).collect()
            }
        }
    }
}
