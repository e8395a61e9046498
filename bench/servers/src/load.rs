//! The workloads of echo, broadcast and memory. One thread drives all the clients.

use std::io;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::client::{Batch, Client};
use crate::process::ServerProcess;

const ECHO_CLIENTS: usize = 16;
const ROOM: usize = 500;

pub struct Throughput {
    pub messages_per_second: f64,
    /// The server's own CPU time. Unlike the rate, it leaves out the time that the clients take.
    pub cpu_nanos_per_message: f64,
}

/// Repeats a `round` of so many `messages` for about `time`, after one round to warm up.
fn throughput(
    server: &ServerProcess,
    messages: usize,
    time: Duration,
    mut round: impl FnMut() -> io::Result<()>,
) -> io::Result<Throughput> {
    round()?;
    let (cpu_before, start, mut total) = (server.cpu_time()?, Instant::now(), 0.0);
    while start.elapsed() < time {
        round()?;
        total += messages as f64;
    }
    Ok(Throughput {
        messages_per_second: total / start.elapsed().as_secs_f64(),
        cpu_nanos_per_message: (server.cpu_time()? - cpu_before).as_nanos() as f64 / total,
    })
}

/// Each client sends `count` and waits for them.
pub fn echo(server: &ServerProcess, count: usize, time: Duration) -> io::Result<Throughput> {
    let mut clients = Client::connect_many(server, ECHO_CLIENTS)?;
    let batch = Batch::new(server.setup, count);
    throughput(server, ECHO_CLIENTS * count, time, || {
        clients.iter_mut().try_for_each(|client| client.send(&batch.sent))?;
        clients.iter_mut().try_for_each(|client| client.expect(&batch.echoed))
    })
}

/// One client sends `count`, and all wait for them. Each delivery counts as a message.
pub fn broadcast(server: &ServerProcess, count: usize, time: Duration) -> io::Result<Throughput> {
    broadcast_among(Client::connect_many(server, ROOM)?, server, count, time)
}

/// As `broadcast`, after each client has answered a message, as players do. Linux delays the
/// acknowledgements of such a socket. Every managed client is one, since it answers pings.
pub fn broadcast_to_talkers(
    server: &ServerProcess,
    count: usize,
    time: Duration,
) -> io::Result<Throughput> {
    const IGNORED_FRAME: [u8; 8] = [0; 8];
    let (mut clients, batch) = (Client::connect_many(server, ROOM)?, Batch::new(server.setup, 1));
    for _ in 0..2 {
        clients[ROOM - 1].send(&batch.sent)?;
        for client in &mut clients {
            client.expect(&batch.echoed)?;
            client.send(&IGNORED_FRAME)?;
        }
    }
    broadcast_among(clients, server, count, time)
}

fn broadcast_among(
    mut clients: Vec<Client>,
    server: &ServerProcess,
    count: usize,
    time: Duration,
) -> io::Result<Throughput> {
    let batch = Batch::new(server.setup, count);
    throughput(server, ROOM * count, time, || {
        // The last to connect sends, so that all have joined by then.
        clients[ROOM - 1].send(&batch.sent)?;
        clients.iter_mut().try_for_each(|client| client.expect(&batch.echoed))
    })
}

pub fn percentile_99(samples: &mut [f64]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() * 99 / 100]
}

/// The 99th percentile of the round trip, in microseconds, of one message at a time with a pause
/// after each. The servers take turns message by message, so that both meet the same noise.
pub fn p99_round_trips(servers: &[ServerProcess; 2], samples: usize) -> io::Result<[f64; 2]> {
    let [ours, peers] = servers.each_ref().map(|server| Client::connect_many(server, ECHO_CLIENTS));
    let mut clients = [ours?, peers?];
    let batches = servers.each_ref().map(|server| Batch::new(server.setup, 1));
    let mut times = [Vec::new(), Vec::new()];
    for sample in 0..ECHO_CLIENTS + samples {
        for side in [sample % 2, 1 - sample % 2] {
            sleep(Duration::from_micros(250));
            let start = Instant::now();
            clients[side][sample % ECHO_CLIENTS].round_trip(&batches[side])?;
            times[side].push(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    // Each client's first round trip is a warm-up.
    Ok(times.map(|mut times| percentile_99(&mut times[ECHO_CLIENTS..])))
}

/// Returns how much the server's `field` grows, in KiB per client, when `count` clients each send
/// `greeting`.
pub fn memory(
    server: &ServerProcess,
    count: usize,
    greeting: &[u8],
    field: &str,
) -> io::Result<f64> {
    // An echo shows that the server has accepted all who came before.
    let settled = || {
        Client::connect(server)?.round_trip(&Batch::new(server.setup, 1))?;
        sleep(Duration::from_millis(200));
        server.kib(field)
    };
    let before = settled()?;
    let mut crowd = Client::connect_many(server, count)?;
    crowd.iter_mut().try_for_each(|client| client.send(greeting))?;
    let after = settled()?;
    if !crowd.iter_mut().all(Client::is_quiet) {
        return Err(io::Error::other("the server dropped a client before it was measured"));
    }
    Ok((after - before) / count as f64)
}
