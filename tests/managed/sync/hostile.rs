//! Frames that are written from docs/sync-format.md alone. Most are such as no server of netmsg sends.

use std::fs;

use support::in_repository;
use support::sync::receiver;

#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    /// The start of a frame for a slot.
    fn frame(kind: u8, slot: u32) -> Self {
        Self::default().number(kind.into(), 8).count(slot)
    }

    fn number(mut self, value: u64, width: u32) -> Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    fn count(self, count: u32) -> Self {
        let value = u64::from(count) + 1;
        self.number(0, value.ilog2()).number(1, 1).number(value, value.ilog2())
    }

    fn bytes(self) -> Vec<u8> {
        let byte = |bits: &[bool]| bits.iter().rfold(0, |high, bit| high << 1 | u8::from(*bit));
        self.0.chunks(8).map(byte).collect()
    }
}

/// A kind, a width, a form and a zero, and then the parts.
type Shape = ([u32; 4], Vec<u32>);

const BYTE: Shape = ([1, 8, 0, 0], Vec::new());

fn group(parts: &[u32]) -> Shape {
    ([4, 0, 0, 0], parts.into())
}

fn array(len: u32, item: u32) -> Shape {
    ([6, 0, 5, len], vec![item])
}

fn list(item: u32) -> Shape {
    ([6, 32, 0, 0], vec![item])
}

/// Its root is the last shape.
fn table_for(slot: u32, shapes: &[Shape]) -> Vec<u8> {
    let mut bits = Bits::frame(7, slot).number(0, 64).count(shapes.len() as u32);
    for (codes, parts) in shapes {
        let counts = [&codes[..], &[parts.len() as u32], parts, &[0]].concat();
        bits = counts.into_iter().fold(bits, Bits::count);
    }
    bits.count(shapes.len() as u32 - 1).bytes()
}

fn table(shapes: &[Shape]) -> Vec<u8> {
    table_for(0, shapes)
}

/// Each ends with a frame that must be refused. Rust's error has the text.
pub fn sessions() -> impl Iterator<Item = (Vec<Vec<u8>>, &'static str)> {
    let whole = || Bits::frame(8, 0);
    let zeros = |len| [whole().bytes(), vec![0; len]].concat();
    let one_byte = [table(&[BYTE]), whole().number(0, 1).bytes()];
    let after_one_byte = |changes: Bits| [&one_byte[..], &[changes.bytes()]].concat();
    let doubling = Vec::from_iter([BYTE].into_iter().chain((0..60).map(|id| group(&[id, id]))));
    // It counts as 61 MiB, so that a few states of 1 MiB reach the limit of 64.
    let long_table = table(&vec![BYTE; (61 << 20) / 256 * 8 / 14]);
    let large = |slot| {
        let state = [Bits::frame(8, slot).bytes(), vec![0; 1 << 15]].concat();
        let words = ([1, 32, 0, 0], Vec::new());
        let padding = 8 * Bits::frame(8, slot).bytes().len() - Bits::frame(8, slot).0.len();
        [
            table_for(slot, &[words, array((1 << 18) + padding as u32 - 8, 0)]),
            state[..state.len() - 1].into(),
        ]
    };
    [
        (vec![whole().bytes()], "has not come"),
        (vec![table(&[BYTE]), Bits::frame(9, 0).count(0).bytes()], "has not come"),
        (vec![table(&[BYTE]), table(&[BYTE])], "a second table"),
        (vec![table(&[([9, 8, 0, 0], Vec::new())])], "unknown to this version"),
        (vec![table(&[group(&[5, 5])])], "malformed"),
        (vec![table(&[group(&[]), array(u32::MAX - 1, 0)])], "malformed"),
        (vec![table(&[group(&[]), list(0)])], "malformed"),
        (vec![table(&[BYTE, group(&[0]), list(1)])], "malformed"),
        (vec![table(&[BYTE, array(1, 0), list(1)])], "malformed"),
        (vec![table(&[BYTE, group(&[]), group(&[0, 1])])], "malformed"),
        (vec![table(&[([5, 0, 0, 0], vec![0])])], "malformed"),
        (vec![table(&[group(&[0, 0])]), zeros(9)], "deep"),
        (vec![table(&doubling), zeros(200_000)], "limit"),
        (vec![table(&[BYTE, array(u32::MAX - 1, 0)]), zeros(200_000)], "limit"),
        (vec![table(&[BYTE, list(0)]), whole().count(u32::MAX - 1).bytes()], "ends inside"),
        (after_one_byte(Bits::frame(9, 0).count(255).number(0, 1)), "255 syncs"),
        (after_one_byte(Bits::frame(9, 0).count(0).number(0b1111, 4)), "past the end"),
        ([long_table].into_iter().chain((1..6).flat_map(large)).collect(), "memory limit"),
    ]
    .into_iter()
}

#[test]
fn the_manuals_example_is_right() {
    let (page, mut client) =
        (fs::read_to_string(in_repository("docs/sync-format.md")).unwrap(), receiver());
    client.read(&table(&[BYTE, ([0, 1, 0, 0], Vec::new()), group(&[0, 1])])).unwrap();
    for (row, kind, body) in
        [("| 0, false", 8, [0, 0]), ("| 1, false", 9, [1, 0]), ("| 2, true", 9, [2, 1])]
    {
        let cell =
            page.lines().find(|line| line.starts_with(row)).unwrap().split('|').nth(3).unwrap();
        let mut bits = Bits::frame(kind, 0);
        bits.0.extend(cell.chars().filter_map(|digit| Some(digit.to_digit(2)? == 1)));
        assert_eq!(client.read(&bits.bytes()).unwrap().unwrap().body, body);
    }
}
