//! A state with every shape that deltas know, and seeded series of its deltas.

mod evolve;
mod types;
pub mod versions;

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{Delta, DeltaEncoder, Encode};

pub use self::evolve::Evolve;
pub use self::types::*;
use crate::zoo::any;

#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 1, no_registry)]
pub struct Update {
    pub state: Delta<State>,
}

/// The same state in its ordinary encoding, for comparing.
#[derive(NetMessage, Clone, Debug, PartialEq)]
#[msg(id = 2, no_registry)]
pub struct Expected {
    pub state: State,
}

#[derive(MessageSet, Clone, Debug, PartialEq)]
pub enum DeltaZoo {
    Update(Update),
    Expected(Box<Expected>),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<DeltaZoo>()
}

/// An endless series of states. Most differ a little from the one before, some not at all, and a
/// few in everything.
pub fn series(seed: u64) -> impl Iterator<Item = State> {
    let mut rng = Rng::with_seed(seed);
    let mut state: State = any(&mut rng);
    std::iter::repeat_with(move || {
        match rng.u8(..40) {
            0 => state = any(&mut rng),
            roll => (0..roll % 20).for_each(|_| state.evolve(&mut rng)),
        }
        state.clone()
    })
}

/// What one player receives from [`series`], without end. The player misses some ticks, at times
/// more than the encoder has recent states, and now and then moves between two rooms.
///
/// After the `Update` of a pair, a decoder must hold what decoding its `Expected` gives.
pub fn session(seed: u64) -> impl Iterator<Item = (Update, Expected)> {
    let mut rng = Rng::with_seed(!seed);
    let mut rooms = [seed, !seed].map(|seed| (series(seed), DeltaEncoder::new().with_history(6)));
    let mut baseline = None;
    std::iter::repeat_with(move || {
        if rng.u8(..16) == 0 {
            rooms.reverse();
        }
        let (states, encoder) = &mut rooms[0];
        let missed = if rng.u8(..4) == 0 { rng.usize(1..8) } else { 0 };
        for state in states.take(missed) {
            let _ = encoder.push(&state).unwrap();
        }
        let state = states.next().unwrap();
        let mut latest = encoder.push(&state).unwrap();
        let delta = latest.delta_since(baseline);
        baseline = Some(latest.sequence());
        (Update { state: delta }, Expected { state })
    })
}

/// Checks that two decoded states are the same bit for bit, apart from the order of hash tables.
#[track_caller]
pub fn assert_same(a: &State, b: &State) {
    assert_eq!(a.hashed, b.hashed);
    // The text tells -0.0 from 0.0, and the bytes tell NaNs apart.
    assert_eq!(format!("{:?}", a.ordered), format!("{:?}", b.ordered));
    assert_eq!(netmsg::to_vec(&a.ordered), netmsg::to_vec(&b.ordered));
}

/// Has the same bytes as a `Delta`.
#[derive(NetData)]
struct Counted(#[msg(len = varint)] Vec<u8>);

/// A delta's bytes, without their count.
pub fn bytes_of<T: Encode>(delta: &Delta<T>) -> Vec<u8> {
    netmsg::from_slice::<Counted>(&netmsg::to_vec(delta).unwrap()).unwrap().0
}

/// The delta with these bytes, whatever they are.
pub fn delta_of<T: Encode>(bytes: &[u8]) -> Delta<T> {
    netmsg::from_slice(&netmsg::to_vec(&Counted(bytes.into())).unwrap()).unwrap()
}
