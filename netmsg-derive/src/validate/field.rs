//! Mistakes in the keys and types of fields.

use quote::ToTokens;
use syn::{Ident, Member, Type};

use super::refuse_beside;
use crate::ast::{Body, Derive, Field, Input};
use crate::attr::{key_if_on, key_of};
use crate::errors::Errors;
use crate::types;

pub fn check_keys(field: &Field, errors: &mut Errors) {
    let (attrs, encoding) = (&field.attrs, &field.attrs.encoding);
    let (len, max, with) = (key_of(&attrs.len), key_of(&attrs.max), key_of(&attrs.with));
    let (rest, request_id) = (attrs.rest.as_ref(), attrs.request_id.as_ref());
    let (via, quantize) = (key_of(&attrs.via), key_of(&attrs.quantize));
    let encodings = [
        key_if_on(&encoding.big_endian),
        key_if_on(&encoding.varint),
        key_if_on(&encoding.utf16),
        key_of(&encoding.string_len),
        key_of(&encoding.list_len),
        quantize,
        attrs.smallest_three.as_ref(),
        via,
    ];
    if attrs.skip.is_some() {
        let history = [key_of(&attrs.added), key_of(&attrs.was), attrs.widened.as_ref()];
        let others = [len, max, rest, with, request_id].into_iter().chain(encodings).chain(history);
        refuse_beside(attrs.skip.as_ref(), others, "the field is not sent", errors);
    } else {
        refuse_beside(with, [len, max], "the codec writes its own length", errors);
        refuse_beside(with, encodings, "the codec writes its own bytes", errors);
        refuse_beside(rest, [len], "the field has no count", errors);
        refuse_beside(quantize, [attrs.smallest_three.as_ref()], "choose one of them", errors);
        refuse_beside(request_id, [with, via], "the id is sent as a `u32`", errors);
    }
    if let (Some(key), None) = (key_of(&attrs.wire), with) {
        errors.at(key, "`wire` says what a `with` codec writes, and this field has none");
    }
}

pub fn check_type(field: &Field, errors: &mut Errors) {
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
    if let Some(ty) = types::find_held(field.sent_type(), &is_pointer_wide) {
        let name = ty.to_token_stream();
        errors.at(ty, format!("`{name}` cannot be sent, since its width differs between machines: use `u32`, `i32` or another fixed width"));
    } else if let Some(ty) = types::find_held(field.sent_type(), &is_static_borrow) {
        errors.at(ty, "a `&'static` field cannot be received, since no frame lives that long: use `Cow<'static, _>` or an owned type");
    }
}

pub fn check_view(input: &Input, field: &Field, errors: &mut Errors) {
    let (attrs, Some(key)) = (&field.attrs, &field.attrs.view) else { return };
    if input.derive != Derive::Message || matches!(input.shape, Body::Enum(_)) {
        errors.at(key, "`view` is only for a message's own fields: move the map into a struct that derives `NetMessage`");
    } else if matches!(field.member, Member::Unnamed(_)) {
        errors.at(key, "`view` needs a field with a name, which the view's struct takes");
    } else if input.attrs.sized.is_some() || input.is_packed() {
        errors.at(key, "`view` is not for a `sized` or packed message");
    } else {
        let others = [attrs.skip.as_ref(), key_of(&attrs.with), key_of(&attrs.via)];
        refuse_beside(Some(key), others, "the map must be sent as it is", errors);
    }
}

/// `rest` and `default` need to know where the bytes end.
pub fn check_end(input: &Input, fields: &[Field], errors: &mut Errors) {
    let (is_message, sized) = (input.derive == Derive::Message, input.attrs.sized.is_some());
    let sent: Vec<_> = fields.iter().filter(|field| field.is_sent()).collect();
    for (index, field) in sent.iter().enumerate() {
        let Some(key) = &field.attrs.rest else { continue };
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
    let key: Option<&Ident> = key_of(&sent[first].attrs.default);
    if !is_message && !sized {
        errors.at(
            key,
            "`default` needs to know where nested data ends: add `#[msg(sized)]` to the type",
        );
    } else if let Some(next) = sent[first..].iter().find(|field| !field.may_be_absent()) {
        let next = next.name();
        errors.at(
            key,
            format!("`default` is only for fields at the end, and `{next}` follows without it"),
        );
    }
}
