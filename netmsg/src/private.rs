//! Items that derived code uses. Not part of the API: it changes together with the derive crate.

pub use alloc::borrow::Cow;
pub use alloc::boxed::Box;
pub use alloc::vec::Vec;
pub use core::clone::Clone;
pub use core::convert::{From, Into, TryInto};
pub use core::default::Default;
pub use core::iter::IntoIterator;
pub use core::marker::PhantomData;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{
    bool, f64, i8, i16, i32, i64, i128, isize, str, u8, u16, u32, u64, u128, usize,
};
pub use core::result::Result::{self, Err, Ok};

#[cfg(feature = "registry")]
pub use linkme;

pub use crate::__netmsg_if_schema as if_schema;
#[cfg(not(feature = "registry"))]
pub use crate::__netmsg_register as register;
pub use crate::dispatch::derived::*;
#[cfg(feature = "registry")]
pub use crate::dispatch::linked::*;
pub use crate::frame::{HasRequestId, Holds, RequestIdField};
pub use crate::view::{HasViews, Parts, View, ViewKey, ViewMap, ViewOf};
pub use crate::wire::count::Len;
#[cfg(feature = "schema")]
pub use crate::wire::describe::{
    Describer, EnumSpec, FieldSpec, Int, MessageDef, RemovedSpec, ShapeSpec, TypeSpec, VariantSpec,
    WireType,
};
pub use crate::wire::encoding::{big_endian, counts, quantize, smallest_three, utf16, varint, via};
pub use crate::wire::field::*;
pub use crate::wire::layout::*;
pub use crate::wire::prefix::Prefix;
pub use crate::wire::shape::{NoNetDelta, StructHooks};
pub use crate::wire::sized::{KeptBytes, SizeCount};
pub use crate::wire::style::{Style, Usual};
#[cfg(feature = "schema")]
pub use crate::wire::traits::removed_value;

/// Turns the `&str` or `&[u8]` items of a list into `Cow`s.
#[inline]
pub fn map_list<A, B>(list: Vec<A>, convert: impl FnMut(A) -> B) -> Vec<B> {
    list.into_iter().map(convert).collect()
}

// Cargo may build the derive crate with `schema` for a build script's sake while this one lacks it.
#[cfg(feature = "schema")]
#[doc(hidden)]
#[macro_export]
macro_rules! __netmsg_if_schema {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "schema"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __netmsg_if_schema {
    ($($item:tt)*) => {};
}

#[cfg(not(feature = "registry"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __netmsg_register {
    ($($entry:tt)*) => {};
}
