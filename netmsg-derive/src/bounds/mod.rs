//! The generics of the impls. Bounds go on type parameters, not on field types, so that a type may
//! contain itself.

mod declared;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Generics, Lifetime, Type, TypePath, WherePredicate, parse_quote};

use self::declared::{Source, decodes_from};
use crate::ast::{Derive, Input};
use crate::types;

pub struct Bounds {
    /// For the impls that encode.
    pub encode: Generics,
    /// For those that decode, with `de` first.
    pub decode: Generics,
    /// The lifetime of the bytes.
    pub de: Lifetime,
}

impl Bounds {
    pub fn of(input: &Input, krate: &TokenStream) -> Self {
        let own = &input.item.generics;
        let is_taken = own.lifetimes().any(|param| param.lifetime.ident == "de");
        let new_de = Lifetime::new(if is_taken { "'__de" } else { "'de" }, Span::call_site());

        let mut uses = Uses { generics: own, types: Vec::new(), lifetimes: Vec::new() };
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
    for ty in sent {
        let is_member = input.derive == Derive::Set
            && input
                .fields()
                .any(|field| same(types::inside("Box", field.ty).unwrap_or(field.ty), ty));
        if is_member {
            encode.push(parse_quote!(#ty: #krate::Message + #krate::EncodeBody));
            decode.push(parse_quote!(#ty: #krate::Message + #krate::DecodeBody<#de>));
        } else if decodes_from(&input.item.generics, ty).is_none() {
            // Beside the item's own `Decode` bound, a second one would be ambiguous to rustc.
            encode.push(parse_quote!(#ty: #krate::Encode));
            decode.push(parse_quote!(#ty: #krate::Decode<#de>));
        }
    }
    for field in input.fields().filter(|field| field.attrs.via.is_some()) {
        let (ty, sent) = (field.ty, field.sent_type());
        if is_generic(input, ty) || is_generic(input, sent) {
            let converts: WherePredicate = parse_quote!(#ty: #krate::__private::via::Via<#sent>);
            encode.push(converts.clone());
            decode.push(converts);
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
    (encode, decode)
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

/// The type parameters, or types associated with them, that reach the wire, and the lifetimes that
/// may borrow from it.
struct Uses<'a> {
    generics: &'a Generics,
    types: Vec<TypePath>,
    lifetimes: Vec<Lifetime>,
}

impl Uses<'_> {
    fn is_rooted_in_parameter(&self, ty: &TypePath) -> bool {
        match ty.qself.as_ref().map(|qself| types::ungroup(&qself.ty)) {
            Some(Type::Path(inner)) => self.is_rooted_in_parameter(inner),
            Some(_) => false,
            None => ty.path.segments.first().is_some_and(|first| {
                ty.path.leading_colon.is_none()
                    && self.generics.type_params().any(|param| param.ident == first.ident)
            }),
        }
    }
}

impl<'ast> Visit<'ast> for Uses<'_> {
    fn visit_type(&mut self, ty: &'ast Type) {
        if let Type::Path(path) = ty
            && self.is_rooted_in_parameter(path)
        {
            if !self.types.iter().any(|known| same(known, path)) {
                self.types.push(path.clone());
            }
            return;
        }
        if let Type::Macro(call) = ty {
            // What a macro expands to is not known, so take all that it names.
            let named = |name: &&syn::Ident| mentions(call.mac.tokens.clone(), name);
            let generics = self.generics;
            self.types.extend(
                generics
                    .type_params()
                    .map(|param| &param.ident)
                    .filter(named)
                    .map(|name| -> TypePath { parse_quote!(#name) }),
            );
            self.lifetimes.extend(
                generics
                    .lifetimes()
                    .map(|param| param.lifetime.clone())
                    .filter(|lifetime| named(&&lifetime.ident)),
            );
        }
        let Some(segment) = types::last_segment(ty) else { return visit::visit_type(self, ty) };
        let sent_arguments = match &*segment.ident.to_string() {
            "PhantomData" => 0,
            "HashSet" => 1,
            "HashMap" => 2,
            "Cow" if types::borrowing_cow(ty).is_none() => 1,
            _ => return visit::visit_type(self, ty),
        };
        types::type_arguments(segment).take(sent_arguments).for_each(|ty| self.visit_type(ty));
    }

    fn visit_lifetime(&mut self, lifetime: &'ast Lifetime) {
        let is_own = self.generics.lifetimes().any(|param| param.lifetime == *lifetime);
        if is_own && !self.lifetimes.contains(lifetime) {
            self.lifetimes.push(lifetime.clone());
        }
    }

    /// The length of an array is no type that is sent.
    fn visit_expr(&mut self, _: &'ast syn::Expr) {}
}
