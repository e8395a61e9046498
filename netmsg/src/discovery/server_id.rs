//! The server id in each of its layouts.

use std::io;
use std::vec::Vec;

use crate::{DecodeError, Reader};

/// How the server id is encoded in a response. Mirror has used two encodings.
///
/// Where none is named, a host sends `FF` and eight bytes, which every Mirror accepts, and a
/// browser reads each id in the layout that its bytes suggest.
///
/// ```
/// # use netmsg::discovery::{BrowserOptions, HostOptions, Layout};
/// let options = HostOptions::new(1234, "kcp://my-pc:7777/").with_layout(Layout::Fixed);
/// # let mut host = options.with_ip([127, 0, 0, 1]).with_port(0).bind()?;
/// let options = BrowserOptions::new(1234).with_layout(Layout::Fixed);
/// # let mut browser = options.with_target(host.local_addr()).bind()?;
/// # while browser.poll().is_empty() { host.poll(); }
/// assert_eq!(browser.hosts().next().unwrap().uri(), "kcp://127.0.0.1:7777/");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Eight bytes, as in Mirror v27.0.0 to v90.0.2.
    Fixed,
    /// One to nine bytes, as in earlier and later versions of Mirror.
    Varint,
}

const FIXED_LEN: usize = 8;

const MAX_ONE_BYTE: u64 = 240;
const MAX_TWO_BYTES: u64 = 2287;
const MAX_THREE_BYTES: u64 = 67823;

/// First bytes of a varint.
const TWO_BYTES: u8 = 0xF1;
const THREE_BYTES: u8 = 0xF9;
const EIGHT_BYTES: u8 = 0xFE;
const NINE_BYTES: u8 = 0xFF;

/// A first byte above `THREE_BYTES` is this plus the count of little-endian bytes that follow.
const COUNT_BASE: u8 = 0xF7;

pub(super) fn write(id: i64, layout: Option<Layout>, out: &mut Vec<u8>) {
    let zigzag = ((id << 1) ^ (id >> 63)) as u64;
    match layout {
        Some(Layout::Fixed) => out.extend(id.to_le_bytes()),
        Some(Layout::Varint) => write_varint(zigzag, out),
        None => write_counted(zigzag, 8, out),
    }
}

fn write_varint(value: u64, out: &mut Vec<u8>) {
    if value <= MAX_ONE_BYTE {
        out.push(value as u8);
    } else if value <= MAX_TWO_BYTES {
        let [high, low] = ((value - MAX_ONE_BYTE) as u16).to_be_bytes();
        out.extend([TWO_BYTES + high, low]);
    } else if value <= MAX_THREE_BYTES {
        out.push(THREE_BYTES);
        out.extend(((value - MAX_TWO_BYTES - 1) as u16).to_be_bytes());
    } else {
        write_counted(value, value.ilog2() as u8 / 8 + 1, out);
    }
}

fn write_counted(value: u64, count: u8, out: &mut Vec<u8>) {
    out.push(COUNT_BASE + count);
    out.extend(&value.to_le_bytes()[..count.into()]);
}

pub(super) fn read(layout: Layout, reader: &mut Reader<'_>) -> Result<i64, DecodeError> {
    match layout {
        Layout::Fixed => reader.read(),
        Layout::Varint => {
            read_varint(reader).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
        }
    }
}

fn read_varint(reader: &mut Reader<'_>) -> Result<u64, DecodeError> {
    let first: u8 = reader.read()?;
    let rest = reader.read_bytes(varint_len(first) - 1)?.iter();
    let push_byte = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
    Ok(match first {
        ..TWO_BYTES => first.into(),
        TWO_BYTES..THREE_BYTES => MAX_ONE_BYTE + rest.fold((first - TWO_BYTES).into(), push_byte),
        THREE_BYTES => MAX_TWO_BYTES + 1 + rest.fold(0, push_byte),
        _ => rest.rfold(0, push_byte),
    })
}

fn varint_len(first: u8) -> usize {
    match first {
        ..TWO_BYTES => 1,
        TWO_BYTES..THREE_BYTES => 2,
        _ => usize::from(first - COUNT_BASE) + 1,
    }
}

/// The likely layout of `tail`, which is an id and then the game's data.
///
/// Ids are random, so all but one varint in 65,536 take eight or nine bytes.
pub(super) fn guess_layout(tail: &[u8]) -> Layout {
    match tail {
        _ if tail.len() < FIXED_LEN => Layout::Varint,
        [NINE_BYTES, ..] if tail.len() > FIXED_LEN => Layout::Varint,
        // The id is eight bytes in either layout, so the data after it is found regardless. A
        // varint from Mirror never ends with a zero.
        [EIGHT_BYTES, _, _, _, _, _, _, 1..=u8::MAX, ..] => Layout::Varint,
        _ => Layout::Fixed,
    }
}

/// Whether `tail` is one id and no more, or starts with an id of the longest form.
pub(super) fn is_surely_an_id(tail: &[u8]) -> bool {
    match tail {
        [] => false,
        [NINE_BYTES, ..] => tail.len() >= FIXED_LEN,
        [first, ..] => tail.len() == FIXED_LEN || tail.len() == varint_len(*first),
    }
}

/// A random id that `guess_layout` reads correctly in either layout, whatever data follows it.
pub(super) fn random() -> io::Result<i64> {
    // Low byte below `EIGHT_BYTES`; top bits that differ, for a varint of nine bytes.
    const CLEARED: u64 = 1 << 63 | 1 << 7;
    const SET: u64 = 1 << 62;
    Ok((getrandom::u64()? & !CLEARED | SET) as i64)
}
