//! An item with its attributes parsed.

use std::ops::RangeFrom;

use proc_macro2::TokenTree;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Ident, Member, Meta, Type};

use crate::attr::{Attrs, Int, Place, value_of};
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
    pub shape: Body<'a>,
}

pub enum Body<'a> {
    Struct(Vec<Field<'a>>),
    Enum(Vec<Variant<'a>>),
}

pub struct Variant<'a> {
    pub item: &'a syn::Variant,
    pub attrs: Attrs,
    pub fields: Vec<Field<'a>>,
}

pub struct Field<'a> {
    /// Its number among all the fields of the type, those of other variants included.
    pub index: usize,
    pub member: Member,
    pub ty: &'a Type,
    pub attrs: Attrs,
}

impl<'a> Input<'a> {
    pub fn parse(derive: Derive, item: &'a DeriveInput, errors: &mut Errors) -> Self {
        let (place, variant_place, field_place) = match derive {
            Derive::Data => (Place::Data, Place::Variant, Place::Field),
            Derive::Message => (Place::Message, Place::Variant, Place::Field),
            Derive::Set => (Place::Set, Place::SetVariant, Place::SetField),
        };
        let attrs = Attrs::parse(place, &item.attrs, errors);
        let mut indexes = 0..;
        let shape = match &item.data {
            Data::Struct(data) => {
                Body::Struct(parse_fields(field_place, &data.fields, &mut indexes, errors))
            }
            Data::Enum(data) => {
                let variants = data.variants.iter().map(|item| Variant {
                    item,
                    attrs: Attrs::parse(variant_place, &item.attrs, errors),
                    fields: parse_fields(field_place, &item.fields, &mut indexes, errors),
                });
                Body::Enum(variants.collect())
            }
            Data::Union(data) => {
                errors.at(
                    data.union_token,
                    "a union cannot be sent, since nothing says which field it holds: use an enum",
                );
                Body::Struct(Vec::new())
            }
        };
        Self { derive, item, attrs, shape }
    }

    /// The fields of a struct, or those of each variant.
    pub fn field_lists(&self) -> Vec<&[Field<'a>]> {
        match &self.shape {
            Body::Struct(fields) => vec![fields],
            Body::Enum(variants) => variants.iter().map(|variant| &variant.fields[..]).collect(),
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.field_lists().into_iter().flatten()
    }

    pub fn variants(&self) -> &[Variant<'a>] {
        match &self.shape {
            Body::Struct(_) => &[],
            Body::Enum(variants) => variants,
        }
    }

    pub fn unknown_variant(&self) -> Option<&Variant<'a>> {
        self.variants().iter().find(|variant| variant.is_unknown())
    }

    /// Whether it cannot be a field: it needs the end of a frame, or its parent would show all its views.
    pub fn is_body_only(&self) -> bool {
        let sized = self.attrs.sized.is_some();
        let needs_end =
            |field: &Field| field.attrs.rest.is_some() || (field.may_be_absent() && !sized);
        self.derive == Derive::Message
            && (self.attrs.exact.is_some() || self.fields().any(needs_end) || self.has_views())
    }

    pub fn has_views(&self) -> bool {
        self.fields().any(|field| field.attrs.view.is_some())
    }

    pub fn tag_type(&self) -> Int {
        value_of(&self.attrs.tag).copied().unwrap_or(Int::I32)
    }

    pub fn has_type_or_const_parameters(&self) -> bool {
        let generics = &self.item.generics;
        generics.params.len() > generics.lifetimes().count()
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

    pub fn is_packed(&self) -> bool {
        self.reprs().any(|word| word == "packed")
    }

    pub fn schema_name(&self) -> String {
        schema_name(&self.attrs, self.item.ident.unraw().to_string())
    }
}

fn parse_fields<'a>(
    place: Place,
    fields: &'a syn::Fields,
    indexes: &mut RangeFrom<usize>,
    errors: &mut Errors,
) -> Vec<Field<'a>> {
    let parse = |((field, member), index): ((&'a syn::Field, _), _)| Field {
        index,
        member,
        ty: &field.ty,
        attrs: Attrs::parse(place, &field.attrs, errors),
    };
    fields.iter().zip(fields.members()).zip(indexes).map(parse).collect()
}

fn schema_name(attrs: &Attrs, rust_name: String) -> String {
    attrs.rename.as_ref().map_or(rust_name, syn::LitStr::value)
}

impl Variant<'_> {
    pub fn is_unknown(&self) -> bool {
        self.attrs.unknown.is_some()
    }

    /// The type of the field in which an `unknown` variant keeps the bytes after its tag.
    pub fn kept_bytes(&self) -> Option<&Type> {
        self.fields.get(1).filter(|_| self.is_unknown()).map(|field| field.ty)
    }

    /// Whether it is a declared variant with bytes after its tag.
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
        self.attrs.skip.is_none()
    }

    pub fn may_be_absent(&self) -> bool {
        self.is_sent() && self.attrs.default.is_some()
    }

    /// The type on the wire: that of `via`, or the field's own.
    pub fn sent_type(&self) -> &Type {
        value_of(&self.attrs.via).unwrap_or(self.ty)
    }

    /// The expression of `default = ...`.
    pub fn default_expr(&self) -> Option<&syn::Expr> {
        value_of(&self.attrs.default)?.as_ref()
    }

    /// Whether the field is encoded by the `Encode` and `Decode` of its `sent_type`.
    pub fn uses_traits(&self) -> bool {
        self.is_sent() && self.attrs.with.is_none()
    }

    pub fn is_prefixed(&self) -> bool {
        self.attrs.len.is_some() || self.attrs.max.is_some() || self.attrs.rest.is_some()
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
