//! Time for each byte, as frames grow and chunks shrink.

use std::hint::black_box;

use netmsg::prelude::*;

use crate::race::{Race, Timing};
use crate::report::{figure, row, table};

const STREAM_LEN: usize = 4 << 20;
const BODIES: [(&str, usize); 4] =
    [("1 KiB", 1 << 10), ("16 KiB", 16 << 10), ("256 KiB", 256 << 10), ("1 MiB", 1 << 20)];
const CHUNKS: [(&str, usize); 3] =
    [("64 KiB chunks", 64 << 10), ("1,460-byte chunks", 1460), ("one-byte chunks", 1)];

#[derive(NetMessage)]
#[msg(id = 1)]
struct Blob<'a>(#[msg(rest)] &'a str);

pub fn run(timing: Timing) {
    let streams =
        BODIES.map(|(_, len)| Blob(&"a".repeat(len)).to_frame().unwrap().repeat(STREAM_LEN / len));
    let mut rows = Vec::new();
    for (chunks, chunk_len) in CHUNKS {
        let mut race = Race::default();
        for ((body, _), stream) in BODIES.iter().zip(&streams) {
            let mut splitter = Splitter::new();
            let mut run = move || {
                let mut received = 0;
                for chunk in stream.chunks(black_box(chunk_len)) {
                    splitter.push(chunk);
                    while let Some(frame) = splitter.next_frame().unwrap() {
                        received += frame.decode::<Blob>().unwrap().0.len();
                    }
                }
                assert_eq!(received, STREAM_LEN);
            };
            run();
            race.enter(*body, stream.len(), run);
        }
        rows.extend(
            race.run(timing)
                .map(|times| row(chunks, times.0.iter().map(|(_, time)| figure(*time)))),
        );
    }
    if timing == Timing::On {
        table("Split and decode, ns a byte", &BODIES.map(|(name, _)| name), rows);
    }
}
