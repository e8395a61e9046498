//! `netmsg gen`: writes the code of a protocol in another language.
//!
//! Each language has a module that turns a protocol into a [`Package`], the text of each file. They
//! share `names` (identifiers), `text` (indented code) and `folder` (updating a directory).

pub mod csharp;
mod folder;
mod names;
mod package;
mod runtimes;
mod text;
pub mod typescript;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

pub use names::FieldNames;
pub use package::Package;

use crate::model::Protocol;
use crate::outcome::Outcome;
use crate::terminal::{Plain, print_to_stderr};
use crate::words::counted;

/// Generates code from a schema.
#[derive(clap::Args)]
pub struct GenArgs {
    #[command(subcommand)]
    language: Language,
}

#[derive(clap::Subcommand)]
enum Language {
    /// Writes a Unity package: the messages, and the runtime that sends and receives them.
    #[command(after_help = csharp::EXAMPLES)]
    Csharp {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        options: Box<csharp::Options>,
    },
    /// Writes ES modules for browsers and Node: the messages, and a WebSocket client.
    #[command(after_help = typescript::EXAMPLES)]
    Typescript {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        options: typescript::Options,
    },
}

impl GenArgs {
    pub fn run(self, out: &mut dyn Write) -> Result<Outcome> {
        match self.language {
            Language::Csharp { target, options } => {
                target.run(out, |protocol| csharp::package(protocol, &options))
            }
            Language::Typescript { target, options } => {
                target.run(out, |protocol| typescript::generate(protocol, &options))
            }
        }
    }
}

/// The arguments that every language takes.
#[derive(clap::Args)]
struct Target {
    /// The schema file.
    schema: PathBuf,
    /// The folder to write. Files in it that netmsg did not write are left alone.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing; list what is stale, and exit 1 if anything is.
    #[arg(long)]
    check: bool,
}

impl Target {
    fn run(
        &self,
        out: &mut dyn Write,
        generate: impl FnOnce(&Protocol) -> Result<Package>,
    ) -> Result<Outcome> {
        let protocol = Protocol::load(&self.schema)?;
        let package = generate(&protocol).with_context(|| self.schema.display().to_string())?;
        for warning in &package.warnings {
            print_to_stderr(format_args!("warning: {}", Plain(warning)));
        }
        if self.check { self.check(&package, out) } else { self.write(&package, out) }
    }

    fn write(&self, package: &Package, out: &mut dyn Write) -> Result<Outcome> {
        let changes = package.write_to(&self.out)?;
        let removed = changes.iter().filter(|change| change.is_removal()).count();
        let written = changes.len() - removed;
        let written = counted(written, "file");
        writeln!(out, "{}: {written} written, {removed} removed", self.folder_name())?;
        Ok(Outcome::Success)
    }

    fn check(&self, package: &Package, out: &mut dyn Write) -> Result<Outcome> {
        let changes = package.compare(&self.out)?;
        if changes.is_empty() {
            writeln!(out, "{} is up to date", self.folder_name())?;
            return Ok(Outcome::Success);
        }
        for change in &changes {
            writeln!(out, "{}", Plain(&change.to_string()))?;
        }
        writeln!(out, "{} is stale: run this again without --check", self.folder_name())?;
        Ok(Outcome::Finding)
    }

    fn folder_name(&self) -> String {
        Plain(&self.out.display().to_string()).to_string()
    }
}
