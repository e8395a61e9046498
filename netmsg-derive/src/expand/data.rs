//! The impls of `Encode` and `Decode` for structs and enums.

use proc_macro2::TokenStream;
use quote::quote;

use super::field::FieldCode;
use super::methods::{self, Methods};
use super::table::field_table;
use super::traits::Traits;
use super::{Context, delta, describe, history, inline_always, style, tags};
use crate::ast::{Body, Derive, Field, Input};
use crate::attr::value_of;
use crate::types;

pub fn impls(cx: &Context) -> TokenStream {
    let Context { krate, private, input, .. } = cx;
    let traits = Traits::of(cx);
    let Traits {
        encode_trait,
        table,
        len: len_name,
        encode: encode_name,
        decode: decode_name,
        decode_into: into_name,
        ..
    } = &traits;

    let (lists, rows) = field_table(cx);
    let (mut methods, constants) = match &input.shape {
        Body::Struct(_) => (methods::of_struct(cx, &lists[0]), None),
        Body::Enum(variants) => (methods::of_enum(cx, variants, &lists), Some(tags::constants(cx))),
    };
    if let Some(count) = methods::size_count(cx) {
        methods = methods::sized(cx, &count, methods);
    }
    let Methods { fixed_len, len, encode, decode, decode_into } = methods;

    let inline = decode_inlining(input);
    let use_table = quote!(let __fields = <Self as #encode_trait>::#table;);
    let (fixed_len, inherent) = if input.is_body_only() {
        (None, Some(cx.inherent_encoded_len()))
    } else {
        (Some(quote!(const FIXED_LEN: #private::Option<#private::usize> = #fixed_len;)), None)
    };
    let (encoded, describe) = (cx.encode_result(), describe::data(cx, &traits, &lists));
    // These types are named in every build, so that an import used only by `wire` causes no warning
    // when the `schema` feature is off.
    let wire_types = input.fields().filter_map(|field| value_of(&field.attrs.wire));
    let old_values = history::mention_values(cx);
    let style::StyleSupport { items: style_items, deferred_checks } = style::support(cx, &lists);
    let encoding = cx.impl_encoding(encode_trait.clone(), quote! {
        const #table: #private::Fields = &{ #deferred_checks #private::with_runs([#(#rows),*]) };
        #fixed_len
        #[inline]
        fn #len_name(&self) -> #private::usize { #use_table #(let _ = #private::PhantomData::<#wire_types>;)* #old_values #len }
        #[inline]
        fn #encode_name(&self, __writer: &mut #krate::Writer<'_>) -> #encoded { #use_table #encode }
        #describe
    });

    let de = &cx.bounds.de;
    let (decoded, refilled) = (cx.decode_result(quote!(Self)), cx.decode_result(quote!(())));
    let decode_into = decode_into.map(|body| quote! {
        #[inline]
        fn #into_name(&mut self, __reader: &mut #krate::Reader<#de>) -> #refilled { #use_table #body }
    });
    let from_any_bytes = from_any_bytes(cx, &lists);
    let delta_hooks = delta::forwarded_hooks(cx);
    let decoding = cx.impl_decoding(
        traits.decode_trait.clone(),
        quote! {
            #inline
            fn #decode_name(__reader: &mut #krate::Reader<#de>) -> #decoded { #use_table #decode }
            #decode_into
            #from_any_bytes
            #delta_hooks
        },
    );
    quote!(#constants #style_items #encoding #decoding #inherent)
}

/// A decoder that is not inlined returns through memory, and copying that result stalls the CPU
/// for as long as a few fields take. One that is inlined is compiled again for each caller, and a
/// message's registry is a second caller.
fn decode_inlining(input: &Input) -> Option<TokenStream> {
    const FEW_FIELDS: usize = 4;
    if matches!(&input.shape, Body::Struct(fields) if fields.len() <= FEW_FIELDS) {
        return Some(inline_always());
    }
    let allocates = input.fields().any(|field| types::owns_heap(field.ty));
    (!allocates || input.derive != Derive::Message).then(|| quote!(#[inline]))
}

/// `ACCEPTS_ANY_BYTES` and `from_any_bytes`, for a struct that may be made of numbers alone.
fn from_any_bytes(cx: &Context, lists: &[Vec<FieldCode>]) -> Option<TokenStream> {
    let Context { krate, private, input, .. } = cx;
    let may_be_numbers = |field: &Field| {
        field.uses_traits()
            && field.attrs.via.is_none()
            && !field.is_prefixed()
            && !types::owns_heap(field.ty)
    };
    let is_struct = matches!(input.shape, Body::Struct(_));
    if !is_struct
        || input.attrs.sized.is_some()
        || input.is_body_only()
        || !input.fields().all(may_be_numbers)
    {
        return None;
    }
    let readables: Vec<_> = lists[0].iter().map(|code| code.as_readable(code.field.ty)).collect();
    let (members, rows) =
        (lists[0].iter().map(|code| &code.field.member), lists[0].iter().map(|code| code.row));
    Some(quote! {
        const ACCEPTS_ANY_BYTES: #private::bool = true #(& #readables::ACCEPTS_ANY_BYTES)*;
        #[inline]
        fn from_any_bytes<__Style: #private::Style>(__bytes: &[#private::u8]) -> Self {
            let __fields = <Self as #krate::Encode>::FIELDS;
            let __bytes = &__bytes[..#private::run_len(__fields)];
            Self { #(#members: #readables::get_from_any_bytes(__bytes, __fields, #rows)),* }
        }
    })
}
