//! Counts, and the items that follow them.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::numbers::write_int;
use super::{Failure, Machine, Outcome};
use crate::schema::resolved::{Count, Endian, Int, IntEncoding, Len};
use crate::schema::translate::steps::{Length, List, kept_len};
use crate::{DecodeErrorKind, Limits};

impl Machine<'_> {
    /// Reads a count. That of `rest` is the number of items of `item_len` bytes that have begun.
    pub(super) fn count(&mut self, count: Count, item_len: usize) -> Outcome<usize> {
        let start = self.at;
        let claimed = match count.len {
            Len::Rest => self.peek(0).map(|_| (self.end - start).div_ceil(item_len.max(1)))? as i64,
            len if len.is_plus_one() => (self.int(int_of(len))? as i64 - 1).max(0),
            len => self.int(int_of(len))? as i64,
        };
        let items = usize::try_from(claimed).ok().filter(|items| *items <= count.limit());
        items.ok_or_else(|| self.bad_count(start, claimed, count))
    }

    #[cold]
    #[inline(never)]
    fn bad_count(&mut self, start: usize, claimed: i64, count: Count) -> Box<Failure> {
        self.at = start;
        if claimed < 0 {
            return self
                .fail(DecodeErrorKind::NegativeLength, format!("negative length {claimed}"));
        }
        let reason = format!("a length of {claimed} is over the limit of {}", count.limit());
        self.fail(DecodeErrorKind::TooLong, reason)
    }

    /// Puts the number of the output's bytes from `start` on in front of them.
    pub(super) fn count_bytes_from(&mut self, start: usize, count: Count) -> Outcome {
        self.insert_length(start, self.out.len() - start, Length::Counted(count))
    }

    fn insert_length(&mut self, start: usize, items: usize, length: Length) -> Outcome {
        match length {
            Length::Fixed(wanted) if items != wanted => {
                Err(self.invalid(format!("{items} items are not the array's {wanted}")))
            }
            Length::Counted(count) if items > count.limit() => {
                Err(self.bad_count(self.at, items as i64, count))
            }
            Length::Counted(Count { len, .. }) if len != Len::Rest => {
                let end = self.out.len();
                write_int(self.out, int_of(len), items as u128 + u128::from(len.is_plus_one()));
                let width = self.out.len() - end;
                self.out[start..].rotate_right(width);
                Ok(())
            }
            Length::Fixed(_) | Length::Counted(_) => Ok(()),
        }
    }

    pub(super) fn list(&mut self, list: &List) -> Outcome {
        let item_len = kept_len(&list.item).filter(|len| *len > 0 && list.key.is_none());
        let read_count = |this: &mut Self| match list.from {
            Length::Fixed(items) => Ok(Some(items)),
            // Items of different sizes can be counted only by reading them.
            Length::Counted(Count { len: Len::Rest, .. }) if item_len.is_none() => Ok(None),
            Length::Counted(count) => this.count(count, item_len.unwrap_or(1)).map(Some),
        };
        if list.from == list.to {
            let count = read_count(self)?;
            return self.items(list, count, item_len).map(drop);
        }
        let (count, start) = (self.consume(read_count)?, self.out.len());
        if let Some(items) = count {
            self.insert_length(start, items, list.to)?;
            return self.items(list, count, item_len).map(drop);
        }
        let items = self.items(list, None, None)?;
        self.insert_length(start, items, list.to)
    }

    /// Translates `count` items, or all up to the end, and returns their number.
    fn items(
        &mut self,
        list: &List,
        count: Option<usize>,
        item_len: Option<usize>,
    ) -> Outcome<usize> {
        if let (Some(items), Some(item_len)) = (count, item_len) {
            self.pass(items.saturating_mul(item_len));
            return Ok(items);
        }
        let (mut items, mut keys) = (0, Vec::new());
        while count.map_or(self.at < self.end, |count| items < count) {
            let start = self.at;
            if let Some(key) = &list.key {
                keys.push(self.output_of(key)?..self.out.len());
            }
            self.run_inline(&list.item)?;
            if self.at > self.end {
                return Err(self.truncated(0));
            }
            self.check_room()?;
            if self.at == start {
                self.charge_empty_item()?;
            }
            items += 1;
        }
        self.check_distinct(keys).map(|()| items)
    }

    /// Items without bytes would otherwise let a short frame take any amount of time.
    #[cold]
    fn charge_empty_item(&mut self) -> Outcome {
        self.empty_items += 1;
        let limit = self.limits.max_memory;
        if self.empty_items > limit / Limits::EMPTY_ITEM_COST {
            let reason = format!("the message needs more than the memory limit of {limit} bytes");
            return Err(self.fail(DecodeErrorKind::MemoryLimit, reason));
        }
        Ok(())
    }

    #[inline]
    fn check_distinct(&self, mut keys: Vec<Range<usize>>) -> Outcome {
        let bytes = |key: &Range<usize>| &self.out[key.clone()];
        keys.sort_unstable_by_key(bytes);
        if keys.windows(2).any(|pair| bytes(&pair[0]) == bytes(&pair[1])) {
            return Err(self.fail(DecodeErrorKind::Duplicate, "two keys become the same".into()));
        }
        Ok(())
    }
}

/// The integer that a count other than `rest` is written as.
fn int_of(len: Len) -> Int {
    if len == Len::Varint {
        return Int { width: 4, is_signed: false, encoding: IntEncoding::Varint };
    }
    let endian = if len.is_big_endian() { Endian::Big } else { Endian::Little };
    let is_signed = matches!(len, Len::I16 | Len::I16Be | Len::I32 | Len::I32Be);
    Int { width: len.width(), is_signed, encoding: IntEncoding::Fixed(endian) }
}
