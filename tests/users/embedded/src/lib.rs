#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings)]

extern crate alloc;

use alloc::string::String;

use netmsg::prelude::*;

#[derive(NetMessage)]
#[msg(id = 1)]
pub struct Chat(pub String);

#[derive(MessageSet)]
pub enum ClientMsg {
    Chat(Chat),
}

pub fn first_message(bytes: &[u8]) -> Option<ClientMsg> {
    let mut splitter = Splitter::new();
    splitter.push(bytes);
    splitter.next_frame().ok()??.decode().ok()
}

// A second handler, from a dependency that links std, would be a compile error.
#[cfg(not(test))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
