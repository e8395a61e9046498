//! A netmsg server beside hand-written tokio servers, on loopback. Linux only.
//!
//! `cargo run --release` prints a Markdown table. The arguments `tcp`, `websocket`, `managed`, `tick`,
//! `recording` and `memory` choose parts of it. With `--check`, each workload runs briefly: every byte and the
//! bounds on memory are checked, and no time is judged.

mod certificate;
mod client;
mod load;
mod managed;
mod ours;
mod process;
mod prost_peer;
mod rows;
mod schedule;
mod setup;
mod tick;
mod websocket_peer;

use std::io;

use rows::{CHECK, Effort, FULL, Row};
use setup::Setup;

type Part = (&'static str, fn(&Effort) -> io::Result<Vec<Row>>);

const PARTS: [Part; 6] = [
    ("tcp", rows::tcp),
    ("websocket", rows::websocket),
    ("managed", rows::managed),
    ("tick", rows::tick),
    ("recording", rows::recording),
    ("memory", rows::memory),
];

fn main() -> io::Result<()> {
    rlimit::increase_nofile_limit(16_384)?;
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    let usage = || {
        io::Error::other(
            "the arguments are --check, or any of tcp, websocket, managed, tick, recording and memory",
        )
    };
    match args[..] {
        ["serve", contender, job, threads, transport] => {
            return process::serve(
                Setup::from_args([contender, job, threads, transport]).ok_or_else(usage)?,
            );
        }
        ["--check"] => println!("{} workloads passed", measure(&[], &CHECK)?.len()),
        _ if args.iter().all(|arg| PARTS.iter().any(|(name, _)| name == arg)) => {
            print(&measure(&args, &FULL)?)
        }
        _ => return Err(usage()),
    }
    Ok(())
}

/// Measures the named parts, or all if none is named.
fn measure(names: &[&str], effort: &Effort) -> io::Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (_, part) in PARTS.iter().filter(|(name, _)| names.is_empty() || names.contains(name)) {
        rows.extend(part(effort)?);
    }
    Ok(rows)
}

fn print(rows: &[Row]) {
    println!("| | netmsg | peer | ratio |\n| --- | ---: | ---: | ---: |");
    for (name, [ours, peers]) in rows {
        let ratio = if *peers > 0.0 { format!("{:.2}", ours / peers) } else { String::new() };
        println!("| {name} | {ours:.1} | {peers:.1} | {ratio} |");
    }
}
