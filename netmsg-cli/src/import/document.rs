//! Parses a file's bytes into an XML tree, within limits on size and work.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;
use roxmltree::{Document, Error, ParsingOptions};

use super::report::{Place, clipped};

/// The largest file. It has room for some 50,000 types of ten fields each.
const MAX_FILE_MIB: usize = 32;
const MAX_FILE_BYTES: usize = MAX_FILE_MIB << 20;
/// The most elements, comments and texts. Each takes about 100 bytes of memory, however short it is.
const MAX_NODES: u32 = 2_000_000;
/// The most attributes of one tag. The parser compares each with all the others, which takes
/// quadratic time. Real tags have under ten.
const MAX_ATTRIBUTES: usize = 64;
/// The most `xmlns:` attributes. For each tag that adds one, the parser copies all that are in
/// scope. Real files have up to two.
const MAX_XML_NAMESPACES: usize = 16;
const MAX_CAUSE_CHARS: usize = 200;

/// A protocol file in memory.
pub struct Source {
    name: String,
    text: String,
    is_too_large: bool,
    /// The offset of the first character that shows the file to be in another encoding.
    misread_at: Option<usize>,
    /// The offset of each line feed.
    line_ends: Vec<u32>,
}

/// A fault that makes the whole file unreadable.
type Refusal<'a> = (Place<'a>, String);

impl Source {
    /// `name` is what messages call the file.
    pub fn new(name: &str, bytes: &[u8]) -> Self {
        let is_too_large = bytes.len() > MAX_FILE_BYTES;
        let (text, _, is_malformed) =
            encoding_rs::UTF_8.decode(if is_too_large { &[] } else { bytes });
        Self {
            name: name.into(),
            is_too_large,
            misread_at: text.find(|c| c == '\0' || (is_malformed && c == '\u{fffd}')),
            line_ends: text.match_indices('\n').map(|(offset, _)| offset as u32).collect(),
            text: text.into_owned(),
        }
    }

    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::new(&path.display().to_string(), &bytes))
    }

    fn place(&self, offset: usize) -> Place<'_> {
        let line = 1 + self.line_ends.partition_point(|&end| (end as usize) < offset);
        Place { file: &self.name, line }
    }

    pub(super) fn parse(&self) -> Result<Tree<'_>, Refusal<'_>> {
        self.check().map_err(|(offset, cause)| (self.place(offset), cause))?;
        // XML allows no empty line before its declaration, and people leave one.
        let xml = self.text.trim_start();
        let start = self.text.len() - xml.len();
        let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
        match Document::parse_with_options(xml, options) {
            Ok(document) => Ok(Tree { document, source: self, start }),
            Err(error) => Err(self.explain(&error, start)),
        }
    }

    /// Checks the encoding and the limits before parsing. The error has the fault's offset.
    fn check(&self) -> Result<(), (usize, String)> {
        if self.is_too_large {
            return Err((0, format!("the file is larger than the limit of {MAX_FILE_MIB} MiB")));
        }
        if let Some(offset) = self.misread_at {
            let cause = "the file is not UTF-8 (it may be GBK, or UTF-16 without a byte order \
                mark): save it as UTF-8";
            return Err((offset, cause.into()));
        }
        if let Some((offset, _)) = self.text.match_indices("xmlns:").nth(MAX_XML_NAMESPACES) {
            return Err((offset, format!("more than {MAX_XML_NAMESPACES} `xmlns:` attributes")));
        }
        // An attribute's value cannot contain `<`, so splitting there keeps each tag's attributes
        // together.
        let mut offset = 0;
        for piece in self.text.split_inclusive('<') {
            let mut quotes = piece.bytes().filter(|byte| matches!(byte, b'"' | b'\''));
            if !piece.starts_with('!') && quotes.nth(2 * MAX_ATTRIBUTES).is_some() {
                return Err((offset, format!("a tag has more than {MAX_ATTRIBUTES} attributes")));
            }
            offset += piece.len();
        }
        Ok(())
    }

    /// Turns a parser's error into a message. `start` is the offset at which the parser began.
    fn explain(&self, error: &Error, start: usize) -> Refusal<'_> {
        let last = self.place(self.text.trim_end().len());
        match error {
            Error::DtdDetected => (
                self.place(self.text.find("<!DOCTYPE").unwrap_or(start)),
                "a DOCTYPE is not read, since its entities could add anything: remove it".into(),
            ),
            Error::NodesLimitReached => {
                (self.place(start), format!("more than {MAX_NODES} elements, comments and texts"))
            }
            Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
                (last, format!("broken XML: {error}"))
            }
            _ => {
                let position = error.pos();
                let line = self.place(start).line + position.row as usize - 1;
                let cause = error.to_string().replace(&format!(" at {position}"), "");
                let cause = clipped(&cause, MAX_CAUSE_CHARS);
                (Place { line, ..last }, format!("broken XML at column {}: {cause}", position.col))
            }
        }
    }
}

pub struct Tree<'a> {
    pub document: Document<'a>,
    source: &'a Source,
    /// The offset in the source at which the document starts.
    start: usize,
}

impl<'a> Tree<'a> {
    pub fn place(&self, node: roxmltree::Node) -> Place<'a> {
        self.source.place(self.start + node.range().start)
    }
}
