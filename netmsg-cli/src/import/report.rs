//! Faults and warnings, each with its file and line.

use std::fmt;

/// The most faults or warnings that are printed. More would scroll the first ones out of sight, and
/// those often cause the others.
const MAX_LISTED: usize = 100;
const MAX_QUOTED_CHARS: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Displays text from a file in backticks, shortened to fit one line of a message.
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", clipped(self.0, MAX_QUOTED_CHARS))
    }
}

pub fn clipped(text: &str, max_chars: usize) -> String {
    let kept: String = text.chars().take(max_chars).collect();
    let ellipsis = if kept.len() < text.len() { "..." } else { "" };
    kept.replace('\n', " ") + ellipsis
}

#[derive(Default)]
struct List<'a> {
    listed: Vec<(Place<'a>, String)>,
    count: usize,
}

impl<'a> List<'a> {
    fn add(&mut self, place: Place<'a>, text: impl fmt::Display) {
        self.count += 1;
        if self.count <= MAX_LISTED {
            self.listed.push((place, text.to_string()));
        }
    }

    fn into_lines(mut self) -> Vec<String> {
        self.listed.sort_by_key(|(place, _)| *place);
        let unlisted = self.count - self.listed.len();
        let lines = self.listed.iter().map(|(place, text)| format!("{place}: {text}"));
        lines.chain((unlisted > 0).then(|| format!("and {unlisted} more"))).collect()
    }
}

#[derive(Default)]
pub struct Report<'a> {
    faults: List<'a>,
    warnings: List<'a>,
}

impl<'a> Report<'a> {
    pub fn fault(&mut self, place: Place<'a>, cause: impl fmt::Display) {
        self.faults.add(place, cause);
    }

    pub fn warn(&mut self, place: Place<'a>, text: impl fmt::Display) {
        self.warnings.add(place, text);
    }

    /// Returns the value, or reports the fault and returns `None`.
    pub fn accept<T>(&mut self, place: Place<'a>, result: Result<T, String>) -> Option<T> {
        result.map_err(|cause| self.fault(place, cause)).ok()
    }

    /// Returns the warnings, or an error that lists the faults if there were any.
    pub fn finish(self) -> anyhow::Result<Vec<String>> {
        match self.faults.count {
            0 => Ok(self.warnings.into_lines()),
            1 => anyhow::bail!(self.faults.into_lines().concat()),
            count => anyhow::bail!("{count} faults\n{}", self.faults.into_lines().join("\n")),
        }
    }
}
