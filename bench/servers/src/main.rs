//! A netmsg server beside a plain tokio-util + prost server, on loopback. Linux only.
//!
//! `cargo run --release` prints a Markdown table. With `-- --check`, each workload runs briefly:
//! every byte and the bounds on memory are checked, and no time is judged.

mod load;
mod ours;
mod plain;
mod process;

use std::io;
use std::time::Duration;

use process::{Contender, Job, Runtime, ServerProcess};

const CONTENDERS: [Contender; 2] = [Contender::Netmsg, Contender::Plain];
const MAX_IDLE_KIB: f64 = 8.0;

struct Effort {
    runs: usize,
    time: Duration,
    samples: usize,
}

const FULL: Effort = Effort { runs: 5, time: Duration::from_millis(250), samples: 1_500 };
const CHECK: Effort = Effort { runs: 1, time: Duration::from_millis(10), samples: 10 };

/// What is measured, then netmsg's figure and the peer's.
type Row = (String, [f64; 2]);

fn main() -> io::Result<()> {
    rlimit::increase_nofile_limit(16_384)?;
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["serve", contender, job, runtime] => return process::serve(contender, job, runtime),
        ["--check"] => println!("{} workloads passed", measure(&CHECK)?.len()),
        [] => print(&measure(&FULL)?),
        _ => return Err(io::Error::other("the only option is --check")),
    }
    Ok(())
}

fn measure(effort: &Effort) -> io::Result<Vec<Row>> {
    let mut rows = speed(Runtime::CurrentThread, "one thread", effort)?;
    rows.extend(speed(Runtime::MultiThread, "all threads", effort)?);
    rows.extend(memory()?);
    Ok(rows)
}

fn speed(runtime: Runtime, threads: &str, effort: &Effort) -> io::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (job, what) in [(Job::Echo, "echoes"), (Job::Broadcast, "deliveries to 500")] {
        let load = match job {
            Job::Echo => load::echo,
            Job::Broadcast => load::broadcast,
        };
        for batch in [32, 1] {
            let run = || each(job, runtime, |server| Ok(load(server, batch, effort.time)? / 1e3));
            let name = format!("{threads}: thousand {what} a second, {batch} at a time");
            rows.push((name, median(effort.runs, run)?));
        }
    }
    let run = || {
        let [ours, plain] = CONTENDERS.map(|side| ServerProcess::start(side, Job::Echo, runtime));
        load::p99_round_trips(&[ours?, plain?], effort.samples)
    };
    rows.push((format!("{threads}: 99th-percentile round trip, µs"), median(effort.runs, run)?));
    Ok(rows)
}

fn memory() -> io::Result<Vec<Row>> {
    let crowd = |claim: Option<u32>, field| {
        each(Job::Echo, Runtime::MultiThread, |server| {
            let header = claim.map(|len| server.contender.header_claiming(len));
            load::memory(server, &header.unwrap_or_default(), field)
        })
    };
    let (idle, claiming) = (crowd(None, "VmRSS")?, crowd(Some(1 << 20), "VmRSS")?);
    if idle[0] > MAX_IDLE_KIB || claiming[0] > 2.0 * idle[0] {
        let found = format!("{:.1} KiB idle, {:.1} KiB after a header", idle[0], claiming[0]);
        return Err(io::Error::other(format!("a connection costs too much: {found}")));
    }
    Ok(vec![
        ("KiB resident for each of 5,000 idle clients".into(), idle),
        ("the same, after a header that claims 1 MiB".into(), claiming),
        ("KiB reserved, after that header".into(), crowd(Some(1 << 20), "VmData")?),
    ])
}

/// Runs `load` on a fresh server of each contender in turn.
fn each(
    job: Job,
    runtime: Runtime,
    load: impl Fn(&ServerProcess) -> io::Result<f64>,
) -> io::Result<[f64; 2]> {
    let [ours, plain] = CONTENDERS.map(|side| load(&ServerProcess::start(side, job, runtime)?));
    Ok([ours?, plain?])
}

fn median(runs: usize, run: impl Fn() -> io::Result<[f64; 2]>) -> io::Result<[f64; 2]> {
    let mut results = (0..runs).map(|_| run()).collect::<io::Result<Vec<_>>>()?;
    Ok([0, 1].map(|side| {
        results.sort_by(|a, b| a[side].total_cmp(&b[side]));
        results[runs / 2][side]
    }))
}

fn print(rows: &[Row]) {
    println!("| | netmsg | tokio-util + prost | ratio |\n| --- | ---: | ---: | ---: |");
    for (name, [ours, plain]) in rows {
        println!("| {name} | {ours:.1} | {plain:.1} | {:.2} |", ours / plain);
    }
}
