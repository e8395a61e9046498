//! An item with its attributes parsed.

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Ident, Member, Meta, Type};

use crate::attr::{Attrs, Place};
use crate::errors::Errors;

#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Data,
    Message,
    Set,
}

pub struct Input<'a> {
    pub derive: Derive,
    pub item: &'a DeriveInput,
    pub attrs: Attrs,
    pub shape: Shape<'a>,
}

pub enum Shape<'a> {
    Struct(Vec<Field<'a>>),
    Enum(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub item: &'a syn::Variant,
    pub attrs: Attrs,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    pub attrs: Attrs,
}

impl<'a> Input<'a> {
    pub fn parse(derive: Derive, item: &'a DeriveInput, errors: &mut Errors) -> Self {
        let (place, field_place) = match derive {
            Derive::Data => (Place::Data, Place::Field),
            Derive::Message => (Place::Message, Place::Field),
            Derive::Set => (Place::Set, Place::SetField),
        };
        let attrs = Attrs::parse(place, &item.attrs, errors);
        let shape = match &item.data {
            Data::Struct(data) => Shape::Struct(parse_fields(field_place, &data.fields, errors)),
            Data::Enum(data) => {
                let variants = data.variants.iter().map(|item| Variant {
                    item,
                    attrs: Attrs::parse(Place::Variant, &item.attrs, errors),
                    fields: parse_fields(field_place, &item.fields, errors),
                });
                Shape::Enum(variants.collect())
            }
            Data::Union(data) => {
                errors.at(
                    data.union_token,
                    "a union cannot be sent, since nothing says which field it holds: use an enum",
                );
                Shape::Struct(Vec::new())
            }
        };
        Self { derive, item, attrs, shape }
    }

    /// The fields of a struct, or those of each variant.
    pub fn field_lists(&self) -> Vec<&[Field<'a>]> {
        match &self.shape {
            Shape::Struct(fields) => vec![fields],
            Shape::Enum(variants) => variants.iter().map(|variant| &variant.fields[..]).collect(),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.field_lists().into_iter().flatten()
    }

    pub fn variants(&self) -> &[Variant<'a>] {
        match &self.shape {
            Shape::Struct(_) => &[],
            Shape::Enum(variants) => variants,
        }
    }

    pub fn unknown_variant(&self) -> Option<&Variant<'a>> {
        self.variants().iter().find(|variant| variant.is_unknown())
    }

    /// Whether it needs the end of a frame, and so cannot be a field.
    pub fn leans_on_frame_end(&self) -> bool {
        let sized = self.attrs.has("sized");
        let leans = |field: &Field| field.attrs.has("rest") || (field.may_be_absent() && !sized);
        self.derive == Derive::Message && (self.attrs.has("exact") || self.fields().any(leans))
    }

    pub fn tag_type(&self) -> String {
        self.attrs.tag.as_ref().map_or("i32".into(), Ident::to_string)
    }

    /// The words of its `#[repr(...)]`.
    pub fn reprs(&self) -> impl Iterator<Item = Ident> {
        let lists = self.item.attrs.iter().filter_map(|attribute| match &attribute.meta {
            Meta::List(list) if list.path.is_ident("repr") => Some(list.tokens.clone()),
            _ => None,
        });
        lists.flatten().filter_map(|token| match token {
            TokenTree::Ident(word) => Some(word),
            TokenTree::Group(group) => syn::parse2(group.stream()).ok(),
            _ => None,
        })
    }

    pub fn schema_name(&self) -> String {
        schema_name(&self.attrs, self.item.ident.unraw().to_string())
    }
}

fn parse_fields<'a>(place: Place, fields: &'a syn::Fields, errors: &mut Errors) -> Vec<Field<'a>> {
    let parse = |(field, member): (&'a syn::Field, _)| Field {
        member,
        ty: &field.ty,
        attrs: Attrs::parse(place, &field.attrs, errors),
    };
    fields.iter().zip(fields.members()).map(parse).collect()
}

fn schema_name(attrs: &Attrs, rust_name: String) -> String {
    attrs.rename.as_ref().map_or(rust_name, syn::LitStr::value)
}

impl Variant<'_> {
    pub fn is_unknown(&self) -> bool {
        self.attrs.has("unknown")
    }

    /// Whether any bytes follow its tag.
    pub fn has_wire_fields(&self) -> bool {
        !self.is_unknown() && self.fields.iter().any(Field::is_sent)
    }

    pub fn name(&self) -> String {
        self.item.ident.unraw().to_string()
    }

    pub fn schema_name(&self) -> String {
        schema_name(&self.attrs, self.name())
    }
}

impl Field<'_> {
    pub fn is_sent(&self) -> bool {
        !self.attrs.has("skip")
    }

    pub fn may_be_absent(&self) -> bool {
        self.is_sent() && self.attrs.has("default")
    }

    /// Whether its own type's traits give its bytes.
    pub fn uses_traits(&self) -> bool {
        self.is_sent() && self.attrs.with.is_none()
    }

    pub fn is_prefixed(&self) -> bool {
        ["len", "max", "rest"].iter().any(|key| self.attrs.has(key))
    }

    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        }
    }

    pub fn schema_name(&self) -> String {
        schema_name(&self.attrs, self.name())
    }
}
