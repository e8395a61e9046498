//! The workload of a 30 Hz game: 5,000 clients in rooms, and a snapshot for each room in each tick.

use std::io::{self, Write};

use tokio::io::{AsyncReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::client::{Batch, connect_socket};
use crate::load::percentile_99;
use crate::process::ServerProcess;
use crate::schedule::{CLIENTS, PERIOD, ROOM_SIZE, micros_now};
use crate::setup::Contender;
use crate::{ours, prost_peer};

pub struct Figures {
    pub cpu_millis_per_tick: f64,
    pub p99_lateness_millis: f64,
}

/// Plays `ticks` ticks. One client of each room reads at once, and notes how late each snapshot is.
/// The others leave theirs in the socket until the end, so that the load leaves the server a core.
pub fn play(server: &ServerProcess, ticks: usize) -> io::Result<Figures> {
    let mut sockets =
        (0..CLIENTS).map(|_| connect_socket(server)).collect::<io::Result<Vec<_>>>()?;
    // The server starts to tick when it has heard from every client.
    let greeting = Batch::new(server.setup, 1).sent;
    sockets.iter_mut().try_for_each(|socket| socket.write_all(&greeting))?;
    let cpu_before = server.cpu_time()?;

    let contender = server.setup.contender;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let (mut timed, mut others) = (JoinSet::new(), Vec::new());
        for (index, socket) in sockets.into_iter().enumerate() {
            // Another member in each room, so that the first and the last to be served are timed.
            if index % ROOM_SIZE == index / ROOM_SIZE % ROOM_SIZE {
                timed.spawn(read_snapshots(socket, contender, ticks));
            } else {
                others.push(socket);
            }
        }
        let (mut lateness, mut finished) = (Vec::new(), Vec::new());
        for result in timed.join_all().await {
            let (socket, samples) = result?;
            lateness.extend(samples);
            finished.push(socket);
        }
        let cpu = server.cpu_time()? - cpu_before;
        for socket in others {
            read_snapshots(socket, contender, ticks).await?;
        }
        Ok(Figures {
            cpu_millis_per_tick: cpu.as_secs_f64() * 1e3 / ticks as f64,
            p99_lateness_millis: percentile_99(&mut lateness),
        })
    })
}

/// Checks that `ticks` snapshots arrive, none missing. Returns how late each was, in milliseconds.
async fn read_snapshots(
    socket: std::net::TcpStream,
    contender: Contender,
    ticks: usize,
) -> io::Result<(BufReader<TcpStream>, Vec<f64>)> {
    socket.set_nonblocking(true)?;
    let mut stream = BufReader::new(TcpStream::from_std(socket)?);
    let (mut lateness, mut expected) = (Vec::new(), None);
    let (len, due_of): (_, fn(&[u8]) -> _) = match contender {
        Contender::Netmsg | Contender::Managed | Contender::Recording => {
            (ours::snapshot_len(), ours::snapshot_due)
        }
        Contender::Peer => (prost_peer::snapshot_len(), prost_peer::snapshot_due),
    };
    let mut frame = vec![0; len];
    for _ in 0..ticks {
        stream.read_exact(&mut frame).await?;
        let due = due_of(&frame).filter(|&due| expected.is_none_or(|expected| expected == due));
        let due = due.ok_or_else(|| io::Error::other("a snapshot is missing or wrong"))?;
        lateness.push(micros_now().saturating_sub(due) as f64 / 1e3);
        expected = Some(due + PERIOD.as_micros() as u64);
    }
    Ok((stream, lateness))
}
