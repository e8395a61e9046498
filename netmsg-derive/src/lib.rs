//! The derives of [netmsg](https://docs.rs/netmsg), which exports them.
//!
//! Input is parsed (`attr`, `ast`), checked (`validate`) and only then expanded (`expand`).

#![forbid(unsafe_code)]

mod ast;
mod attr;
mod bounds;
mod encoding;
mod errors;
mod expand;
mod grouping;
mod guide;
mod types;
mod validate;

use proc_macro::TokenStream;
use syn::{Data, DeriveInput};

use crate::ast::{Derive, Input};
use crate::errors::Errors;

/// Implements `Encode` and `Decode`, for data that messages hold.
///
/// | on | `#[msg(...)]` keys |
/// | --- | --- |
/// | the type | `sized`, `rename`, `crate`, `bound`, and on an enum `tag` |
/// | a variant | `unknown`, `rename` |
/// | a field | `len`, `max`, `default`, `skip`, `with`, `wire`, `rename` |
///
/// The repository's docs/attributes.md says what each means.
#[proc_macro_derive(NetData, attributes(msg))]
pub fn derive_net_data(input: TokenStream) -> TokenStream {
    derive(Derive::Data, input)
}

/// Implements `Message` and its encoding, and registers it. It needs `#[msg(id = 1001)]`.
///
/// Beside the keys of `NetData`, it takes `id`, `group`, `exact`, `registry` and `no_registry`, and
/// on its last field `rest`.
#[proc_macro_derive(NetMessage, attributes(msg))]
pub fn derive_net_message(input: TokenStream) -> TokenStream {
    derive(Derive::Message, input)
}

/// Makes an enum of messages, one to a variant, a set that frames decode to by their id.
///
/// A variant may hold its message in a `Box`. `#[msg(unknown)] Other(UnknownFrame)` keeps the
/// frames that match no other. The enum takes `rename`, `crate` and `bound`.
#[proc_macro_derive(MessageSet, attributes(msg))]
pub fn derive_message_set(input: TokenStream) -> TokenStream {
    derive(Derive::Set, input)
}

#[doc(hidden)]
#[proc_macro]
pub fn guide_modules(_: TokenStream) -> TokenStream {
    guide::modules().into()
}

/// Lets deltas compare a struct field by field. Without it, the struct is sent whole whenever any
/// part of it changes.
///
/// Derive it beside `NetData` or `NetMessage`. It has no keys of its own, adds no bounds, and does
/// not change the struct's ordinary bytes. `DeltaEncoder` has an example.
#[proc_macro_derive(NetDelta, attributes(msg))]
pub fn derive_net_delta(input: TokenStream) -> TokenStream {
    let Ok(item) = parse_item(input) else { return TokenStream::new() };
    if let Data::Enum(data) = &item.data {
        let reason =
            "`NetDelta` is for structs: remove it, and the enum is sent whole when it changes";
        return syn::Error::new_spanned(data.enum_token, reason).into_compile_error().into();
    }
    // The derive beside this one reports bad attributes. Only a message has an id.
    let is_message =
        Input::parse(Derive::Message, &item, &mut Errors::default()).attrs.id.is_some();
    match checked(if is_message { Derive::Message } else { Derive::Data }, &item) {
        (input, None) => expand::expand_delta(&input).into(),
        (_, Some(_)) => TokenStream::new(),
    }
}

fn parse_item(tokens: TokenStream) -> syn::Result<DeriveInput> {
    syn::parse2(grouping::parenthesize(tokens.into()))
}

/// The item with its attributes parsed, and the errors in them.
fn checked(kind: Derive, item: &DeriveInput) -> (Input<'_>, Option<proc_macro2::TokenStream>) {
    let mut errors = Errors::default();
    let input = Input::parse(kind, item, &mut errors);
    // A mistyped key would otherwise come back as a missing one.
    if errors.is_empty() {
        validate::check(&input, &mut errors);
    }
    (input, errors.into_tokens())
}

fn derive(kind: Derive, tokens: TokenStream) -> TokenStream {
    let item = match parse_item(tokens) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error().into(),
    };
    match checked(kind, &item) {
        (input, None) => expand::expand(&input),
        (input, Some(errors)) => expand::stub(&input, errors),
    }
    .into()
}
