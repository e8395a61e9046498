//! What a type says of itself for the schema. Without that feature, none of it is emitted.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::data::Traits;
use super::field::FieldCode;
use super::{Context, tags};
use crate::ast::{Derive, Shape};

fn if_schema(cx: &Context, items: impl FnOnce() -> TokenStream) -> Option<TokenStream> {
    let private = &cx.private;
    cfg!(feature = "schema").then(items).map(|items| quote!(#private::if_schema! { #items }))
}

pub fn data(cx: &Context, traits: &Traits, lists: &[Vec<FieldCode>]) -> Option<TokenStream> {
    if_schema(cx, || {
        let Context { krate, private, input, .. } = cx;
        let Traits { encode_trait, table, describe, .. } = traits;
        let (name, docs, sized) =
            (input.schema_name(), &input.attrs.docs, input.attrs.has("sized"));
        let message = if input.derive == Derive::Message {
            let this = quote!(<Self as #krate::Message>);
            quote!(#private::Some(#private::MessageDef { id: #this::ID, group: #this::GROUP, exact: #this::EXACT }))
        } else {
            quote!(#private::None)
        };
        let shape = shape(cx, lists, &quote!(<Self as #encode_trait>::#table));
        quote! {
            fn #describe(__describer: &mut #private::Describer) -> #private::WireType {
                __describer.define::<Self>(&#private::TypeSpec {
                    name: #name, docs: &[#(#docs),*], message: #message, sized: #sized, shape: #shape,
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
    let Shape::Enum(variants) = &cx.input.shape else {
        let fields = fields(&lists[0]);
        return quote!(#private::ShapeSpec::Struct(#fields));
    };
    let declared =
        variants.iter().zip(lists).enumerate().filter(|(_, (variant, _))| !variant.is_unknown());
    let specs = declared.map(|(index, (variant, list))| {
        let (name, docs, tag, fields) = (variant.schema_name(), &variant.attrs.docs, tags::name(index), fields(list));
        quote!(#private::VariantSpec { name: #name, docs: &[#(#docs),*], tag: #tag as _, fields: #fields })
    });
    let tag = format_ident!("{}", cx.input.tag_type().to_uppercase());
    let unknown = optional(cx, cx.input.unknown_variant().map(|variant| variant.schema_name()));
    quote!(#private::ShapeSpec::Enum { tag: #private::Int::#tag, variants: &[#(#specs),*], unknown: #unknown })
}

fn field(code: &FieldCode, table: &TokenStream) -> TokenStream {
    let FieldCode { cx, field, .. } = code;
    let (private, ty) = (&cx.private, field.ty);
    let (name, docs, prefix) = (field.schema_name(), &field.attrs.docs, code.prefix());
    let described = if field.uses_traits() { Some(ty) } else { field.attrs.wire.as_ref() };
    let describe = optional(
        cx,
        described.map(|ty| code.as_sendable(ty)).map(|field| quote!(#field::describe_field)),
    );
    let default = optional(
        cx,
        field.may_be_absent().then(|| {
            let (value, encode) = (code.default_value(), code.encode(&quote!(&__default)));
            quote!(|__writer| { let __fields = #table; let __default: #ty = #value; #encode })
        }),
    );
    quote!(#private::FieldSpec { name: #name, docs: &[#(#docs),*], describe: #describe, prefix: #prefix, default: #default })
}

fn optional(cx: &Context, value: Option<impl quote::ToTokens>) -> TokenStream {
    let private = &cx.private;
    value.map_or(quote!(#private::None), |value| quote!(#private::Some(#value)))
}

/// `members` are the messages' types, as `<M as Member>`.
pub fn set(cx: &Context, members: &[TokenStream]) -> Option<TokenStream> {
    if_schema(cx, || {
        let Context { private, input, .. } = cx;
        let (name, docs, keeps_unknown) =
            (input.schema_name(), &input.attrs.docs, input.unknown_variant().is_some());
        quote! {
            const SPEC: #private::SetSpec = #private::SetSpec {
                name: #name, docs: &[#(#docs),*], keeps_unknown: #keeps_unknown,
                messages: &[#(#members::describe_member),*],
            };
        }
    })
}
