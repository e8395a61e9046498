//! The types that the runtime reads or writes in one call, and vectors of them.

use crate::model::{Endian, Int, IntEncoding, Quantized};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Unit,
    Bool,
    Char(Endian),
    Int(Int),
    F32(Endian),
    F64(Endian),
    Quantized(Quantized),
    Duration,
    Uuid,
    IpAddr,
    SocketAddr,
}

impl Scalar {
    /// The C# type.
    pub fn name(self) -> &'static str {
        self.spelling().0
    }

    /// What follows `Read` and `Write` in the name of the runtime's method.
    pub fn method(self) -> String {
        let suffix = match self.encoding() {
            IntEncoding::Fixed(Endian::Little) => "",
            IntEncoding::Fixed(Endian::Big) => "Be",
            IntEncoding::Varint => "Varint",
        };
        format!("{}{suffix}", self.spelling().1)
    }

    /// The arguments that those methods take besides the value.
    pub fn arguments(self) -> Vec<String> {
        let Self::Quantized(Quantized { lo, hi, steps }) = self else { return Vec::new() };
        vec![format!("lo: {lo}"), format!("hi: {hi}"), format!("steps: {steps}")]
    }

    /// About how many bytes of memory a value takes.
    pub fn memory(self) -> usize {
        match self {
            Self::Unit | Self::Bool => 1,
            Self::Int(int) => int.width,
            Self::Char(_) | Self::F32(_) | Self::Quantized(_) => 4,
            Self::F64(_) | Self::Duration | Self::IpAddr => 8,
            Self::Uuid => 16,
            Self::SocketAddr => 40,
        }
    }

    /// The same type in the default encoding: fixed width and little-endian.
    pub fn little_endian(self) -> Self {
        match self {
            Self::Char(_) => Self::Char(Endian::Little),
            Self::Int(int) => Self::Int(Int::little_endian(int.width, int.is_signed)),
            Self::F32(_) => Self::F32(Endian::Little),
            Self::F64(_) => Self::F64(Endian::Little),
            Self::Unit
            | Self::Bool
            | Self::Quantized(_)
            | Self::Duration
            | Self::Uuid
            | Self::IpAddr
            | Self::SocketAddr => self,
        }
    }

    /// Whether it is one of C#'s own integers.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int(int) if int.width <= 8)
    }

    pub fn is_reference(self) -> bool {
        matches!(self, Self::IpAddr | Self::SocketAddr)
    }

    /// Whether an array of it has the same bytes in memory as on the wire.
    pub fn is_blittable(self) -> bool {
        let is_number = self.is_integer() || matches!(self, Self::F32(_) | Self::F64(_));
        is_number && self == self.little_endian()
    }

    fn encoding(self) -> IntEncoding {
        match self {
            Self::Int(int) => int.encoding,
            Self::Char(endian) | Self::F32(endian) | Self::F64(endian) => {
                IntEncoding::Fixed(endian)
            }
            Self::Unit
            | Self::Bool
            | Self::Quantized(_)
            | Self::Duration
            | Self::Uuid
            | Self::IpAddr
            | Self::SocketAddr => IntEncoding::Fixed(Endian::Little),
        }
    }

    /// Returns the C# type, and the word for it in the names of the runtime's methods.
    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Unit => ("Netmsg.Unit", "Unit"),
            Self::Bool => ("bool", "Bool"),
            Self::Char(_) => ("Netmsg.CodePoint", "CodePoint"),
            Self::Int(int) => match (int.width, int.is_signed) {
                (1, false) => ("byte", "Byte"),
                (1, true) => ("sbyte", "SByte"),
                (2, false) => ("ushort", "UInt16"),
                (2, true) => ("short", "Int16"),
                (4, false) => ("uint", "UInt32"),
                (4, true) => ("int", "Int32"),
                (8, false) => ("ulong", "UInt64"),
                (8, true) => ("long", "Int64"),
                (_, false) => ("Netmsg.U128", "U128"),
                (_, true) => ("Netmsg.I128", "I128"),
            },
            Self::F32(_) => ("float", "Single"),
            Self::F64(_) => ("double", "Double"),
            Self::Quantized(_) => ("float", "Quantized"),
            Self::Duration => ("global::System.TimeSpan", "TimeSpan"),
            Self::Uuid => ("global::System.Guid", "Guid"),
            Self::IpAddr => ("global::System.Net.IPAddress", "IPAddress"),
            Self::SocketAddr => ("global::System.Net.IPEndPoint", "IPEndPoint"),
        }
    }
}

/// A vector or a quaternion, sent component by component.
#[derive(Clone, Copy, Debug)]
pub struct Vector {
    pub item: Scalar,
    pub count: usize,
    pub is_quaternion: bool,
}

impl Vector {
    pub const fn quaternion(endian: Endian) -> Self {
        Self { item: Scalar::F32(endian), count: 4, is_quaternion: true }
    }

    pub fn components(self) -> &'static [&'static str] {
        &["x", "y", "z", "w"][..self.count]
    }

    /// The name of Unity's type for it, if Unity has one.
    pub fn unity_name(self) -> Option<&'static str> {
        Some(match (self.item.name(), self.count) {
            _ if self.is_quaternion => "Quaternion",
            ("float", 2) => "Vector2",
            ("float", 3) => "Vector3",
            ("float", 4) => "Vector4",
            ("int", 2) => "Vector2Int",
            ("int", 3) => "Vector3Int",
            _ => return None,
        })
    }

    /// The runtime's type for it, which is used where Unity has none, and outside Unity.
    pub fn runtime_name(self) -> String {
        match self.unity_name() {
            Some(name) if !self.item.is_integer() => format!("Netmsg.{name}"),
            _ => format!("Netmsg.Vector{}<{}>", self.count, self.item.name()),
        }
    }

    /// Whether it is `Vector2Int` or `Vector3Int` in Unity.
    pub fn is_unity_int_vector(self) -> bool {
        self.item.is_integer() && self.unity_name().is_some()
    }

    /// What follows `Read` and `Write` in the name of a method for the whole vector, if there is one.
    pub fn method(self) -> Option<&'static str> {
        self.unity_name().filter(|_| self.item == Scalar::F32(Endian::Little))
    }
}
