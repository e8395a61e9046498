use netmsg::prelude::*;

#[derive(NetMessage)]
#[msg(id = 1)]
struct RestFirst {
    #[msg(rest)]
    text: String,
    after: u8,
}

#[derive(NetMessage)]
#[msg(id = 2)]
struct DefaultFirst {
    #[msg(default)]
    added: u8,
    after: u8,
}

#[derive(NetData)]
struct RestInData {
    #[msg(rest)]
    text: String,
}

#[derive(NetData)]
struct DefaultInData {
    #[msg(default)]
    added: u8,
}

#[derive(NetMessage)]
#[msg(id = 3)]
struct Grown {
    #[msg(default)]
    added: u8,
}

#[derive(NetMessage)]
#[msg(id = 4, exact)]
struct Exact;

#[derive(NetMessage)]
#[msg(id = 5)]
struct Nesting {
    grown: Grown,
    exact: Option<Exact>,
}

fn main() {}
