//! Raw connections under delays, stalls, floods, pauses and closes.

use alloc::sync::Arc;
use core::time::Duration;
use std::time::Instant;

use fastrand::Rng;

use super::{Pipe, Socket, TICK, body_of};
use crate::UnknownFrame;
use crate::net::core::{Core, Step};
use crate::net::transport::Link;
use crate::net::{Config, ErrorKind};

const HEARTBEAT_ID: i32 = -1;

/// Sends `total` frames, whose ids count up, and closes.
struct End {
    core: Core,
    link: Link,
    total: i32,
    sent: i32,
    received: i32,
    outcome: Option<Result<(), ErrorKind>>,
}

impl End {
    fn step(
        &mut self,
        socket: &mut Socket<'_>,
        rng: &mut Rng,
        now: Instant,
    ) -> Result<Step, ErrorKind> {
        let Self { core, link, .. } = self;
        let burst = if rng.u8(..50) == 0 { 100 } else { rng.i32(0..2) };
        for id in self.sent..self.total.min(self.sent + burst) {
            match core.queue(&UnknownFrame::new(0, id, body_of(id))).map_err(|error| error.kind()) {
                Err(ErrorKind::QueueFull) => break,
                queued => self.sent += queued.map(|()| 1)?,
            }
        }
        if self.sent == self.total {
            core.seal();
        }
        core.queue_heartbeat(now).unwrap();
        link.write(socket, core, now);
        core.wait_for_output(now).map_err(|error| error.kind())?;
        while !core.has_stream_ended() && link.read(socket, core, rng.usize(1..3_000)).is_some() {}
        let (mut frames, config) = (core.inbox.take(), core.config.clone());
        while let Some(frame) = frames.next(&config) {
            if frame.id() != HEARTBEAT_ID {
                assert_eq!(
                    (frame.id(), frame.body()),
                    (self.received, &body_of(self.received)[..])
                );
                self.received += 1;
            }
        }
        let receiving = match core.is_receiving() {
            true => core.wait_for_input(now).map(drop),
            false => core.stop_receiving(),
        };
        receiving.map_err(|error| error.kind())?;
        Ok(if core.is_output_over() { core.wait_for_close(now).unwrap() } else { Step::Again })
    }
}

/// Runs until both ends are done. From `cut_after` on, the network delivers nothing.
fn simulate(seed: u64, config: &Config, cut_after: Duration) -> ([End; 2], Duration) {
    let (mut rng, start) = (Rng::with_seed(seed), Instant::now());
    let config = config.clone().with_max_send_queue(50_000).with_close_timeout(Duration::MAX);
    let config = Arc::new(config.with_heartbeat(UnknownFrame::new(0, HEARTBEAT_ID, [])));
    let mut pipes = [(); 2].map(|()| Pipe { capacity: rng.usize(100..20_000), ..Pipe::default() });
    let mut ends = [(); 2].map(|()| {
        let total = if cut_after == Duration::MAX { rng.i32(0..300) } else { i32::MAX };
        let (core, link) =
            (Core::client(config.clone(), Default::default(), start), Link::default());
        End { core, link, total, sent: 0, received: 0, outcome: None }
    });
    let mut now = start;
    while ends.iter().any(|end| end.outcome.is_none()) {
        // Sometimes the whole process stops, for longer than any timeout. The network goes on.
        let has_paused = cut_after == Duration::MAX && rng.u16(..300) == 0;
        now += if has_paused { Duration::from_secs(100) } else { TICK };
        for pipe in pipes.iter_mut().filter(|_| now - start < cut_after) {
            if has_paused {
                (pipe.in_flight, pipe.stalled_until) = (0, None);
            } else if pipe.stalled_until.is_none_or(|until| until <= now) {
                pipe.in_flight = pipe.in_flight.saturating_sub(rng.usize(1..5_000));
                let stall = Duration::from_millis(rng.u64(..5_000));
                pipe.stalled_until = (rng.u8(..100) == 0).then(|| now + stall);
            }
        }
        for end in &mut ends {
            pipes.reverse();
            let [input, output] = &mut pipes;
            if end.outcome.is_none() {
                let step = end.step(&mut Socket { input, output }, &mut rng, now);
                end.outcome = (step == Ok(Step::Done) || step.is_err()).then(|| step.map(drop));
            }
        }
    }
    (ends, now - start)
}

#[test]
fn everything_arrives_in_order_and_no_timeout_fires() {
    for seed in 0..100 {
        let ([first, second], _) = simulate(seed, &Config::new(), Duration::MAX);
        assert_eq!([first.outcome, second.outcome], [Some(Ok(())); 2], "seed {seed}");
        assert_eq!((first.received, second.received), (second.total, first.total), "seed {seed}");
        assert_eq!(first.core.traffic.frames_sent, second.core.traffic.frames_received);
    }
}

#[test]
fn a_cut_network_ends_both_at_the_first_timeout() {
    let idle = Config::new().with_idle_timeout(Duration::from_secs(10));
    for (config, kind, seconds) in
        [(Config::new(), ErrorKind::Stalled, 60), (idle, ErrorKind::Idle, 10)]
    {
        for seed in 0..10 {
            let (ends, elapsed) = simulate(seed, &config, Duration::from_secs(10));
            assert_eq!(ends.map(|end| end.outcome), [Some(Err(kind)); 2], "seed {seed}");
            assert!(elapsed.as_secs().abs_diff(10 + seconds) <= 5, "seed {seed}: {elapsed:?}");
        }
    }
}
