//! The naming rules that all languages share. Each language adds its own keywords.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::words::is_in;

/// The longest generated name. A type's name is also a file's name, which may have 255 bytes.
const MAX_NAME_BYTES: usize = 200;

/// File names that Windows reserves for devices, with any extension.
const WINDOWS_DEVICES: &str = "con prn aux nul com0 com1 com2 com3 com4 com5 com6 com7 com8 com9 \
    lpt0 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

/// How generated code spells the names of fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FieldNames {
    /// As in the schema: player_id.
    #[default]
    Schema,
    /// playerId.
    Camel,
    /// PlayerId.
    Pascal,
}

impl FieldNames {
    /// Respells a field's name. A name without letters or digits, such as `_`, stays as it is.
    pub fn apply(self, name: &str) -> String {
        let respelled = match self {
            Self::Schema => name.into(),
            Self::Camel => name.to_lower_camel_case(),
            Self::Pascal => name.to_upper_camel_case(),
        };
        if respelled.is_empty() { name.into() } else { respelled }
    }
}

/// Whether Unicode allows this character in identifiers, and no compiler refuses or ignores it.
fn is_identifier_char(c: char) -> bool {
    let is_refused = matches!(c, '\u{b7}' | '\u{387}' | '\u{1369}'..='\u{1371}' | '\u{19da}'
        | '\u{200c}' | '\u{200d}' | '\u{2118}' | '\u{212e}' | '\u{30fb}' | '\u{ff65}' | '\u{10000}'..);
    is_xid_continue(c) && !is_refused
}

/// Makes any text an identifier: other characters become `_`, and a leading digit gets one.
pub fn sanitize(name: &str) -> String {
    let mut text: String =
        name.chars().map(|c| if is_identifier_char(c) { c } else { '_' }).collect();
    if !text.starts_with(|c| c == '_' || is_xid_start(c)) {
        text.insert(0, '_');
    }
    text
}

/// Spells generic arguments as words: `<u8, Vec<Item>>` becomes `OfU8AndVecOfItem`.
pub fn spell_arguments(arguments: &str) -> String {
    let arguments = arguments.replace("()", "Unit").replace(",)", ")");
    let mut text = String::new();
    let mut starts_word = true;
    for c in arguments.chars() {
        match c {
            '<' => text.push_str("Of"),
            ',' | ';' => text.push_str("And"),
            '(' => text.push_str("TupleOf"),
            '[' => text.push_str("ArrayOf"),
            '-' => text.push_str("Minus"),
            _ if !is_identifier_char(c) => {}
            _ if starts_word => text.extend(c.to_uppercase()),
            _ => text.push(c),
        }
        starts_word = !is_identifier_char(c);
    }
    text
}

/// Returns a set's name as a type's name. A registry has one like `to_server`, which becomes `ToServer`.
pub fn set_name(name: &str) -> String {
    let is_registry = name.starts_with(char::is_lowercase) && !name.contains(['.', '<']);
    if is_registry { name.to_upper_camel_case() } else { name.into() }
}

/// Returns the file name of a type, without an extension. Windows takes `Aux.cs` and `Aux.Item.cs`
/// for a device, so such names get a `-`.
pub fn file_stem(full_name: &str) -> String {
    let mut stem = String::from(full_name);
    let first_dot = stem.find('.').unwrap_or(stem.len());
    if is_in(WINDOWS_DEVICES, &stem[..first_dot].to_lowercase()) {
        stem.insert(first_dot, '-');
    }
    stem
}

/// Refuses file names that differ only by case. Each comes with its name in the schema.
pub fn check_file_names<'a>(stems: impl IntoIterator<Item = (String, &'a str)>) -> Result<()> {
    let mut files = HashMap::new();
    for (stem, source) in stems {
        if let Some(first) = files.insert(stem.to_uppercase().to_lowercase(), source) {
            bail!(
                "`{first}` and `{source}` differ only by case, so Windows and macOS would give them one file: rename one"
            );
        }
    }
    Ok(())
}

/// The names that are taken in one scope, each with the name in the schema that it came from.
pub struct Claims {
    language: &'static str,
    sources: HashMap<String, String>,
}

impl Claims {
    /// An empty scope. Errors name `language`.
    pub fn new(language: &'static str) -> Self {
        Self { language, sources: HashMap::new() }
    }

    /// Takes `name` for `source`. Fails if it is taken already, or too long.
    pub fn claim(&mut self, name: &str, source: &str) -> Result<()> {
        ensure!(
            name.len() <= MAX_NAME_BYTES,
            "`{source}` makes a name of more than {MAX_NAME_BYTES} bytes"
        );
        let Some(first) = self.sources.insert(name.into(), source.into()) else { return Ok(()) };
        bail!("`{first}` and `{source}` are both `{name}` in {}: rename one", self.language)
    }

    /// Returns the name in the schema that took `name`.
    pub fn source_of(&self, name: &str) -> Option<&str> {
        self.sources.get(name).map(String::as_str)
    }
}
