//! The plain steps, which only copy runs of bytes and put constants between them. Most steps are such.

use alloc::vec::Vec;

use crate::schema::resolved::{Count, Len};
use crate::schema::translate::steps::{Op, READ_AHEAD, Step};

/// A run of up to this many bytes is copied as one of exactly this many.
const SHORT_COPY: usize = 32;

/// Translates `input[..end]`, of which the first `keep` bytes stay. Returns how many bytes are left over, or
/// `None` if a step is not plain or the input is bad. It spares a small message the cost of a machine.
#[inline(always)]
pub(in crate::schema::translate) fn translate_plain(
    steps: &[Step],
    (input, end): (&[u8], usize),
    keep: usize,
    out: &mut Vec<u8>,
) -> Option<usize> {
    let (mut at, mut kept_from) = (keep, 0);
    let is_done = run_plain(steps, (input, end), (&mut at, &mut kept_from), out).is_empty();
    let left_over = end.checked_sub(at).filter(|_| is_done)?;
    append(out, &input[kept_from..], at - kept_from);
    Some(left_over)
}

/// Runs steps until one is not plain or would fail. Returns the rest, and has kept the first one's bytes.
#[inline(always)]
pub(super) fn run_plain<'s>(
    mut steps: &'s [Step],
    (input, end): (&[u8], usize),
    (position, kept_from): (&mut usize, &mut usize),
    out: &mut Vec<u8>,
) -> &'s [Step] {
    let (mut at, body) = (*position, &input[..end]);
    while let [step, later @ ..] = steps {
        at = at.saturating_add(step.keep);
        let Some(rest) = body.get(at..) else { break };
        match &step.op {
            Op::Nothing => {}
            Op::Replace { cut, with } if *cut <= rest.len() => {
                append(out, &input[*kept_from..], at - *kept_from);
                append(out, &with.padded, with.len);
                at += cut;
                *kept_from = at;
            }
            Op::KeepCounted { count, item_len } => match counted_len(rest, *count, *item_len) {
                Some(len) => at = at.saturating_add(len),
                None => break,
            },
            _ => break,
        }
        steps = later;
    }
    *position = at;
    steps
}

/// The size of a count at the start of `bytes` and its items, if the count is valid and of a usual kind.
#[inline(always)]
fn counted_len(bytes: &[u8], count: Count, item_len: usize) -> Option<usize> {
    let (width, claimed) = match count.len {
        Len::I32 => (4, i32::from_le_bytes(*bytes.first_chunk()?)),
        Len::I16 => (2, i16::from_le_bytes(*bytes.first_chunk()?).into()),
        Len::U8 => (1, (*bytes.first()?).into()),
        _ => return None,
    };
    let items =
        usize::try_from(claimed).ok().filter(|items| count.max.is_none_or(|max| *items <= max))?;
    items.checked_mul(item_len)?.checked_add(width)
}

/// Appends the first `len` bytes of `source`. Runs are short and of random length, where `memcpy` would
/// mispredict, so each arm copies blocks of a fixed size.
#[inline(always)]
pub(super) fn append(out: &mut Vec<u8>, source: &[u8], len: usize) {
    let start = out.len();
    match len {
        0 => return,
        _ if source.len() >= READ_AHEAD && len <= SHORT_COPY => {
            out.extend_from_slice(&source[..SHORT_COPY])
        }
        4..=12 => append_blocks::<4, 12>(out, &source[..len]),
        16..=48 => append_blocks::<16, 48>(out, &source[..len]),
        _ => out.extend_from_slice(&source[..len]),
    }
    out.truncate(start + len);
}

/// Appends `ROOM` bytes that begin with `source`, as three blocks that may overlap.
#[inline(always)]
fn append_blocks<const BLOCK: usize, const ROOM: usize>(out: &mut Vec<u8>, source: &[u8]) {
    let (start, last) = (out.len(), source.len() - BLOCK);
    out.extend_from_slice(&[0; ROOM]);
    let target = &mut out[start..][..ROOM];
    for at in [0, last.min(BLOCK), last] {
        target[at..at + BLOCK].copy_from_slice(&source[at..at + BLOCK]);
    }
}
