//! The generated code. It names everything by its full path, and calls the runtime for all that is
//! not particular to the type.

mod data;
mod delta;
mod describe;
mod field;
mod history;
mod message;
mod methods;
mod set;
mod stub;
mod style;
mod table;
mod tags;
mod traits;
mod view;

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;

pub use self::stub::stub;
use crate::ast::{Derive, Input};
use crate::bounds::{self, Bounds};

pub fn expand(input: &Input) -> TokenStream {
    let cx = Context::new(input);
    let impls = match input.derive {
        Derive::Data => data::impls(&cx),
        Derive::Message => {
            [data::impls(&cx), message::impls(&cx), view::impls(&cx)].into_iter().collect()
        }
        Derive::Set => set::impls(&cx),
    };
    [view::declaration(input), in_own_scope(input, &impls)].into_iter().collect()
}

pub fn expand_delta(input: &Input) -> TokenStream {
    in_own_scope(input, &delta::impls(&Context::new(input)))
}

fn in_own_scope(input: &Input, impls: &TokenStream) -> TokenStream {
    // A blanket `allow` would conflict with a user's `forbid`, so copy only the item's own.
    let allowed = input.item.attrs.iter().filter(|attribute| attribute.path().is_ident("allow"));
    let deprecated = has_deprecated_part(input.item).then(|| quote!(#[allow(deprecated)]));
    quote!(#(#allowed)* #deprecated const _: () = { #impls };)
}

fn has_deprecated_part(item: &syn::DeriveInput) -> bool {
    struct Search(bool);

    impl syn::visit::Visit<'_> for Search {
        fn visit_attribute(&mut self, attribute: &syn::Attribute) {
            self.0 |= attribute.path().is_ident("deprecated");
        }
    }

    let mut search = Search(false);
    syn::visit::Visit::visit_derive_input(&mut search, item);
    search.0
}

/// What every part of the expansion needs.
struct Context<'a> {
    input: &'a Input<'a>,
    /// The path of `netmsg`, and of its hidden module.
    krate: TokenStream,
    private: TokenStream,
    bounds: Bounds,
    /// The type with its generic arguments.
    self_ty: TokenStream,
}

impl<'a> Context<'a> {
    fn new(input: &'a Input<'a>) -> Self {
        let krate = input.attrs.krate.as_ref().map_or(quote!(::netmsg), ToTokens::to_token_stream);
        let (name, (_, arguments, _)) = (&input.item.ident, input.item.generics.split_for_impl());
        Self {
            input,
            private: quote!(#krate::__private),
            bounds: Bounds::of(input, &krate),
            self_ty: quote!(#name #arguments),
            krate,
        }
    }

    fn impl_with(
        &self,
        generics: &syn::Generics,
        name: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let (self_ty, (generics, _, predicates)) = (&self.self_ty, generics.split_for_impl());
        quote!(#[automatically_derived] impl #generics #name for #self_ty #predicates { #items })
    }

    /// An impl with no bounds but the type's own.
    fn impl_unbounded(&self, name: TokenStream, items: TokenStream) -> TokenStream {
        self.impl_with(&self.input.item.generics, name, items)
    }

    fn impl_encoding(&self, name: TokenStream, items: TokenStream) -> TokenStream {
        self.impl_with(&self.bounds.encode, name, items)
    }

    fn impl_decoding(&self, name: TokenStream, items: TokenStream) -> TokenStream {
        let de = &self.bounds.de;
        self.impl_with(&self.bounds.decode, quote!(#name<#de>), items)
    }

    fn impl_inherent(&self, items: TokenStream) -> TokenStream {
        let (self_ty, (generics, _, predicates)) =
            (&self.self_ty, self.bounds.encode.split_for_impl());
        quote!(impl #generics #self_ty #predicates { #items })
    }

    /// An inherent `encoded_len`, for a type that does not implement `Encode`.
    fn inherent_encoded_len(&self) -> TokenStream {
        let Self { krate, private, .. } = self;
        self.impl_inherent(quote! {
            /// The size of the body, without the header.
            #[inline]
            #[must_use]
            pub fn encoded_len(&self) -> #private::usize {
                #krate::EncodeBody::body_len(self)
            }
        })
    }

    /// `<ty as Name<'_, Style>>`, where `Name` is one of the runtime's traits over both directions.
    fn qualified(&self, ty: &impl ToTokens, name: &str, style: Option<TokenStream>) -> TokenStream {
        let (private, name) = (&self.private, format_ident!("{name}"));
        quote!(<#ty as #private::#name<'_, #style>>)
    }

    /// As `qualified`, in an encoding impl, which does not know that a parameter can be decoded.
    fn qualified_for_sending(
        &self,
        ty: &syn::Type,
        name: &str,
        style: Option<TokenStream>,
    ) -> TokenStream {
        if !bounds::is_generic(self.input, ty) {
            return self.qualified(ty, name, style);
        }
        let (private, name) = (&self.private, format_ident!("Send{name}"));
        quote!(<#ty as #private::#name<#style>>)
    }

    /// A reference to a field of `self`. A packed struct's fields may be copied, but not borrowed.
    fn borrow(&self, place: &TokenStream) -> TokenStream {
        if self.input.is_packed() { quote!(&{ #place }) } else { quote!(&#place) }
    }

    fn encode_result(&self) -> TokenStream {
        let Self { krate, private, .. } = self;
        quote!(#private::Result<(), #krate::EncodeError>)
    }

    fn decode_result(&self, value: TokenStream) -> TokenStream {
        let Self { krate, private, .. } = self;
        quote!(#private::Result<#value, #krate::DecodeError>)
    }

    /// `result?`, in the form that compiles fastest.
    fn or_return(&self, result: TokenStream) -> TokenStream {
        let private = &self.private;
        quote!(match #result { #private::Ok(__value) => __value, #private::Err(__error) => return #private::Err(__error) })
    }
}

/// `value` as an expression of type `Option`.
fn optional(cx: &Context, value: Option<impl ToTokens>) -> TokenStream {
    let private = &cx.private;
    value.map_or(quote!(#private::None), |value| quote!(#private::Some(#value)))
}

/// Makes errors in `tokens` point at the user's `place`. For lints and name resolution, the tokens
/// still count as the macro's own.
fn located_at(place: &(impl Spanned + ?Sized), tokens: TokenStream) -> TokenStream {
    let span = Span::call_site().located_at(place.span());
    let relocate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.into_iter().map(relocate).collect()
}

/// Tokens from an impl, for a free constant, which can name neither `Self` nor the type's lifetimes.
fn outside_impl(tokens: TokenStream, input: &Input) -> TokenStream {
    let is_own_lifetime =
        |name: &Ident| input.item.generics.lifetimes().any(|param| param.lifetime.ident == *name);
    let mut after_apostrophe = false;
    let replace = |token: TokenTree| {
        let is_apostrophe = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '\'');
        let is_lifetime = std::mem::replace(&mut after_apostrophe, is_apostrophe);
        let mut replaced: TokenTree = match &token {
            TokenTree::Ident(name) if name == "Self" => return input.item.ident.clone().into(),
            TokenTree::Ident(name) if is_lifetime && is_own_lifetime(name) => {
                format_ident!("static").into()
            }
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), outside_impl(group.stream(), input)).into()
            }
            _ => return token,
        };
        replaced.set_span(token.span());
        replaced
    };
    tokens.into_iter().map(replace).collect()
}

/// `#[inline(always)]`, except in a debug build, where that only costs time and stack.
fn inline_always() -> TokenStream {
    quote!(#[cfg_attr(debug_assertions, inline)] #[cfg_attr(not(debug_assertions), inline(always))])
}
