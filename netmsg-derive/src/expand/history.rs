//! The code for the values in `added`, `removed`, `fallback` and `retired`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{Context, located_at, optional};
use crate::ast::Field;
use crate::attr::{Attrs, Removed, Retired, value_of};

/// The value that old clients are taken to have sent.
pub fn added(cx: &Context, field: &Field) -> Option<TokenStream> {
    let (private, ty) = (&cx.private, field.ty);
    let default = || quote!(<#ty as #private::Default>::default());
    Some(value_of(&field.attrs.added)?.as_ref().map_or_else(default, |value| quote!(#value)))
}

/// A function that writes a variant's fallback, as an `Option`.
pub fn fallback(cx: &Context, variant: Option<&Attrs>) -> TokenStream {
    let krate = &cx.krate;
    let write = |value| quote!(|__writer| { let __value: Self = #value; #krate::EncodeBody::encode_body(&__value, __writer) });
    optional(cx, variant.and_then(|attrs| value_of(&attrs.fallback)).map(write))
}

pub fn removed(cx: &Context, attrs: &Attrs) -> TokenStream {
    let private = &cx.private;
    let specs = attrs.removed.iter().map(|Removed { name, value }| {
        let describe = value.as_ref().map(|(ty, value)| {
            let call = located_at(ty, quote!(removed_value));
            quote!(|__describer| #private::#call::<#ty>(__describer, || #value))
        });
        let value = optional(cx, describe);
        quote!(#private::RemovedSpec { name: #name, value: #value })
    });
    quote!(&[#(#specs),*])
}

/// Statements that name each value in a build without the schema. A wrong one is then still an error,
/// and an import that only it uses is no warning.
pub fn mention_values(cx: &Context) -> TokenStream {
    let input = cx.input;
    let variants = || input.variants().iter().map(|variant| &variant.attrs);
    let added = input.fields().filter_map(|field| Some((field.ty, added(cx, field)?)));
    let added = added.map(|(ty, value)| quote!(#ty = #value));
    let removed = variants().chain([&input.attrs]).flat_map(|attrs| &attrs.removed);
    let removed = removed.flat_map(|it| &it.value).map(|(ty, value)| quote!(#ty = #value));
    let fallbacks = variants().flat_map(|it| value_of(&it.fallback)).map(|it| quote!(Self = #it));
    let values = added.chain(removed).chain(fallbacks).filter(|_| !cfg!(feature = "schema"));
    quote!(#(let _ = || { let _: #values; };)*)
}

/// The set's retired keys, as a slice of groups and ids.
pub fn retired(cx: &Context) -> TokenStream {
    let pairs = cx.input.attrs.retired.iter().map(|Retired { group, id }| {
        let group = group.as_ref().map_or(quote!(0), ToTokens::to_token_stream);
        quote!((#group, #id))
    });
    quote!(&[#(#pairs),*])
}
