use netmsg::prelude::*;

#[derive(NetData)]
struct Spellings {
    #[msg(varint = 1)]
    switch: u32,
    #[msg(list_len = u16_plus_one)]
    list: Vec<u8>,
    #[msg(quantize)]
    bare: f32,
    #[msg(quantize(min = 0, max = 1))]
    missing: f32,
    #[msg(quantize(0, 1, 10))]
    unnamed: f32,
    #[msg(quantize(min = 0, max = 1, step = 10))]
    mistyped: f32,
}

#[derive(NetData)]
#[msg(smallest_three)]
struct OnAType([f32; 4]);

#[derive(NetData)]
#[msg(sized = varint)]
struct SizeOfNoFixedWidth(u8);

#[derive(NetData)]
struct Together {
    #[msg(skip, varint)]
    skipped: u32,
    #[msg(with = codec, big_endian)]
    own_codec: u32,
    #[msg(quantize(min = -1, max = 1, steps = 100), smallest_three)]
    both: [f32; 4],
}

#[derive(NetData)]
#[msg(sized)]
enum LosesBytes {
    Move(f32),
    #[msg(unknown)]
    Other(i32),
}

#[derive(NetData)]
#[msg(sized)]
enum KeepsText {
    Move(f32),
    #[msg(unknown)]
    Other(i32, String),
}

fn main() {}
