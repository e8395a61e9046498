//! `netmsg import`: the XML of `BaseMsg` code generators, as a schema and as Rust source.
//!
//! `document` parses a file, `declare` reads its declarations, `resolve` joins those of all files
//! into a [`Protocol`], and `rust` writes it as source.

mod declare;
mod document;
mod graph;
mod literal;
mod lookup;
mod output;
mod protocol;
mod report;
mod resolve;
mod rust;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use self::document::Source;
pub use self::protocol::Protocol;
use self::report::Report;
use crate::outcome::Outcome;
use crate::terminal::Plain;

/// Turn the XML protocol files of a BaseMsg code generator into Rust source, a schema, or both
///
/// The files form one protocol, and may name each other's types. If any has a fault, nothing is
/// written. Without --schema and --rust, they are only checked. An output that exists is replaced.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    netmsg import Protocol/*.xml --rust src/protocol.rs --schema protocol.json")]
pub struct ImportArgs {
    /// The protocol files
    #[arg(value_name = "XML", required = true)]
    files: Vec<PathBuf>,
    /// Write the schema, which the other commands read
    #[arg(long, value_name = "OUT.json")]
    schema: Option<PathBuf>,
    /// Write a Rust module with the types and their message set
    #[arg(long, value_name = "OUT.rs")]
    rust: Option<PathBuf>,
}

impl ImportArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let sources = self.files.iter().map(|path| Source::read(path));
        let protocol = import(&sources.collect::<anyhow::Result<Vec<_>>>()?)?;

        let schema = self.schema.as_deref().map(|path| (path, protocol.schema.to_json()));
        let rust = self.rust.as_deref().map(|path| (path, protocol.to_rust(&module_name(path))));
        let outputs: Vec<_> = schema.into_iter().chain(rust).collect();
        output::write_all(&outputs, &self.files)?;

        for warning in &protocol.warnings {
            // The files are written, so a closed standard error is no failure.
            let _ = writeln!(io::stderr(), "warning: {}", Plain(warning));
        }
        // An output that is no file may be standard output, which must then hold nothing else.
        if outputs.iter().all(|(path, _)| path.is_file()) {
            writeln!(out, "{}", protocol.summary())?;
        }
        Ok(Outcome::Success)
    }
}

/// Reads the files as one protocol. The error has a line for each fault.
pub fn import(sources: &[Source]) -> anyhow::Result<Protocol> {
    let mut report = Report::default();
    let files: Vec<_> = sources.iter().map(|source| declare::read(source, &mut report)).collect();
    // The types of a file that cannot be parsed would be reported as unknown in all the others.
    let files: Option<Vec<_>> = files.into_iter().collect();
    let declarations: Vec<_> = files.into_iter().flatten().flatten().collect();
    let resolved = resolve::resolve(&declarations, &mut report);
    Protocol::new(resolved, report.finish()?)
}

/// The name that a `mod` line gives to this file.
fn module_name(path: &Path) -> String {
    let named = if path.ends_with("mod.rs") { path.parent() } else { Some(path) };
    named.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned()
}
