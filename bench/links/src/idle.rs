//! The server's memory for a client that only answers pings, on loopback.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use crate::Outcome;
use crate::game::{Client, config, listen, new_pem};

const CLIENTS: usize = 1000;

/// The child's `main`. It prints its address, and serves until its input ends.
pub fn serve(scheme: &str) -> Outcome<()> {
    let mut server = listen(scheme, "127.0.0.1", &env::var("PEM")?)?;
    println!("{}", server.local_addr());
    let input = thread::spawn(|| io::stdin().lines().count());
    while !input.is_finished() {
        while server.try_recv().is_some() {}
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

pub async fn kib_for_a_client(scheme: &str) -> Outcome<f64> {
    rlimit::increase_nofile_limit(4 * CLIENTS as u64)?;
    let (pem, mut command) = (new_pem()?, Command::new(env::current_exe()?));
    let mut child = command
        .args(["serve", scheme])
        .env("PEM", &pem)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let addr = BufReader::new(child.stdout.take().ok_or("no output")?)
        .lines()
        .next()
        .ok_or("no address")??;
    let resident_kib = || -> Outcome<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        Ok(line.ok_or("no VmRSS")?.trim_end_matches("kB").trim().parse()?)
    };
    let (url, config) = (format!("{scheme}://{addr}"), config(&pem)?);
    // The first client pays for the code that is loaded.
    let mut clients = vec![Client::open(&url, &config).await?];
    let before = resident_kib()?;
    for _ in 0..CLIENTS {
        clients.push(Client::open(&url, &config).await?);
    }
    tokio::time::sleep(Duration::from_secs(5)).await;
    let grown = resident_kib()? - before;
    child.wait()?;
    Ok(grown / CLIENTS as f64)
}
