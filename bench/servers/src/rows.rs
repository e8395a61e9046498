//! The rows of the table: which workloads run on which servers, and how often.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use crate::client::{Client, header_claiming};
use crate::process::ServerProcess;
use crate::setup::{Contender, Job, Setup, Threads, Transport};
use crate::{load, tick};

pub struct Effort {
    runs: usize,
    time: Duration,
    round_trips: usize,
    ticks: usize,
    pings: usize,
}

pub const FULL: Effort =
    Effort { runs: 7, time: Duration::from_millis(200), round_trips: 1_000, ticks: 30, pings: 5 };
pub const CHECK: Effort =
    Effort { runs: 1, time: Duration::from_millis(10), round_trips: 10, ticks: 3, pings: 1 };

/// What is measured, then netmsg's figure and the peer's.
pub type Row = (String, [f64; 2]);

const THREADS: [(Threads, &str); 2] = [(Threads::One, "one thread"), (Threads::All, "all threads")];

pub fn tcp(effort: &Effort) -> io::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (threads, label) in THREADS {
        for job in [Job::Echo, Job::Broadcast] {
            for count in [32, 1] {
                rows.extend(throughput(
                    label,
                    Setup::both(job, threads, Transport::Tcp),
                    count,
                    effort,
                )?);
            }
        }
        let runs = repeat(effort, || {
            let [ours, peers] =
                Setup::both(Job::Echo, threads, Transport::Tcp).map(ServerProcess::start);
            load::p99_round_trips(&[ours?, peers?], effort.round_trips)
        })?;
        rows.push((
            format!("{label}: 99th-percentile round trip, µs"),
            medians(&runs, |&time| time),
        ));
    }
    Ok(rows)
}

pub fn websocket(effort: &Effort) -> io::Result<Vec<Row>> {
    let row = |(threads, label)| {
        let setups = Setup::both(Job::Echo, threads, Transport::Ws);
        throughput(&format!("`ws`, {label}"), setups, 32, effort)
    };
    Ok(THREADS.into_iter().map(row).collect::<io::Result<Vec<_>>>()?.concat())
}

/// Here the peer is netmsg's own raw server.
pub fn managed(effort: &Effort) -> io::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (threads, label) in THREADS {
        for (job, count) in
            [Job::Echo, Job::Broadcast].into_iter().flat_map(|job| [(job, 32), (job, 1)])
        {
            let setups = Setup::managed_and_raw(job, threads);
            rows.extend(throughput(&format!("managed over raw, {label}"), setups, count, effort)?);
        }
        for count in [32, 1] {
            let setups = Setup::managed_and_raw(Job::Broadcast, threads);
            let load = |server: &_| load::broadcast_to_talkers(server, count, effort.time);
            let runs = repeat(effort, || on_each(setups, load))?;
            let name = format!(
                "managed over raw, {label}: thousand deliveries to 500 that have sent, {count} at a time"
            );
            rows.push((name, medians(&runs, |run| run.messages_per_second / 1e3)));
        }
    }
    let setups = Setup::managed_and_raw(Job::Echo, Threads::All);
    let kib = on_each(setups, |server| load::memory(server, 5_000, &[], "VmRSS"))?;
    let server = ServerProcess::start(setups[0])?;
    let [received, sent] = Client::connect(&server)?.idle(effort.pings)?;
    if kib[0] > 3.0 {
        return Err(io::Error::other(format!("an idle managed client takes {:.1} KiB", kib[0])));
    }
    rows.extend([
        ("managed over raw: KiB resident for an idle client".into(), kib),
        ("managed over raw: bytes a second to an idle client".into(), [received, 0.0]),
        ("managed over raw: bytes a second from an idle client".into(), [sent, 0.0]),
    ]);
    Ok(rows)
}

pub fn tick(effort: &Effort) -> io::Result<Vec<Row>> {
    let setups = Setup::both(Job::Tick, Threads::All, Transport::Tcp);
    let play = || repeat(effort, || on_each(setups, |server| tick::play(server, effort.ticks)));
    let (runs, loaded_runs) = (play()?, beside_busy_threads(play)?);
    let row = |name| format!("30 Hz, 5,000 clients: {name}");
    let lateness = |run: &tick::Figures| run.p99_lateness_millis;
    Ok(vec![
        (row("ms of CPU a tick"), medians(&runs, |run| run.cpu_millis_per_tick)),
        (row("99th-percentile lateness, ms"), medians(&runs, lateness)),
        (row("the same, beside a busy thread for each core"), medians(&loaded_runs, lateness)),
    ])
}

pub fn recording(effort: &Effort) -> io::Result<Vec<Row>> {
    let [plain, _] = Setup::both(Job::Tick, Threads::All, Transport::Tcp);
    let setups = [Setup { contender: Contender::Recording, ..plain }, plain];
    let runs = repeat(effort, || on_each(setups, |server| tick::play(server, effort.ticks)))?;
    let name = "recording over not, 30 Hz, 5,000 clients: ms of CPU a tick";
    Ok(vec![(name.into(), medians(&runs, |run| run.cpu_millis_per_tick))])
}

fn beside_busy_threads<T>(work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let (is_done, cores) = (AtomicBool::new(false), thread::available_parallelism()?);
    thread::scope(|scope| {
        for _ in 0..cores.get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        let outcome = work();
        is_done.store(true, Ordering::Relaxed);
        outcome
    })
}

pub fn memory(_: &Effort) -> io::Result<Vec<Row>> {
    let mut rows = Vec::new();
    // Each transport, with its number of clients and the most KiB that an idle one may take.
    for (transport, name, count, limit) in [
        (Transport::Tcp, "tcp", 5_000, 2.5),
        (Transport::Ws, "ws", 2_000, 2.5),
        (Transport::Wss, "wss", 1_000, 20.0),
    ] {
        let crowd = |claim: Option<u32>, field| {
            on_each(Setup::both(Job::Echo, Threads::All, transport), |server| {
                let header = claim.map(|len| header_claiming(server.setup, len));
                load::memory(server, count, &header.unwrap_or_default(), field)
            })
        };
        let (idle, claiming) = (crowd(None, "VmRSS")?, crowd(Some(1 << 20), "VmRSS")?);
        let reserved = crowd(Some(1 << 20), "VmData")?;
        if idle[0] > limit || claiming[0].max(reserved[0]) > 2.0 * idle[0] {
            let found = format!("{:.1} KiB idle, {:.1} KiB after a header", idle[0], claiming[0]);
            return Err(io::Error::other(format!("a {name} client costs too much: {found}")));
        }
        rows.extend([
            (format!("`{name}`: KiB resident for an idle client"), idle),
            (format!("`{name}`: the same, after a header that claims 1 MiB"), claiming),
            (format!("`{name}`: KiB reserved, after that header"), reserved),
        ]);
    }
    Ok(rows)
}

fn throughput(
    label: &str,
    setups: [Setup; 2],
    count: usize,
    effort: &Effort,
) -> io::Result<Vec<Row>> {
    let (what, load): (_, fn(&ServerProcess, _, _) -> _) = match setups[0].job {
        Job::Broadcast => ("deliveries to 500", load::broadcast),
        _ => ("echoes", load::echo),
    };
    let runs = repeat(effort, || on_each(setups, |server| load(server, count, effort.time)))?;
    let name = format!("{label}: thousand {what} a second, {count} at a time");
    let mut rows = vec![(name, medians(&runs, |run| run.messages_per_second / 1e3))];
    if count > 1 {
        let name = format!("{label}: ns of the server's CPU for each of those");
        rows.push((name, medians(&runs, |run| run.cpu_nanos_per_message)));
    }
    Ok(rows)
}

/// Runs `load` on a fresh server of each contender in turn.
fn on_each<T>(
    setups: [Setup; 2],
    load: impl Fn(&ServerProcess) -> io::Result<T>,
) -> io::Result<[T; 2]> {
    let [ours, peers] = setups.map(|setup| load(&ServerProcess::start(setup)?));
    Ok([ours?, peers?])
}

fn repeat<T>(effort: &Effort, run: impl Fn() -> io::Result<T>) -> io::Result<Vec<T>> {
    (0..effort.runs).map(|_| run()).collect()
}

fn medians<T>(runs: &[[T; 2]], figure: impl Fn(&T) -> f64) -> [f64; 2] {
    [0, 1].map(|side| {
        let mut figures: Vec<f64> = runs.iter().map(|run| figure(&run[side])).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    })
}
