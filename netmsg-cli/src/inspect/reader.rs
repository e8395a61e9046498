//! Detects whether the input is a capture or a raw stream, and reads it as its bytes arrive.

use std::io::{ErrorKind, Read};

use anyhow::{Context, ensure};

use super::capture::{Capture, Filter, is_capture};
use super::carrier::Carrier;
use super::catalog::Catalog;
use super::conversation::Conversations;
use super::event::Sink;
use super::stream::Stream;

const CHUNK_LEN: usize = 64 << 10;
const MAGIC_LEN: usize = 4;
const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 8];

/// Sends `sink` every event of a capture or raw stream. Memory does not grow with the input.
///
/// # Errors
/// `source` or `sink` fails, or the capture's records are damaged.
pub fn read_input(
    catalog: &Catalog<'_>,
    filter: &Filter,
    source: &mut dyn Read,
    sink: &mut Sink<'_>,
) -> anyhow::Result<()> {
    let mut start = Vec::new();
    for_each_chunk(source, |chunk| {
        start.extend_from_slice(chunk);
        Ok(start.len() < MAGIC_LEN)
    })?;
    // If the input has ended, do not read again: a terminal would wait for a second end of input.
    let rest = &mut source.take(if start.len() < MAGIC_LEN { 0 } else { u64::MAX });
    let source = &mut start.as_slice().chain(rest);
    if is_capture(&start) {
        let mut capture = Capture::new(catalog, filter);
        let pushed = for_each_chunk(source, |chunk| capture.push(chunk, sink).map(|()| true));
        let finished = capture.finish(pushed.is_ok(), sink);
        return pushed.and(finished);
    }
    ensure!(!start.starts_with(&GZIP_MAGIC), "the input is compressed: pipe it through gunzip");
    ensure!(filter.port.is_empty(), "--port is for captures, and this is neither pcap nor pcapng");
    read_stream(catalog, source, sink)
}

pub(super) fn read_stream(
    catalog: &Catalog<'_>,
    source: &mut dyn Read,
    sink: &mut Sink<'_>,
) -> anyhow::Result<()> {
    let mut stream =
        Carrier::new(Stream::at_frame(Conversations::new(catalog).speaker(None, None, false)));
    for_each_chunk(source, |chunk| Ok(stream.push(chunk, None, sink).map(|()| true)?))?;
    Ok(stream.finish(sink)?)
}

/// Reads until the end, or until `visit` returns false.
fn for_each_chunk(
    source: &mut dyn Read,
    mut visit: impl FnMut(&[u8]) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let mut buffer = vec![0; CHUNK_LEN];
    loop {
        let len = match source.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            result => result.context("cannot read")?,
        };
        if len == 0 || !visit(&buffer[..len])? {
            return Ok(());
        }
    }
}
