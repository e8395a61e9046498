//! A client's reader of synced states, and the server's encoder.
//!
//! The input is pieces, each after its length as a little-endian `u16`. Each piece is tried as a frame from
//! a server, and as the next state of the delta zoo.

#![no_main]

use std::sync::{Arc, LazyLock};

use libfuzzer_sys::fuzz_target;
use netmsg::Limits;
use netmsg::sync::{Encoder, Numbered, Receiver};
use netmsg_fuzz::delta_zoo::{self, State};
use support::sync::encoder_of;

const MAX_BODY: usize = 64 << 10;
const MAX_MEMORY: usize = 1 << 20;

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| encoder_of(&delta_zoo::schema(), "Expected"));

fuzz_target!(|input: &[u8]| {
    let (mut rest, mut pieces) = (input, Vec::new());
    while let Some((len, after)) = rest.split_first_chunk() {
        let piece;
        (piece, rest) = after.split_at(after.len().min(u16::from_le_bytes(*len).into()));
        pieces.push(piece);
    }
    read_frames(&pieces);
    sync_states(&pieces);
    sync_numbered_states(&pieces);
});

fn read_frames(frames: &[&[u8]]) {
    let mut client = Receiver::new(MAX_BODY, &Limits::new().with_max_memory(MAX_MEMORY));
    for frame in frames {
        let Ok(state) = client.read(frame) else { return };
        assert!(state.is_none_or(|state| state.body.len() <= MAX_BODY));
        assert!(client.memory() <= MAX_MEMORY);
    }
}

/// Each state builds on the same baseline as the one before, or on a later one.
fn sync_numbered_states(pieces: &[&[u8]]) {
    let (mut client, mut held) = (Receiver::new(1 << 20, &Limits::new()), Vec::new());
    client.read(&ENCODER.table_body(0, 2)).unwrap();
    let states = pieces.iter().filter_map(|piece| netmsg::from_slice::<State>(piece).ok());
    for (count, state) in (0..200).zip(states) {
        let body: Arc<[u8]> = netmsg::to_vec(&state).unwrap().into();
        held.drain(..(body.len() % 3).min(held.len().saturating_sub(1)));
        let back = held.len() as u8;
        let (frame, baseline) = ENCODER.encode(&body, held.first().map(|it| (it, back))).unwrap();
        let frame = Numbered { number: u32::MAX.wrapping_add(count), back }.join(&frame);
        assert_eq!(client.read(&frame).unwrap().unwrap().body, &*body);
        held.push(baseline);
    }
}

fn sync_states(pieces: &[&[u8]]) {
    let (mut client, mut held) = (Receiver::new(1 << 20, &Limits::new()), None);
    client.read(&ENCODER.table_body(0, 2)).unwrap();
    for state in pieces.iter().filter_map(|piece| netmsg::from_slice::<State>(piece).ok()) {
        let body: Arc<[u8]> = netmsg::to_vec(&state).unwrap().into();
        let span = 1 + body.len() as u8 % 3;
        let (frame, baseline) = ENCODER.encode(&body, held.as_ref().map(|it| (it, span))).unwrap();
        assert_eq!(client.read(&frame).unwrap().unwrap().body, &*body);
        held = Some(baseline);
    }
}
