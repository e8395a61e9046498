//! The `netmsg` command. This library exists for its tests and fuzz targets, and is not a public
//! API.

#![doc(hidden)]
#![forbid(unsafe_code)]

pub mod check;
pub mod codec;
pub mod generate;
pub mod import;
pub mod inspect;
pub mod lan;
pub mod outcome;
pub mod terminal;
mod words;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use std::{iter, panic, thread};

use clap::{Parser, Subcommand};
pub use netmsg::schema::resolved as model;

use self::outcome::Outcome;
use self::terminal::{DiscardIfClosed, Plain, is_closed_pipe, print_to_stderr};

/// The stack of the thread that runs a subcommand. Deeply nested values are walked by recursion,
/// and a main thread has as little as 1 MiB. Only the part that is used takes memory.
const STACK_SIZE: usize = 256 << 20;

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

/// Runs the command in this process, for the tests of other packages. Returns what it printed.
pub fn output_of(
    args: impl IntoIterator<Item: Into<OsString>>,
) -> anyhow::Result<(Outcome, String)> {
    let cli = Cli::try_parse_from(
        iter::once("netmsg".into()).chain(args.into_iter().map(Into::<OsString>::into)),
    )?;
    let mut printed = Vec::new();
    let outcome = run(cli.command, &mut printed)?;
    Ok((outcome, String::from_utf8(printed)?))
}

fn run(command: Command, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let mut out = DiscardIfClosed(io::BufWriter::new(out));
    let result = match command {
        Command::Gen(args) => args.run(&mut out),
        Command::Check(args) => args.run(&mut out),
        Command::Verify(args) => args.run(&mut out),
        Command::Import(args) => args.run(&mut out),
        Command::Advertise(args) => args.run(&mut out),
        // These two may print for ever, so they must learn that the pipe is closed.
        Command::Decode(args) => args.run(&mut out.0),
        Command::Discover(args) => args.run(&mut out.0).or_else(stop_at_closed_pipe),
    };
    let flushed = out.flush();
    let outcome = result?;
    flushed?;
    Ok(outcome)
}

fn stop_at_closed_pipe(error: anyhow::Error) -> anyhow::Result<Outcome> {
    if error.downcast_ref().is_some_and(is_closed_pipe) { Ok(Outcome::Success) } else { Err(error) }
}

fn run_on_large_stack(command: Command) -> anyhow::Result<Outcome> {
    let thread = thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(|| run(command, &mut io::stdout().lock()))?;
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

pub fn main() -> ExitCode {
    match run_on_large_stack(Cli::parse().command) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Finding) => ExitCode::from(1),
        Err(error) => {
            format!("error: {error:#}").lines().map(Plain).for_each(print_to_stderr);
            ExitCode::from(2)
        }
    }
}
