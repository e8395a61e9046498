//! The Rust values that can be constants of a protocol.

use alloc::string::String;

use super::file::Constant;

/// A number, `bool` or string. It cannot be named outside the crate, so it may still change.
#[diagnostic::on_unimplemented(
    message = "a constant is an integer of up to 64 bits, a float, a `bool` or a string, not `{Self}`"
)]
pub trait IntoConstant {
    fn into_constant(self) -> Constant;
}

macro_rules! constants {
    ($($($type:ty),* => |$value:ident| $constant:expr;)*) => {$($(
        impl IntoConstant for $type {
            fn into_constant(self) -> Constant {
                let $value = self;
                $constant
            }
        }
    )*)*};
}

constants! {
    u8, i8, u16, i16, u32, i32, u64, i64 => |value| Constant::Integer(value.into());
    usize, isize => |value| Constant::Integer(value as i128);
    f32 => |value| Constant::F32(value);
    f64 => |value| Constant::F64(value);
    bool => |value| Constant::Bool(value);
    &str, &String => |value| Constant::String(value.into());
    String => |value| Constant::String(value);
}
