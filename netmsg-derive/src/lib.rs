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
#[cfg(feature = "guide")]
mod guide;
mod types;
mod validate;

use proc_macro::TokenStream;
use syn::{Data, DeriveInput};

use crate::ast::{Derive, Input};
use crate::errors::Errors;

/// Implements `Encode` and `Decode`, for data that messages hold.
///
/// ```
/// use netmsg::prelude::*;
///
/// #[derive(NetData, Debug, PartialEq)]
/// struct Item {
///     #[msg(varint)]
///     id: u32,
///     #[msg(len = u8, max = 16)]
///     name: String,
/// }
///
/// let item = Item { id: 7, name: "axe".into() };
/// let bytes = netmsg::to_vec(&item)?;
/// assert_eq!(bytes, [7, 3, b'a', b'x', b'e']);
/// assert_eq!(netmsg::from_slice::<Item>(&bytes)?, item);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// | on | `#[msg(...)]` keys |
/// | --- | --- |
/// | the type | `sized`, `rename`, `crate`, `bound`, `removed`, and on an enum `tag` |
/// | the type or a field | `big_endian`, `varint`, `utf16`, `string_len`, `list_len` |
/// | a variant | `unknown`, `rename`, `was`, `fallback`, `removed` |
/// | a field | `len`, `max`, `default`, `skip`, `quantize`, `smallest_three`, `via`, `with`, `wire`, `rename`, `added`, `was`, `widened`, `view` |
///
/// The pages `attributes` and `encodings` of `netmsg::guide` say what each means.
#[proc_macro_derive(NetData, attributes(msg))]
pub fn derive_net_data(input: TokenStream) -> TokenStream {
    derive(Derive::Data, input)
}

/// Implements `Message` and its encoding, and registers it. It needs `#[msg(id = 1001)]`.
///
/// ```
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 1001)]
/// struct Login { name: String }
///
/// let frame = Login { name: "Alice".into() }.to_frame()?;
/// assert_eq!(Login::from_frame(&frame)?.name, "Alice");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Beside the keys of `NetData`, it takes `id`, `group`, `exact`, `reply`, `registry` and
/// `no_registry`. One field may have `request_id`, and the last one `rest`.
#[proc_macro_derive(NetMessage, attributes(msg))]
pub fn derive_net_message(input: TokenStream) -> TokenStream {
    derive(Derive::Message, input)
}

/// Turns an enum with one message in each variant into a set. A frame is decoded as the variant
/// whose message has its id.
///
/// ```
/// use netmsg::prelude::*;
///
/// #[derive(NetMessage)]
/// #[msg(id = 1)]
/// struct Jump;
///
/// #[derive(NetMessage)]
/// #[msg(id = 2)]
/// struct Say(String);
///
/// #[derive(MessageSet)]
/// enum ClientMsg { Jump(Jump), Say(Say) }
///
/// assert!(matches!(ClientMsg::from_frame(&Jump.to_frame()?)?, ClientMsg::Jump(_)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A variant may hold its message in a `Box`. `#[msg(unknown)] Other(UnknownFrame)` keeps the
/// frames that match no other. The enum takes `retired`, `rename`, `crate` and `bound`.
#[proc_macro_derive(MessageSet, attributes(msg))]
pub fn derive_message_set(input: TokenStream) -> TokenStream {
    derive(Derive::Set, input)
}

#[cfg(feature = "guide")]
#[doc(hidden)]
#[proc_macro]
pub fn guide_modules(_: TokenStream) -> TokenStream {
    guide::modules().into()
}

/// Lets deltas compare a struct field by field. Without it, the struct is sent whole whenever any
/// part of it changes.
///
/// Derive it beside `NetData` or `NetMessage`. It has no keys of its own, adds no bounds, and does
/// not change the struct's ordinary bytes.
///
/// ```
/// use netmsg::{DeltaDecoder, DeltaEncoder, prelude::*};
///
/// #[derive(NetData, NetDelta)]
/// struct World { tick: u32, motto: String }
///
/// let mut encoder = DeltaEncoder::new();
/// let delta = encoder.push(&World { tick: 1, motto: "hi".into() })?.delta_since(None);
/// assert_eq!(DeltaDecoder::<World>::new().apply(&delta)?.tick, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    // Validate only if parsing succeeded, or a mistyped key would also be reported as missing.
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
