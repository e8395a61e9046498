#![forbid(unsafe_code)]

use net::prelude::*;
use protocol as _;

#[derive(NetMessage)]
#[msg(id = 3, crate = net)]
struct Local;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for frame in Framing::ID_LEN
        .frames(b"\x01\0\0\0\x04\0\0\0\0\0\0\0\x02\0\0\0\x01\0\0\0\x07\x03\0\0\0\0\0\0\0")
    {
        println!("{:?}", Registry::global()?.decode(&frame?)?);
    }
    Ok(())
}
