//! Lines of source, laid out as rustfmt lays them out by default.

const INDENT: &str = "    ";
const MAX_WIDTH: usize = 100;
/// rustfmt wraps attributes and imports a few columns before the edge.
const LIST_MARGIN: usize = 6;

#[derive(Default)]
pub struct Text {
    source: String,
    depth: usize,
}

impl Text {
    pub fn line(&mut self, line: &str) {
        self.source.extend([&INDENT.repeat(self.depth), line, "\n"]);
    }

    /// An empty line, except at the start of a block.
    pub fn gap(&mut self) {
        if !self.source.ends_with("{\n") {
            self.source.push('\n');
        }
    }

    /// An item, field or variant under its attributes, each given without its `#[ ]`.
    ///
    /// Where rustfmt might wrap a line, it is told not to: how it would depends on its version and
    /// on the width of each character. No character is wider than its count of bytes.
    pub fn entry(&mut self, attributes: &[String], head: &str) {
        let attributes = attributes.iter().map(|attribute| format!("#[{attribute}]"));
        let lines: Vec<_> = attributes.chain([head.into()]).collect();
        let may_wrap = |line: &String| {
            let is_list = line.starts_with('#') || line.starts_with("use ");
            let margin = if is_list { LIST_MARGIN } else { 0 };
            self.depth * INDENT.len() + line.len() + margin >= MAX_WIDTH
        };
        if lines.iter().any(may_wrap) {
            self.line("#[rustfmt::skip]");
        }
        lines.iter().for_each(|line| self.line(line));
    }

    /// An entry with a body in braces, after an empty line.
    pub fn block(&mut self, attributes: &[String], head: &str, body: impl FnOnce(&mut Self)) {
        self.gap();
        self.entry(attributes, &format!("{head} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    pub fn finish(self) -> String {
        self.source
    }
}
