use netmsg::prelude::*;

#[derive(NetMessage)]
#[msg(idd = 1)]
struct Mistyped;

#[derive(NetMessage)]
#[msg(id = 1, id = 2)]
struct Repeated;

#[derive(NetData)]
#[msg(id = 1)]
struct NotAMessage;

#[derive(NetData)]
struct Fields {
    #[msg(length = i32)]
    unknown: String,
    #[msg(len = u64)]
    too_wide: String,
    #[msg(skip = true)]
    flag: u8,
    #[msg(max)]
    no_value: String,
    #[msg]
    bare: u8,
    #[msg("text")]
    literal: u8,
}

#[derive(NetMessage)]
#[msg(id = 2, tag = u8, registry = "a", no_registry)]
struct Clashing {
    #[msg(skip, len = u8)]
    skipped: String,
    #[msg(wire = u8)]
    no_codec: u8,
}

fn main() {}
