//! `netmsg gen`: writes the code of a protocol in another language.
//!
//! Each language has a module that turns a schema into a [`Package`], the text of each file. They
//! share `names` (identifiers), `text` (indented code) and `folder` (updating a directory).

pub mod csharp;
mod folder;
mod names;
mod package;
mod text;
pub mod typescript;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use netmsg::schema::model::SchemaFile;

pub use names::FieldNames;
pub use package::Package;

use crate::outcome::Outcome;
use crate::schema_file;
use crate::terminal::Plain;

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
                target.run(out, |schema| csharp::generate(schema, &options))
            }
            Language::Typescript { target, options } => target.run(out, |schema| {
                typescript::generate(&crate::model::Protocol::new(schema)?, &options)
            }),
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
        generate: impl FnOnce(&SchemaFile) -> Result<Package>,
    ) -> Result<Outcome> {
        let schema = schema_file::load(&self.schema)?;
        let package = generate(&schema).with_context(|| self.schema.display().to_string())?;
        for warning in &package.warnings {
            // A closed standard error must not stop the generation.
            let _ = writeln!(io::stderr(), "warning: {}", Plain(warning));
        }
        let (outcome, report) =
            if self.check { self.check(&package)? } else { self.write(&package)? };
        match report.iter().try_for_each(|line| writeln!(out, "{}", Plain(line))) {
            // A stale folder is a finding even if nobody reads the whole list, as with `| head`.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(outcome),
        }
    }

    fn write(&self, package: &Package) -> Result<(Outcome, Vec<String>)> {
        let changes = package.write_to(&self.out)?;
        let removed = changes.iter().filter(|change| change.is_removal()).count();
        let written = changes.len() - removed;
        let summary = format!("{}: {written} files written, {removed} removed", self.out.display());
        Ok((Outcome::Success, vec![summary]))
    }

    fn check(&self, package: &Package) -> Result<(Outcome, Vec<String>)> {
        let folder = self.out.display();
        let mut report: Vec<_> =
            package.compare(&self.out)?.iter().map(ToString::to_string).collect();
        if report.is_empty() {
            return Ok((Outcome::Success, vec![format!("{folder} is up to date")]));
        }
        report.push(format!("{folder} is stale: run this again without --check"));
        Ok((Outcome::Finding, report))
    }
}
