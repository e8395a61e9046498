//! What the checker finds.

use netmsg::schema::model::{Len, ListKind, Type};

/// The directions that a change breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breaks {
    /// The shipped version writes, and the current one reads.
    pub old_to_new: bool,
    pub new_to_old: bool,
}

impl Breaks {
    pub const NEITHER: Self = Self { old_to_new: false, new_to_old: false };
    pub const OLD_TO_NEW: Self = Self { old_to_new: true, new_to_old: false };
    pub const NEW_TO_OLD: Self = Self { old_to_new: false, new_to_old: true };
    pub const BOTH: Self = Self { old_to_new: true, new_to_old: true };

    pub fn or(self, other: Self) -> Self {
        Self {
            old_to_new: self.old_to_new || other.old_to_new,
            new_to_old: self.new_to_old || other.new_to_old,
        }
    }

    pub(super) fn swapped(self) -> Self {
        Self { old_to_new: self.new_to_old, new_to_old: self.old_to_new }
    }

    /// A limit breaks the reader that has the lower one.
    pub(super) fn of_limits(old: usize, new: usize) -> Self {
        Self { old_to_new: new < old, new_to_old: old < new }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    SetAdded,
    SetRemoved,
    FramingChanged,
    MaxBodyChanged,
    IdAdded,
    IdRemoved,
    IdReused,
    MessageRenamed,
    FieldAppended,
    FieldInserted,
    FieldRemoved,
    FieldMoved,
    FieldRetyped,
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
    UnknownAdded,
    UnknownRemoved,
}

impl Kind {
    /// What to do instead, where a change of this kind breaks.
    pub fn advice(self) -> &'static str {
        match self {
            Self::SetAdded | Self::MessageRenamed | Self::UnknownAdded => "",
            Self::SetRemoved => "keep the set in the schema while a shipped version uses it",
            Self::FramingChanged => "keep the framing, or serve the new one on another port",
            Self::MaxBodyChanged => {
                "keep `max_body`, and split what is larger over several messages"
            }
            Self::IdAdded => "with no id in the header, carry it inside a message that has shipped",
            Self::IdRemoved => "keep the message in its set, and ignore it in the handler",
            Self::IdReused => {
                "keep each shipped message at its id, and give a new one an id never used"
            }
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
                "send it in a new message or a new `#[msg(default)]` field; an enum that shipped with `#[msg(unknown)]` can grow"
            }
            Self::VariantRemoved => "keep the variant, and stop sending it",
            Self::UnknownRemoved => "keep the `#[msg(unknown)]` variant",
        }
    }
}

/// A difference between a shipped schema and the current one.
#[derive(Clone, Debug)]
pub struct Change {
    /// By its shipped name, if it has shipped.
    pub set: String,
    /// The message, and the type and field in it. Empty for the set as a whole.
    pub place: String,
    pub kind: Kind,
    pub what: String,
    pub breaks: Breaks,
}

/// A type much as Rust spells it.
pub(super) fn spell(ty: &Type) -> String {
    match ty {
        Type::Unit => "()".into(),
        Type::String { .. } => "String".into(),
        Type::List { item, kind: ListKind::Set, .. } => format!("Set<{}>", spell(item)),
        Type::List { item, .. } => format!("Vec<{}>", spell(item)),
        Type::Map { key, value, .. } => format!("Map<{}, {}>", spell(key), spell(value)),
        Type::Array { item, count } => format!("[{}; {count}]", spell(item)),
        Type::Tuple(items) => {
            format!("({})", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Type::Option(inner) => format!("Option<{}>", spell(inner)),
        Type::Box(inner) => format!("Box<{}>", spell(inner)),
        Type::Named(name) => name.clone(),
        Type::Vec2 | Type::Vec3 | Type::Vec4 | Type::Quat => format!("{ty:?}"),
        _ => format!("{ty:?}").to_lowercase(),
    }
}

pub(super) fn spell_prefix(len: Len) -> String {
    match len {
        Len::Rest => "none (`rest`)".into(),
        _ => len.name().into(),
    }
}
