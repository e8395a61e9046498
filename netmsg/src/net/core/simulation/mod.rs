//! Seeded simulations of two cores, on a network that exists only in memory.

#[cfg(all(feature = "derive", feature = "schema", feature = "tokio"))]
mod managed;
mod raw;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::time::Duration;
use std::io::{self, Read, Write};

use fastrand::Rng;

use super::WakeAt;
use crate::net::transport::ByteStream;

const TICK: Duration = Duration::from_millis(20);

/// One direction of the network. Bytes are `in_flight` until it delivers them.
#[derive(Default)]
struct Pipe {
    bytes: VecDeque<u8>,
    in_flight: usize,
    capacity: usize,
    has_ended: bool,
    stalled_until: WakeAt,
}

struct Socket<'a> {
    input: &'a mut Pipe,
    output: &'a mut Pipe,
}

impl Read for Socket<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let pipe = &mut *self.input;
        match buffer.len().min(pipe.bytes.len() - pipe.in_flight) {
            0 if !(pipe.has_ended && pipe.bytes.is_empty()) => {
                Err(io::ErrorKind::WouldBlock.into())
            }
            count => pipe.bytes.read(&mut buffer[..count]),
        }
    }
}

impl Write for Socket<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let pipe = &mut *self.output;
        assert!(!pipe.has_ended);
        let count = bytes.len().min(pipe.capacity - pipe.bytes.len());
        pipe.bytes.extend(&bytes[..count]);
        pipe.in_flight += count;
        if count == 0 { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl ByteStream for Socket<'_> {
    fn shutdown(&mut self) -> io::Result<()> {
        self.output.has_ended = true;
        Ok(())
    }
}

fn body_of(id: i32) -> Vec<u8> {
    let mut rng = Rng::with_seed(id as u64);
    let longest = if rng.u8(..20) == 0 { 30_000 } else { 100 };
    alloc::vec![id as u8; rng.usize(..longest)]
}
