//! WebTransport beside TLS, over links with delay and loss. It needs Linux, root and iproute2.
//!
//! `cargo run --release` prints the tables of docs/performance-links.md, in about three minutes. With `--check`, each
//! link runs briefly: every state and the bound on memory are checked, and no time is judged.

mod game;
mod idle;
mod link;

use std::env;
use std::process::{Command, Stdio};

use crate::link::Link;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const SCHEMES: [&str; 2] = ["tls", "https"];

const CLEAN: Link =
    Link { name: "no loss", loss: 0.0, has_bursts: false, bits_per_second: f64::INFINITY };

const LINKS: [Link; 4] = [
    CLEAN,
    Link { name: "5% loss", loss: 0.05, ..CLEAN },
    Link { name: "5% loss, in bursts of 100 ms", loss: 0.05, has_bursts: true, ..CLEAN },
    Link { name: "48 kbit/s", bits_per_second: 48_000.0, ..CLEAN },
];

const MAX_IDLE_KIB: f64 = 80.0;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome<()> {
    let args = Vec::from_iter(env::args().skip(1));
    match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["serve", scheme] => idle::serve(scheme),
        ["play", scheme, link, ticks] => {
            let [median, p99, stale, rate, bytes, fallbacks] =
                game::measure(scheme, LINKS[link.parse::<usize>()?], ticks.parse()?).await?;
            println!(
                "{median:.0} | {p99:.0} | {stale:.2} | {rate:.1} | {bytes:.0} | {fallbacks:.1}"
            );
            Ok(())
        }
        ["--check"] => print_tables(5).await,
        [] => print_tables(180).await,
        [seconds] => print_tables(seconds.parse::<usize>()?.max(5)).await,
        _ => Err("the argument is --check, or a number of seconds".into()),
    }
}

/// All games run at the same time, each in a process of its own, since a process has one thread for QUIC clients.
async fn print_tables(seconds: usize) -> Outcome<()> {
    let mut games = Vec::new();
    for (index, link) in LINKS.iter().enumerate() {
        for scheme in SCHEMES {
            let mut command = Command::new(env::current_exe()?);
            command.args(["play", scheme, &index.to_string(), &(30 * seconds).to_string()]);
            games.push((link.name, scheme, command.stdout(Stdio::piped()).spawn()?));
        }
    }
    println!(
        "| link | URL | median age, ms | 99th percentile, ms | stale, % | states a second | bytes a tick | fallbacks, % |"
    );
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, scheme, game) in games {
        let output = game.wait_with_output()?;
        assert!(output.status.success(), "{name}, {scheme}");
        println!("| {name} | `{scheme}` | {} |", String::from_utf8(output.stdout)?.trim());
    }
    println!("\n| URL | KiB resident for an idle client |\n| --- | ---: |");
    for scheme in SCHEMES {
        let kib = idle::kib_for_a_client(scheme).await?;
        println!("| `{scheme}` | {kib:.1} |");
        assert!(kib <= MAX_IDLE_KIB);
    }
    Ok(())
}
