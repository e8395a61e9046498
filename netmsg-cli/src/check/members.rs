//! Structs, tuples, arrays and vectors, seen alike: as values one after another.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use netmsg::schema::model::{Field, SchemaFile, Shape, Type};

/// How many groups and values a list is opened into, to see if it has merely been regrouped.
const MAX_OPENED: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Member<'s> {
    /// Empty for an item of a tuple or array.
    pub(super) name: &'s str,
    pub(super) ty: &'s Type,
    pub(super) default: Option<&'s [u8]>,
}

impl<'s> Member<'s> {
    pub(super) fn unnamed(ty: &'s Type) -> Self {
        Self { name: "", ty, default: None }
    }

    pub(super) fn all(fields: &'s [Field]) -> Vec<Self> {
        let member = |field: &'s Field| Self {
            name: &field.name,
            ty: &field.ty,
            default: field.default.as_deref(),
        };
        fields.iter().map(member).collect()
    }
}

pub(super) fn unboxed(mut ty: &Type) -> &Type {
    while let Type::Box(inner) = ty {
        ty = inner;
    }
    ty
}

/// The members of a type that has no bytes of its own.
pub(super) fn open<'s>(schema: &'s SchemaFile, ty: &'s Type) -> Option<Vec<Member<'s>>> {
    let axes = |count| {
        let axis = |name| Member { name, ..Member::unnamed(&Type::F32) };
        ["x", "y", "z", "w"].into_iter().take(count).map(axis).collect()
    };
    Some(match unboxed(ty) {
        Type::Unit => Vec::new(),
        Type::Vec2 => axes(2),
        Type::Vec3 => axes(3),
        Type::Vec4 | Type::Quat => axes(4),
        Type::Tuple(items) => items.iter().map(Member::unnamed).collect(),
        Type::Array { item, count: count @ ..MAX_OPENED } => vec![Member::unnamed(item); *count],
        Type::Named(name) => match &schema.types[name] {
            def if def.sized => return None,
            def => match &def.shape {
                Shape::Struct(fields) => Member::all(fields),
                Shape::Enum(_) => return None,
            },
        },
        _ => return None,
    })
}

/// What tells one name from another: `playerID` and `player_id` are one field. A tuple's are none.
pub(super) fn name_key(name: &str) -> Option<String> {
    let is_index = name.chars().all(|c| c.is_ascii_digit());
    (!is_index).then(|| name.replace('_', "").to_lowercase())
}

/// Members in a row, and the places that each name, of a member or a group of them, stands for.
#[derive(Default)]
pub(super) struct Row<'s> {
    pub(super) members: Vec<Member<'s>>,
    places: HashMap<String, HashSet<usize>>,
    /// The work that it took.
    pub(super) cost: usize,
}

impl<'s> Row<'s> {
    pub(super) fn plain(members: &[Member<'s>]) -> Self {
        let mut row = Self::default();
        for member in members {
            row.mark(member.name, row.members.len());
            row.members.push(*member);
        }
        row
    }

    /// With every group opened. `None` if that is too much, as for a type that contains itself.
    pub(super) fn flat(schema: &'s SchemaFile, members: &[Member<'s>]) -> Option<Self> {
        let mut row = Self::default();
        let mut pending: Vec<_> = members.iter().rev().copied().collect();
        while let Some(member) = pending.pop() {
            row.mark(member.name, row.members.len());
            match open(schema, member.ty).filter(|_| member.default.is_none()) {
                Some(inner) => {
                    pending.extend(inner.into_iter().rev().map(|inner| {
                        match name_key(inner.name) {
                            Some(_) => inner,
                            None => Member { name: member.name, ..inner },
                        }
                    }))
                }
                None => row.members.push(member),
            }
            if row.cost + pending.len() > MAX_OPENED + members.len() {
                return None;
            }
        }
        Some(row)
    }

    fn mark(&mut self, name: &str, place: usize) {
        self.cost += 1;
        if let Some(key) = name_key(name) {
            self.places.entry(key).or_default().insert(place);
        }
    }

    /// Whether both rows have a name, and nowhere in the same place.
    pub(super) fn has_moved_in(&self, other: &Self) -> bool {
        let moved = |(name, places): (&String, &HashSet<usize>)| {
            other.places.get(name).is_some_and(|others| places.is_disjoint(others))
        };
        self.places.iter().any(moved)
    }

    /// The first place of a member's name.
    pub(super) fn find(&self, member: &Member<'_>) -> Option<usize> {
        self.places.get(&name_key(member.name)?)?.iter().min().copied()
    }
}

/// Whether two lists look alike without looking inside, but for `default` fields at the end of one.
pub(super) fn line_up(schemas: [&SchemaFile; 2], old: &[Member<'_>], new: &[Member<'_>]) -> bool {
    let shared = old.len().min(new.len());
    let mut extra = old[shared..].iter().chain(&new[shared..]);
    let outline = |schema: &SchemaFile, ty| match unboxed(ty) {
        Type::Named(name) => match &schema.types[name].shape {
            Shape::Struct(fields) if !schema.types[name].sized => {
                (discriminant(unboxed(ty)), fields.len())
            }
            Shape::Enum(def) => (discriminant(&def.tag.as_type()), 0),
            Shape::Struct(_) => (discriminant(unboxed(ty)), usize::MAX),
        },
        Type::Map { .. } | Type::List { .. } => (discriminant(&Type::Unit), usize::MAX),
        Type::Array { count, .. } => (discriminant(unboxed(ty)), *count),
        Type::Tuple(items) => (discriminant(unboxed(ty)), items.len()),
        other => (discriminant(other), 0),
    };
    extra.all(|member| member.default.is_some())
        && old
            .iter()
            .zip(new)
            .all(|(old, new)| outline(schemas[0], old.ty) == outline(schemas[1], new.ty))
}
