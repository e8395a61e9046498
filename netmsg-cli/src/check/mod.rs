//! `netmsg check`: can each shipped version still talk to this one?

mod change;
mod enums;
mod fields;
mod members;
mod report;
mod sets;
mod walk;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use netmsg::schema::model::SchemaFile;

pub use self::change::{Breaks, Change, Kind};
pub use self::sets::compare;
use crate::outcome::Outcome;
use crate::schema_file;

const EXAMPLES: &str = "Examples:
  netmsg check schema.json --against shipped/1.0.json shipped/1.1.json
  netmsg check schema.json --against shipped/*.json --shipped-writes ClientMsg --shipped-reads ServerMsg";

/// Says what a change to the protocol breaks for versions that have shipped
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckArgs {
    /// The current schema file
    schema: PathBuf,
    /// The schema file of each version that is still in use
    #[arg(long, required = true, num_args = 1.., value_name = "SHIPPED")]
    against: Vec<PathBuf>,
    /// A set that shipped versions write and never read [default: they do both]
    #[arg(long, value_name = "SET")]
    shipped_writes: Vec<String>,
    /// A set that shipped versions read and never write
    #[arg(long, value_name = "SET")]
    shipped_reads: Vec<String>,
    /// Print one JSON object for each change
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let current = schema_file::load(&self.schema)?;
        let shipped = self.against.iter().map(|path| schema_file::load(path));
        let shipped = shipped.collect::<anyhow::Result<Vec<_>>>()?;
        let known: BTreeSet<_> = shipped.iter().flat_map(|schema| schema.sets.keys()).collect();
        for set in self.shipped_writes.iter().chain(&self.shipped_reads) {
            ensure!(
                known.contains(set),
                "no shipped schema has a set `{set}`; they have {known:?}"
            );
        }
        let mut results = Vec::new();
        for (path, old) in self.against.iter().zip(&shipped) {
            let name = path.display().to_string();
            results.push((name.clone(), self.changes(old, &current).context(name)?));
        }
        let write = if self.json { report::write_json } else { report::write_text };
        let written = results.iter().try_for_each(|(name, changes)| write(name, changes, out));
        written?;
        let mut changes = results.iter().flat_map(|(_, changes)| changes);
        let is_safe = changes.all(|change| change.breaks == Breaks::NEITHER);
        Ok(if is_safe { Outcome::Success } else { Outcome::Finding })
    }

    /// The changes, with only the directions that are in use.
    fn changes(&self, old: &SchemaFile, new: &SchemaFile) -> anyhow::Result<Vec<Change>> {
        ensure!(!old.sets.is_empty(), "the schema has no message set");
        let mut changes = compare(old, new)?;
        for Change { set, breaks, what, .. } in &mut changes {
            let (writes, reads) =
                (self.shipped_writes.contains(set), self.shipped_reads.contains(set));
            let could_break = *breaks != Breaks::NEITHER;
            breaks.old_to_new &= writes || !reads;
            breaks.new_to_old &= reads || !writes;
            // Flags given the wrong way round would otherwise hide a break without a trace.
            if could_break && *breaks == Breaks::NEITHER {
                let verb = if reads { "write" } else { "read" };
                what.push_str(&format!(" (a break if shipped versions do {verb} this set)"));
            }
        }
        Ok(changes)
    }
}
