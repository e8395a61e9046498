//! Which of an item's generic parameters its fields send.

use syn::visit::{self, Visit};
use syn::{Generics, Lifetime, Type, TypePath, parse_quote};

use super::{mentions, same};
use crate::types;

/// The type parameters, or types associated with them, that reach the wire, and the lifetimes that
/// may borrow from it.
pub struct Uses<'a> {
    generics: &'a Generics,
    pub types: Vec<TypePath>,
    pub lifetimes: Vec<Lifetime>,
}

impl<'a> Uses<'a> {
    pub fn new(generics: &'a Generics) -> Self {
        Self { generics, types: Vec::new(), lifetimes: Vec::new() }
    }

    /// Whether `ty` is a type parameter, or a type associated with one.
    pub fn is_rooted_in_parameter(&self, ty: &TypePath) -> bool {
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
            // A macro's expansion is unknown here, so assume that it uses everything it names.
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
            "HashSet" | "IndexSet" => 1,
            "HashMap" | "IndexMap" => 2,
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

    /// The length of an array is not a type that is sent.
    fn visit_expr(&mut self, _: &'ast syn::Expr) {}
}
