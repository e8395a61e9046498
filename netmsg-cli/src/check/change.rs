//! The differences that the checker reports.

use crate::model::Sender;
use crate::terminal::Plain;

/// A difference between a shipped schema and the current one.
#[derive(Clone, Debug)]
pub struct Change {
    /// The set's name, as it shipped. Empty for a constant, or a type that no set holds.
    pub set: String,
    /// Which side sends that set, if the schemas say.
    pub sender: Option<Sender>,
    /// The message, and the type and field in it. Empty for the set as a whole.
    pub place: String,
    pub kind: Kind,
    pub what: String,
    pub breaks: Breaks,
}

impl Change {
    pub fn is_break(&self) -> bool {
        self.breaks != Breaks::NEITHER
    }

    /// The line that the report prints for it.
    pub(super) fn headline(&self) -> String {
        headline(&self.set, &self.place, &self.what)
    }
}

pub(super) fn headline(set: &str, place: &str, what: &str) -> String {
    let parts: Vec<_> = [set, place, what].into_iter().filter(|part| !part.is_empty()).collect();
    Plain(&parts.join(": ")).to_string()
}

/// The directions that a change breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breaks {
    /// The shipped version writes, and the current one reads.
    pub old_to_new: bool,
    /// The current version writes, and the shipped one reads.
    pub new_to_old: bool,
}

impl Breaks {
    pub const NEITHER: Self = Self { old_to_new: false, new_to_old: false };
    pub const OLD_TO_NEW: Self = Self { old_to_new: true, new_to_old: false };
    pub const NEW_TO_OLD: Self = Self { old_to_new: false, new_to_old: true };
    pub const BOTH: Self = Self { old_to_new: true, new_to_old: true };

    /// All that these changes break.
    pub fn of_all(changes: &[Change]) -> Self {
        changes.iter().fold(Self::NEITHER, |all, change| all.or(change.breaks))
    }

    /// Asks `is_readable(writer, reader)` for each direction.
    pub(super) fn unless<T: Copy>([old, new]: [T; 2], is_readable: impl Fn(T, T) -> bool) -> Self {
        Self { old_to_new: !is_readable(old, new), new_to_old: !is_readable(new, old) }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            old_to_new: self.old_to_new || other.old_to_new,
            new_to_old: self.new_to_old || other.new_to_old,
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self {
            old_to_new: self.old_to_new && other.old_to_new,
            new_to_old: self.new_to_old && other.new_to_old,
        }
    }

    pub(super) fn has(self, direction: Self) -> bool {
        self.and(direction) == direction
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    VersionRemoved,
    SetAdded,
    SetRemoved,
    SetRenamed,
    SenderChanged,
    FramingChanged,
    MaxBodyChanged,
    IdAdded,
    IdRemoved,
    IdRetired,
    IdNoLongerRetired,
    IdReused,
    MessageRenamed,
    ReplyAdded,
    ReplyChanged,
    TypeRemoved,
    TypeRenamed,
    FieldAppended,
    FieldInserted,
    FieldRemoved,
    FieldMoved,
    FieldRenamed,
    FieldRetyped,
    DefaultChanged,
    GrownWithoutSized,
    GrownThoughExact,
    KeyGrown,
    SizedChanged,
    PrefixChanged,
    MaxChanged,
    UniquenessChanged,
    EmptyReadsAsDefault,
    TagChanged,
    VariantAdded,
    VariantRemoved,
    VariantRenamed,
    UnknownAdded,
    UnknownRemoved,
    UnknownChanged,
    DeltaChanged,
    ConstantChanged,
}

impl Kind {
    /// Whether it leaves the bytes as they were. Only the user knows if their meaning is the same.
    pub fn is_note(self) -> bool {
        use Kind::*;
        let is_rename = matches!(
            self,
            SetRenamed | MessageRenamed | TypeRenamed | FieldRenamed | VariantRenamed
        );
        is_rename
            || matches!(self, DefaultChanged | ConstantChanged | IdNoLongerRetired | ReplyAdded)
    }

    /// What to do instead, where a change of this kind breaks.
    pub fn advice(self) -> &'static str {
        match self {
            Self::SetAdded | Self::SetRenamed | Self::MessageRenamed | Self::ReplyAdded => "",
            Self::IdRetired | Self::IdNoLongerRetired | Self::ConstantChanged => "",
            Self::TypeRenamed | Self::FieldRenamed | Self::VariantRenamed => "",
            Self::DefaultChanged | Self::UnknownAdded => "",
            Self::VersionRemoved => "keep `with_version`",
            Self::SetRemoved => "keep the set in the schema while a shipped version uses it",
            Self::SenderChanged => "keep each set on its side, and add a new set for the other",
            Self::FramingChanged => "keep the framing, or serve the new one on another port",
            Self::MaxBodyChanged => {
                "keep `max_body`, and split what is larger over several messages"
            }
            Self::IdAdded => "with no id in the header, carry it inside a message that has shipped",
            Self::IdRemoved => {
                "keep the message in its set and ignore it, or list its id in the set's `retired`"
            }
            Self::IdReused => {
                "keep each shipped message at its id, and give a new one an id never used"
            }
            Self::ReplyChanged => "keep the shipped request and reply, and add a new pair",
            Self::TypeRemoved => "keep the type in the schema while a shipped version uses it",
            Self::FieldAppended => "mark it `#[msg(default)]`",
            Self::FieldInserted => "add it last, with `#[msg(default)]`",
            Self::FieldRemoved => {
                "keep the field, under another name if you like, and send a neutral value"
            }
            Self::FieldMoved => "keep the shipped order: fields are known by their place alone",
            Self::FieldRetyped | Self::UniquenessChanged => {
                "keep the shipped type, and append a `#[msg(default)]` field of the new one"
            }
            Self::GrownWithoutSized => {
                "append a `#[msg(default)]` field to the message; only data that shipped as `sized` can grow"
            }
            Self::GrownThoughExact => "add a new message: an `exact` reader refuses extra bytes",
            Self::KeyGrown => "keep the key as it shipped, and put the new field in the value",
            Self::SizedChanged => "keep `sized` as it shipped, and use a new type in new fields",
            Self::PrefixChanged => {
                "keep the shipped `len`, and append a `#[msg(default)]` field for more"
            }
            Self::MaxChanged => {
                "keep the shipped `max`: enforce a lower one in the handler, or append a `#[msg(default)]` field for more"
            }
            Self::EmptyReadsAsDefault => "give a `rest` field no default but the empty one",
            Self::TagChanged => {
                "keep the tag's type and each variant's number; new variants take new numbers"
            }
            Self::VariantAdded => {
                "send it in a new message or a new `#[msg(default)]` field; an enum can grow if it shipped with `#[msg(unknown)]`, and with `sized` for variants with fields"
            }
            Self::VariantRemoved => "keep the variant, and stop sending it",
            Self::UnknownRemoved | Self::UnknownChanged => {
                "keep the `#[msg(unknown)]` variant as it shipped"
            }
            Self::DeltaChanged => {
                "keep the shipped state's types, and send a new `Delta` beside it"
            }
        }
    }
}
