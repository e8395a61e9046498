//! Runs the subcommands that read traffic, in this process.

use std::io::{self, Write};

use anyhow::ensure;
use clap::{Args, Command};
use netmsg_cli::inspect::{DecodeArgs, VerifyArgs};
use netmsg_cli::outcome::Outcome;
use tempfile::NamedTempFile;

pub fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes.as_ref()).unwrap();
    file
}

pub fn path(file: &NamedTempFile) -> &str {
    file.path().to_str().unwrap()
}

fn parse<A: Args>(args: &[&str]) -> A {
    let command = A::augment_args(Command::new("netmsg").no_binary_name(true));
    A::from_arg_matches(&command.get_matches_from(args)).unwrap()
}

/// How many frames `netmsg verify` found. A finding is an error, with the report as its text.
pub fn verify(args: &[&str]) -> anyhow::Result<usize> {
    let mut report = Vec::new();
    let outcome = parse::<VerifyArgs>(args).run(&mut report)?;
    let report = String::from_utf8(report)?;
    ensure!(outcome == Outcome::Success, report);
    let summary = report.lines().last().and_then(|line| line.split(' ').next());
    Ok(summary.unwrap_or_default().parse()?)
}

/// How many lines `netmsg decode` printed.
pub fn decode(args: &[&str]) -> usize {
    let mut lines = Lines(0);
    assert_eq!(parse::<DecodeArgs>(args).run(&mut lines).unwrap(), Outcome::Success);
    lines.0
}

/// How often `netmsg decode --sizes` counted the most frequent message.
pub fn sizes(args: &[&str]) -> usize {
    let mut report = Vec::new();
    let args = parse::<DecodeArgs>(&[args, &["--sizes", "--json"]].concat());
    assert_eq!(args.run(&mut report).unwrap(), Outcome::Success);
    let rows = serde_json::Deserializer::from_slice(&report).into_iter::<serde_json::Value>();
    let messages = rows.map(Result::unwrap).filter(|row| row["place"] == row["message"]);
    messages.filter_map(|row| row["count"].as_u64()).max().unwrap_or(0) as usize
}

struct Lines(usize);

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.iter().filter(|byte| **byte == b'\n').count();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
