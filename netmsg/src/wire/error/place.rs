use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};

/// A message's group and id. Shown as `1001`, or as `2:1001` in group 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Key {
    pub(crate) group: i32,
    pub(crate) id: i32,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.group != 0 {
            write!(f, "{}:", self.group)?;
        }
        write!(f, "{}", self.id)
    }
}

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
        let mut path = String::new();
        for step in self.steps.iter().rev() {
            // Writing to a `String` cannot fail.
            let _ = match step {
                Step::Field(name) if path.is_empty() => write!(path, "{name}"),
                Step::Field(name) => write!(path, ".{name}"),
                Step::Item(index) => write!(path, "[{index}]"),
            };
        }
        path
    }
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
        f.write_str(&self.path())
    }
}
