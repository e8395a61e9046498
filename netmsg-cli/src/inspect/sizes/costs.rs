use std::ops::Range;

use netmsg::sync::Spent;

/// What the bytes of an ordinary encoding cost on the wire.
pub(super) enum Costs {
    /// They were sent as they are.
    Ordinary,
    /// They were sent as changes. It has places in ascending order, each with the bits spent up to and on it.
    Changes(Vec<(usize, u64)>),
}

impl Costs {
    pub(super) fn of(spent: &[Spent]) -> Self {
        let mut sums =
            Vec::from_iter(spent.iter().map(|spent| (spent.at as usize, u64::from(spent.bits))));
        sums.sort_unstable();
        (1..sums.len()).for_each(|index| sums[index].1 += sums[index - 1].1);
        Self::Changes(sums)
    }

    pub(super) fn bits_in(&self, span: &Range<usize>) -> u64 {
        let Self::Changes(sums) = self else { return 8 * span.len() as u64 };
        let before = |end| {
            sums[..sums.partition_point(|(at, _)| *at < end)].last().map_or(0, |(_, sum)| *sum)
        };
        before(span.end) - before(span.start)
    }
}
