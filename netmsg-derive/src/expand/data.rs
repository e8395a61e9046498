//! The impls of `Encode` and `Decode` for structs and enums.

use proc_macro2::TokenStream;
use quote::quote;

use super::field::FieldCode;
use super::methods::{self, Methods};
use super::{Context, delta, describe, history, inline_always, style, tags};
use crate::ast::{Derive, Field, Input, Shape, Variant};
use crate::attr::value_of;
use crate::types;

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
        Shape::Struct(_) => (methods::of_struct(cx, &lists[0]), None),
        Shape::Enum(variants) => {
            (methods::of_enum(cx, variants, &lists), Some(tags::constants(cx)))
        }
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
    if matches!(&input.shape, Shape::Struct(fields) if fields.len() <= FEW_FIELDS) {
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
    let is_struct = matches!(input.shape, Shape::Struct(_));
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

/// The code of each list of fields, and the rows of the one table that they share.
pub fn field_table<'a>(cx: &'a Context) -> (Vec<Vec<FieldCode<'a>>>, Vec<TokenStream>) {
    let (private, mut rows) = (&cx.private, Vec::new());
    let mut add = |owner: Option<&Variant>, fields: &'a [Field<'a>]| {
        if owner.is_some_and(Variant::has_wire_fields) {
            // An empty row, so that a run of fixed-size fields stops before the next variant.
            rows.push(quote!(#private::FieldInfo::new("", #private::VARIABLE)));
        }
        let mut list = Vec::new();
        for field in fields.iter().filter(|_| !owner.is_some_and(Variant::is_unknown)) {
            let name = owner
                .map_or(field.name(), |variant| format!("{}.{}", variant.name(), field.name()));
            let code = FieldCode { cx, field, row: rows.len(), name };
            rows.extend(field.is_sent().then(|| code.table_row()));
            list.push(code);
        }
        list
    };
    let lists = match &cx.input.shape {
        Shape::Struct(fields) => vec![add(None, fields)],
        Shape::Enum(variants) => {
            variants.iter().map(|variant| add(Some(variant), &variant.fields)).collect()
        }
    };
    (lists, rows)
}
