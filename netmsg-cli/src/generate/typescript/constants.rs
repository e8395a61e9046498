//! `NetProtocol`, which has the schema's constants, and `NetMax`, which has each field's `max`.

use std::collections::HashSet;

use super::File;
use super::names::{fields_of, key, of_place};
use crate::generate::text::{put, quoted};
use crate::model::Constant;

/// The largest integer below which a `number` holds every integer.
const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;

impl File<'_> {
    pub(super) fn constants(&mut self) {
        let protocol = self.cx.protocol;
        let constants =
            protocol.constants.iter().map(|(name, value)| (name.clone(), literal(value)));
        self.constant_object("NetProtocol", "The constants of the schema.", constants.collect());

        let (mut taken, mut maxes) = (HashSet::new(), Vec::new());
        for def in &protocol.types {
            for (variant, field) in fields_of(def) {
                let Some(max) = field.ty.outer_count().and_then(|count| count.max) else {
                    continue;
                };
                // These constants are never the reason to refuse a schema.
                let mut name = of_place(def, variant, field);
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                maxes.push((name, (max as u128).min(MAX_SAFE_INTEGER).to_string()));
            }
        }
        let doc = "The `max` of each field: the bytes of a string, or the items of a collection.";
        self.constant_object("NetMax", doc, maxes);
    }

    fn constant_object(&mut self, name: &str, doc: &str, entries: Vec<(String, String)>) {
        if entries.is_empty() {
            return;
        }
        self.code.gap();
        self.doc(doc);
        self.code.open(format!("export const {name} = {{"));
        for (name, value) in entries {
            put!(self, "{}: {value},", key(&name));
        }
        self.code.close("} as const;");
    }
}

fn literal(constant: &Constant) -> String {
    match constant {
        Constant::Integer(value) if value.unsigned_abs() > MAX_SAFE_INTEGER => format!("{value}n"),
        Constant::Integer(value) => value.to_string(),
        // The exact value, so that it equals an `f32` field that was sent with it.
        Constant::F32(value) => format!("{:?}", f64::from(*value)),
        Constant::F64(value) => format!("{value:?}"),
        Constant::Bool(value) => value.to_string(),
        Constant::String(text) => quoted(text),
    }
}
