//! Finds where a value ends in an ordinary encoding, by its shape.

use super::{Group, Kind, Length, Shape, Shapes, count_at};

impl Shapes {
    /// The size of the value at the start of `bytes`. They must have been encoded or decoded
    /// before, since no limit applies here. The caller checks the result against their length.
    #[inline(always)]
    pub(crate) fn len_of(&self, shape: &Shape, bytes: &[u8]) -> Option<usize> {
        match (shape.fixed_len, &shape.kind) {
            (Some(len), _) => Some(len),
            (None, &Kind::Group(id)) => self.group_len(self.group(id), bytes),
            (None, _) => self.part_len(shape, bytes),
        }
    }

    fn varying_len(&self, shape: &Shape, bytes: &[u8]) -> Option<usize> {
        match &shape.kind {
            Kind::Flag | Kind::Narrow { .. } | Kind::Rotation => shape.fixed_len,
            Kind::Number(number) => number.parse(bytes).map(|(_, len)| len),
            &Kind::Text(count) => {
                count_at(count, bytes).and_then(|(len, width)| len.checked_add(width))
            }
            &Kind::Group(id) => self.group_len(self.group(id), bytes),
            Kind::Option(value) => match bytes.split_first()? {
                (0, _) => Some(1),
                (_, rest) => self.len_of(value, rest)?.checked_add(1),
            },
            Kind::Pointer(target) => self.len_of(target, bytes),
            Kind::List(list) => {
                let (count, start) = match list.length {
                    Length::Fixed(count) => (count, 0),
                    Length::Counted(count) => count_at(count, bytes)?,
                };
                match list.item.fixed_len {
                    Some(len) => count.checked_mul(len)?.checked_add(start),
                    None => (0..count).try_fold(start, |at, _| self.end_of(&list.item, bytes, at)),
                }
            }
            Kind::Map(map) => {
                let (count, start) = count_at(map.count, bytes)?;
                (0..count).try_fold(start, |at, _| {
                    self.end_of(&map.value, bytes, self.end_of(&map.key, bytes, at)?)
                })
            }
            Kind::Opaque(opaque) => opaque.len_at(bytes),
        }
    }

    #[inline(always)]
    fn end_of(&self, shape: &Shape, bytes: &[u8], start: usize) -> Option<usize> {
        self.len_of(shape, bytes.get(start..)?)?.checked_add(start)
    }

    #[inline(always)]
    fn group_len(&self, group: &Group, bytes: &[u8]) -> Option<usize> {
        if group.sized.is_some() {
            self.sized_len(group, bytes)
        } else {
            self.parts_len(group, bytes)
        }
    }

    /// Walks the fields even though the count gives the answer, because `StateShapes::fits` relies on it.
    fn sized_len(&self, group: &Group, bytes: &[u8]) -> Option<usize> {
        let (len, width) = count_at(group.sized?, bytes)?;
        (self.parts_len(group, bytes.get(width..)?.get(..len)?)? == len).then_some(width + len)
    }

    #[inline(always)]
    fn parts_len(&self, group: &Group, bytes: &[u8]) -> Option<usize> {
        let mut end = 0usize;
        for (fixed_before, shape) in &group.varying {
            end = end.checked_add(*fixed_before)?;
            end = end.checked_add(self.part_len(shape, bytes.get(end..)?)?)?;
        }
        end.checked_add(group.fixed_at_end)
    }

    /// `varying_len`, with no call for a string, which is the usual case.
    #[inline(always)]
    fn part_len(&self, shape: &Shape, bytes: &[u8]) -> Option<usize> {
        let Kind::Text(count) = shape.kind else { return self.varying_len(shape, bytes) };
        count_at(count, bytes).and_then(|(len, width)| len.checked_add(width))
    }
}
