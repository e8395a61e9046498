//! The files of `--allow`, which list the breaks that the user accepts.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Context;

use super::change::{Change, headline};
use crate::terminal::{Plain, print_to_stderr};

/// The keys of a `--json` line that identify a change.
#[derive(serde::Deserialize)]
struct JsonLine {
    set: String,
    place: String,
    what: String,
}

#[derive(Default)]
pub(super) struct AllowList {
    /// Each entry's file and line, and its headline.
    entries: Vec<(String, String)>,
    headlines: HashSet<String>,
}

impl AllowList {
    /// Each line is a break as the text or JSON report prints it, a `#` comment, or empty.
    pub(super) fn read(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut list = Self::default();
        for path in paths {
            let bytes =
                fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
            for (number, line) in (1..).zip(text.lines().map(str::trim)) {
                if line.is_empty() || line.starts_with('#') || line.starts_with("instead: ") {
                    continue;
                }
                let place = format!("{}:{number}", path.display());
                let headline = parse(line).with_context(|| place.clone())?;
                list.headlines.insert(headline.clone());
                list.entries.push((place, headline));
            }
        }
        Ok(list)
    }

    pub(super) fn allows(&self, change: &Change) -> bool {
        change.is_break() && self.headlines.contains(&change.headline())
    }

    /// An entry that matches nothing is mistyped, or is left over from a version no longer checked.
    pub(super) fn warn_of_unused<'c>(&self, changes: impl Iterator<Item = &'c Change>) {
        let breaks: HashSet<_> =
            changes.filter(|change| change.is_break()).map(Change::headline).collect();
        for (place, _) in self.entries.iter().filter(|(_, headline)| !breaks.contains(headline)) {
            print_to_stderr(format_args!("warning: {}: this line matches no break", Plain(place)));
        }
    }
}

fn parse(line: &str) -> anyhow::Result<String> {
    if !line.starts_with('{') {
        return Ok(line.strip_prefix("allowed: ").unwrap_or(line).into());
    }
    let JsonLine { set, place, what } =
        serde_json::from_str(line).context("not a line of `netmsg check --json`")?;
    Ok(headline(&set, &place, &what))
}
