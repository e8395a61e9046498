//! Mistakes in what a type says of older versions.

use std::collections::HashSet;

use syn::Expr;

use super::refuse_beside;
use crate::ast::{Body, Field, Input, Variant};
use crate::attr::{Attrs, Removed, key_of, value_of};
use crate::errors::Errors;

pub fn check(input: &Input, errors: &mut Errors) {
    let variants = match &input.shape {
        Body::Struct(fields) => return check_fields(fields, &input.attrs.removed, errors),
        Body::Enum(variants) => variants,
    };
    let live = variants.iter().map(|variant| (variant.schema_name(), &variant.attrs));
    check_names("variant", live.collect(), &input.attrs.removed, errors);
    for Removed { name, .. } in input.attrs.removed.iter().filter(|it| it.value.is_some()) {
        let reason = "an enum lists its removed variants, which have no value; a removed field goes on its variant";
        errors.at(name, reason);
    }
    for variant in variants {
        check_variant(variant, errors);
    }
}

fn check_variant(variant: &Variant, errors: &mut Errors) {
    let Attrs { unknown, was, removed, fallback, .. } = &variant.attrs;
    refuse_beside(unknown.as_ref(), [key_of(was)], "it is paired whatever its name is", errors);
    match removed.first().filter(|_| variant.is_unknown()) {
        Some(first) => errors.at(&first.name, "the `unknown` variant has no fields to remove"),
        None => check_fields(&variant.fields, removed, errors),
    }
    if let Some(value) = value_of(fallback).filter(|value| is_variant(value, variant)) {
        errors.at(
            value,
            "a `fallback` is what old clients get in place of this variant, so name another",
        );
    }
}

/// Whether `value` is plainly a value of `variant`.
fn is_variant(value: &Expr, variant: &Variant) -> bool {
    let path = match value {
        Expr::Call(call) => return is_variant(&call.func, variant),
        Expr::Path(path) => &path.path,
        Expr::Struct(literal) => &literal.path,
        _ => return false,
    };
    path.segments.len() > 1
        && path.segments.last().is_some_and(|last| last.ident == variant.item.ident)
}

fn check_fields(fields: &[Field], removed: &[Removed], errors: &mut Errors) {
    let live = fields.iter().filter(|field| field.is_sent());
    check_names("field", live.map(|it| (it.schema_name(), &it.attrs)).collect(), removed, errors);
}

/// A name in an old schema must stand for one thing only.
fn check_names(noun: &str, live: Vec<(String, &Attrs)>, removed: &[Removed], errors: &mut Errors) {
    let live_names: HashSet<_> = live.iter().map(|(name, _)| name).collect();
    let renamed = live.iter().flat_map(|(_, attrs)| attrs.old_names());
    let mut seen = HashSet::new();
    for token in renamed.chain(removed.iter().map(|removed| &removed.name)) {
        let name = token.value();
        if name.is_empty() {
            errors.at(token, "an old name cannot be empty");
        } else if live_names.contains(&name) {
            errors.at(token, format!("a {noun} is still named `{name}`, so it would be paired with the old one: give it another name"));
        } else if !seen.insert(name.clone()) {
            errors.at(token, format!("the old name `{name}` is listed twice"));
        }
    }
}
