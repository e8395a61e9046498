//! Sees structs, tuples and short arrays alike, as records of named members.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::Planner;
use crate::schema::resolved::{Field, Len, Protocol, Removed, Type, TypeDef, TypeShape};
use crate::schema::translate::findings::PlaceId;
use crate::schema::translate::steps::Steps;

/// The longest array that can be paired with a struct or tuple.
const MAX_ARRAY_MEMBERS: usize = 16;

/// Two recursive newtypes that are out of step could otherwise be unwrapped for ever.
const MAX_INLINE_DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Record<'t> {
    /// The struct or variant. `None` for a type that can have no attributes, such as a tuple.
    pub(super) owner: Option<String>,
    pub(super) members: Vec<Member<'t>>,
    pub(super) removed: &'t [Removed],
    sized: Option<Len>,
}

pub(super) struct Member<'t> {
    pub(super) name: Cow<'t, str>,
    pub(super) ty: &'t Type,
    pub(super) field: Option<&'t Field>,
}

impl<'t> Record<'t> {
    pub(super) fn of_fields(owner: String, fields: &'t [Field], removed: &'t [Removed]) -> Self {
        let member = |field: &'t Field| Member {
            name: (&*field.name).into(),
            ty: &field.ty,
            field: Some(field),
        };
        Self {
            owner: Some(owner),
            members: fields.iter().map(member).collect(),
            removed,
            sized: None,
        }
    }

    fn of_struct(def: &'t TypeDef) -> Option<Self> {
        let TypeShape::Struct(fields) = &def.shape else { return None };
        Some(Self { sized: def.sized, ..Self::of_fields(def.name.clone(), fields, &def.removed) })
    }

    /// Members that are named by their position, or else x, y, z and w.
    fn of_parts(parts: Vec<&'t Type>, are_axes: bool) -> Self {
        let name = |index: usize| {
            if are_axes { "xyzw"[index..=index].into() } else { index.to_string().into() }
        };
        let member = |(index, ty)| Member { name: name(index), ty, field: None };
        Self { members: parts.into_iter().enumerate().map(member).collect(), ..Self::default() }
    }

    /// A vector's components have names if the type that it is paired with has names too.
    fn of(protocol: &'t Protocol, ty: &'t Type, other_has_names: bool) -> Option<Self> {
        Some(match ty {
            Type::Named(id) => Self::of_struct(&protocol[*id])?,
            Type::Unit | Type::Tuple(_) => Self::of_parts(ty.children(), false),
            Type::Array { item, count: count @ ..=MAX_ARRAY_MEMBERS } => {
                Self::of_parts(vec![item; *count], false)
            }
            Type::Vector { item, count } => Self::of_parts(vec![item; *count], other_has_names),
            Type::Quat(endian) => {
                Self::of_parts(vec![Type::quat_component(*endian); 4], other_has_names)
            }
            _ => return None,
        })
    }
}

fn struct_fields<'p>(protocol: &'p Protocol, ty: &Type) -> Option<&'p [Field]> {
    if let TypeShape::Struct(fields) = &protocol[ty.as_named()?].shape {
        Some(fields)
    } else {
        None
    }
}

/// The one field of a tuple struct.
fn newtype_field<'p>(protocol: &'p Protocol, ty: &Type) -> Option<&'p Field> {
    let [field] = struct_fields(protocol, ty)? else { return None };
    field.name.parse::<usize>().is_ok().then_some(field)
}

/// What is left of `ty` without newtypes and options, and how many options that took off.
fn core_of<'t>(protocol: &'t Protocol, mut ty: &'t Type) -> (&'t Type, usize) {
    let mut options = 0;
    for _ in 0..MAX_INLINE_DEPTH {
        ty = match (ty.unboxed(), newtype_field(protocol, ty.unboxed())) {
            (_, Some(field)) => &field.ty,
            (Type::Option(inner), _) => {
                options += 1;
                inner
            }
            _ => break,
        };
    }
    (ty.unboxed(), options)
}

/// Whether `ty` is a newtype that stands for the value in it. It does not where the other version has the
/// same newtype, perhaps inside an `Option`, or a struct that has grown out of it.
fn is_transparent(
    (protocol, ty): (&Protocol, &Type),
    (other_protocol, other): (&Protocol, &Type),
) -> bool {
    let Some((id, field)) = ty.as_named().zip(newtype_field(protocol, ty)) else { return false };
    let (core, options) = core_of(protocol, ty);
    let Some((other_id, other_fields)) = other.as_named().zip(struct_fields(other_protocol, other))
    else {
        return !matches!(other, Type::Option(_)) || core_of(other_protocol, other).1 <= options;
    };
    let shares_a_name = |it: &Field| {
        it.name == field.name || it.was.contains(&field.name) || field.was.contains(&it.name)
    };
    struct_fields(protocol, core).is_some()
        && protocol[id].name != other_protocol[other_id].name
        && !other_fields.iter().any(shares_a_name)
}

impl<'p> Planner<'p> {
    pub(super) fn structs(&mut self, from: &'p TypeDef, to: &'p TypeDef) -> Steps {
        let [from, to] = [from, to].map(|def| Record::of_struct(def).unwrap_or_default());
        self.fields(&from, &to, PlaceId::MESSAGE)
    }

    pub(super) fn has_newtype(&self, from: &Type, to: &Type) -> bool {
        let (from, to) = ((self.from, from), (self.to, to));
        is_transparent(from, to) || is_transparent(to, from)
    }

    pub(super) fn through_newtype(&mut self, from: &Type, to: &Type, place: PlaceId) -> Steps {
        let unwraps_from = is_transparent((self.from, from), (self.to, to));
        let (newtype, bare) = if unwraps_from {
            (Record::of(self.from, from, false), to)
        } else {
            (Record::of(self.to, to, false), from)
        };
        let (newtype, mut bare) =
            (newtype.unwrap_or_default(), Record::of_parts(vec![bare], false));
        bare.members[0].name.clone_from(&newtype.members[0].name);
        let records = if unwraps_from { [newtype, bare] } else { [bare, newtype] };
        self.inline(records, place).unwrap_or_else(|| self.unrelated(from, to, place))
    }

    pub(super) fn records(&mut self, from: &Type, to: &Type, place: PlaceId) -> Option<Steps> {
        let has_names = |protocol, ty| {
            struct_fields(protocol, ty).is_some_and(|fields| fields.iter().all(|it| it.name != "0"))
        };
        let written = Record::of(self.from, from, has_names(self.to, to))?;
        let read = Record::of(self.to, to, has_names(self.from, from))?;
        // An array or vector that has grown is another kind of value, and not one with a new field.
        let can_differ = matches!(
            (from, to),
            (Type::Named(_), _) | (_, Type::Named(_)) | (Type::Tuple(_), Type::Tuple(_))
        );
        if !can_differ && written.members.len() != read.members.len() {
            return None;
        }
        self.inline([written, read], place)
    }

    fn inline(&mut self, [from, to]: [Record<'_>; 2], place: PlaceId) -> Option<Steps> {
        let is_struct = usize::from(from.owner.is_some() || to.owner.is_some());
        if self.inline_depth + is_struct > MAX_INLINE_DEPTH {
            return None;
        }
        self.inline_depth += is_struct;
        let contents = self.fields(&from, &to, place);
        self.inline_depth -= is_struct;
        Some(self.sized([from.sized, to.sized], contents, place))
    }
}
