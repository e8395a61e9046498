//! The `Decode` bounds that an item declares itself, as in `struct Page<T: NetData>`.

use syn::visit::Visit;
use syn::{
    GenericArgument, Generics, Lifetime, PathArguments, TraitBound, TypeParamBound, TypePath,
    WherePredicate,
};

use super::same;

/// Traits that are often bounds, and are known not to imply `Decode`.
const STD_TRAITS: &[&str] = &[
    "BuildHasher",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Display",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Send",
    "Sized",
    "Sync",
    "Unpin",
];

/// Whether the item has a bound that could have `Decode` as a supertrait. A derive cannot see a
/// trait's definition.
pub fn may_imply_decode(generics: &Generics) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_trait_bound(&mut self, bound: &TraitBound) {
            let name = bound.path.segments.last().map(|last| last.ident.to_string());
            self.0 |= name.is_some_and(|name| !STD_TRAITS.contains(&&*name));
        }
    }

    let mut search = Search(false);
    search.visit_generics(generics);
    search.0
}

/// The bytes that a bound lets a type be decoded from.
pub enum Source<'a> {
    /// Any bytes: `NetData` or `for<'de> Decode<'de>`.
    Any,
    /// Bytes with one of the item's lifetimes: `Decode<'a>`.
    Borrowed(&'a Lifetime),
}

impl<'a> Source<'a> {
    pub fn lifetime(self) -> Option<&'a Lifetime> {
        match self {
            Self::Any => None,
            Self::Borrowed(lifetime) => Some(lifetime),
        }
    }
}

/// What `ty` can be decoded from by the item's own bounds, if they say so.
pub fn decodes_from<'a>(generics: &'a Generics, ty: &TypePath) -> Option<Source<'a>> {
    let inline = generics.type_params().filter(|param| same(&param.ident, ty));
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let in_where_clause = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(predicate) if same(&predicate.bounded_ty, ty) => {
            Some(&predicate.bounds)
        }
        _ => None,
    });
    let mut bounds = inline.map(|param| &param.bounds).chain(in_where_clause).flatten();
    bounds.find_map(|bound| match bound {
        TypeParamBound::Trait(bound) => source(generics, bound),
        _ => None,
    })
}

fn source<'a>(generics: &Generics, bound: &'a TraitBound) -> Option<Source<'a>> {
    let last = bound.path.segments.last()?;
    match &last.arguments {
        PathArguments::None if last.ident == "NetData" => Some(Source::Any),
        // Other crates' traits named `Decode` have a type argument, or no lifetime.
        PathArguments::AngleBracketed(list) if last.ident == "Decode" && list.args.len() == 1 => {
            let GenericArgument::Lifetime(lifetime) = &list.args[0] else { return None };
            let is_own = generics.lifetimes().any(|param| param.lifetime == *lifetime);
            Some(if is_own { Source::Borrowed(lifetime) } else { Source::Any })
        }
        _ => None,
    }
}
