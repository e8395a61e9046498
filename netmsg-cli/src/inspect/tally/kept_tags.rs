//! Counts the enum tags that no variant declares, and that an `unknown` variant kept.
//!
//! Such a frame encodes to the same bytes, yet the tag often shows that a field has the wrong type.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::json;

use crate::codec::{Node, Path, Value};
use crate::terminal::Plain;
use crate::words::counted;

/// The most tags that are listed one by one. A misplaced field may have a new one in every frame.
const MAX_LISTED: usize = 100;

struct KeptTag {
    variant: String,
    count: u64,
    first: String,
}

#[derive(Default)]
pub(super) struct KeptTags {
    /// Keyed by the enum's name and the tag.
    listed: BTreeMap<(String, i128), KeptTag>,
    unlisted: u64,
    /// How many were not 0. C# gives 0 to an enum field that nobody set, declared or not.
    non_zero: u64,
}

impl KeptTags {
    /// Counts the kept tags in `message`. `place` names the frame that a path is in.
    pub(super) fn add(&mut self, message: &Node<'_>, place: impl Fn(&Path<'_>) -> String) {
        message.visit_sent(&mut |path, node| {
            let Value::Data(data) = &node.value else { return };
            let Some(tag) = data.tag.filter(|tag| tag.index.is_none()) else { return };
            self.non_zero += u64::from(tag.value != 0);
            let key = (data.def.name.clone(), tag.value);
            if self.listed.len() == MAX_LISTED && !self.listed.contains_key(&key) {
                self.unlisted += 1;
                return;
            }
            let new = || KeptTag { variant: tag.name.into(), count: 0, first: place(path) };
            self.listed.entry(key).or_insert_with(new).count += 1;
        });
    }

    pub(super) fn non_zero(&self) -> u64 {
        self.non_zero
    }

    pub(super) fn write(&self, is_strict: bool, out: &mut dyn Write) -> io::Result<()> {
        for ((name, tag), KeptTag { variant, count, first }) in &self.listed {
            let label = if is_strict && *tag != 0 { "error" } else { "note" };
            let times = counted(count, "time");
            let text = format!(
                "`{name}` has no variant with tag {tag}, and `{variant}` kept it {times}, first at {first}"
            );
            writeln!(out, "{label}: {}", Plain(&text))?;
        }
        if self.unlisted > 0 {
            let label = if is_strict { "error" } else { "note" };
            writeln!(out, "{label}: and {}", counted(self.unlisted, "more undeclared tag"))?;
        }
        Ok(())
    }

    pub(super) fn count(&self) -> u64 {
        self.listed.values().map(|kept| kept.count).sum::<u64>() + self.unlisted
    }

    /// Each tag is a string, as it may have 64 bits.
    pub(super) fn to_json(&self) -> serde_json::Value {
        let entries = self.listed.iter().map(|((name, tag), KeptTag { variant, count, first })| {
            json!({
                "enum": name, "tag": tag.to_string(), "variant": variant, "count": count,
                "first": first,
            })
        });
        entries.collect()
    }
}
