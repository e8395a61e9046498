//! Inspects the syntax of types, which is all that a derive can see of them.

use syn::{GenericArgument, Ident, Lifetime, PathArguments, PathSegment, Type};

const CONTAINERS: &[&str] = &[
    "Option", "Box", "Arc", "Rc", "Cow", "Vec", "VecDeque", "HashMap", "BTreeMap", "HashSet",
    "BTreeSet", "ArrayVec",
];

/// Strips parentheses, and the invisible group around a `macro_rules!` argument.
pub fn ungroup(mut ty: &Type) -> &Type {
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            _ => return ty,
        };
    }
}

pub fn bare_name(ty: &Type) -> Option<&Ident> {
    match ungroup(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

pub fn owns_heap(ty: &Type) -> bool {
    let is_owner = |ty: &Type| {
        last_segment(ty).is_some_and(|segment| {
            segment.ident == "String"
                || (segment.ident != "Option"
                    && CONTAINERS.iter().any(|name| segment.ident == name))
        })
    };
    find_held(ty, &is_owner).is_some()
}

pub fn last_segment(ty: &Type) -> Option<&PathSegment> {
    match ungroup(ty) {
        Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        _ => None,
    }
}

fn arguments(segment: &PathSegment) -> impl Iterator<Item = &GenericArgument> {
    match &segment.arguments {
        PathArguments::AngleBracketed(list) => Some(&list.args),
        _ => None,
    }
    .into_iter()
    .flatten()
}

pub fn type_arguments(segment: &PathSegment) -> impl Iterator<Item = &Type> {
    arguments(segment).filter_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// The `T` of `Name<T>`.
pub fn inside<'a>(name: &str, ty: &'a Type) -> Option<&'a Type> {
    type_arguments(last_segment(ty).filter(|segment| segment.ident == name)?).next()
}

/// The lifetime and target of a `Cow` of `str` or `[u8]` that is not `'static`.
pub fn borrowing_cow(ty: &Type) -> Option<(&Lifetime, &Type)> {
    let target = inside("Cow", ty)?;
    let is_named = |ty, name| bare_name(ty).is_some_and(|ident| ident == name);
    let can_borrow = match ungroup(target) {
        Type::Slice(slice) => is_named(&*slice.elem, "u8"),
        other => is_named(other, "str"),
    };
    match arguments(last_segment(ty)?).next()? {
        GenericArgument::Lifetime(lifetime) if can_borrow && lifetime.ident != "static" => {
            Some((lifetime, target))
        }
        _ => None,
    }
}

/// The types directly inside `ty`, if it is one of std's containers.
pub fn held_by(ty: &Type) -> Option<Vec<&Type>> {
    Some(match ungroup(ty) {
        Type::Array(array) => vec![&array.elem],
        Type::Slice(slice) => vec![&slice.elem],
        Type::Reference(reference) => vec![&reference.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        _ => {
            let segment = last_segment(ty)
                .filter(|segment| CONTAINERS.iter().any(|name| segment.ident == name))?;
            type_arguments(segment).collect()
        }
    })
}

/// The first of `ty` and the types that std's containers hold in it, for which `test` holds.
pub fn find_held<'a>(ty: &'a Type, test: &dyn Fn(&Type) -> bool) -> Option<&'a Type> {
    let ty = ungroup(ty);
    if test(ty) {
        return Some(ty);
    }
    held_by(ty)?.into_iter().find_map(|ty| find_held(ty, test))
}
