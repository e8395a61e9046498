//! `#[derive(NetDelta)]`, and the line by which `NetData` finds it.
//!
//! One derive cannot see another, and two cannot share a trait impl. So `NetDelta` defines inherent
//! constants, and `NetData` names them. Where they are missing, the same names resolve to those of
//! the runtime's blanket trait `NoNetDelta`.

use proc_macro2::TokenStream;
use quote::quote;

use super::field::FieldCode;
use super::table::field_table;
use super::{Context, methods, optional};
use crate::ast::{Body, Input};
use crate::attr::value_of;

/// Whether the type could derive `NetDelta` to any effect. A struct that sends nothing is opaque.
fn has_parts(input: &Input) -> bool {
    matches!(input.shape, Body::Struct(_))
        && !input.is_body_only()
        && input.fields().any(|field| field.is_sent())
}

/// One of the constants of `NetDelta`, whether or not the type derives it.
fn constant(cx: &Context, name: TokenStream) -> Option<TokenStream> {
    let private = &cx.private;
    has_parts(cx.input).then(|| quote!({ use #private::NoNetDelta as _; Self::#name }))
}

/// The item for the impl of `Decode`.
pub fn forwarded_hooks(cx: &Context) -> Option<TokenStream> {
    let (ty, hooks) = (hooks_type(cx), constant(cx, quote!(__NETMSG_DELTA_HOOKS))?);
    Some(quote!(const DELTA_HOOKS: #ty = #hooks;))
}

/// A `bool` for the schema: whether the type derives `NetDelta`.
pub fn is_derived(cx: &Context) -> TokenStream {
    constant(cx, quote!(__NETMSG_HAS_DELTA)).unwrap_or(quote!(false))
}

fn hooks_type(cx: &Context) -> TokenStream {
    let (private, de) = (&cx.private, &cx.bounds.de);
    quote!(#private::Option<#private::StructHooks<#de, Self>>)
}

pub fn impls(cx: &Context) -> TokenStream {
    let Context { krate, private, self_ty, input, .. } = cx;
    if !has_parts(input) {
        return quote!();
    }
    let (lists, _) = field_table(cx);
    let fields = || lists[0].iter().filter(|code| code.field.is_sent());
    let (shapes, refreshes) = (fields().map(named_shape), fields().map(refresh_arm));
    let (ty, sized) = (hooks_type(cx), optional(cx, methods::size_count(cx)));
    let use_table = quote!(let __fields = <Self as #krate::Encode>::FIELDS;);
    let (generics, _, predicates) = cx.bounds.decode.split_for_impl();
    let (own_generics, _, own_predicates) = input.item.generics.split_for_impl();
    quote! {
        impl #own_generics #self_ty #own_predicates {
            const __NETMSG_HAS_DELTA: #private::bool = true;
        }

        impl #generics #self_ty #predicates {
            const __NETMSG_DELTA_HOOKS: #ty = #private::Some(#private::StructHooks {
                sized: #sized,
                fields: |__builder| {
                    // Only the schema needs this constant, so it would be dead code without that feature.
                    let _ = Self::__NETMSG_HAS_DELTA;
                    #private::From::from([#(#shapes),*])
                },
                refresh_field: |__value, __edit, __reader| {
                    #use_table
                    match __edit.index() { #(#refreshes)* _ => {} }
                    #private::Ok(())
                },
            });
        }
    }
}

fn named_shape(code: &FieldCode) -> TokenStream {
    let FieldCode { cx: Context { private, .. }, field, name, .. } = code;
    let shape = if let Some(codec) = value_of(&field.attrs.with) {
        let skip = quote!(|_, __reader| #codec::decode(__reader).map(|__value: _| ()));
        quote!(__builder.opaque(#private::None, #private::Prefix::USUAL, #skip))
    } else {
        let (readable, prefix) = (code.as_readable(field.sent_type()), code.prefix());
        quote!(#readable::shape_of_field(#prefix, __builder))
    };
    quote!((#name, #shape))
}

/// Updates the changed parts of the field if its type can, and otherwise decodes it again.
fn refresh_arm(code: &FieldCode) -> TokenStream {
    let FieldCode { cx, field, row, .. } = code;
    let member = &field.member;
    let place = quote!(__value.#member);
    // A packed struct's fields cannot be borrowed.
    if cx.input.is_packed() || !field.uses_traits() || field.attrs.via.is_some() {
        let value = code.decode();
        return quote!(#row => #place = #value,);
    }
    let (readable, decode) = (code.as_readable(field.ty), code.decode_into(&place));
    let refreshed = cx.or_return(quote!(#readable::refresh_field(&mut #place, __edit, __reader)));
    quote!(#row => if !#refreshed { #decode })
}
