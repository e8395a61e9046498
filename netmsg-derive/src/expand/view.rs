//! What a message with `view` fields gets: the struct that holds a client's keys, and the code that splits it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Ident, parse_quote};

use super::field::FieldCode;
use super::table::field_table;
use super::{Context, located_at, methods};
use crate::ast::{Field, Input};

fn is_view(field: &Field) -> bool {
    field.attrs.view.is_some()
}

/// The struct's name, and a type parameter for each of its fields.
fn names(input: &Input) -> (Ident, Vec<Ident>) {
    let views = input.fields().filter(|field| is_view(field));
    let parameters = (0..views.count()).map(|index| format_ident!("Keys{index}")).collect();
    (format_ident!("{}View", input.item.ident), parameters)
}

pub fn declaration(input: &Input) -> TokenStream {
    if !input.has_views() {
        return quote!();
    }
    let ((name, parameters), visibility) = (names(input), &input.item.vis);
    let doc = format!("What one client sees of a `{}`, for `sync_views`.", input.item.ident);
    let members = input.fields().filter(|field| is_view(field)).map(|field| &field.member);
    quote! {
        #[doc = #doc]
        #[allow(dead_code, reason = "only a server makes views")]
        #[derive(::core::clone::Clone, ::core::fmt::Debug)]
        #visibility struct #name<#(#parameters),*> {
            #(
                /// Any collection or iterator of keys, owned or borrowed.
                #visibility #members: #parameters,
            )*
        }
    }
}

pub fn impls(cx: &Context) -> TokenStream {
    let Context { krate, private, input, .. } = cx;
    if !input.has_views() {
        return quote!();
    }
    let ((lists, _), encoded) = (field_table(cx), cx.encode_result());
    let runs = lists[0].chunk_by(|a, b| !is_view(a.field) && !is_view(b.field));
    let steps = runs.map(|run| {
        let values = Vec::from_iter(run.iter().map(|code| &code.field.member).map(|it| quote!(&self.#it)));
        if let ([code], [value]) = (run, &values[..])
            && is_view(code.field)
        {
            let (name, style, prefix) = (&code.name, style_of(code), code.prefix());
            let ty = code.field.ty;
            return located_at(ty, quote!(__parts.map::<#ty, #style>(#name, #value, #prefix);));
        }
        let (len, encode) = methods::len_and_encode(cx, run, &values);
        let added = cx.or_return(quote! {
            __parts.fields({ let __len = 0usize; #len __len }, |__writer| { #encode #private::Ok(()) })
        });
        quote!(#added;)
    });
    let split = cx.impl_encoding(
        quote!(#private::HasViews),
        quote! {
            fn split(&self, __parts: &mut #private::Parts) -> #encoded {
                let __fields = <Self as #krate::EncodeBody>::BODY_FIELDS;
                #(#steps)*
                #private::Ok(())
            }
        },
    );
    let pick = pick_impl(cx, &Vec::from_iter(lists[0].iter().filter(|code| is_view(code.field))));
    quote!(#split #pick)
}

fn pick_impl(cx: &Context, views: &[&FieldCode]) -> TokenStream {
    let (Context { private, self_ty, .. }, (name, parameters)) = (cx, names(cx.input));
    let (mut generics, mut picks) = (cx.bounds.encode.clone(), Vec::new());
    for (code, parameter) in views.iter().zip(&parameters) {
        let (Field { ty, member, .. }, style) = (code.field, style_of(code));
        let key = located_at(ty, quote!(<#ty as #private::ViewMap>::Key));
        generics
            .params
            .push(parse_quote!(#parameter: #private::IntoIterator<Item: #private::ViewKey<#key>>));
        picks.push(quote!(__view.keys::<#key, #style>(self.#member);));
    }
    let (generics, _, predicates) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #generics #private::ViewOf<#self_ty> for #name<#(#parameters),*> #predicates {
            fn pick(self, __view: &mut #private::View<'_>) { #(#picks)* }
        }
    }
}

/// It names the message, since `Self` is the view where the keys are picked.
fn style_of(code: &FieldCode) -> TokenStream {
    let Context { private, self_ty, .. } = code.cx;
    code.encoding().style(private, self_ty).unwrap_or(quote!(#private::Usual))
}
