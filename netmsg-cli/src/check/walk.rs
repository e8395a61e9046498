//! Compares the types of two schemas pair by pair, from a queue, and each pair once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ptr;

use anyhow::ensure;
use netmsg::schema::model::{Len, ListKind, SchemaFile, Shape, Type, TypeDef};

use super::change::{Breaks, Change, Kind, spell, spell_prefix};
use super::members::{Member, open, unboxed};

/// What a value's surroundings make of fields that its reader does not know.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// The shipped reader skips whatever follows this value.
    pub(super) old_skips: bool,
    pub(super) new_skips: bool,
    /// It is in a map's key or a set's item, where values that differ must not be read alike.
    pub(super) in_key: bool,
}

impl Context {
    pub(super) fn of_item(self) -> Self {
        Self { in_key: self.in_key, ..Self::default() }
    }
}

/// Where a pair of types was first met.
#[derive(Clone, Copy, Default)]
pub(super) struct Site<'s> {
    pub(super) owner: &'s str,
    pub(super) variant: &'s str,
    pub(super) field: &'s str,
    pub(super) context: Context,
    /// The owner is a message or `sized`, so that it may end in `default` fields.
    pub(super) can_grow: bool,
}

/// A string's or collection's count.
type Count = (Len, Option<usize>);

struct Collection<'s> {
    count: Count,
    item: Vec<Member<'s>>,
    /// How many of the item's members must differ from one item to the next.
    unique: Option<usize>,
}

impl<'s> Collection<'s> {
    fn of(ty: &'s Type) -> Option<Self> {
        let (count, item, is_unique) = match ty {
            Type::List { item, kind, len, max } => {
                ((*len, *max), vec![item], *kind == ListKind::Set)
            }
            Type::Map { key, value, len, max } => ((*len, *max), vec![key, value], true),
            _ => return None,
        };
        let unique = is_unique.then_some(item.len());
        Some(Self { count, item: item.into_iter().map(|ty| Member::unnamed(ty)).collect(), unique })
    }
}

/// The comparison of one pair of sets.
pub(super) struct Walk<'s, 'b> {
    pub(super) old: &'s SchemaFile,
    pub(super) new: &'s SchemaFile,
    set: &'s str,
    /// The type of the message being compared, and how places name it.
    pub(super) message: (&'s str, String),
    queue: VecDeque<(&'s Type, &'s Type, Site<'s>)>,
    /// By address: of two `Type`s, or of two `TypeDef`s.
    seen: HashSet<(usize, usize, bool, Context)>,
    /// Where each of `changes` is, by what it says: a type may be met in several contexts.
    said: HashMap<(String, String), usize>,
    pub(super) changes: Vec<Change>,
    steps_left: &'b mut usize,
}

impl<'s, 'b> Walk<'s, 'b> {
    pub(super) fn new(
        [old, new]: [&'s SchemaFile; 2],
        set: &'s str,
        steps_left: &'b mut usize,
    ) -> Self {
        let (message, queue, seen, said, changes) = Default::default();
        Self { old, new, set, message, queue, seen, said, changes, steps_left }
    }

    pub(super) fn spend(&mut self, steps: usize) {
        *self.steps_left = self.steps_left.saturating_sub(steps);
    }

    pub(super) fn ensure_steps(&self) -> anyhow::Result<()> {
        ensure!(*self.steps_left > 0, "the schemas pair their types in too many ways to compare");
        Ok(())
    }

    pub(super) fn report(&mut self, site: Site<'_>, kind: Kind, breaks: Breaks, what: String) {
        let (message, label) = &self.message;
        let owner = if site.owner == *message { "" } else { site.owner };
        let parts = [site.variant, site.field].into_iter().filter(|part| !part.is_empty());
        let path: String = parts.map(|part| format!(".{part}")).collect();
        let place = match owner {
            "" => format!("{label}{path}"),
            _ => format!("{owner}{path} in {label}"),
        };
        let identity = if owner.is_empty() { place.clone() } else { format!("{owner}{path}") };
        let index = *self.said.entry((identity, what.clone())).or_insert(self.changes.len());
        match self.changes.get_mut(index) {
            Some(known) if known.breaks == Breaks::NEITHER && breaks != Breaks::NEITHER => {
                (known.place, known.kind, known.breaks) = (place, kind, breaks);
            }
            Some(known) => known.breaks = known.breaks.or(breaks),
            None => self.changes.push(Change { set: self.set.into(), place, kind, what, breaks }),
        }
    }

    fn is_new<T>(&mut self, old: &T, new: &T, are_defs: bool, context: Context) -> bool {
        self.seen.insert((ptr::from_ref(old).addr(), ptr::from_ref(new).addr(), are_defs, context))
    }

    pub(super) fn enqueue(&mut self, old: &'s Type, new: &'s Type, site: Site<'s>) {
        self.spend(1);
        let (old, new) = (unboxed(old), unboxed(new));
        if self.is_new(old, new, false, site.context) {
            self.queue.push_back((old, new, site));
        }
    }

    /// Compares two messages, and all in them that has not been compared yet.
    pub(super) fn messages(&mut self, old: &'s str, new: &'s str) -> anyhow::Result<()> {
        let defs = [&self.old.types[old], &self.new.types[new]];
        let [old_skips, new_skips] = defs.map(|def| def.message.is_some_and(|it| !it.exact));
        let context = Context { old_skips, new_skips, in_key: false };
        self.defs(defs, Site { owner: new, context, can_grow: true, ..Site::default() });
        loop {
            self.ensure_steps()?;
            let Some((old, new, site)) = self.queue.pop_front() else { return Ok(()) };
            self.types(old, new, site);
        }
    }

    fn types(&mut self, old: &'s Type, new: &'s Type, site: Site<'s>) {
        if let (Some(old), Some(new)) = (Collection::of(old), Collection::of(new)) {
            return self.collections(&old, &new, site);
        }
        match (old, new) {
            (Type::Option(old), Type::Option(new)) => self.enqueue(old, new, site),
            (Type::String { len, max, .. }, Type::String { len: new_len, max: new_max, .. }) => {
                self.counts((*len, *max), (*new_len, *new_max), site);
            }
            (Type::Array { item, count }, Type::Array { item: new_item, count: new_count })
                if count == new_count =>
            {
                self.enqueue(item, new_item, Site { context: site.context.of_item(), ..site });
            }
            (Type::Named(old_name), Type::Named(owner))
                if self.is_enum(old_name, 0) == self.is_enum(owner, 1) =>
            {
                let defs = [&self.old.types[old_name], &self.new.types[owner]];
                if self.is_new(defs[0], defs[1], true, site.context) {
                    self.defs(defs, Site { owner, context: site.context, ..Site::default() });
                }
            }
            _ if old == new && old.children().is_empty() && !matches!(old, Type::Named(_)) => {}
            _ => self.unlike(old, new, site),
        }
    }

    fn is_enum(&self, name: &str, side: usize) -> bool {
        matches!([self.old, self.new][side].types[name].shape, Shape::Enum(_))
    }

    /// Types of different kinds, which may yet have the same bytes.
    fn unlike(&mut self, old: &'s Type, new: &'s Type, site: Site<'s>) {
        let (old_alone, new_alone) = ([Member::unnamed(old)], [Member::unnamed(new)]);
        let is_group = open(self.old, old).is_some() || open(self.new, new).is_some();
        if is_group && self.regrouped(&old_alone, &new_alone, site) {
            return;
        }
        if let (Type::Tuple(old), Type::Tuple(new)) = (old, new)
            && old.len() == new.len()
        {
            let site = Site { context: site.context.of_item(), ..site };
            return old.iter().zip(new).for_each(|(old, new)| self.enqueue(old, new, site));
        }
        let breaks = self.enum_and_integer(old, new).unwrap_or(Breaks::BOTH);
        if breaks != Breaks::NEITHER {
            let what = format!("was `{}`, and is `{}`", spell(old), spell(new));
            self.report(site, Kind::FieldRetyped, breaks, what);
        }
    }

    fn defs(&mut self, [old, new]: [&'s TypeDef; 2], mut site: Site<'s>) {
        if old.sized != new.sized {
            let what = if new.sized { "has become `sized`" } else { "is no longer `sized`" };
            return self.report(site, Kind::SizedChanged, Breaks::BOTH, what.into());
        }
        if new.sized {
            (site.context.old_skips, site.context.new_skips, site.can_grow) = (true, true, true);
        }
        match (&old.shape, &new.shape) {
            (Shape::Struct(old), Shape::Struct(new)) => self.fields(old, new, site),
            (Shape::Enum(old), Shape::Enum(new)) => self.enums(old, new, site),
            (Shape::Struct(_), Shape::Enum(_)) | (Shape::Enum(_), Shape::Struct(_)) => {
                let what = "has changed between struct and enum".into();
                self.report(site, Kind::FieldRetyped, Breaks::BOTH, what);
            }
        }
    }

    fn collections(&mut self, old: &Collection<'s>, new: &Collection<'s>, site: Site<'s>) {
        self.counts(old.count, new.count, site);
        // A list refuses no repeat, a set that of a whole item, and a map that of a key.
        if old.unique != new.unique {
            let kinds = ["a list", "a set", "a map"];
            let [was, is] = [old, new].map(|it| it.unique.unwrap_or(0));
            let what =
                format!("was {}, and is {}, with another rule on repeats", kinds[was], kinds[is]);
            self.report(site, Kind::UniquenessChanged, Breaks::of_limits(is, was), what);
        }
        let item = Site { context: site.context.of_item(), ..site };
        let in_key = item.context.in_key || old.unique.or(new.unique).is_some();
        let key = Site { context: Context { in_key, ..item.context }, ..item };
        if old.item.len() == new.item.len() {
            for ((old, new), site) in old.item.iter().zip(&new.item).zip([key, item]) {
                self.enqueue(old.ty, new.ty, site);
            }
        } else if !self.regrouped(&old.item, &new.item, key) {
            let what = "has changed between a map and a list of other items".into();
            self.report(site, Kind::FieldRetyped, Breaks::BOTH, what);
        }
    }

    fn counts(&mut self, old: Count, new: Count, site: Site<'s>) {
        if old.0 != new.0 {
            let [was, is] = [old.0, new.0].map(spell_prefix);
            // Of one width, they differ only in the counts that one of them cannot say.
            let breaks = match old.0.width() == new.0.width() {
                true => Breaks::of_limits(limit(old), limit(new)),
                false => Breaks::BOTH,
            };
            self.report(
                site,
                Kind::PrefixChanged,
                breaks,
                format!("its prefix was {was}, and is {is}"),
            );
        } else if limit(old) != limit(new) {
            let [was, is] =
                [old.1, new.1].map(|max| max.map_or("not set".into(), |max| max.to_string()));
            let breaks = Breaks::of_limits(limit(old), limit(new));
            self.report(
                site,
                Kind::MaxChanged,
                breaks,
                format!("its `max` was {was}, and is {is}"),
            );
        }
    }
}

fn limit((len, max): Count) -> usize {
    max.unwrap_or(usize::MAX).min(len.capacity())
}
