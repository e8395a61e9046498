use std::fmt;

#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Field { variant: Option<&'a str>, name: &'a str },
    Item(usize),
}

/// The way from a message to a value in it, such as `.data.items[3]`.
#[derive(Debug, Default)]
pub struct Path<'a>(pub Vec<Step<'a>>);

impl Path<'_> {
    /// Without the leading dot, as `DecodeError::path` gives it.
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
            Step::Item(index) => write!(f, "[{index}]"),
        })
    }
}

/// What is wrong with a body, and where. It reads like a `DecodeError` after the message's name.
#[derive(Debug)]
pub struct Fault<'a>(Box<(Path<'a>, usize, String)>);

impl<'a> Fault<'a> {
    pub fn new(path: Path<'a>, offset: usize, reason: impl fmt::Display) -> Self {
        Self(Box::new((path, offset, reason.to_string())))
    }

    pub(super) fn at(offset: usize, reason: impl fmt::Display) -> Self {
        Self::new(Path::default(), offset, reason)
    }

    pub(super) fn inside(mut self, step: Step<'a>) -> Self {
        self.0.0.0.insert(0, step);
        self
    }

    pub fn path(&self) -> &Path<'a> {
        &self.0.0
    }

    /// Counted from the start of the body.
    pub fn offset(&self) -> usize {
        self.0.1
    }

    pub fn reason(&self) -> &str {
        &self.0.2
    }
}

impl fmt::Display for Fault<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at byte {}: {}", self.path(), self.offset(), self.reason())
    }
}
