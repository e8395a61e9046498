//! Converts C# names to Rust names that follow its conventions and do not collide.

use std::collections::{HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use unicode_ident::is_xid_start;

use crate::words::is_in;

/// The keywords of every edition that may be written as `r#name`.
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";
const PATH_KEYWORDS: &str = "Self crate self super";
/// Names that no type or module may take: the source uses them, or `use protocol::*` would shadow them.
const USED_ITEMS: &str = "Box Default Err MessageSet NetData NetMessage None Ok Option Result Some \
    String Vec VecMap bool clippy f32 i16 i32 i64 netmsg rustfmt u8";

#[derive(Clone, Copy)]
pub enum Role {
    Module,
    Type,
    Field,
    Variant,
    Constant,
}

impl Role {
    fn convert(self, name: &str) -> String {
        let name = words(name);
        let mut converted = match self {
            Self::Module | Self::Field => name.to_snake_case(),
            Self::Type | Self::Variant => name.to_upper_camel_case(),
            Self::Constant => name.to_shouty_snake_case(),
        };
        // `A_B_C` becomes `ABC`, which clippy mistakes for an acronym.
        if matches!(self, Self::Type | Self::Variant)
            && converted.chars().all(|c| c.is_ascii_uppercase())
        {
            converted = converted.to_upper_camel_case();
        }
        if !converted.starts_with(is_xid_start) {
            converted.insert(0, '_');
        }
        let is_item = matches!(self, Self::Module | Self::Type);
        if is_in(PATH_KEYWORDS, &converted) || (is_item && is_in(USED_ITEMS, &converted)) {
            converted.push('_');
        }
        converted
    }

    fn numbered(self, name: &str, number: usize) -> String {
        let separator = if matches!(self, Self::Type | Self::Variant) { "" } else { "_" };
        format!("{}{separator}{number}", name.trim_end_matches('_'))
    }
}

/// Inserts `_` at the word breaks that `heck` does not see: `登录Msg` is two words.
fn words(name: &str) -> String {
    if !name.contains(char::is_alphanumeric) {
        return "unnamed".into();
    }
    let (mut words, mut after_caseless) = (String::new(), false);
    for c in name.chars() {
        words.extend((after_caseless && c.is_uppercase()).then_some('_'));
        words.push(c);
        after_caseless = c.is_alphabetic() && !c.is_uppercase() && !c.is_lowercase();
    }
    words
}

/// A distinct identifier for each name of one scope, in the same order.
///
/// Where several convert alike, one that was valid Rust already keeps its name, or else the first.
/// The others get a number.
pub fn assign(names: &[(Role, &str)]) -> Vec<String> {
    let mut idents: Vec<_> = names.iter().map(|(role, name)| role.convert(name)).collect();
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_key(|&index| idents[index] != names[index].1);

    let mut taken = HashSet::new();
    order.retain(|&index| !taken.insert(idents[index].clone()));
    let mut last_numbers = HashMap::new();
    for index in order {
        let wanted = idents[index].clone();
        let number = last_numbers.entry(wanted.clone()).or_insert(1);
        while !taken.insert(idents[index].clone()) {
            *number += 1;
            idents[index] = names[index].0.numbered(&wanted, *number);
        }
    }
    let escape = |ident: String| if is_in(KEYWORDS, &ident) { format!("r#{ident}") } else { ident };
    idents.into_iter().map(escape).collect()
}

/// The name that the derive sees.
pub fn unraw(ident: &str) -> &str {
    ident.strip_prefix("r#").unwrap_or(ident)
}
