//! Which keys are allowed on which kinds of item.

use syn::{Error, Ident, Result};

const ENCODING_KEYS: &[&str] = &["big_endian", "varint", "utf16", "string_len", "list_len"];
const DATA_KEYS: &[&str] = &["sized", "tag", "rename", "crate", "bound", "removed"];
const MESSAGE_KEYS: &[&str] = &["id", "group", "registry", "no_registry", "exact", "reply"];
const FIELD_KEYS: &[&str] = &["len", "max", "rest", "default", "skip", "with", "wire", "rename"];
const HISTORY_KEYS: &[&str] = &["added", "was", "widened"];
/// The keys whose lists grow over the releases. They may be repeated, and then add up.
const LIST_KEYS: &[&str] = &["was", "removed", "retired"];
const CONVERSION_KEYS: &[&str] = &["quantize", "smallest_three", "via"];

/// The kind of item that an attribute is on, which decides the keys that it may have.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Data,
    Message,
    Set,
    Variant,
    Field,
    SetVariant,
    SetField,
}

impl Place {
    /// Refuses a key that is not allowed here, or that is already among those `given`.
    pub fn check(self, key: &Ident, given: &[Ident]) -> Result<()> {
        let name = key.to_string();
        if given.contains(key) && !LIST_KEYS.contains(&&*name) {
            return Err(Error::new(key.span(), format!("repeated key `{key}`")));
        }
        if self.takes(&name) {
            return Ok(());
        }
        let keys: Vec<_> = self.keys().map(|key| format!("`{key}`")).collect();
        let keys = if keys.is_empty() { "none".into() } else { keys.join(", ") };
        let hint = match self {
            Self::Data if Self::Message.takes(&name) => {
                "; for a message, derive `NetMessage` instead"
            }
            Self::Data | Self::Message if name == "len" => {
                "; `len` goes on a field, and `string_len` or `list_len` on a type"
            }
            Self::Data | Self::Message if name == "was" => {
                "; this key goes on a field or variant, and a type can be renamed without it"
            }
            Self::Field if name == "removed" => "; this key goes on the struct or variant",
            Self::Set | Self::SetVariant if name == "removed" => {
                "; list the message's id in `retired`"
            }
            Self::Data | Self::Message | Self::Field if name == "fallback" => {
                "; this key goes on a variant"
            }
            Self::Data | Self::Message | Self::Variant | Self::SetVariant
                if Self::Field.takes(&name) =>
            {
                "; this key goes on a field"
            }
            _ => "",
        };
        let reason = format!("unknown key `{key}`: {} takes {keys}{hint}", self.describe());
        Err(Error::new(key.span(), reason))
    }

    fn takes(self, name: &str) -> bool {
        self.keys().any(|key| key == name)
    }

    fn keys(self) -> impl Iterator<Item = &'static str> {
        let groups: &[&[&str]] = match self {
            Self::Data => &[DATA_KEYS, ENCODING_KEYS],
            Self::Message => &[MESSAGE_KEYS, DATA_KEYS, ENCODING_KEYS],
            Self::Set => &[&["rename", "crate", "bound", "retired"]],
            Self::Variant => &[&["unknown", "rename", "was", "fallback", "removed"]],
            Self::SetVariant => &[&["unknown", "rename"]],
            Self::Field => {
                &[FIELD_KEYS, ENCODING_KEYS, CONVERSION_KEYS, &["request_id", "view"], HISTORY_KEYS]
            }
            Self::SetField => &[],
        };
        groups.iter().copied().flatten().copied()
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Data => "`NetData`",
            Self::Message => "a message",
            Self::Set => "a message set",
            Self::Variant => "a variant",
            Self::SetVariant => "a set's variant",
            Self::Field => "a field",
            Self::SetField => "a set's message",
        }
    }
}
