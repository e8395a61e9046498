//! The mean size of a tick's message body.

use netmsg::prelude::*;
use netmsg::{DeltaEncoder, to_vec};
use support::arena::{Snapshot, World};
use support::sync;

use super::{Trace, floats, protobuf};
use crate::race::Timing;
use crate::report::{row, table};

type MeanSize = fn(&[World]) -> f64;

const ROWS: [(&str, MeanSize); 8] = [
    ("ordinary encoding, floats", |worlds| ordinary(worlds, |it| to_vec(&floats::World::from(it)))),
    ("ordinary encoding, quantized", |worlds| ordinary(worlds, to_vec)),
    ("prost, quantized", |worlds| ordinary(worlds, |it| Ok(protobuf::encode(it)))),
    ("`Delta`, the whole state", |worlds| deltas(worlds, None)),
    ("`Delta`, from six ticks before", |worlds| deltas(worlds, Some(6))),
    ("`Delta`, from the tick before", |worlds| deltas(worlds, Some(1))),
    ("`sync`, from six ticks before, 5% lost", |worlds| synced(worlds, 6, 0.05)),
    ("`sync`", |worlds| synced(worlds, 1, 0.0)),
];

pub fn report(traces: &[Trace], timing: Timing) {
    let rows = ROWS.map(|(name, size)| {
        row(name, traces.iter().map(|(_, worlds)| format!("{:.0}", size(worlds))))
    });
    if timing == Timing::On {
        let names: Vec<_> = traces.iter().map(|(name, _)| &**name).collect();
        table("Bytes a tick", &names, rows);
    }
}

fn ordinary(worlds: &[World], encode: fn(&World) -> Result<Vec<u8>, netmsg::EncodeError>) -> f64 {
    mean(&Vec::from_iter(worlds.iter().map(|world| encode(world).unwrap().len())))
}

fn mean(sizes: &[usize]) -> f64 {
    sizes.iter().sum::<usize>() as f64 / sizes.len() as f64
}

fn synced(worlds: &[World], age: usize, loss: f64) -> f64 {
    let bodies = Vec::from_iter(worlds.iter().map(|world| to_vec(world).unwrap()));
    sync::mean_size(&sync::encoder_of(&sync::schema(), "Arena"), &bodies, age, loss)
}

/// The mean size at the ticks that have a baseline `age` ticks old.
fn deltas(worlds: &[World], age: Option<usize>) -> f64 {
    let (mut encoder, mut sequences, mut sizes) = (DeltaEncoder::new(), Vec::new(), Vec::new());
    for (tick, world) in worlds.iter().enumerate() {
        let mut latest = encoder.push(world).unwrap();
        sequences.push(latest.sequence());
        if tick >= age.unwrap_or(0) {
            let world = latest.delta_since(age.map(|age| sequences[tick - age]));
            sizes.push(Snapshot { world }.encoded_len());
        }
    }
    mean(&sizes)
}
