use netmsg::prelude::*;

#[derive(NetMessage)]
#[msg(id = 1)]
struct Anonymous;

#[derive(NetMessage)]
#[msg(id = 2, reply = Anonymous)]
struct ReplyHasNoId(#[msg(request_id)] u32);

#[derive(NetMessage)]
#[msg(id = 3, reply = ReplyHasNoId)]
struct RequestHasNoId;

#[derive(NetMessage)]
#[msg(id = 4)]
struct Narrow(#[msg(request_id)] u16);

#[derive(NetMessage)]
#[msg(id = 5)]
struct Twice(#[msg(request_id)] u32, #[msg(request_id)] u32);

#[derive(NetData)]
struct NotAMessage(#[msg(request_id)] u32);

#[derive(MessageSet)]
#[msg(retired = [8, (0, 1)])]
enum ReusesAnId {
    Anonymous(Anonymous),
}

fn main() {}
