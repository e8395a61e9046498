//! `netmsg check`: can each shipped version still talk to the current one?
//!
//! For a schema with a version, `versioned` reports the plan that the server would translate by.
//!
//! Without one nothing is translated, so the bytes must agree. `compare` pairs the sets of two schemas,
//! and `messages` pairs their messages. `walk` then compares the types inside each pair. It sees a type
//! only as its `form`, which is what decides its bytes, so two types with the same bytes are compatible
//! however they are declared.

#![deny(clippy::wildcard_enum_match_arm)]

mod allow;
mod change;
mod choice;
mod collections;
mod compare;
mod deltas;
mod enums;
mod fields;
mod form;
mod layout;
mod loose;
mod messages;
mod part;
mod report;
mod scalar;
mod site;
mod spell;
mod tail;
mod versioned;
mod walk;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use self::allow::AllowList;
pub use self::change::{Breaks, Change, Kind};
pub use self::compare::compare;
use self::report::Comparison;
use self::versioned::Plan;
use crate::model::{Protocol, Sender};
use crate::outcome::Outcome;

const EXAMPLES: &str = "Examples:
  netmsg check schema.json --against shipped/1.0.json shipped/1.1.json
  netmsg check schema.json --against shipped/*.json --allow shipped/allowed.txt
  netmsg check schema.json --against shipped/*.json --shipped-writes ClientMsg --shipped-reads ServerMsg";

/// Says what a change to the protocol breaks for versions that have shipped
///
/// For a schema with a version, it lists what the server translates, and fails where `with_shipped` would.
///
/// Without a version, the bytes must agree. If the schema says who sends a set, the shipped versions are taken to be clients of a current
/// server. Any other set is checked in both directions. The two --shipped flags override this.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckArgs {
    /// The current schema file
    schema: PathBuf,
    /// The schema file of each version that is still in use
    #[arg(long, required = true, num_args = 1.., value_name = "SHIPPED")]
    against: Vec<PathBuf>,
    /// A set that shipped versions write (may be repeated)
    #[arg(long, value_name = "SET")]
    shipped_writes: Vec<String>,
    /// A set that shipped versions read (may be repeated)
    #[arg(long, value_name = "SET")]
    shipped_reads: Vec<String>,
    /// Accept the breaks in this file: one on each line, exactly as this command prints it
    #[arg(long, value_name = "FILE")]
    allow: Vec<PathBuf>,
    /// Print one JSON object for each change
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<Outcome> {
        let current = Protocol::load(&self.schema)?;
        let shipped = self.against.iter().map(|path| Protocol::load(path));
        let shipped = shipped.collect::<Result<Vec<_>, _>>()?;
        let passes = match current.version {
            Some(_) => self.check_versioned(&current, &shipped, out)?,
            None => self.check_raw(&current, &shipped, out)?,
        };
        Ok(if passes { Outcome::Success } else { Outcome::Finding })
    }

    fn check_versioned(
        &self,
        current: &Protocol,
        shipped: &[Protocol],
        out: &mut dyn Write,
    ) -> anyhow::Result<bool> {
        ensure!(
            self.allow.is_empty()
                && self.shipped_writes.is_empty()
                && self.shipped_reads.is_empty(),
            "--allow, --shipped-writes and --shipped-reads are for a schema with no version: with one, the server itself refuses what `check` does"
        );
        let versions = Vec::from_iter(shipped.iter().map(|old| old.version.clone()));
        let mut passes = true;
        for (index, (path, old)) in self.against.iter().zip(shipped).enumerate() {
            let name = path.display().to_string();
            let plan = Plan::new(name.clone(), [current, old], &versions[..index]).context(name)?;
            if self.json {
                plan.write_json(out)?
            } else {
                plan.write_text(out)?
            }
            passes &= plan.is_served;
        }
        out.flush()?;
        Ok(passes)
    }

    fn check_raw(
        &self,
        current: &Protocol,
        shipped: &[Protocol],
        out: &mut dyn Write,
    ) -> anyhow::Result<bool> {
        self.ensure_sets_exist(shipped)?;
        let allowed = AllowList::read(&self.allow)?;

        let mut comparisons = Vec::new();
        for (path, old) in self.against.iter().zip(shipped) {
            let name = path.display().to_string();
            let changes = self.changes(old, current).with_context(|| name.clone())?;
            comparisons.push(Comparison { name, changes, allowed: &allowed });
        }
        let write = if self.json { Comparison::write_json } else { Comparison::write_text };
        comparisons.iter().try_for_each(|comparison| write(comparison, out))?;
        out.flush()?;
        allowed.warn_of_unused(comparisons.iter().flat_map(|comparison| &comparison.changes));
        Ok(comparisons.iter().all(Comparison::passes))
    }

    fn ensure_sets_exist(&self, shipped: &[Protocol]) -> anyhow::Result<()> {
        let known: BTreeSet<_> =
            shipped.iter().flat_map(|old| &old.sets).map(|set| &set.name).collect();
        for set in self.shipped_writes.iter().chain(&self.shipped_reads) {
            ensure!(
                known.contains(set),
                "no shipped schema has a set `{set}`; they have {known:?}"
            );
        }
        Ok(())
    }

    /// Compares two schemas, and keeps the breaks only in the directions that are in use.
    fn changes(&self, old: &Protocol, new: &Protocol) -> anyhow::Result<Vec<Change>> {
        ensure!(!old.sets.is_empty() || !old.types.is_empty(), "the schema has no message set");
        let mut changes = compare(old, new)?;
        for change in changes.iter_mut().filter(|change| change.is_break()) {
            let in_use = self.directions_in_use(change);
            change.breaks = change.breaks.and(in_use);
            // Otherwise, swapping the two direction flags by mistake would silently hide a break.
            if !change.is_break() {
                let verb = if in_use.new_to_old { "write" } else { "read" };
                change.what += &format!(" (a break if shipped versions do {verb} this set)");
            }
        }
        Ok(changes)
    }

    fn directions_in_use(&self, change: &Change) -> Breaks {
        let flagged = Breaks {
            old_to_new: self.shipped_writes.contains(&change.set),
            new_to_old: self.shipped_reads.contains(&change.set),
        };
        match change.sender {
            _ if flagged != Breaks::NEITHER => flagged,
            Some(Sender::Client) => Breaks::OLD_TO_NEW,
            Some(Sender::Server) => Breaks::NEW_TO_OLD,
            None => Breaks::BOTH,
        }
    }
}
