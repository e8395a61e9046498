use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::Key;

/// `game::Page<game::Item>` as `Page`. Tuples, arrays and references stay whole.
pub(crate) fn short_name(type_name: &'static str) -> &'static str {
    if !type_name.starts_with(char::is_alphabetic) {
        return type_name;
    }
    let path = type_name.split('<').next().unwrap_or(type_name);
    path.rsplit("::").next().unwrap_or(path)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    Field(&'static str),
    Item(usize),
}

/// Where in a value an error happened: `PlayerMsg(1001).data.items[3]`.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) type_name: &'static str,
    pub(super) key: Option<Key>,
    /// Innermost first.
    pub(super) steps: Vec<Step>,
}

impl Place {
    pub(super) fn is_empty(&self) -> bool {
        self.type_name.is_empty() && self.steps.is_empty()
    }

    pub(super) fn path(&self) -> String {
        path_of(&self.steps)
    }
}

/// How many steps are shown at each end of a long path.
const SHOWN_STEPS: usize = 8;

fn path_of(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps.iter().rev() {
        // Writing to a `String` cannot fail.
        let _ = match step {
            Step::Field(name) if path.is_empty() => write!(path, "{name}"),
            Step::Field(name) => write!(path, ".{name}"),
            Step::Item(index) => write!(path, "[{index}]"),
        };
    }
    path
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.type_name.is_empty() {
            f.write_str(short_name(self.type_name))?;
            if let Some(key) = self.key {
                write!(f, "({key})")?;
            }
            if let Some(Step::Field(_)) = self.steps.last() {
                f.write_str(".")?;
            }
        }
        // A value that nests too deep has a path of hundreds of steps.
        match self.steps.len().checked_sub(2 * SHOWN_STEPS) {
            Some(1..) => {
                let (inner, outer) =
                    (&self.steps[..SHOWN_STEPS], &self.steps[self.steps.len() - SHOWN_STEPS..]);
                write!(f, "{}...{}", path_of(outer), path_of(inner))
            }
            _ => f.write_str(&self.path()),
        }
    }
}
