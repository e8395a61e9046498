use netmsg::prelude::*;

#[derive(NetData, NetDelta)]
enum Stance {
    Standing,
    Prone,
}

#[derive(NetData, NetDelta)]
struct Mistyped {
    #[msg(varnit)]
    health: u16,
}

fn main() {}
