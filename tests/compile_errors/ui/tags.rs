use netmsg::prelude::*;

#[derive(NetData)]
enum SameTag {
    A = 1,
    B = 0,
    C,
}

#[derive(NetData)]
#[msg(tag = u8)]
enum TooWide {
    A = 255,
    B,
    C,
}

#[derive(NetData)]
enum UnknownBesideFields {
    Move(f32),
    #[msg(unknown)]
    Other(i32),
}

#[derive(NetData)]
enum UnknownOfAnotherType {
    A,
    #[msg(unknown)]
    Other(u8),
}

fn main() {}
