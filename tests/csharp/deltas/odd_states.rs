//! States that are not ordinary `NetDelta` structs.

use std::collections::BTreeMap;

use fastrand::Rng;
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::{Delta, to_vec};
use support::agreement::echo_lines;
use support::delta_zoo::{Evolve, bytes_of, delta_of};
use support::mono::Program;

use super::delta_stream;

#[derive(NetData, NetDelta, Clone)]
#[msg(sized = u8)]
struct SmallSized {
    #[msg(len = varint)]
    text: String,
    #[msg(varint)]
    single: (u32,),
}

/// Has the bits of `SmallSized` in a delta, and no limit on its length.
#[derive(NetData, NetDelta)]
struct Unsized(#[msg(len = varint)] String, #[msg(varint)] (u32,));

#[derive(NetData)]
struct OddState {
    bytes: Vec<u8>,
    grid: BTreeMap<Vec<u8>, u32>,
    flag: Option<bool>,
    small: SmallSized,
}

/// Deltas whose states are not `NetDelta` structs, or have a small `sized` count.
#[derive(NetMessage)]
#[msg(id = 1, no_registry)]
struct OddUpdate {
    bytes: Delta<Vec<u8>>,
    grid: Delta<BTreeMap<Vec<u8>, u32>>,
    flag: Delta<Option<bool>>,
    small: Delta<SmallSized>,
}

#[derive(NetMessage)]
#[msg(id = 2, no_registry)]
struct OddExpected(OddState);

#[derive(MessageSet)]
enum OddDeltas {
    Update(OddUpdate),
    Expected(OddExpected),
}

pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN).with_set::<OddDeltas>()
}

pub fn any_type_can_be_a_state(program: &Program) {
    let rng = &mut Rng::with_seed(1);
    let (mut bytes, mut grid, mut flag, mut small) =
        (delta_stream(), delta_stream(), delta_stream(), delta_stream());
    let sized = SmallSized { text: "a".repeat(250), single: (0,) };
    let mut state = OddState { bytes: Vec::new(), grid: BTreeMap::new(), flag: None, small: sized };
    let (mut bodies, mut expected) = (Vec::new(), Vec::new());
    for step in 0..200 {
        state.bytes.evolve(rng);
        state.grid.evolve(rng);
        state.flag.evolve(rng);
        // With three bytes for the number, the struct has 255. The last step makes it four.
        state.small.single.0 =
            if step < 199 { rng.u32(..1 << 21) >> rng.u32(..21) } else { 1 << 21 };
        let small =
            delta_of(&bytes_of(&small(&Unsized(state.small.text.clone(), state.small.single))));
        let update = OddUpdate {
            bytes: bytes(&state.bytes),
            grid: grid(&state.grid),
            flag: flag(&state.flag),
            small,
        };
        bodies.push(to_vec(&update).unwrap());
        expected.push(to_vec(&state).ok());
    }
    let answers = echo_lines(&bodies, |input| program.run(&["Deltas.FollowOdd"], input));
    assert!(answers[199].as_ref().unwrap_err().ends_with("a count of 256 does not fit its type"));
    assert_eq!(Vec::from_iter(answers.into_iter().map(Result::ok)), expected);
}
