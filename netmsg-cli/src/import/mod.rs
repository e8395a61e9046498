//! `netmsg import`: turns the XML of C# code generators into a schema and into Rust source.
//!
//! `document` parses a file. `dialect` hands it to `base_msg` or `pdl`, which read its declarations.
//! `resolve` joins those of all files into an [`Imported`], and `rust` writes that as source.

mod base_msg;
mod declare;
mod dialect;
mod document;
mod element;
mod graph;
mod imported;
mod literal;
mod lookup;
mod names;
mod output;
mod pdl;
mod report;
mod resolve;
mod rust;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use self::document::Source;
pub use self::imported::Imported;
use self::report::Report;
use crate::outcome::Outcome;
use crate::terminal::{Plain, print_to_stderr};

/// Turn a PDL.xml, or the XML files of a BaseMsg code generator, into Rust source and a schema
///
/// BaseMsg files form one protocol, and may name each other's types. A PDL.xml is imported alone.
/// If any file has a fault, nothing is written. Without --schema and --rust, the files are only
/// checked. Missing folders are created.
#[derive(clap::Args)]
#[command(after_help = "Example:
  netmsg import Protocol/*.xml --rust src/protocol.rs --schema protocol.json
  netmsg import PacketGenerator/PDL.xml --rust src/protocol.rs")]
pub struct ImportArgs {
    /// The protocol files
    #[arg(value_name = "XML", required = true)]
    files: Vec<PathBuf>,
    /// Write the schema, which the other commands read
    #[arg(long, value_name = "OUT.json")]
    schema: Option<PathBuf>,
    /// Write a Rust module with the types and their message sets
    #[arg(long, value_name = "OUT.rs")]
    rust: Option<PathBuf>,
    /// Replace outputs that hold something else
    #[arg(long)]
    force: bool,
}

impl ImportArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let sources = self.files.iter().map(|path| Source::read(path));
        let protocol = import(&sources.collect::<anyhow::Result<Vec<_>>>()?)?;

        let schema = self.schema.as_deref().map(|path| (path, protocol.schema.to_json()));
        let rust = self.rust.as_deref().map(|path| (path, protocol.to_rust(&module_name(path))));
        let outputs: Vec<_> = schema.into_iter().chain(rust).collect();
        output::write_all(&outputs, &self.files, self.force)?;

        for warning in &protocol.warnings {
            print_to_stderr(format_args!("warning: {}", Plain(warning)));
        }
        // An output that is not a regular file may be standard output, which the summary would spoil.
        if outputs.iter().all(|(path, _)| path.is_file()) {
            writeln!(out, "{}", protocol.summary())?;
        }
        Ok(Outcome::Success)
    }
}

/// Reads the files as one protocol. The error has a line for each fault.
pub fn import(sources: &[Source]) -> anyhow::Result<Imported> {
    let mut report = Report::default();
    let (dialect, declarations) = dialect::read_all(sources, &mut report);
    let resolved = resolve::resolve(&declarations, &mut report);
    Imported::new(resolved, dialect, report.finish()?)
}

/// The name of this file's module, as a `mod` line would spell it.
fn module_name(path: &Path) -> String {
    let named = if path.ends_with("mod.rs") { path.parent() } else { Some(path) };
    named.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned()
}
