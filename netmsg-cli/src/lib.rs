//! The `netmsg` command. This library exists for its tests and fuzz targets, and is no API.

#![doc(hidden)]
#![forbid(unsafe_code)]

pub mod check;
pub mod generate;
pub mod import;
pub mod inspect;
pub mod lan;
pub mod schema_file;
pub mod terminal;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Tools for netmsg protocols.
#[derive(Parser)]
#[command(name = "netmsg", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 for success, 1 for a finding (a difference, a break, a bad frame), \
    2 for a wrong call or an unreadable file.";

#[derive(Subcommand)]
enum Command {
    Gen(generate::GenArgs),
    Check(check::CheckArgs),
    Decode(inspect::DecodeArgs),
    Verify(inspect::VerifyArgs),
    Import(import::ImportArgs),
    Discover(lan::DiscoverArgs),
    Advertise(lan::AdvertiseArgs),
}

/// How a command that could run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// A difference, a break or a bad frame.
    Finding,
}

fn run(command: Command, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    match command {
        Command::Gen(args) => args.run(out),
        Command::Check(args) => args.run(out),
        Command::Decode(args) => args.run(out),
        Command::Verify(args) => args.run(out),
        Command::Import(args) => args.run(out),
        Command::Discover(args) => args.run(out),
        Command::Advertise(args) => args.run(out),
    }
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut out = io::BufWriter::new(io::stdout().lock());
    let result = run(command, &mut out);
    let flushed = unless_pipe_closed(out.flush());
    match result.and_then(|outcome| Ok(flushed.map(|()| outcome)?)) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Finding) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            for line in format!("error: {error:#}").lines() {
                // Nobody is left to tell if this fails.
                let _ = writeln!(io::stderr(), "{}", terminal::Plain(line));
            }
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// For a write whose reader may leave, and must not take the outcome or other work with it.
fn unless_pipe_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}
