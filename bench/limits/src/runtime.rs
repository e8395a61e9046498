//! The splitter and derived code.

use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;

use netmsg::prelude::*;
use netmsg::{FrameError, VecMap};

use crate::tables::{Growth, Heap, KIB, MIB, Refusals};

/// What one TCP segment carries over Ethernet.
pub const SEGMENT: usize = 1460;

#[derive(NetMessage)]
#[msg(id = 1)]
pub struct Player {
    id: u32,
    name: String,
    position: [f32; 3],
}

impl Player {
    pub fn new(id: u32) -> Self {
        Self { id, name: "Alice".into(), position: [1.0; 3] }
    }
}

#[derive(NetMessage)]
#[msg(id = 2)]
struct Text(String);

#[derive(NetData)]
struct List<T>(#[msg(len = u32)] Vec<T>);

#[derive(NetData)]
struct Party(#[msg(max = 8)] Vec<Player>);

#[derive(NetData)]
struct Chain(Option<Box<Chain>>);

#[derive(NetData)]
struct HeavyChain(Option<Box<HeavyChain>>, [u8; 16 * KIB]);

#[derive(NetData)]
struct Tree(Vec<Tree>);

pub fn players(count: usize) -> Vec<u8> {
    (0..count as u32).flat_map(|id| Player::new(id).to_frame().unwrap()).collect()
}

/// A body of the largest size: `count`, then zeros.
fn claiming(count: u32) -> Vec<u8> {
    let mut body = vec![0; Framing::DEFAULT_MAX_BODY];
    body[..4].copy_from_slice(&count.to_le_bytes());
    body
}

fn refuse<T: NetData>(table: &mut Refusals, case: [&str; 3], most_heap: usize, body: &[u8]) {
    table.add(case, most_heap, || netmsg::from_slice::<T>(black_box(body)));
}

pub fn refusals(table: &mut Refusals) {
    let header = [1, i32::MAX].map(i32::to_le_bytes).concat();
    let case = ["frame size", "a header that claims 2 GiB", "over the limit"];
    table.add(case, KIB, || split(black_box(&header), SEGMENT, |_| 1));

    let case = ["depth", "1 MiB of boxes in boxes", "100 levels"];
    refuse::<Chain>(table, case, 16 * KIB, &vec![1; MIB]);
    let case = ["depth", "1 MiB of lists in lists, each claiming 2,570 items", "100 levels"];
    refuse::<Tree>(table, case, MIB, &vec![10; MIB]);
    let case = ["stack", "the same boxes, of 16 KiB each", "bytes of stack"];
    refuse::<HeavyChain>(table, case, 16 * KIB, &vec![1; MIB]);

    let case = ["memory", "a million `None`s of 4 KiB each", "memory limit"];
    refuse::<List<Option<[u8; 4 * KIB]>>>(table, case, KIB, &claiming(1_000_000));
    let lists = netmsg::to_vec(&vec![vec![None::<u8>; 1000]; 1000]).unwrap();
    let case = ["memory", "the same, in a thousand lists", "memory limit"];
    refuse::<Vec<Vec<Option<[u8; 4 * KIB]>>>>(table, case, 64 * MIB, &lists);
    let case = ["memory", "4 billion `Box<()>`", "memory limit"];
    refuse::<List<Box<()>>>(table, case, 64 * MIB, &claiming(u32::MAX));
    let case = ["memory", "2 million `Box<()>`", "memory limit"];
    refuse::<List<Box<()>>>(table, case, 64 * MIB, &claiming(2_000_000));
    let case = ["memory", "4 billion `()`", "memory limit"];
    refuse::<List<()>>(table, case, 64 * MIB, &claiming(u32::MAX));

    let case = ["bytes left", "a string that claims 2 GiB", "left"];
    refuse::<String>(table, case, KIB, &claiming(i32::MAX as u32));
    let case = ["bytes left", "a list that claims 4 billion numbers", "left"];
    refuse::<List<u64>>(table, case, KIB, &claiming(u32::MAX));
    let case = ["bytes left", "a list that claims 2 million strings, and has 262,143", "left"];
    refuse::<List<String>>(table, case, 32 * MIB, &claiming(2_000_000));

    let case = ["`max`", "30,000 players where 8 may be", "over the max"];
    refuse::<Party>(table, case, KIB, &claiming(30_000));
}

/// Splits a stream that arrives in chunks, and returns the sum of `visit` over its frames.
fn split(
    stream: &[u8],
    chunk_len: usize,
    visit: impl Fn(netmsg::Frame<'_>) -> usize,
) -> Result<usize, FrameError> {
    let (mut splitter, mut sum) = (Splitter::new(), 0);
    for chunk in stream.chunks(chunk_len) {
        splitter.push(chunk);
        while let Some(frame) = splitter.next_frame()? {
            sum += visit(frame);
        }
    }
    splitter.finish().map(|()| sum)
}

pub fn growth(table: &mut Growth) {
    let one = |frame: netmsg::Frame<'_>| black_box(frame.decode::<Player>()).map_or(0, |_| 1);
    let case = ("frames in a stream", 10_000, Heap::Flat);
    table.add(case, players, |stream| split(stream, SEGMENT, one).unwrap());

    let text = |len| Text("a".repeat(len)).to_frame().unwrap();
    let len = |frame: netmsg::Frame<'_>| frame.decode::<Text>().unwrap().0.len();
    let case = ("bytes in a frame that comes byte by byte", 100_000, Heap::Linear);
    table.add(case, text, |stream| split(stream, 1, len).unwrap());

    let list = |count| netmsg::to_vec(&Vec::from_iter((0..count as u32).map(Player::new))).unwrap();
    let case = ("players in a `Vec`", 3_000, Heap::Linear);
    table.add(case, list, |body| netmsg::from_slice::<Vec<Player>>(body).unwrap().len());

    map::<HashMap<u32, u32>>(table, "entries in a `HashMap`", HashMap::len);
    map::<BTreeMap<u32, u32>>(table, "entries in a `BTreeMap`", BTreeMap::len);
    map::<VecMap<u32, u32>>(table, "entries in a `VecMap`", |map| map.len());
}

fn map<M: NetData>(table: &mut Growth, what: &str, len: fn(&M) -> usize) {
    // An odd factor puts the keys in no order, and keeps them distinct.
    let entry = |index: usize| ((index as u32).wrapping_mul(0x9e37_79b9), 0u32);
    let body = |count| netmsg::to_vec(&Vec::from_iter((0..count).map(entry))).unwrap();
    table.add((what, 3_000, Heap::Linear), body, |body| len(&netmsg::from_slice(body).unwrap()));
}
