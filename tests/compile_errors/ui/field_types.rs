use netmsg::prelude::*;

struct Socket;

type Count = usize;

#[derive(NetMessage)]
#[msg(id = 1)]
struct Unsendable {
    id: u32,
    socket: Socket,
}

#[derive(NetData)]
enum InACollection {
    Some(Vec<Socket>),
}

#[derive(NetData)]
struct PointerWide {
    sizes: Vec<usize>,
}

#[derive(NetData)]
struct Aliased {
    count: Count,
}

#[derive(NetData)]
struct NoLength {
    #[msg(max = 10)]
    level: u32,
}

#[derive(NetData)]
struct CannotBorrow<'a> {
    numbers: &'a [u32],
}

#[derive(NetData)]
struct Forever {
    name: &'static str,
}

#[derive(NetMessage)]
#[msg(id = 2)]
struct NotSend {
    shared: std::rc::Rc<u8>,
}

#[derive(NetData)]
union Bits {
    float: f32,
    int: u32,
}

fn main() {}
