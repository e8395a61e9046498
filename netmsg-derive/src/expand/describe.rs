//! Generates a type's description for the schema. Nothing is emitted without the `schema` feature.

use proc_macro2::TokenStream;
use quote::quote;

use super::field::FieldCode;
use super::traits::Traits;
use super::{Context, delta, history, methods, optional, tags};
use crate::ast::{Body, Derive};
use crate::attr::value_of;

fn if_schema(cx: &Context, items: impl FnOnce() -> TokenStream) -> Option<TokenStream> {
    let private = &cx.private;
    cfg!(feature = "schema").then(items).map(|items| quote!(#private::if_schema! { #items }))
}

pub fn data(cx: &Context, traits: &Traits, lists: &[Vec<FieldCode>]) -> Option<TokenStream> {
    if_schema(cx, || {
        let Context { krate, private, input, .. } = cx;
        let Traits { encode_trait, table, describe, .. } = traits;
        let (name, docs, sized) =
            (input.schema_name(), &input.attrs.docs, optional(cx, methods::size_count(cx)));
        let reply = optional(
            cx,
            value_of(&input.attrs.reply)
                .map(|reply| quote!(<#reply as #krate::EncodeBody>::describe_body)),
        );
        let message = if input.derive == Derive::Message {
            let this = quote!(<Self as #krate::Message>);
            quote!(#private::Some(#private::MessageDef { id: #this::ID, group: #this::GROUP, exact: #this::EXACT }))
        } else {
            quote!(#private::None)
        };
        let (is_delta, removed) = (delta::is_derived(cx), history::removed(cx, &input.attrs));
        let shape = shape(cx, lists, &quote!(<Self as #encode_trait>::#table));
        quote! {
            fn #describe(__describer: &mut #private::Describer) -> #private::WireType {
                __describer.define::<Self>(&#private::TypeSpec {
                    name: #name, docs: &[#(#docs),*], message: #message, reply: #reply, sized: #sized,
                    delta: #is_delta, shape: #shape, removed: #removed,
                })
            }
        }
    })
}

fn shape(cx: &Context, lists: &[Vec<FieldCode>], table: &TokenStream) -> TokenStream {
    let private = &cx.private;
    let fields = |list: &[FieldCode]| {
        let specs = list.iter().filter(|code| code.field.is_sent()).map(|code| field(code, table));
        quote!(&[#(#specs),*])
    };
    let Body::Enum(variants) = &cx.input.shape else {
        let fields = fields(&lists[0]);
        return quote!(#private::ShapeSpec::Struct(#fields));
    };
    let declared =
        variants.iter().zip(lists).enumerate().filter(|(_, (variant, _))| !variant.is_unknown());
    let specs = declared.map(|(index, (variant, list))| {
        let (name, docs, tag, fields) =
            (variant.schema_name(), &variant.attrs.docs, tags::name(index), fields(list));
        let (was, removed) = (variant.attrs.old_names(), history::removed(cx, &variant.attrs));
        let fallback = history::fallback(cx, Some(&variant.attrs));
        quote!(#private::VariantSpec {
            name: #name, docs: &[#(#docs),*], tag: #tag as _, fields: #fields,
            was: &[#(#was),*], fallback: #fallback, removed: #removed,
        })
    });
    let tag = cx.input.tag_type().variant();
    let big_endian = methods::is_big_endian(cx);
    let unknown_bytes = variants.iter().any(|variant| variant.kept_bytes().is_some());
    let unknown = optional(cx, cx.input.unknown_variant().map(|variant| variant.schema_name()));
    let unknown_fallback = history::fallback(cx, cx.input.unknown_variant().map(|it| &it.attrs));
    quote!(#private::ShapeSpec::Enum(#private::EnumSpec {
        tag: #private::Int::#tag, big_endian: #big_endian, variants: &[#(#specs),*],
        unknown: #unknown, unknown_bytes: #unknown_bytes, unknown_fallback: #unknown_fallback,
    }))
}

fn field(code: &FieldCode, table: &TokenStream) -> TokenStream {
    let FieldCode { cx, field, .. } = code;
    let (private, ty) = (&cx.private, field.ty);
    let (name, docs, prefix) = (field.schema_name(), &field.attrs.docs, code.prefix());
    let described =
        if field.uses_traits() { Some(field.sent_type()) } else { value_of(&field.attrs.wire) };
    let (big_endian, request_id) = (code.is_big_endian(), field.attrs.request_id.is_some());
    let has_codec = field.attrs.with.is_some();
    let describe = optional(
        cx,
        described.map(|ty| code.as_sendable(ty)).map(|field| quote!(#field::describe_field)),
    );
    let write = |value: TokenStream| {
        let encode = code.encode(&quote!(&__value));
        quote!(|__writer| { let __fields = #table; let __value: #ty = #value; #encode })
    };
    let default = optional(cx, field.may_be_absent().then(|| write(code.default_value())));
    let added = optional(cx, history::added(cx, field).map(write));
    let (was, widened) = (field.attrs.old_names(), field.attrs.widened.is_some());
    quote!(#private::FieldSpec {
        name: #name, docs: &[#(#docs),*], describe: #describe, prefix: #prefix,
        big_endian: #big_endian, request_id: #request_id, has_codec: #has_codec, default: #default,
        was: &[#(#was),*], added: #added, widened: #widened,
    })
}

/// `members` are the messages' types, as `<M as Member>`.
pub fn set(cx: &Context, members: &[TokenStream]) -> Option<TokenStream> {
    if_schema(cx, || {
        let Context { private, input, .. } = cx;
        let (name, docs, keeps_unknown) =
            (input.schema_name(), &input.attrs.docs, input.unknown_variant().is_some());
        let retired = history::retired(cx);
        quote! {
            const SPEC: #private::Option<#private::SetSpec> = #private::Some(#private::SetSpec {
                name: #name, docs: &[#(#docs),*], keeps_unknown: #keeps_unknown,
                messages: &[#(#members::describe_member),*], retired: #retired,
            });
        }
    })
}
