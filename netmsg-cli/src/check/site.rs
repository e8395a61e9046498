//! Where in a message a pair of types is, and what its surroundings allow.

/// What comes after a value, in one version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum After {
    /// More values follow, or may follow.
    #[default]
    More,
    /// The end of data whose reader refuses further bytes.
    ExactEnd,
    /// The end of a message or of `sized` data, whose reader skips further bytes.
    OpenEnd,
}

/// Whether a value lies in the state of a `Delta`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum InDelta {
    #[default]
    No,
    /// Yes, and a delta sends its parts one by one.
    InParts,
    /// Yes, inside a value that a delta sends whole, for which the ordinary rules hold.
    Whole,
}

/// What a value's surroundings allow. The same change may be safe in one context and not another.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub(super) old_after: After,
    pub(super) new_after: After,
    /// It is in a map's key or a set's item, where different values must not be read as equal.
    pub(super) in_key: bool,
    pub(super) in_delta: InDelta,
}

/// The place where the comparison first met a pair of types.
#[derive(Clone, Copy, Default)]
pub(super) struct Site<'p> {
    pub(super) owner: &'p str,
    pub(super) variant: &'p str,
    pub(super) field: &'p str,
    pub(super) context: Context,
    /// The owner is a message or `sized`, so it may end in `default` fields.
    pub(super) can_grow: bool,
}

impl Site<'_> {
    pub(super) fn followed_by(self, old_after: After, new_after: After) -> Self {
        Self { context: Context { old_after, new_after, ..self.context }, ..self }
    }

    /// The site of a value that others follow, such as an item of a list.
    pub(super) fn in_middle(self) -> Self {
        self.followed_by(After::More, After::More)
    }
}
