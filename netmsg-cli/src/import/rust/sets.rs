//! Writes the message sets as Rust enums.

use std::collections::HashMap;

use super::items::Items;
use super::lints::{self, Sizes};
use super::names::{self, Role};
use super::text::Text;
use crate::import::names::split_name;

impl Items<'_> {
    pub fn message_sets(&self, text: &mut Text) {
        let sizes = Sizes::of(&self.protocol.schema.types);
        for (name, set) in &self.protocol.schema.sets {
            self.message_set(name, &set.messages, &sizes, text);
        }
    }

    fn message_set(&self, set: &str, messages: &[String], sizes: &Sizes, text: &mut Text) {
        let variants = self.set_variants(messages);
        let mut attributes = vec!["derive(Clone, Debug, PartialEq, MessageSet)".into()];
        attributes.extend(lints::allow_variant_names(set, &variants));
        if messages.is_empty() {
            text.gap();
            return text.entry(&attributes, &format!("pub enum {set} {{}}"));
        }
        text.block(&attributes, &format!("pub enum {set}"), |text| {
            for (name, variant) in messages.iter().zip(&variants) {
                let path = self.paths.relative(name, self.module);
                let held = if sizes.is_large(name) { format!("Box<{path}>") } else { path };
                text.entry(&[], &format!("{variant}({held}),"));
            }
        });
    }

    /// The variant of each message: `Ship` for `Harbor.ShipMsg` or `S_Ship`, or `HarborShip` if
    /// another message would be `Ship` too.
    fn set_variants(&self, messages: &[String]) -> Vec<String> {
        let stem = |name| {
            let ident =
                self.protocol.dialect.without_prefix(name).unwrap_or(self.paths.ident(name));
            let stem = ident.strip_suffix("Msg").or(ident.strip_suffix("Message"));
            stem.filter(|stem| !stem.is_empty()).unwrap_or(ident)
        };
        let mut uses = HashMap::new();
        messages.iter().for_each(|name| *uses.entry(stem(name)).or_insert(0) += 1);
        let stems: Vec<_> = (messages.iter())
            .map(|name| match uses[stem(name)] {
                1 => stem(name).into(),
                _ => format!("{}.{}", split_name(name).0, stem(name)),
            })
            .collect();
        names::assign(&Vec::from_iter(stems.iter().map(|stem| (Role::Variant, &**stem))))
    }
}
