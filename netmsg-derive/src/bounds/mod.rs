//! The generics of the impls. Bounds go on type parameters, not on field types, so that a type may
//! contain itself.

mod declared;
mod uses;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::visit::Visit;
use syn::{Generics, Lifetime, Type, TypePath, WherePredicate, parse_quote};

use self::declared::{Source, decodes_from, may_imply_decode};
use self::uses::Uses;
use crate::ast::{Derive, Field, Input};
use crate::attr::value_of;
use crate::encoding::Encoding;
use crate::types;

pub struct Bounds {
    /// The generics of the impls that encode.
    pub encode: Generics,
    /// The generics of the impls that decode, with `de` first.
    pub decode: Generics,
    /// The lifetime of the bytes.
    pub de: Lifetime,
}

impl Bounds {
    pub fn of(input: &Input, krate: &TokenStream) -> Self {
        let own = &input.item.generics;
        let is_taken = own.lifetimes().any(|param| param.lifetime.ident == "de");
        let new_de = Lifetime::new(if is_taken { "'__de" } else { "'de" }, Span::call_site());

        let mut uses = Uses::new(own);
        for field in input.fields().filter(|field| field.is_sent()) {
            let sent_types = uses.types.len();
            uses.visit_type(field.sent_type());
            if !field.uses_traits() {
                uses.types.truncate(sent_types);
            }
        }

        let (mut encode, mut decode) = (own.clone(), own.clone());
        let borrowed = &uses.lifetimes;
        let declared = uses.types.iter().filter(|_| input.attrs.bound.is_none());
        let de = match declared.filter_map(|ty| decodes_from(own, ty)).find_map(Source::lifetime) {
            Some(de) => {
                decode.make_where_clause().predicates.push(parse_quote!(#de: #(#borrowed)+*));
                de.clone()
            }
            None => {
                decode.params.insert(0, parse_quote!(#new_de: #(#borrowed)+*));
                new_de
            }
        };
        let (encoding, decoding) = match &input.attrs.bound {
            Some(given) => {
                (given.iter().map(|predicate| without(&de, predicate)).collect(), given.clone())
            }
            None => inferred(input, &uses.types, &de, krate),
        };
        encode.make_where_clause().predicates.extend(encoding);
        decode.make_where_clause().predicates.extend(decoding);
        Self { encode, decode, de }
    }
}

fn inferred(
    input: &Input,
    sent: &[TypePath],
    de: &Lifetime,
    krate: &TokenStream,
) -> (Vec<WherePredicate>, Vec<WherePredicate>) {
    let (mut encode, mut decode) = (Vec::new(), Vec::new());
    // To rustc, `T: Decode<'de>` is ambiguous beside a bound of the item's own that implies it, such
    // as `T: NetData`. Where that may be so, a field is bounded as a whole if it can be.
    let generics = &input.item.generics;
    let bounds_whole_fields = input.derive != Derive::Set && may_imply_decode(generics);
    let mut by_parameter = Uses::new(generics);
    for field in input.fields().filter(|field| field.uses_traits()) {
        let ty = field.sent_type();
        if bounds_whole_fields && is_generic(input, ty) && can_be_bounded_whole(input, ty) {
            decode.push(field_bound(input, field, de, krate));
        } else {
            by_parameter.visit_type(ty);
        }
    }
    for ty in sent {
        let is_member = input.derive == Derive::Set
            && input
                .fields()
                .any(|field| same(types::inside("Box", field.ty).unwrap_or(field.ty), ty));
        if is_member {
            encode.push(parse_quote!(#ty: #krate::Message + #krate::EncodeBody));
            decode.push(parse_quote!(#ty: #krate::Message + #krate::DecodeBody<#de>));
            continue;
        }
        encode.push(parse_quote!(#ty: #krate::Encode));
        let needs_decode = by_parameter.types.iter().any(|other| same(other, ty));
        if needs_decode && decodes_from(generics, ty).is_none() {
            decode.push(parse_quote!(#ty: #krate::Decode<#de>));
        } else {
            decode.push(parse_quote!(#ty: #krate::Encode));
        }
    }
    for field in input.fields().filter(|field| field.attrs.via.is_some()) {
        let (ty, sent) = (field.ty, field.sent_type());
        if is_generic(input, ty) || is_generic(input, sent) {
            let private = quote!(#krate::__private);
            let converts: [WherePredicate; 2] = [
                parse_quote!(#ty: #private::Clone + #private::Into<#sent>),
                parse_quote!(#sent: #private::TryInto<#ty>),
            ];
            encode.extend(converts.clone());
            decode.extend(converts);
        }
    }
    for field in input.fields().filter(|field| field.default_expr().is_none()) {
        let ty = field.ty;
        let is_generic = is_generic(input, ty);
        let needs_default: WherePredicate = parse_quote!(#ty: #krate::__private::Default);
        // The schema holds the default of a field that may be absent, so encoding needs it too.
        if is_generic && field.may_be_absent() {
            encode.push(needs_default.clone());
        }
        if is_generic && (field.may_be_absent() || !field.is_sent()) {
            decode.push(needs_default);
        }
    }
    for field in input.fields().filter(|field| matches!(value_of(&field.attrs.added), Some(None))) {
        let ty = field.ty;
        encode.extend(is_generic(input, ty).then(|| parse_quote!(#ty: #krate::__private::Default)));
    }
    (encode, decode)
}

fn field_bound(input: &Input, field: &Field, de: &Lifetime, krate: &TokenStream) -> WherePredicate {
    let (ty, private) = (field.sent_type(), quote!(#krate::__private));
    let name = format_ident!("{}", if field.is_prefixed() { "PrefixedField" } else { "Field" });
    let style = Encoding::of(input, field).style(&private, &quote!(Self));
    parse_quote!(#ty: #private::#name<#de, #style>)
}

/// Whether `ty` holds its parameters in std's containers alone, and borrows nothing. A bound on any
/// other type could lead back to the item, and so never be proved.
fn can_be_bounded_whole(input: &Input, ty: &Type) -> bool {
    let generics = &input.item.generics;
    let is_parameter = |ty: &Type| matches!(ty, Type::Path(path) if Uses::new(generics).is_rooted_in_parameter(path));
    let is_opaque =
        |ty: &Type| is_generic(input, ty) && !is_parameter(ty) && types::held_by(ty).is_none();
    let borrows =
        generics.lifetimes().any(|param| mentions(ty.to_token_stream(), &param.lifetime.ident));
    !borrows && types::find_held(ty, &is_opaque).is_none()
}

/// Whether `ty` depends on a type parameter of the item.
pub fn is_generic(input: &Input, ty: &Type) -> bool {
    let (tokens, this) = (ty.to_token_stream(), syn::Ident::new("Self", Span::call_site()));
    let mut parameters = input.item.generics.type_params();
    parameters
        .any(|param| mentions(tokens.clone(), &param.ident) || mentions(tokens.clone(), &this))
}

/// A user's predicate for the encoding impls, which have no `'de`.
fn without(de: &Lifetime, predicate: &WherePredicate) -> WherePredicate {
    let mut predicate = predicate.clone();
    if let WherePredicate::Type(inner) = &mut predicate {
        let is_free = |tokens: TokenStream| {
            mentions(tokens.clone(), &de.ident) && !tokens.to_string().starts_with("for")
        };
        if inner.lifetimes.is_none() {
            inner.bounds = inner
                .bounds
                .iter()
                .filter(|bound| !is_free(bound.to_token_stream()))
                .cloned()
                .collect();
        }
    }
    predicate
}

fn mentions(tokens: TokenStream, name: &syn::Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

fn same(a: impl ToTokens, b: impl ToTokens) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}
