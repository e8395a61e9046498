use netmsg::prelude::*;

#[derive(NetMessage)]
struct Login {
    name: String,
}

#[derive(NetMessage)]
#[msg(id = 0)]
struct Zero;

#[derive(MessageSet)]
enum ClientMsg {
    Login(Login),
    Zero(Zero),
}

fn main() {
    let _ = Login { name: String::new() }.to_frame();
    let _ = ClientMsg::from_frame(&[]);
}
