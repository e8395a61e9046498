//! Finds the mistakes that can be detected without type information.

mod field;
mod history;

use std::collections::HashMap;

use quote::ToTokens;
use syn::{Fields, Ident};

use crate::ast::{Body, Derive, Field, Input, Variant};
use crate::attr::{Int, key_of};
use crate::errors::Errors;
use crate::types;

/// The most messages in a set. Its hash table indexes them with a `u16`.
const MAX_SET_LEN: usize = u16::MAX as usize;

pub fn check(input: &Input, errors: &mut Errors) {
    check_unknown(input, errors);
    match input.derive {
        Derive::Set => return check_set(input, errors),
        Derive::Message => check_message(input, errors),
        Derive::Data => {}
    }
    if let (Some(key), Body::Struct(_)) = (key_of(&input.attrs.tag), &input.shape) {
        errors.at(key, "`tag` is for enums");
    }
    for fields in input.field_lists() {
        for field in fields {
            field::check_keys(field, errors);
            field::check_type(field, errors);
            field::check_view(input, field, errors);
        }
        field::check_end(input, fields, errors);
    }
    check_request(input, errors);
    history::check(input, errors);
}

/// If `key` is given, refuses the first of `others` that is given too.
fn refuse_beside<'a>(
    key: Option<&Ident>,
    others: impl IntoIterator<Item = Option<&'a Ident>>,
    why: &str,
    errors: &mut Errors,
) {
    if let (Some(key), Some(other)) = (key, others.into_iter().flatten().next()) {
        errors.at(other, format!("`{other}` cannot be used with `{key}`: {why}"));
    }
}

fn check_message(input: &Input, errors: &mut Errors) {
    let name = &input.item.ident;
    if input.attrs.id.is_none() {
        errors.at(name, format!("`{name}` needs an id: add `#[msg(id = 1001)]`, or derive `NetData` if it is only nested"));
    }
    let (registry, no_registry) = (key_of(&input.attrs.registry), input.attrs.no_registry.as_ref());
    refuse_beside(no_registry, [registry], "the message joins no registry", errors);
    if let Some(key) = registry.filter(|_| !input.item.generics.params.is_empty()) {
        errors.at(
            key,
            "a message with generics or lifetimes cannot join a registry by itself: use a message set",
        );
    }
}

fn check_request(input: &Input, errors: &mut Errors) {
    let mut ids = input.fields().filter_map(|field| field.attrs.request_id.as_ref());
    let (id, reply) = (ids.next(), key_of(&input.attrs.reply));
    let is_message_struct =
        input.derive == Derive::Message && matches!(input.shape, Body::Struct(_));
    if let Some(key) = reply.or(id).filter(|_| !is_message_struct) {
        errors.at(key, format!("`{key}` is for a struct that derives `NetMessage`"));
    } else if let (Some(key), None) = (reply, id) {
        errors.at(key, "a request needs a field for its id: add `#[msg(request_id)] request: u32`");
    } else if let Some(second) = ids.next() {
        errors.at(second, "a message has only one `request_id`");
    }
}

/// Whether it is a tuple variant with `count` fields.
fn holds(variant: &Variant, count: usize) -> bool {
    matches!(&variant.item.fields, Fields::Unnamed(fields) if fields.unnamed.len() == count)
}

fn check_unknown(input: &Input, errors: &mut Errors) {
    let mut marked = input.variants().iter().filter(|variant| variant.is_unknown());
    let Some(variant) = marked.next() else { return };
    let (name, key) = (&variant.item.ident, &variant.attrs.unknown);
    for other in marked {
        errors.at(&other.attrs.unknown, format!("`{name}` is the `unknown` variant already"));
    }
    let (is_set, sized) = (input.derive == Derive::Set, input.attrs.sized.is_some());
    let kept = if is_set { "UnknownFrame" } else { input.tag_type().type_name() };
    let with_fields = input.variants().iter().find(|variant| !is_set && variant.has_wire_fields());
    if let Some(other) = with_fields.filter(|_| !sized) {
        let other = &other.item.ident;
        return errors.at(key, format!("a reader cannot know how long an unknown variant is, since `{other}` has fields: add `#[msg(sized)]` to the enum, and write `{name}({kept}, Vec<u8>)`"));
    }
    let keeps_bytes = sized && (with_fields.is_some() || variant.fields.len() > 1);
    let is_other_int =
        |name: &Ident| name != kept && Int::ALL.iter().any(|int| name == int.type_name());
    let has_wrong_tag =
        variant.fields.first().and_then(|tag| types::bare_name(tag.ty)).is_some_and(is_other_int);
    let has_keys = variant.fields.iter().any(|field: &Field| field.attrs.has_keys());
    if !holds(variant, 1 + usize::from(keeps_bytes)) || has_wrong_tag || has_keys {
        let bytes = if keeps_bytes { ", Vec<u8>" } else { "" };
        errors.at(name, format!("write the `unknown` variant as `{name}({kept}{bytes})`"));
    }
}

fn check_set(input: &Input, errors: &mut Errors) {
    let Body::Enum(variants) = &input.shape else {
        return errors
            .at(&input.item.ident, "a message set is an enum, with one message in each variant");
    };
    if variants.len() > MAX_SET_LEN {
        errors.at(&input.item.ident, format!("a set holds {MAX_SET_LEN} messages at most"));
    }
    let mut holders = HashMap::new();
    for variant in variants.iter().filter(|variant| !variant.is_unknown()) {
        let name = &variant.item.ident;
        if !holds(variant, 1) {
            errors.at(
                name,
                format!("each variant of a set holds one message: `{name}(SomeMessage)`"),
            );
            continue;
        }
        let ty = variant.fields[0].ty;
        let message = types::inside("Box", ty).unwrap_or(ty).to_token_stream().to_string();
        if let Some(first) = holders.insert(message.clone(), name) {
            errors.at(
                ty,
                format!("`{first}` and `{name}` both hold `{message}`, so they have the same id"),
            );
        }
    }
}
