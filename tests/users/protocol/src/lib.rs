#![forbid(unsafe_code)]
#![deny(warnings)]

use netmsg::prelude::*;

#[derive(NetMessage)]
#[msg(id = 1)]
pub struct Login(String);

mod never_named {
    #[derive(netmsg::NetMessage)]
    #[msg(id = 2)]
    struct Hidden(u8);
}
