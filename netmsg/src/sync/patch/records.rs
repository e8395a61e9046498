//! Applies the change of a synced value: a miss for each moving number, and gaps between the other changes.

use super::{Patched, Patcher};
use crate::delta::codes::{COMPONENT_SHIFTS, COMPONENT_WIDTH, INDEX_SHIFT};
use crate::sync::GAP_ORDER;
use crate::sync::motion::Moving;
use crate::sync::number::{components, mask, signed, unzigzag};
use crate::sync::table::{Kind, ShapeId, SyncShape};

impl Patcher<'_> {
    pub(super) fn record(&mut self, id: ShapeId) -> Patched {
        self.read_gap()?;
        self.spend_on_none();
        self.update(id)?;
        self.gap.map_or(Ok(()), |_| Err(self.bits.past_the_end("value")))
    }

    fn read_gap(&mut self) -> Patched {
        self.gap = self.bits.bit().then(|| self.bits.exp_golomb(GAP_ORDER)).transpose()?;
        Ok(())
    }

    /// Whether the next value at rest stays as it is. If not, its change and the next gap follow.
    #[inline]
    fn stays(&mut self) -> bool {
        let stays = self.gap != Some(0);
        self.gap = self.gap.and_then(|gap| gap.checked_sub(1));
        stays
    }

    fn update(&mut self, id: ShapeId) -> Patched {
        let shape = &self.table[id];
        let number = shape.number;
        if shape.kind == Kind::Group {
            return self.in_group(shape, |this| {
                shape.parts.iter().try_for_each(|part| this.update(*part))
            });
        }
        if shape.kind == Kind::Number && !number.is_wide() {
            let (old, end) = self.peek(number)?;
            let new = self.next_number(old, number.width, 0)?;
            self.set(number, new, end);
            return Ok(());
        }
        let at = self.position();
        match (self.stays(), shape.kind) {
            (true, Kind::Rotation) => return self.update_components(shape),
            (true, Kind::Choice) => {
                let (tag, end) = self.peek(number)?;
                self.at = end;
                let variant = shape.variant(tag).ok_or_else(|| self.misfit())?;
                return self.nested(|this| this.update(shape.parts[variant]));
            }
            (true, _) => return self.end_of(id, self.at).map(|end| self.keep_until(end)),
            (false, Kind::Flag) => self.flip(shape)?,
            (false, Kind::List) => self.nested(|this| this.list_edits(shape))?,
            (false, _) => self.replace(id)?,
        }
        self.read_gap().map(|()| self.spend_on(at))
    }

    pub(super) fn flip(&mut self, flag: &SyncShape) -> Patched {
        self.peek(flag.number).map(|(old, end)| self.set(flag.number, old ^ 1, end))
    }

    fn update_components(&mut self, rotation: &SyncShape) -> Patched {
        let (old, end) = self.peek(rotation.number)?;
        let mut new = old >> INDEX_SHIFT << INDEX_SHIFT;
        for (index, component) in components(old).into_iter().enumerate() {
            new |= self.next_number(component, COMPONENT_WIDTH, index)? << COMPONENT_SHIFTS[index];
        }
        self.set(rotation.number, new, end);
        Ok(())
    }

    /// The new value of the number that is `offset` bytes ahead.
    #[inline]
    fn next_number(&mut self, old: u32, width: u32, offset: usize) -> Patched<u32> {
        let new_at = self.position() + offset;
        if let Some(number) = self.motion.take(self.at + offset) {
            let miss = unzigzag(self.bits.exp_golomb(number.order)?);
            let step = signed(self.motion.expected(number).wrapping_add(miss) as u32, width);
            self.spend_on(new_at);
            self.motion.moved(number, Moving::new(new_at, step, miss));
            return Ok(old.wrapping_add(step as u32) & mask(width));
        }
        if self.stays() {
            return Ok(old);
        }
        let new = self.bits.add_difference(old.into(), width)? as u32;
        let step = signed(new.wrapping_sub(old), width);
        self.motion.new.push(Moving::new(new_at, step, step));
        self.read_gap()?;
        self.spend_on(new_at);
        Ok(new)
    }
}
