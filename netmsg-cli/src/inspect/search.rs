//! Finds where frames start, and under which framing, when that is not known.

use netmsg::{Frame, FrameErrorKind};

use super::reading::Fit;
use super::sets::Sets;

/// How many bytes trial decoding may read for each byte of input. It keeps a search linear in time.
const TRIAL_BYTES_PER_BYTE: usize = 16;

/// What some bytes start with.
enum Start<'a> {
    /// A whole frame with a known key.
    Known(Frame<'a>),
    /// The beginning of what may be such a frame.
    Partial,
    Other,
}

fn start<'a>(sets: &Sets<'_>, dialect: usize, bytes: &'a [u8]) -> Start<'a> {
    let dialect = &sets.dialects[dialect];
    if bytes.len() < dialect.framing.header_len() {
        return Start::Partial;
    }
    match dialect.knows_header(bytes).then(|| dialect.framing.frames(bytes).next()).flatten() {
        Some(Ok(frame)) => Start::Known(frame),
        Some(Err(error)) if error.kind() == FrameErrorKind::Truncated => Start::Partial,
        _ => Start::Other,
    }
}

/// Whether `bytes` start with a whole frame that decodes.
pub(super) fn starts_with_frame(sets: &Sets<'_>, bytes: &[u8]) -> bool {
    (0..sets.dialects.len()).any(|index| match start(sets, index, bytes) {
        Start::Known(frame) => sets.best_fit(index, &frame) > Some(Fit::Refused),
        Start::Partial | Start::Other => false,
    })
}

/// Whether `bytes` start with a known header, whose frame goes on after them.
pub(super) fn starts_longer_frame(sets: &Sets<'_>, bytes: &[u8]) -> bool {
    let mut dialects = sets.dialects.iter().enumerate();
    dialects.any(|(index, it)| {
        it.knows_header(bytes) && matches!(start(sets, index, bytes), Start::Partial)
    })
}

/// Chooses the framing of bytes that start with a frame, or returns `None` if it needs more bytes.
/// If two fit equally well, it takes the longer header, which is less likely to fit by chance.
pub(super) fn choose_dialect(sets: &Sets<'_>, bytes: &[u8], ended: bool) -> Option<usize> {
    if sets.dialects.len() == 1 {
        return Some(0);
    }
    let mut may_wait = false;
    let ranks = sets.dialects.iter().enumerate().map(|(index, dialect)| {
        let fit = match start(sets, index, bytes) {
            Start::Known(frame) => sets.best_fit(index, &frame),
            Start::Partial => {
                may_wait = !ended;
                None
            }
            Start::Other => None,
        };
        let is_whole = matches!(dialect.framing.frames(bytes).next(), Some(Ok(_)));
        (fit, dialect.knows_header(bytes), is_whole, dialect.framing.header_len(), index)
    });
    let (fit, .., index) = ranks.max()?;
    (fit.is_some() || !may_wait).then_some(index)
}

/// A search for the next plausible frame. Such a frame has a known key, decodes, and is followed by
/// another known header or by the end of the bytes so far.
#[derive(Default)]
pub(super) struct Search {
    pub(super) skipped: u64,
    /// Whether the first byte is likely to start a frame, as the first byte of a packet is. A frame
    /// there need not decode, so that a bad one is reported and not skipped.
    trusts_start: bool,
    /// How many more bytes trial decoding may read.
    allowance: usize,
}

impl Search {
    /// Starts a new search. The allowance carries over.
    pub(super) fn restart(&mut self, trusts_start: bool) {
        (self.skipped, self.trusts_start) = (0, trusts_start);
    }

    pub(super) fn credit(&mut self, arrived: usize) {
        self.allowance = self.allowance.saturating_add(arrived * TRIAL_BYTES_PER_BYTE);
    }

    /// Returns how many bytes to drop, and the dialect if a frame follows them.
    pub(super) fn scan(
        &mut self,
        sets: &Sets<'_>,
        dialect: Option<usize>,
        bytes: &[u8],
        ended: bool,
    ) -> (usize, Option<usize>) {
        let dialects = dialect.map_or(0..sets.dialects.len(), |index| index..index + 1);
        for at in 0..bytes.len() {
            let (mut found, mut may_wait) = (None, false);
            for index in dialects.clone() {
                let header_len = sets.dialects[index].framing.header_len();
                match self.is_plausible(sets, index, &bytes[at..], ended) {
                    Some(true) => found = found.max(Some((header_len, index))),
                    Some(false) => {}
                    None => may_wait = !ended,
                }
            }
            if found.is_some() || may_wait {
                return (at, found.map(|(_, index)| index));
            }
            self.skipped += 1;
        }
        (bytes.len(), None)
    }

    /// Returns `None` if it needs more bytes to decide.
    fn is_plausible(
        &mut self,
        sets: &Sets<'_>,
        index: usize,
        bytes: &[u8],
        ended: bool,
    ) -> Option<bool> {
        let frame = match start(sets, index, bytes) {
            Start::Known(frame) => frame,
            Start::Partial => return None,
            Start::Other => return Some(false),
        };
        let header_len = sets.dialects[index].framing.header_len();
        let after = &bytes[header_len + frame.body().len()..];
        if !ended && (1..header_len).contains(&after.len()) {
            return None;
        }
        let is_followed = !matches!(start(sets, index, after), Start::Other);
        let is_trusted = self.trusts_start && self.skipped == 0;
        Some(match (is_trusted, is_followed) {
            (true, true) => true,
            (false, false) => false,
            _ => self.decodes(sets, index, &frame),
        })
    }

    fn decodes(&mut self, sets: &Sets<'_>, dialect: usize, frame: &Frame<'_>) -> bool {
        let Some(left) = self.allowance.checked_sub(frame.body().len()) else { return false };
        self.allowance = left;
        sets.best_fit(dialect, frame) > Some(Fit::Refused)
    }
}
