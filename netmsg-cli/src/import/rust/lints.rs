//! Predicts clippy's warnings for the generated source, so that it can avoid or allow them. When in
//! doubt, it assumes a warning.

use std::collections::HashMap;

use netmsg::schema::model::{ShapeDef, Type};

use crate::import::graph::{self, Types};

/// How much larger than the next one a variant may be, before `large_enum_variant` warns.
const MAX_VARIANT_BYTES: u64 = 200;
/// The fewest variants for which `enum_variant_names` warns.
const MIN_VARIANTS: usize = 3;
const WORD: u64 = 8;

/// The most memory that each type takes on a 64-bit machine.
pub struct Sizes<'t>(HashMap<&'t str, u64>);

impl<'t> Sizes<'t> {
    pub fn of(types: &'t Types) -> Self {
        let mut sizes = Self(HashMap::new());
        for name in graph::by_value(types).inner_first {
            let size = match &types[name].shape {
                ShapeDef::Enum(_) => WORD,
                ShapeDef::Struct(fields) => {
                    fields.iter().map(|field| sizes.of_field(&field.ty)).sum()
                }
            };
            // Capped, since sizes can double at each level.
            sizes.0.insert(name, size.min(MAX_VARIANT_BYTES + 1).next_multiple_of(WORD));
        }
        sizes
    }

    fn of_field(&self, ty: &Type) -> u64 {
        match ty {
            Type::Named(name) => self.0[&**name],
            Type::Bool | Type::U8 | Type::I8 => 1,
            Type::I16 | Type::U16 => 2,
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::F64 => WORD,
            _ => 3 * WORD,
        }
    }

    /// Whether a set should hold this message in a `Box`.
    pub fn is_large(&self, name: &str) -> bool {
        self.0[name] > MAX_VARIANT_BYTES
    }
}

/// The `allow` for variants that all share their first or last word, or repeat the enum's name.
pub fn allow_variant_names(owner: &str, variants: &[String]) -> Option<String> {
    let all_share = |word: fn(&str) -> Option<&str>| {
        variants.windows(2).all(|pair| word(&pair[0]) == word(&pair[1]))
    };
    let is_repetitive =
        variants.iter().any(|name| name.starts_with(owner) || name.ends_with(owner))
            || all_share(first_word)
            || all_share(last_word);
    (variants.len() >= MIN_VARIANTS && is_repetitive)
        .then(|| "allow(clippy::enum_variant_names)".into())
}

fn first_word(name: &str) -> Option<&str> {
    let mut starts = name.char_indices().skip(1).filter(|(_, c)| !c.is_lowercase());
    name.get(..starts.next().map_or(name.len(), |(start, _)| start))
}

fn last_word(name: &str) -> Option<&str> {
    name.get(name.rfind(char::is_uppercase).unwrap_or(0)..)
}

/// The `allow` for a module with the name of the one around it.
pub fn allow_module_name(outer: &str, inner: &str) -> Option<String> {
    (outer == inner).then(|| "allow(clippy::module_inception)".into())
}
