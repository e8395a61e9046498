//! Placeholder impls for an item that has a mistake. The user then sees that one error, and none
//! from the code that uses the type.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Context, describe, set};
use crate::ast::{Derive, Input};

pub fn stub(input: &Input, errors: TokenStream) -> TokenStream {
    let cx = Context::new(input);
    let Context { krate, private, bounds, .. } = &cx;
    let (de, encoded, decoded) = (&bounds.de, cx.encode_result(), cx.decode_result(quote!(Self)));
    let impls = if input.derive == Derive::Set {
        vec![
            errors,
            cx.impl_unbounded(
                quote!(#krate::EncodeBody),
                quote! {
                    fn body_len(&self) -> #private::usize { 0 }
                    fn encode_body(&self, _: &mut #krate::Writer<'_>) -> #encoded { loop {} }
                },
            ),
            cx.impl_unbounded(
                quote!(#krate::ToFrame),
                quote! {
                    fn id(&self) -> #private::i32 { 0 }
                    fn group(&self) -> #private::i32 { 0 }
                },
            ),
            cx.impl_unbounded(
                quote!(#krate::MessageSet),
                describe::set(&cx, &[]).unwrap_or_default(),
            ),
            cx.impl_decoding(
                quote!(#krate::FromFrame),
                quote! {
                    fn decode_frame(_: &#krate::Frame<#de>) -> #decoded { loop {} }
                },
            ),
            cx.inherent_encoded_len(),
            set::conversions(&cx),
        ]
    } else {
        vec![
            // The errors stand in for the id, so that a set reports no clash between two broken
            // messages.
            match input.derive {
                Derive::Message => [
                    cx.impl_unbounded(
                        quote!(#krate::Message),
                        quote!(const ID: #private::i32 = { #errors };),
                    ),
                    cx.impl_unbounded(
                        quote!(#private::HasRequestId),
                        quote! {
                            fn request_id(&self) -> #private::u32 { 0 }
                            fn set_request_id(&mut self, _: #private::u32) {}
                        },
                    ),
                ]
                .into_iter()
                .collect(),
                _ => errors,
            },
            cx.impl_unbounded(
                quote!(#krate::Encode),
                quote! {
                    fn encoded_len(&self) -> #private::usize { 0 }
                    fn encode(&self, _: &mut #krate::Writer<'_>) -> #encoded { loop {} }
                },
            ),
            cx.impl_decoding(
                quote!(#krate::Decode),
                quote! {
                    fn decode(_: &mut #krate::Reader<#de>) -> #decoded { loop {} }
                },
            ),
        ]
    };
    impls.into_iter().collect()
}
