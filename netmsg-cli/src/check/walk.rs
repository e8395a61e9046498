//! Compares the types of two schemas pair by pair. It works from a queue and visits each pair once,
//! so recursive types end, and long chains of types need no stack.

use std::cell::Cell;
use std::collections::{HashMap, HashSet, VecDeque};

use anyhow::ensure;

use super::change::{Breaks, Change, Kind};
use super::form::Form;
use super::part::Part;
use super::scalar::Scalar;
use super::site::{After, Context, InDelta, Site};
use super::spell;
use crate::model::{Count, Protocol, Sender, Type, TypeDef, TypeId};

/// What a reported change counts towards the limit on steps, so that the limit bounds memory too.
const STEPS_PER_CHANGE: usize = 8;

/// The two schemas, and a limit on the work of comparing them.
pub(super) struct Versions<'p> {
    pub(super) old: &'p Protocol,
    pub(super) new: &'p Protocol,
    pub(super) steps_left: Cell<usize>,
}

impl Versions<'_> {
    pub(super) fn spend(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
    }

    pub(super) fn ensure_steps(&self) -> anyhow::Result<()> {
        let has_steps = self.steps_left.get() > 0;
        ensure!(has_steps, "the schemas pair their types in too many ways to compare");
        Ok(())
    }
}

/// The comparison of one pair of sets, or of the types that no set holds.
pub(super) struct Walk<'p> {
    pub(super) versions: &'p Versions<'p>,
    pub(super) old: &'p Protocol,
    pub(super) new: &'p Protocol,
    set: &'p str,
    sender: Option<Sender>,
    /// The name of the outermost type being compared, and how the report shows it.
    pub(super) root: (&'p str, String),
    queue: VecDeque<(Part<'p>, Part<'p>, Site<'p>)>,
    /// The pairs that were compared. Contexts are few and large, so each is stored once.
    seen: HashMap<Context, HashSet<(PartId, PartId)>>,
    /// The index in `changes` of each place and text, since a type may be met in several contexts.
    reported: HashMap<(String, String), usize>,
    pub(super) changes: Vec<Change>,
}

#[derive(PartialEq, Eq, Hash)]
enum PartId {
    Type(*const Type),
    Def(TypeId),
    Octets(usize),
    Nanoseconds,
}

fn id_of(part: Part<'_>) -> PartId {
    match part {
        Part::Type(ty) => PartId::Type(ty),
        Part::Def(def) | Part::Contents(def) => PartId::Def(def.id),
        Part::Octets(count) => PartId::Octets(count),
        Part::Nanoseconds => PartId::Nanoseconds,
    }
}

fn holds_others(part: Part<'_>) -> bool {
    matches!(part, Part::Def(_)) || matches!(part, Part::Type(ty) if !ty.children().is_empty())
}

impl<'p> Walk<'p> {
    pub(super) fn new(versions: &'p Versions<'p>, set: &'p str, sender: Option<Sender>) -> Self {
        let (root, queue, seen, reported, changes) = Default::default();
        let Versions { old, new, .. } = *versions;
        Self { versions, old, new, set, sender, root, queue, seen, reported, changes }
    }

    /// Whether two outermost types can read each other. Nothing is reported.
    pub(super) fn are_compatible(
        &self,
        old: &'p TypeDef,
        new: &'p TypeDef,
    ) -> anyhow::Result<bool> {
        let mut trial = Self::new(self.versions, "", None);
        trial.roots(old, new)?;
        Ok(Breaks::of_all(&trial.changes) == Breaks::NEITHER)
    }

    pub(super) fn report(&mut self, site: Site<'_>, kind: Kind, breaks: Breaks, what: String) {
        let (kind, breaks, what) = match site.context.in_delta {
            InDelta::InParts if !kind.is_note() => {
                (Kind::DeltaChanged, Breaks::BOTH, format!("{what}, inside a `Delta`"))
            }
            InDelta::Whole if breaks != Breaks::NEITHER => {
                (kind, breaks, format!("{what}, inside a `Delta`"))
            }
            InDelta::No | InDelta::InParts | InDelta::Whole => (kind, breaks, what),
        };
        let (root, label) = &self.root;
        let parts = [site.variant, site.field].into_iter().filter(|part| !part.is_empty());
        let path: String = parts.map(|part| format!(".{part}")).collect();
        let is_nested = !site.owner.is_empty() && site.owner != *root;
        let own_place = format!("{}{path}", if is_nested { site.owner } else { label });
        let place = if is_nested { format!("{own_place} in {label}") } else { own_place.clone() };

        let index = *self.reported.entry((own_place, what.clone())).or_insert(self.changes.len());
        match self.changes.get_mut(index) {
            Some(known) if !known.is_break() && breaks != Breaks::NEITHER => {
                (known.place, known.kind, known.breaks) = (place, kind, breaks);
            }
            Some(known) => known.breaks = known.breaks.or(breaks),
            None => {
                self.versions.spend(STEPS_PER_CHANGE);
                let (set, sender) = (self.set.into(), self.sender);
                self.changes.push(Change { set, sender, place, kind, what, breaks });
            }
        }
    }

    /// Reports a change to the outermost type as a whole, or to the set before any was entered.
    pub(super) fn report_root(&mut self, kind: Kind, breaks: Breaks, what: String) {
        self.report(Site::default(), kind, breaks, what);
    }

    pub(super) fn enqueue(&mut self, old: Part<'p>, new: Part<'p>, site: Site<'p>) {
        self.versions.spend(1);
        self.queue.push_back((old, new, site));
    }

    /// Compares two outermost types, and everything in them that has not been compared yet.
    pub(super) fn roots(&mut self, old: &'p TypeDef, new: &'p TypeDef) -> anyhow::Result<()> {
        let [old_after, new_after] = [old, new].map(|def| match def.message {
            Some(message) if !message.is_exact => After::OpenEnd,
            Some(_) | None => After::ExactEnd,
        });
        let site = Site { owner: &new.name, can_grow: new.message.is_some(), ..Site::default() };
        self.forms(Part::Def(old), Part::Def(new), site.followed_by(old_after, new_after));
        loop {
            self.versions.ensure_steps()?;
            let Some((old, new, site)) = self.queue.pop_front() else { return Ok(()) };
            self.parts(old, new, site);
        }
    }

    fn parts(&mut self, old: Part<'p>, new: Part<'p>, mut site: Site<'p>) {
        if site.context.in_delta == InDelta::InParts {
            let Some(in_delta) = self.delta_shapes(old, new, site) else { return };
            site.context.in_delta = in_delta;
            if in_delta == InDelta::Whole {
                // Its bytes must be exactly one value, even at the end of a `sized` struct.
                site = Site { can_grow: false, ..site.in_middle() };
            }
        }
        let (old, new) = (old.resolve(self.old), new.resolve(self.new));
        // Parts that hold no others cannot lead back to themselves, and many fields may share one,
        // such as the `f32` of every `Quat`. So they are compared each time.
        let may_recur = holds_others(old) || holds_others(new);
        if may_recur && !self.seen.entry(site.context).or_default().insert((id_of(old), id_of(new)))
        {
            return;
        }
        if let (Part::Def(was), Part::Def(is)) = (old, new) {
            if was.name != is.name {
                let what = format!("its type was named `{}`, and is `{}`", was.name, is.name);
                self.report(site, Kind::TypeRenamed, Breaks::NEITHER, what);
            }
            site = Site { owner: &is.name, context: site.context, ..Site::default() };
        }
        self.forms(old, new, site);
    }

    fn forms(&mut self, old: Part<'p>, new: Part<'p>, site: Site<'p>) {
        match (old.form(self.old), new.form(self.new)) {
            (Form::Text(was, old_count), Form::Text(is, new_count)) if was == is => {
                self.text_counts(is, [old_count, new_count], site);
            }
            (Form::Collection(old), Form::Collection(new)) => self.collections(old, new, site),
            (Form::Choice(old), Form::Choice(new)) => self.choices(old, new, site),
            (Form::Sized(was, old), Form::Sized(is, new)) => {
                self.counts([was, is].map(|len| Count { len, max: None }), site);
                let site =
                    Site { can_grow: true, ..site.followed_by(After::OpenEnd, After::OpenEnd) };
                self.forms(Part::Contents(old), Part::Contents(new), site);
            }
            (Form::Delta(old), Form::Delta(new)) => {
                let context = Context { in_delta: InDelta::InParts, ..Context::default() };
                self.enqueue(Part::Type(old), Part::Type(new), Site { context, ..site });
            }
            (Form::Array(old, count), Form::Array(new, new_count))
                if count == new_count && count > 1 =>
            {
                self.enqueue(old, new, site.in_middle());
            }
            (Form::Group(_) | Form::Array(..), _) | (_, Form::Group(_) | Form::Array(..)) => {
                self.groups(old, new, site);
            }
            (was, is) => self.retyped([old, new], self.single_values(&was, &is), site),
        }
    }

    /// What breaks between scalars, or a scalar and an enum. Any other pair breaks both directions.
    pub(super) fn single_values(&self, old: &Form<'p>, new: &Form<'p>) -> Breaks {
        match (old, new) {
            (Form::Scalar(old), Form::Scalar(new)) => {
                Breaks::unless([*old, *new], Scalar::is_readable_as)
            }
            (Form::Choice(choice), Form::Scalar(Scalar::Integer(integer))) => {
                let (to_integer, to_choice) = choice.versus_integer(*integer, self.old);
                Breaks { old_to_new: !to_integer, new_to_old: !to_choice }
            }
            (Form::Scalar(Scalar::Integer(integer)), Form::Choice(choice)) => {
                let (to_integer, to_choice) = choice.versus_integer(*integer, self.new);
                Breaks { old_to_new: !to_choice, new_to_old: !to_integer }
            }
            _ => Breaks::BOTH,
        }
    }

    pub(super) fn retyped(&mut self, [old, new]: [Part<'p>; 2], breaks: Breaks, site: Site<'p>) {
        if breaks == Breaks::NEITHER {
            return;
        }
        let (kind, what) = match (old, new) {
            (Part::Def(was), Part::Def(is)) if was.sized.is_some() != is.sized.is_some() => {
                let what = if is.sized.is_some() { "has become" } else { "is no longer" };
                (Kind::SizedChanged, format!("{what} `sized`"))
            }
            _ => (Kind::FieldRetyped, spell::retyping(old, new, [self.old, self.new])),
        };
        self.report(site, kind, breaks, what);
    }
}
