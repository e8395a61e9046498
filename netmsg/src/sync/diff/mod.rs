//! Turns a state into bits: its changes from a baseline, or all of it.
//!
//! Each method returns `None` if the new state's bytes do not have the table's shapes.

mod full;
mod lists;
mod matching;
mod views;

use alloc::vec::Vec;
use core::mem;

pub(super) use self::views::ViewWalk;
pub(crate) use self::views::Views;
use super::baseline::Seen;
use super::motion::{Motion, Moving};
use super::number::{Form, components, signed, zigzag};
use super::table::{Kind, ShapeId, SyncShape, Table};
use super::{GAP_ORDER, MAX_DEPTH, walk};
use crate::delta::BitWriter;
use crate::delta::codes::{COMPONENT_WIDTH, INDEX_SHIFT};
use crate::view::Parts;

pub(super) struct Differ<'a> {
    table: &'a Table,
    /// The two states, up to the end of the `sized` data that is being walked.
    old: &'a [u8],
    new: &'a [u8],
    /// Where the next value begins in each.
    old_at: usize,
    new_at: usize,
    /// How many more shapes deep the walk may go.
    depth: usize,
    motion: Motion<'a>,
    bits: BitWriter,
    /// How many values at rest have stayed as they were since the last one that changed.
    gap: usize,
    /// The misses of the moving numbers among those, and their orders. They are written after the gap.
    misses: Vec<(u32, u32)>,
    /// Both are set for a client's view.
    view: Option<ViewWalk<'a>>,
    parts: Option<&'a Parts>,
}

/// The bits of a state, and what the client then knows of it besides its bytes.
pub(super) struct Diff {
    pub(super) bytes: Vec<u8>,
    pub(super) moving: Vec<Moving>,
    pub(super) seen: Vec<Vec<Seen>>,
}

impl<'a> Differ<'a> {
    pub(super) fn new(
        table: &'a Table,
        old: &'a [u8],
        new: &'a [u8],
        motion: Motion<'a>,
        bits: BitWriter,
    ) -> Self {
        // Half of the clients' limit, since each language counts the levels a little differently.
        let (depth, misses) = (MAX_DEPTH / 2, Vec::new());
        Self {
            table,
            old,
            new,
            old_at: 0,
            new_at: 0,
            depth,
            motion,
            bits,
            gap: 0,
            misses,
            view: None,
            parts: None,
        }
    }

    /// `parts` is that of the walk's `views`.
    pub(super) fn with_view(self, walk: ViewWalk<'a>, parts: &'a Parts) -> Self {
        Self { view: Some(walk), parts: Some(parts), ..self }
    }

    pub(super) fn run(mut self, is_whole: bool) -> Option<Diff> {
        if is_whole { self.full(self.table.root) } else { self.record(self.table.root) }?;
        let seen = self.view.map_or_else(Vec::new, |walk| walk.seen);
        let fits = self.new_at == self.new.len()
            && seen.len() == self.parts.map_or(0, |parts| parts.maps.len());
        fits.then(|| Diff { bytes: self.bits.to_bytes(), moving: self.motion.new, seen })
    }

    /// Writes the change of a whole message, or of one item of a list.
    #[inline]
    fn record(&mut self, id: ShapeId) -> Option<()> {
        self.compare(id)?;
        self.bits.bit(false);
        self.end_gap();
        Some(())
    }

    /// Says that the value which is at rest here changes. Its change comes next.
    fn mark_change(&mut self) {
        self.bits.bit(true);
        self.bits.exp_golomb(self.gap as u32, GAP_ORDER);
        self.end_gap();
    }

    #[inline]
    fn end_gap(&mut self) {
        self.gap = 0;
        self.misses.iter().for_each(|&(miss, order)| self.bits.exp_golomb(miss, order));
        self.misses.clear();
    }

    #[inline(always)]
    fn compare(&mut self, id: ShapeId) -> Option<()> {
        let shape = &self.table[id];
        let places = (self.old_at, self.new_at);
        match shape.kind {
            Kind::Number if !shape.number.is_wide() => {
                let values = self.read_both(shape)?;
                self.compare_number(values, shape.number.width, places);
            }
            Kind::Flag => match self.read_both(shape)? {
                (old, new) if old == new => self.gap += 1,
                _ => self.mark_change(),
            },
            _ => self.compare_other(id, shape)?,
        }
        Some(())
    }

    fn compare_other(&mut self, id: ShapeId, shape: &'a SyncShape) -> Option<()> {
        let (old_at, new_at) = (self.old_at, self.new_at);
        match shape.kind {
            Kind::Rotation => {
                let (old, new) = self.read_both(shape)?;
                if old >> INDEX_SHIFT != new >> INDEX_SHIFT {
                    return self.replace(id, old_at, new_at);
                }
                self.gap += 1;
                for (index, pair) in components(old).into_iter().zip(components(new)).enumerate() {
                    self.compare_number(pair, COMPONENT_WIDTH, (old_at + index, new_at + index));
                }
            }
            Kind::Group => self.nested(|this| this.compare_group(shape))?,
            Kind::Choice => match self.read_both(shape)? {
                (old, new) if old != new => self.replace(id, old_at, new_at)?,
                (tag, _) => {
                    self.gap += 1;
                    self.nested(|this| this.compare(shape.parts[shape.variant(tag)?]))?;
                }
            },
            Kind::List if self.is_view(shape) => self.nested(|this| this.view_field(shape))?,
            Kind::List => self.nested(|this| this.compare_list(shape))?,
            Kind::Flag | Kind::Number | Kind::Text | Kind::Opaque => {
                if !self.keep_if_same(shape, self.table.end(id, self.old, old_at, MAX_DEPTH)?)? {
                    self.replace(id, old_at, new_at)?;
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn read_both(&mut self, shape: &SyncShape) -> Option<(u32, u32)> {
        let (old, new);
        (old, self.old_at) = shape.number.read(self.old, self.old_at)?;
        (new, self.new_at) = shape.number.read(self.new, self.new_at)?;
        Some((old, new))
    }

    #[inline(always)]
    fn compare_number(
        &mut self,
        (old, new): (u32, u32),
        width: u32,
        (old_at, new_at): (usize, usize),
    ) {
        let step = signed(new.wrapping_sub(old), width);
        if let Some(number) = self.motion.take(old_at) {
            let miss = signed(step.wrapping_sub(self.motion.expected(number)) as u32, width);
            self.misses.push((zigzag(miss), number.order));
            self.motion.moved(number, Moving::new(new_at, step, miss));
        } else if step == 0 {
            self.gap += 1;
        } else {
            self.mark_change();
            self.bits.difference(old.into(), new.into(), width);
            self.motion.new.push(Moving::new(new_at, step, step));
        }
    }

    #[inline]
    fn compare_group(&mut self, group: &SyncShape) -> Option<()> {
        let outer = (self.old, self.new);
        if group.is_sized() {
            enter_sized(group, &mut self.old, &mut self.old_at)?;
            enter_sized(group, &mut self.new, &mut self.new_at)?;
        }
        for &part in &group.parts {
            self.compare(part)?;
        }
        let is_filled = !group.is_sized() || self.new_at == self.new.len();
        (self.old, self.new) = outer;
        is_filled.then_some(())
    }

    /// Passes the value that ends at `end` in the baseline, if its bytes have not changed. Returns whether that is so.
    #[inline]
    fn keep_if_same(&mut self, shape: &SyncShape, end: usize) -> Option<bool> {
        let (old, new) = (&self.old[self.old_at..end], self.new.get(self.new_at..)?);
        let takes_rest = shape.number.form == Form::Rest;
        if !new.starts_with(old) || takes_rest && new.len() != old.len() {
            return Some(false);
        }
        (self.old_at, self.new_at) = (end, self.new_at + old.len());
        self.motion.keep_until(self.old_at, self.new_at);
        self.gap += 1;
        Some(true)
    }

    /// Sends the value that begins at these places in full.
    fn replace(&mut self, id: ShapeId, old_at: usize, new_at: usize) -> Option<()> {
        (self.old_at, self.new_at) = (self.table.end(id, self.old, old_at, MAX_DEPTH)?, new_at);
        self.motion.drop_until(self.old_at);
        self.mark_change();
        self.full(id)
    }

    #[inline]
    fn nested(&mut self, walk: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let inner = self.depth.checked_sub(1)?;
        let outer = mem::replace(&mut self.depth, inner);
        walk(self)?;
        self.depth = outer;
        Some(())
    }
}

/// Passes the count of `sized` data, and cuts `bytes` off at its end.
fn enter_sized(group: &SyncShape, bytes: &mut &[u8], at: &mut usize) -> Option<()> {
    let (len, start) = walk::count(group, bytes, *at)?;
    (*bytes, *at) = (bytes.get(..start.checked_add(len)?)?, start);
    Some(())
}
