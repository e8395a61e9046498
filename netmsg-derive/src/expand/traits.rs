//! The names of the traits that a type gets, and of their items.

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;

/// The traits to implement. A message that cannot be a field gets only the body traits.
pub struct Traits {
    pub encode_trait: TokenStream,
    pub decode_trait: TokenStream,
    pub table: TokenStream,
    pub len: TokenStream,
    pub encode: TokenStream,
    pub decode: TokenStream,
    pub decode_into: TokenStream,
    pub describe: TokenStream,
}

impl Traits {
    pub fn of(cx: &Context) -> Self {
        let (krate, body_only) = (&cx.krate, cx.input.is_body_only());
        let pick = |field, body| if body_only { body } else { field };
        Self {
            encode_trait: pick(quote!(#krate::Encode), quote!(#krate::EncodeBody)),
            decode_trait: pick(quote!(#krate::Decode), quote!(#krate::DecodeBody)),
            table: pick(quote!(FIELDS), quote!(BODY_FIELDS)),
            len: pick(quote!(encoded_len), quote!(body_len)),
            encode: pick(quote!(encode), quote!(encode_body)),
            decode: pick(quote!(decode), quote!(decode_body)),
            decode_into: pick(quote!(decode_into), quote!(decode_body_into)),
            describe: pick(quote!(describe), quote!(describe_body)),
        }
    }
}
