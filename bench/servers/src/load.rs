//! The clients: one thread with plain sockets, the same for both servers. It checks every byte.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::process::ServerProcess;

const ECHO_CLIENTS: usize = 16;
const ROOM: usize = 500;
const CROWD: usize = 5_000;

fn expect(mut client: &TcpStream, frames: &[u8]) -> io::Result<()> {
    let mut received = vec![0; frames.len()];
    client.read_exact(&mut received)?;
    if received == frames { Ok(()) } else { Err(io::Error::other("the server sent other bytes")) }
}

fn round_trip(mut client: &TcpStream, frames: &[u8]) -> io::Result<()> {
    client.write_all(frames)?;
    expect(client, frames)
}

/// Repeats `round` for about `time`, after one to warm up, and gives rounds a second.
fn rate(time: Duration, round: impl Fn() -> io::Result<()>) -> io::Result<f64> {
    round()?;
    let (start, mut rounds) = (Instant::now(), 0.0);
    while start.elapsed() < time {
        round()?;
        rounds += 1.0;
    }
    Ok(rounds / start.elapsed().as_secs_f64())
}

/// Messages a second, when each client sends `batch` and waits for them.
pub fn echo(server: &ServerProcess, batch: usize, time: Duration) -> io::Result<f64> {
    let (clients, frames) = (server.connect(ECHO_CLIENTS)?, server.contender.frames(batch));
    let rounds = rate(time, || {
        clients.iter().try_for_each(|mut client| client.write_all(&frames))?;
        clients.iter().try_for_each(|client| expect(client, &frames))
    })?;
    Ok(rounds * (ECHO_CLIENTS * batch) as f64)
}

/// Deliveries a second, when one client sends `batch` and all wait for them.
pub fn broadcast(server: &ServerProcess, batch: usize, time: Duration) -> io::Result<f64> {
    let (clients, frames) = (server.connect(ROOM)?, server.contender.frames(batch));
    let rounds = rate(time, || {
        // The last to connect sends, so that all have joined by then.
        (&clients[ROOM - 1]).write_all(&frames)?;
        clients.iter().try_for_each(|client| expect(client, &frames))
    })?;
    Ok(rounds * (ROOM * batch) as f64)
}

/// The 99th percentile of the round trip, in microseconds, of one message at a time with a pause
/// after each. The servers take turns message by message, so that both meet the same noise.
pub fn p99_round_trips(servers: &[ServerProcess; 2], samples: usize) -> io::Result<[f64; 2]> {
    let clients = [servers[0].connect(ECHO_CLIENTS)?, servers[1].connect(ECHO_CLIENTS)?];
    let frames = servers.each_ref().map(|server| server.contender.frames(1));
    let mut times = [Vec::new(), Vec::new()];
    for sample in 0..ECHO_CLIENTS + samples {
        for side in [sample % 2, 1 - sample % 2] {
            sleep(Duration::from_micros(250));
            let start = Instant::now();
            round_trip(&clients[side][sample % ECHO_CLIENTS], &frames[side])?;
            times[side].push(start.elapsed().as_secs_f64() * 1e6);
        }
    }
    Ok(times.map(|mut times| {
        let warm = &mut times[ECHO_CLIENTS..];
        warm.sort_by(f64::total_cmp);
        warm[samples * 99 / 100]
    }))
}

/// KiB of `field` that the server grows by for each client of a crowd that sends `greeting`.
pub fn memory(server: &ServerProcess, greeting: &[u8], field: &str) -> io::Result<f64> {
    // An echo shows that the server has accepted all who came before.
    let settled = || {
        round_trip(&server.connect(1)?[0], &server.contender.frames(1))?;
        sleep(Duration::from_millis(200));
        server.kib(field)
    };
    let before = settled()?;
    let crowd = server.connect(CROWD)?;
    crowd.iter().try_for_each(|mut client| client.write_all(greeting))?;
    let after = settled()?;
    for client in &crowd {
        client.set_nonblocking(true)?;
        if !client.peek(&mut [0]).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
            return Err(io::Error::other("the server dropped a client before it was measured"));
        }
    }
    Ok((after - before) / CROWD as f64)
}
