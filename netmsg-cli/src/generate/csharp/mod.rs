//! `netmsg gen csharp`: a schema becomes a Unity package.
//!
//! `protocol` gives the schema its C# names and types, `emit` writes the code, `package` lays out
//! the files, and `folder` brings a directory up to date with them.

mod emit;
mod folder;
mod package;
mod protocol;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

pub use package::{Options, Package, generate};

use crate::terminal::Plain;
use crate::{Outcome, schema_file};

/// Generates code from a schema.
#[derive(clap::Args)]
pub struct GenArgs {
    #[command(subcommand)]
    language: Language,
}

#[derive(clap::Subcommand)]
enum Language {
    /// Writes a Unity package: the messages, and the runtime that sends and receives them.
    #[command(after_help = EXAMPLES)]
    Csharp(CsharpArgs),
}

const EXAMPLES: &str = "Examples:
  netmsg gen csharp protocol.json --out Game/Packages/com.netmsg.protocol
  netmsg gen csharp protocol.json --out Game/Packages/com.netmsg.protocol --check
  netmsg gen csharp protocol.json --out Game/Assets/Protocol --own-base-classes";

#[derive(clap::Args)]
struct CsharpArgs {
    /// The schema file.
    schema: PathBuf,
    /// The folder to write. Files in it that netmsg did not write are left alone.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing; list what is stale, and exit 1 if anything is.
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    options: Options,
}

impl GenArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let Language::Csharp(args) = self.language;
        let schema = schema_file::load(&args.schema)?;
        let package =
            generate(&schema, &args.options).with_context(|| args.schema.display().to_string())?;
        let folder = args.out.display().to_string();
        let folder = Plain(&folder);
        if !args.check {
            let changes = package.write_to(&args.out)?;
            let removed = changes.iter().filter(|change| change.is_removal()).count();
            let written = changes.len() - removed;
            writeln!(out, "{folder}: {written} files written, {removed} removed")?;
            return Ok(Outcome::Success);
        }
        let changes = package.compare(&args.out)?;
        if changes.is_empty() {
            writeln!(out, "{folder} is up to date")?;
            return Ok(Outcome::Success);
        }
        for change in &changes {
            writeln!(out, "{}", Plain(&change.to_string()))?;
        }
        writeln!(out, "{folder} is stale: run this again without --check")?;
        Ok(Outcome::Finding)
    }
}
