//! Builds indented source code, and keeps a schema's text from being read as code.

use std::fmt::{Display, Write};

/// Source code that is written line by line.
pub struct Code {
    text: String,
    indent_width: usize,
    depth: usize,
}

/// Adds one formatted line to the field `code` of its first argument.
macro_rules! put {
    ($file:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $file.code.line(line)
    }};
}
pub(super) use put;

impl Code {
    /// Empty code that indents each level by this many spaces.
    pub fn new(indent_width: usize) -> Self {
        Self { text: String::new(), indent_width, depth: 0 }
    }

    pub fn line(&mut self, line: impl Display) {
        let indent = self.indent_width * self.depth;
        // Writing to a `String` cannot fail.
        let _ = writeln!(self.text, "{:indent$}{line}", "");
    }

    /// Adds an empty line, unless a block has just begun or there is one already.
    pub fn gap(&mut self) {
        if !(self.text.is_empty() || self.text.ends_with("{\n") || self.text.ends_with("\n\n")) {
            self.text.push('\n');
        }
    }

    /// Adds the line that opens a block, such as `if (x) {`, and indents what follows.
    pub fn open(&mut self, head: impl Display) {
        self.line(head);
        self.indent();
    }

    /// Ends the indentation of a block, and adds the line that closes it, such as `};`.
    pub fn close(&mut self, tail: impl Display) {
        self.dedent();
        self.line(tail);
    }

    pub fn indent(&mut self) {
        self.depth += 1;
    }

    pub fn dedent(&mut self) {
        self.depth -= 1;
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

/// Splits a doc comment at everything that a compiler takes for a line end, and replaces invisible
/// characters with spaces. The caller still escapes what is special in its language's comments.
pub fn doc_lines(text: &str) -> Vec<String> {
    let is_invisible = |c: char| {
        let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        c.is_control() || sets_direction || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    let text = text.trim().replace("\r\n", "\n");
    if text.is_empty() {
        return Vec::new();
    }
    let lines = text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']);
    lines.map(|line| line.replace(is_invisible, " ")).collect()
}

/// Returns a string literal in ASCII, which means the same in C# and TypeScript.
pub fn quoted(text: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}

pub fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
