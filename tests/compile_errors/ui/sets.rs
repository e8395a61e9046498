use netmsg::prelude::*;

#[derive(NetMessage)]
#[msg(id = 1001)]
struct Login;

#[derive(NetMessage)]
#[msg(id = 1000 + 1)]
struct Logout;

#[derive(NetData)]
struct Data;

#[derive(MessageSet)]
enum SameId {
    Login(Login),
    Logout(Box<Logout>),
}

#[derive(MessageSet)]
enum SameType {
    First(Login),
    Second(Login),
}

#[derive(MessageSet)]
enum NoMessage {
    Data(Data),
}

#[derive(MessageSet)]
enum BareVariant {
    Quit,
}

#[derive(MessageSet)]
struct NoEnum;

fn main() {}
