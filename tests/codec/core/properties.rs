//! Seeded properties over the zoo.

use fastrand::Rng;
use netmsg::UnknownFrame;
use netmsg::prelude::*;

use support::zoo::{Random, Zoo, mutate};

const CASES: u64 = 3000;

fn cases() -> impl Iterator<Item = (Zoo, Rng)> {
    (0..CASES).map(Rng::with_seed).map(|mut rng| (Zoo::random(&mut rng), rng))
}

#[test]
fn values_round_trip_and_know_their_size() {
    for (message, _) in cases() {
        let frame = message.to_frame().unwrap();
        assert_eq!(message.frame_len(), frame.len());
        assert_eq!(message.encoded_len(), frame.len() - 8);
        assert_eq!(netmsg::to_vec(&message).unwrap(), frame[8..]);
        assert_eq!(Zoo::from_frame(&frame).unwrap(), message);
    }
}

#[test]
fn any_cutting_gives_the_same_messages() {
    for framing in [Framing::ID_LEN, Framing::LEN_ID, Framing::LEN_GROUP_ID] {
        for seed in 0..60 {
            let mut rng = Rng::with_seed(seed);
            let sent: Vec<_> = (0..20).map(|_| Zoo::random(&mut rng)).collect();
            let mut stream = Vec::new();
            sent.iter().for_each(|message| framing.write(message, &mut stream).unwrap());

            let (mut splitter, mut received) = (Splitter::with_framing(framing), Vec::new());
            let (mut rest, longest) = (&stream[..], 1 << rng.u8(..11));
            while !rest.is_empty() {
                let mut chunk = rest.split_off(..rng.usize(..=longest.min(rest.len()))).unwrap();
                if rng.bool() {
                    splitter.push(chunk);
                } else {
                    while splitter.read_from(&mut chunk).unwrap() > 0 {}
                }
                // Frames are sometimes left waiting behind new bytes.
                while (rest.is_empty() || rng.u8(..8) > 0) && splitter.has_frame().unwrap() {
                    received.push(splitter.next_frame().unwrap().unwrap().decode::<Zoo>().unwrap());
                }
            }
            splitter.finish().unwrap();
            assert_eq!(received, sent, "seed {seed}");
        }
    }
}

#[test]
fn mutated_bodies_decode_alike_fresh_and_reused() {
    let (mut accepted, mut refused) = (0, 0);
    for (message, mut rng) in cases() {
        let mut reused = message.clone();
        for _ in 0..5 {
            let mut body = netmsg::to_vec(&message).unwrap();
            mutate(&mut body, &mut rng);
            let bytes = UnknownFrame::new(0, message.id(), body).to_frame().unwrap();
            let frame = Framing::ID_LEN.frames(&bytes).next().unwrap().unwrap();
            match (frame.decode::<Zoo>(), frame.decode_into(&mut reused)) {
                (Ok(fresh), Ok(())) => {
                    accepted += 1;
                    let again = Zoo::from_frame(&fresh.to_frame().unwrap()).unwrap();
                    // A NaN equals nothing.
                    if fresh == fresh.clone() {
                        assert_eq!((&reused, &again), (&fresh, &fresh));
                    }
                }
                (fresh, refilled) => {
                    refused += 1;
                    assert_eq!(fresh.err(), refilled.err());
                }
            }
        }
    }
    assert!(accepted > CASES && refused > CASES, "{accepted} accepted, {refused} refused");
}

#[test]
fn decode_into_leaves_nothing_of_the_last_message() {
    let mut reused: std::collections::HashMap<i32, Zoo> = Default::default();
    for (message, mut rng) in cases() {
        let bytes = message.to_frame().unwrap();
        let target = reused.entry(message.id()).or_insert_with(|| Zoo::random(&mut rng));
        Framing::ID_LEN.frames(&bytes).next().unwrap().unwrap().decode_into(target).unwrap();
        assert_eq!(*target, message);
    }
}

#[test]
fn mutated_streams_split_as_the_datagram_walker_does() {
    for (message, mut rng) in cases() {
        let mut stream = message.to_frame().unwrap().repeat(2);
        mutate(&mut stream, &mut rng);
        let walked: Vec<_> = Framing::ID_LEN
            .frames(&stream)
            .map(|frame| frame.map(|frame| frame.body().to_vec()))
            .collect();

        let (mut splitter, mut split) = (Splitter::new(), Vec::new());
        for chunk in stream.chunks(rng.usize(1..40)) {
            splitter.push(chunk);
            while let Ok(Some(frame)) = splitter.next_frame() {
                split.push(Ok(frame.body().to_vec()));
            }
        }
        split.extend(splitter.finish().err().map(Err));
        assert_eq!(split, walked);
    }
}
