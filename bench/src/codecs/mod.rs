//! Encoding and decoding, with no frame.

mod contenders;
pub mod encodings;
mod tables;

use std::hint::black_box;

use compact_str::CompactString;

use self::contenders::{borrowing, decoder, owning};
use crate::race::{Race, Times, Timing};
use crate::workloads::*;

/// One workload's results. Names are `operation library`.
struct Column {
    workload: &'static str,
    times: Times,
    sizes: Vec<(&'static str, f64)>,
}

/// A pool's messages as one library encodes them, side by side, each aligned as rkyv needs.
struct Encoded {
    bytes: rkyv::util::AlignedVec,
    ranges: Vec<std::ops::Range<usize>>,
}

impl Encoded {
    fn new(messages: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut all = Self { bytes: rkyv::util::AlignedVec::new(), ranges: Vec::new() };
        for message in messages {
            let start = all.bytes.len().next_multiple_of(4);
            all.bytes.resize(start, 0);
            all.bytes.extend_from_slice(&message);
            all.ranges.push(start..all.bytes.len());
        }
        all
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.ranges[index].clone()]
    }

    fn slices(&self) -> Vec<&[u8]> {
        self.ranges.iter().map(|range| &self.bytes[range.clone()]).collect()
    }

    fn mean_len(&self) -> f64 {
        self.ranges.iter().map(ExactSizeIterator::len).sum::<usize>() as f64
            / self.ranges.len() as f64
    }
}

/// Enters netmsg decoding a workload's bytes as another type.
macro_rules! inline_names {
    ($race:ident, $ours:ident, $name:literal, $type:ty) => {
        decoder!(
            $race,
            concat!("owned netmsg + ", $name),
            $ours,
            |bytes| netmsg::from_slice::<$type>(bytes),
            |value, index| netmsg::to_vec(value).unwrap() == $ours.get(index)
        );
    };
}

pub fn run(timing: Timing) {
    let columns = [
        owning!(timing, Move, |race, all| {}),
        owning!(timing, Player, |race, all| {
            borrowing!(race, all, Player, PlayerRef);
            let ours = &all.netmsg;
            inline_names!(race, ours, "compact_str", PlayerWith<CompactString>);
            inline_names!(race, ours, "arrayvec", PlayerWith<ArrayName>);
        }),
        owning!(timing, Chat, |race, all| {
            borrowing!(race, all, Chat, ChatRef);
        }),
        owning!(timing, Snapshot, |race, all| {}),
        owning!(timing, Inventory, |race, all| {
            borrowing!(race, all, Inventory, InventoryRef);
            let ours = &all.netmsg;
            inline_names!(race, ours, "compact_str", CompactInventory);
            inline_names!(race, ours, "arrayvec", ArrayInventory);
        }),
    ];
    if let Some(columns) = columns.into_iter().collect::<Option<Vec<_>>>() {
        tables::print(&columns);
    }
}
