//! `DeltaDecoder` against the schema-driven decoder, over a series of deltas of the delta zoo.
//!
//! The input is the deltas, each after its length as a little-endian `u16`.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use netmsg::sync::Table;
use netmsg::{DecodeErrorKind, DeltaDecoder, Limits};
use netmsg_cli::codec::{Codec, DeltaApplier};
use netmsg_cli::model::Type;
use netmsg_fuzz::DELTAS;
use netmsg_fuzz::delta_zoo::{State, assert_same, delta_of};

static CODEC: LazyLock<Codec> = LazyLock::new(|| Codec::new(&DELTAS).unwrap());
static STATE: LazyLock<Type> =
    LazyLock::new(|| Type::Named(DELTAS.type_named("State").unwrap().id));
static TABLE: LazyLock<Table> = LazyLock::new(|| Table::for_delta(&DELTAS, &STATE));

fuzz_target!(|input: &[u8]| {
    let mut decoder = DeltaDecoder::<State>::new();
    let tight = Limits::new().with_max_depth(6).with_max_memory(8 * input.len());
    let mut limited = DeltaDecoder::<State>::new().with_limits(tight);
    let (mut rest, mut baseline) = (input, Vec::new());
    while let Some((len, after)) = rest.split_first_chunk() {
        let (bytes, after) = after.split_at(after.len().min(u16::from_le_bytes(*len).into()));
        rest = after;
        let theirs = decoder.apply(&delta_of(bytes));
        if theirs.as_ref().is_err_and(|error| error.kind() == DecodeErrorKind::WrongBaseline) {
            continue;
        }
        let ours = DeltaApplier::new(*CODEC).apply((&STATE, &TABLE), bytes, baseline.clone());
        match (ours, theirs) {
            (Ok(ours), Ok(theirs)) => {
                assert_same(theirs, &netmsg::from_slice(&ours.bytes).unwrap());
                netmsg::to_vec(theirs).expect("a state that was accepted can be sent on");
                baseline = ours.bytes;
                // Tighter limits may refuse more, but change no state.
                if let Ok(state) = limited.apply(&delta_of(bytes)) {
                    assert_same(state, theirs);
                } else {
                    limited = DeltaDecoder::new().with_limits(tight);
                }
            }
            (Err(_), Err(_)) => assert!(decoder.state().is_none()),
            (ours, theirs) => {
                panic!("the schema gives {:?}, but the decoder {:?}", ours.err(), theirs.err())
            }
        }
    }
});
