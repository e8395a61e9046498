//! Decoding errors, and the path to the field at fault.

use std::fmt;

use crate::words::counted;

/// How many steps are shown at each end of a long path, as in a `DecodeError`.
const SHOWN_STEPS: usize = 8;

/// One step of a [`Path`]: into a field, a part or an item.
#[derive(Clone, Copy, Debug)]
pub enum Step<'p> {
    Field {
        variant: Option<&'p str>,
        name: &'p str,
    },
    /// A part of a tuple, or the key (0) or value (1) of a map's entry.
    Part(usize),
    Item(usize),
}

/// The path from a message to a value in it, such as `.data.items[3]`.
#[derive(Clone, Debug, Default)]
pub struct Path<'p>(pub Vec<Step<'p>>);

impl Path<'_> {
    /// The path without its leading dot, as `DecodeError::path` returns it.
    pub fn field(&self) -> String {
        let text = self.to_string();
        text.strip_prefix('.').unwrap_or(&text).into()
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Field { variant: Some(variant), name } => write!(f, ".{variant}.{name}"),
            Step::Field { variant: None, name } => write!(f, ".{name}"),
            Step::Part(index) => write!(f, ".{index}"),
            Step::Item(index) => write!(f, "[{index}]"),
        })
    }
}

/// What is wrong with a body, and where. After the message's name, it reads like a `DecodeError`.
#[derive(Debug)]
pub struct Fault<'p>(Box<Details<'p>>);

#[derive(Debug)]
struct Details<'p> {
    /// The innermost step is first, since steps are added as the error travels outwards.
    steps: Vec<Step<'p>>,
    offset: usize,
    reason: String,
}

impl<'p> Fault<'p> {
    pub fn new(Path(mut steps): Path<'p>, offset: usize, reason: impl fmt::Display) -> Self {
        steps.reverse();
        Self(Box::new(Details { steps, offset, reason: reason.to_string() }))
    }

    pub(super) fn at(offset: usize, reason: impl fmt::Display) -> Self {
        Self::new(Path::default(), offset, reason)
    }

    pub(super) fn truncated(offset: usize, needed: usize, left: usize) -> Self {
        Self::at(offset, format_args!("needs {}, {left} left", counted(needed, "byte")))
    }

    /// Adds a step to the front of the path.
    pub(super) fn inside(mut self, step: Step<'p>) -> Self {
        self.0.steps.push(step);
        self
    }

    pub fn path(&self) -> Path<'p> {
        Path(self.0.steps.iter().rev().copied().collect())
    }

    /// Where the bad value starts, counted from the start of the body.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path = self.path();
        if path.0.len() > 2 * SHOWN_STEPS {
            let inner = Path(path.0.split_off(path.0.len() - SHOWN_STEPS));
            path.0.truncate(SHOWN_STEPS);
            write!(f, "{path}...{}", inner.field())?;
        } else {
            write!(f, "{path}")?;
        }
        write!(f, " at byte {}: {}", self.offset(), self.reason())
    }
}
