//! Indented C# text.

use std::fmt::{Display, Write};

#[derive(Default)]
pub struct Code {
    pub text: String,
    depth: usize,
}

/// Adds one formatted line.
macro_rules! put {
    ($file:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $file.code.line(line)
    }};
}
pub(super) use put;

impl Code {
    pub fn line(&mut self, line: impl Display) {
        // Writing to a `String` cannot fail.
        let _ = writeln!(self.text, "{:indent$}{line}", "", indent = 4 * self.depth);
    }

    /// An empty line, unless a block has just begun.
    pub fn gap(&mut self) {
        if !(self.text.is_empty() || self.text.ends_with("{\n") || self.text.ends_with("\n\n")) {
            self.text.push('\n');
        }
    }

    pub fn open(&mut self) {
        self.line("{");
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// An XML doc comment that stays text, whatever the text is.
    pub fn doc(&mut self, text: &str) {
        let text = text.trim().replace("\r\n", "\n");
        let lines: Vec<_> =
            text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']).map(escape_xml).collect();
        match &lines[..] {
            [line] if line.is_empty() => {}
            [line] => self.line(format_args!("/// <summary>{line}</summary>")),
            lines => {
                self.line("/// <summary>");
                lines.iter().for_each(|line| self.line(format!("/// {line}").trim_end()));
                self.line("/// </summary>");
            }
        }
    }
}

fn escape_xml(line: &str) -> String {
    let is_hidden = |c: char| {
        let steers = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        c.is_control() || steers || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_hidden, " ")
}

/// A string literal, in ASCII.
pub fn quoted(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
        Ok(byte @ b' '..=b'~') => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(unit).collect::<String>())
}

pub fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// `new T()`, or `new T { a = 1 }`.
pub fn construct(class: &str, members: &str) -> String {
    if members.is_empty() {
        format!("new {class}()")
    } else {
        format!("new {class} {{ {members} }}")
    }
}
