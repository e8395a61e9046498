//! Compares strings and collections, and the counts before them.

use super::change::{Breaks, Kind};
use super::form::Collection;
use super::layout::Flattened;
use super::part::{Member, Part};
use super::site::{Context, InDelta, Site};
use super::walk::Walk;
use crate::model::{Count, Len, Protocol, TextEncoding};

/// The largest body of any frame. No count of bytes or items can usefully be higher.
const MAX_BODY: usize = i32::MAX as usize;

impl<'p> Collection<'p> {
    /// How many values at the start of an item must differ from those of every other item.
    fn key_len(self, protocol: &'p Protocol) -> Option<usize> {
        let key = Flattened::of(protocol, &[Member::of_type(self.key?)]);
        let is_whole_item = self.value.is_none_or(|value| Part::Type(value).is_empty(protocol));
        Some(if is_whole_item { usize::MAX } else { key.map_or(0, |key| key.values.len()) })
    }
}

impl<'p> Walk<'p> {
    pub(super) fn collections(&mut self, old: Collection<'p>, new: Collection<'p>, site: Site<'p>) {
        self.counts([old.count, new.count], site);
        let item = site.in_middle();
        let key = Site { context: Context { in_key: true, ..item.context }, ..item };
        if let (Some(old_key), Some(old_value), Some(new_key), Some(new_value)) =
            (old.key, old.value, new.key, new.value)
        {
            // Otherwise values have moved between the key and the value.
            let is_same_split = self.old.size(old_key).min == self.new.size(new_key).min
                || self.old.size(old_value).min == self.new.size(new_value).min;
            if is_same_split || site.context.in_delta == InDelta::InParts {
                self.enqueue(Part::Type(old_key), Part::Type(new_key), key);
                return self.enqueue(Part::Type(old_value), Part::Type(new_value), item);
            }
        }
        self.uniqueness(old, new, site);
        let site_of_items = if old.key.or(new.key).is_some() { key } else { item };
        let (olds, news) = (old.members(), new.members());
        if olds.len() == 1 && news.len() == 1 {
            self.enqueue(olds[0].part, news[0].part, site_of_items);
        } else if !self.regrouped(&olds, &news, site_of_items) {
            let what = format!("was {}, and is {} of other items", old.noun(), new.noun());
            self.report(site, Kind::FieldRetyped, Breaks::BOTH, what);
        }
    }

    /// A reader refuses repeated keys, so the writer must rule out the same repeats.
    fn uniqueness(&mut self, old: Collection<'p>, new: Collection<'p>, site: Site<'p>) {
        let sides = [(old.count, old.key_len(self.old)), (new.count, new.key_len(self.new))];
        let breaks = Breaks::unless(sides, |(count, written), (_, read)| {
            count.limit() <= 1 || read.is_none_or(|read| written.is_some_and(|len| len <= read))
        });
        if breaks != Breaks::NEITHER {
            let (was, is) = (old.noun(), new.noun());
            let what = format!("was {was}, and is {is}, with another rule on repeats");
            self.report(site, Kind::UniquenessChanged, breaks, what);
        }
    }

    pub(super) fn text_counts(
        &mut self,
        encoding: TextEncoding,
        counts: [Count; 2],
        site: Site<'p>,
    ) {
        let unit = match encoding {
            TextEncoding::Utf8 => 1,
            TextEncoding::Utf16 => 2,
        };
        self.counts_in_steps_of(unit, counts, site);
    }

    pub(super) fn counts(&mut self, counts: [Count; 2], site: Site<'p>) {
        self.counts_in_steps_of(1, counts, site);
    }

    fn counts_in_steps_of(&mut self, unit: usize, counts @ [old, new]: [Count; 2], site: Site<'p>) {
        let limit = |count: Count| count.limit().min(MAX_BODY) / unit * unit;
        let breaks = Breaks::unless(counts, |writer, reader| {
            let highest = limit(writer);
            highest <= limit(reader)
                && encoding(writer.len, highest) == encoding(reader.len, highest)
        });
        if breaks == Breaks::NEITHER {
            return;
        }
        let (kind, what) = if old.len == new.len {
            let [was, is] = counts.map(|it| it.max.map_or("not set".into(), |max| max.to_string()));
            (Kind::MaxChanged, format!("its `max` was {was}, and is {is}"))
        } else {
            let [was, is] = counts.map(|count| count.len.spell());
            (Kind::PrefixChanged, format!("its prefix was {was}, and is {is}"))
        };
        self.report(site, kind, breaks, what);
    }
}

/// What decides the bytes of the counts up to `highest`. Below 128, a varint is a single byte.
fn encoding(len: Len, highest: usize) -> (bool, usize, bool, bool) {
    let is_varint = len == Len::Varint && highest >= 128;
    (is_varint, len.width(), len.is_big_endian(), len.is_plus_one())
}
