//! The mean size of a tick's message body.

use netmsg::prelude::*;
use netmsg::{DeltaEncoder, to_vec};
use support::arena::{Snapshot, World};

use super::{Trace, floats};
use crate::race::Timing;
use crate::report::{row, table};

type Sizes = fn(&[World]) -> Vec<usize>;

const ROWS: [(&str, Sizes); 5] = [
    ("ordinary encoding, floats", |worlds| ordinary(worlds, |it| to_vec(&floats::World::from(it)))),
    ("ordinary encoding, quantized", |worlds| ordinary(worlds, to_vec)),
    ("`Delta`, the whole state", |worlds| deltas(worlds, None)),
    ("`Delta`, from six ticks before", |worlds| deltas(worlds, Some(6))),
    ("`Delta`, from the tick before", |worlds| deltas(worlds, Some(1))),
];

pub fn report(traces: &[Trace], timing: Timing) {
    let mean = |sizes: Vec<usize>| {
        format!("{:.0}", sizes.iter().sum::<usize>() as f64 / sizes.len() as f64)
    };
    let rows =
        ROWS.map(|(name, sizes)| row(name, traces.iter().map(|(_, worlds)| mean(sizes(worlds)))));
    if timing == Timing::On {
        let names: Vec<_> = traces.iter().map(|(name, _)| &**name).collect();
        table("Bytes a tick", &names, rows);
    }
}

fn ordinary(
    worlds: &[World],
    encode: fn(&World) -> Result<Vec<u8>, netmsg::EncodeError>,
) -> Vec<usize> {
    worlds.iter().map(|world| encode(world).unwrap().len()).collect()
}

/// The size at each tick that has a baseline `age` ticks old.
fn deltas(worlds: &[World], age: Option<usize>) -> Vec<usize> {
    let (mut encoder, mut sequences, mut sizes) = (DeltaEncoder::new(), Vec::new(), Vec::new());
    for (tick, world) in worlds.iter().enumerate() {
        let mut latest = encoder.push(world).unwrap();
        sequences.push(latest.sequence());
        if tick >= age.unwrap_or(0) {
            let world = latest.delta_since(age.map(|age| sequences[tick - age]));
            sizes.push(Snapshot { world }.encoded_len());
        }
    }
    sizes
}
