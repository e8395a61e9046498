//! `string_len` and `list_len`: the count of every string, or of every collection, in a field.

use core::marker::PhantomData;

use crate::wire::count::Len;
use crate::wire::style::{Contents, Encoding, Style};

/// A [`Len`] as a type.
pub trait LenType {
    const LEN: Len;
}

macro_rules! len_types {
    ($($name:ident)*) => {$(
        #[derive(Debug)]
        pub struct $name;

        impl LenType for $name {
            const LEN: Len = Len::$name;
        }
    )*};
}

len_types!(U8 I16 U16 I32 U32 Varint U16PlusOne);

/// The style `S`, with `string_len = L`.
#[derive(Debug)]
pub struct WithStringLen<S, L>(PhantomData<(S, L)>);

impl<S: Style, L: LenType> Style for WithStringLen<S, L> {
    const ENCODING: Encoding = Encoding { string_len: L::LEN, ..S::ENCODING };
}

/// The style `S`, with `list_len = L`.
#[derive(Debug)]
pub struct WithListLen<S, L>(PhantomData<(S, L)>);

impl<S: Style, L: LenType> Style for WithListLen<S, L> {
    const ENCODING: Encoding = Encoding { list_len: L::LEN, ..S::ENCODING };
}

/// Fails the build, at the caller, if `string_len` cannot apply to a field.
#[track_caller]
pub const fn check_string_len(field: Contents) {
    assert!(
        field.has_text,
        "`string_len` needs a string; a derived or hand-written type keeps its own bytes"
    );
}

/// Fails the build, at the caller, if `list_len` cannot apply to a field.
#[track_caller]
pub const fn check_list_len(field: Contents) {
    assert!(
        field.has_lists,
        "`list_len` needs a collection; a derived or hand-written type keeps its own bytes"
    );
}

/// Fails the build, at the caller, if a field with `len = u16_plus_one` is a collection.
#[track_caller]
pub const fn check_plus_one(field: Contents) {
    assert!(!field.has_lists, "`u16_plus_one` counts strings only, and this field is a collection");
}
