//! The mistakes that can be seen without types.

use std::collections::HashMap;

use quote::ToTokens;
use syn::{Fields, Type};

use crate::ast::{Derive, Field, Input, Shape, Variant};
use crate::attr::{Attrs, TAG_TYPES};
use crate::errors::Errors;
use crate::types;

/// A set's hash table indexes with a `u16`.
const MAX_SET_LEN: usize = u16::MAX as usize;

pub fn check(input: &Input, errors: &mut Errors) {
    check_unknown(input, errors);
    match input.derive {
        Derive::Set => return check_set(input, errors),
        Derive::Message => check_message(input, errors),
        Derive::Data => {}
    }
    if let (Some(key), Shape::Struct(_)) = (input.attrs.key("tag"), &input.shape) {
        errors.at(key, "`tag` is for enums");
    }
    for fields in input.field_lists() {
        fields.iter().for_each(|field| check_field(field, errors));
        check_end(input, fields, errors);
    }
}

fn refuse_beside(attrs: &Attrs, key: &str, others: &[&str], why: &str, errors: &mut Errors) {
    let other = others.iter().find_map(|other| attrs.key(other));
    if let Some(other) = other.filter(|_| attrs.has(key)) {
        errors.at(other, format!("`{other}` cannot stand beside `{key}`: {why}"));
    }
}

fn check_message(input: &Input, errors: &mut Errors) {
    let name = &input.item.ident;
    if input.attrs.id.is_none() {
        errors.at(name, format!("`{name}` needs an id: add `#[msg(id = 1001)]`, or derive `NetData` if it is only nested"));
    }
    refuse_beside(&input.attrs, "no_registry", &["registry"], "the message joins no table", errors);
    if let Some(key) =
        input.attrs.key("registry").filter(|_| !input.item.generics.params.is_empty())
    {
        errors.at(
            key,
            "a message with generics or lifetimes cannot join a table by itself: use a message set",
        );
    }
}

fn check_field(field: &Field, errors: &mut Errors) {
    let attrs = &field.attrs;
    refuse_beside(attrs, "skip", &["len", "max", "rest", "with"], "the field is not sent", errors);
    refuse_beside(attrs, "with", &["len", "max"], "the codec writes its own length", errors);
    refuse_beside(attrs, "rest", &["len"], "the field has no prefix", errors);
    if let Some(key) = attrs.key("wire").filter(|_| attrs.with.is_none()) {
        errors.at(key, "`wire` says what a `with` codec writes, and this field has none");
    }
    if !field.uses_traits() {
        return;
    }
    let is_pointer_wide =
        |ty: &Type| types::bare_name(ty).is_some_and(|name| name == "usize" || name == "isize");
    let is_static_borrow = |ty: &Type| match ty {
        Type::Reference(reference) => {
            reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident == "static")
        }
        _ => false,
    };
    if let Some(ty) = types::find_held(field.ty, &is_pointer_wide) {
        let name = ty.to_token_stream();
        errors.at(ty, format!("`{name}` cannot be sent, since its width differs between machines: use `u32`, `i32` or another fixed width"));
    } else if let Some(ty) = types::find_held(field.ty, &is_static_borrow) {
        errors.at(ty, "a `&'static` field cannot be received, since no frame lives that long: use `Cow<'static, _>` or an owned type");
    }
}

/// `rest` and `default` need to know where the bytes end.
fn check_end(input: &Input, fields: &[Field], errors: &mut Errors) {
    let (is_message, sized) = (input.derive == Derive::Message, input.attrs.has("sized"));
    let sent: Vec<_> = fields.iter().filter(|field| field.is_sent()).collect();
    for (index, field) in sent.iter().enumerate() {
        let Some(key) = field.attrs.key("rest") else { continue };
        if !is_message || sized {
            errors.at(
                key,
                "`rest` takes the rest of a frame, so it is only for a message that is not `sized`",
            );
        } else if let Some(next) = sent.get(index + 1) {
            errors.at(
                key,
                format!("`rest` is only for the last field, and `{}` follows", next.name()),
            );
        }
    }
    let Some(first) = sent.iter().position(|field| field.may_be_absent()) else { return };
    let key = sent[first].attrs.key("default");
    if !is_message && !sized {
        errors.at(
            key,
            "`default` needs to know where nested data ends: add `#[msg(sized)]` to the type",
        );
    } else if let Some(next) = sent[first..].iter().find(|field| !field.may_be_absent()) {
        errors.at(
            key,
            format!(
                "`default` is only for fields at the end, and `{}` follows without it",
                next.name()
            ),
        );
    }
}

fn holds_one(variant: &Variant) -> bool {
    matches!(&variant.item.fields, Fields::Unnamed(fields) if fields.unnamed.len() == 1)
}

fn check_unknown(input: &Input, errors: &mut Errors) {
    let mut marked = input.variants().iter().filter(|variant| variant.is_unknown());
    let Some(variant) = marked.next() else { return };
    let (name, key) = (&variant.item.ident, variant.attrs.key("unknown"));
    for other in marked {
        errors.at(other.attrs.key("unknown"), format!("`{name}` is the `unknown` variant already"));
    }
    let (is_set, tag) = (input.derive == Derive::Set, input.tag_type());
    let kept = if is_set { "UnknownFrame" } else { &tag };
    let is_other_int = |name: &syn::Ident| name != kept && TAG_TYPES.iter().any(|int| name == int);
    let is_wrong = |field: &Field| {
        !field.attrs.keys.is_empty() || types::bare_name(field.ty).is_some_and(is_other_int)
    };
    if !holds_one(variant) || variant.fields.iter().any(is_wrong) {
        errors.at(
            name,
            format!("the `unknown` variant holds what it keeps, and no more: `{name}({kept})`"),
        );
    }
    if let Some(other) =
        input.variants().iter().find(|variant| !is_set && variant.has_wire_fields())
    {
        let other = &other.item.ident;
        errors.at(key, format!("`unknown` cannot stand beside `{other}`, which has fields: a reader cannot know how long an unknown variant is"));
    }
}

fn check_set(input: &Input, errors: &mut Errors) {
    let Shape::Enum(variants) = &input.shape else {
        return errors
            .at(&input.item.ident, "a message set is an enum, with one message in each variant");
    };
    if variants.len() > MAX_SET_LEN {
        errors.at(&input.item.ident, format!("a set holds {MAX_SET_LEN} messages at most"));
    }
    let mut holders = HashMap::new();
    for variant in variants.iter().filter(|variant| !variant.is_unknown()) {
        let name = &variant.item.ident;
        if !holds_one(variant) {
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
