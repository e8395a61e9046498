//! The size and the clock of the 30 Hz game, shared by both servers and the clients.

use std::time::{Duration, SystemTime};

use tokio::time::{Interval, interval};

pub const CLIENTS: usize = 5_000;
pub const ROOM_SIZE: usize = 50;
pub const PERIOD: Duration = Duration::from_micros(33_333);

/// The payload of a snapshot: about the size of a delta of the arena.
pub const STATE: [u8; 500] = [7; 500];

/// The wall clock, since the servers and the clients are different processes.
pub fn micros_now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
}

pub struct Schedule {
    timer: Interval,
    next_due: u64,
}

impl Schedule {
    pub fn start() -> Self {
        Self { timer: interval(PERIOD), next_due: micros_now() }
    }

    /// Waits for the next tick, and returns when it was due. It is cancel safe.
    pub async fn tick(&mut self) -> u64 {
        self.timer.tick().await;
        let due = self.next_due;
        self.next_due += PERIOD.as_micros() as u64;
        due
    }
}
