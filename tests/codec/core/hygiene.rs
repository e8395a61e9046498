//! The derives in scopes that are as hostile as they can be.

use netmsg::prelude::*;

#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
mod shadowed {
    #![no_implicit_prelude]

    macro_rules! shadow {
        ($($name:ident)*) => { $(struct $name;)* };
    }
    shadow!(Result Ok Err Option Some None Box Vec Default From Cow PhantomData Sized Send Sync);
    shadow!(f64 usize i32 i128 isize str bool u64 reader writer value error tag len fields frame);
    shadow!(Encode Decode Message Field Reader Writer);
    mod core {}
    mod std {}
    mod netmsg {}
    macro_rules! panic {
        () => {};
    }

    #[derive(::netmsg::NetData)]
    #[msg(sized)]
    pub enum Choice {
        Ok,
        Err { reader: u8, __value: u8, __tag: u8 },
        Same(#[msg(default)] u8),
    }

    #[derive(::netmsg::NetMessage)]
    #[msg(id = 1, registry = "hygiene")]
    pub struct r#Raw {
        pub r#type: u8,
        pub __reader: Choice,
        #[msg(skip)]
        pub __fields: u8,
        #[msg(rest, max = 9)]
        pub __len: ::std::string::String,
    }

    #[derive(::netmsg::NetMessage)]
    #[msg(id = 2, no_registry, reply = Self, big_endian, varint, utf16, list_len = u8)]
    pub struct Styled {
        #[msg(request_id)]
        pub __id: u32,
        #[msg(via = u32)]
        pub __start: char,
        #[msg(quantize(min = 0, max = 1, steps = 10))]
        pub __fixed: f32,
    }

    #[derive(::netmsg::MessageSet)]
    #[msg(retired = [9])]
    pub enum Set {
        Raw(::std::boxed::Box<Raw>),
        #[msg(unknown)]
        Same(::netmsg::UnknownFrame),
    }
}

/// Every item here is documented and used.
#[forbid(unsafe_code, dead_code, unused, non_snake_case, non_upper_case_globals)]
#[forbid(unused_qualifications, trivial_casts, trivial_numeric_casts)]
#[deny(warnings, clippy::all, clippy::pedantic, clippy::nursery)]
mod strict {
    use ::netmsg as renamed;
    use renamed::{MessageSet, NetData, NetMessage};

    macro_rules! message {
        ($name:ident = $id:expr, $field:ident: $type:ty) => {
            #[derive(NetMessage)]
            #[msg(id = $id, crate = renamed, registry = "hygiene")]
            pub struct $name {
                pub $field: $type,
            }
        };
    }

    message!(Generated = 1 + 1, writer: Kind);

    #[derive(NetData)]
    #[msg(crate = "renamed", tag = u8)]
    pub enum Kind {
        #[deprecated]
        Old = 3,
        New,
    }

    #[derive(NetMessage)]
    #[msg(id = 3)]
    pub struct Borrowed<'a>(
        #[msg(quantize(min = -0.5, max = 1, steps = 10))] pub f32,
        #[msg(via = u32, varint)] pub char,
        #[msg(rest, utf16)] pub std::borrow::Cow<'a, str>,
    );

    #[derive(MessageSet)]
    pub enum Set<'a> {
        Generated(Generated),
        Borrowed(Borrowed<'a>),
    }
}

#[test]
fn shadowed_names_change_nothing() {
    let frame = crate::framed(1, "07 07000000 01000000 010203 61");
    assert_eq!(shadowed::Set::from_frame(&frame).unwrap().to_frame().unwrap(), frame);
    let error = shadowed::Raw::from_frame(&crate::framed(1, "")).err().unwrap();
    assert_eq!(error.path(), "type");
}

#[test]
fn strict_lints_and_macros_change_nothing() {
    let frame = crate::framed(2, "04");
    assert_eq!(strict::Set::from_frame(&frame).unwrap().to_frame().unwrap(), frame);
    assert_eq!(Registry::named("hygiene").unwrap().iter().len(), 2);
}
