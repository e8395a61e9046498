use netmsg::prelude::*;

#[derive(NetData)]
struct Inner(u32);

#[derive(NetData)]
struct CannotApply<'a> {
    #[msg(big_endian)]
    byte: u8,
    #[msg(varint)]
    derived: Vec<Inner>,
    #[msg(utf16)]
    number: u32,
    #[msg(utf16)]
    borrowed: Option<&'a str>,
    #[msg(string_len = u8)]
    bytes: Vec<u8>,
    #[msg(list_len = u8)]
    text: String,
    #[msg(len = u16_plus_one)]
    list: Vec<String>,
    #[msg(quantize(min = 0, max = 1, steps = 10))]
    integer: i32,
    #[msg(smallest_three)]
    three: [f32; 3],
}

#[derive(NetData)]
#[msg(utf16)]
struct Utf16ByDefault<'a> {
    borrowed: &'a str,
    inline: Vec<arrayvec::ArrayString<8>>,
}

#[derive(NetData)]
struct BadScales {
    #[msg(quantize(min = 1, max = 1.001, steps = 10))]
    empty: f32,
    #[msg(quantize(min = 0, max = 1e6, steps = 100))]
    too_fine: f32,
    #[msg(quantize(min = 0, max = 1, steps = 2.5))]
    fractional: f32,
}

#[derive(Clone)]
struct Socket;

#[derive(NetData)]
struct NoConversion {
    #[msg(via = u32)]
    socket: Socket,
}

fn main() {}
