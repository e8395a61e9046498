//! The constant table of a type's fields.

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
use super::field::FieldCode;
use crate::ast::{Body, Field, Variant};

/// The code of each list of fields, and the rows of the one table that they share.
pub fn field_table<'a>(cx: &'a Context) -> (Vec<Vec<FieldCode<'a>>>, Vec<TokenStream>) {
    let (private, mut rows) = (&cx.private, Vec::new());
    let mut add = |owner: Option<&Variant>, fields: &'a [Field<'a>]| {
        if owner.is_some_and(Variant::has_wire_fields) {
            // An empty row, so that a run of fixed-size fields stops before the next variant.
            rows.push(quote!(#private::FieldInfo::new("", #private::VARIABLE)));
        }
        let mut list = Vec::new();
        for field in fields.iter().filter(|_| !owner.is_some_and(Variant::is_unknown)) {
            let name = owner
                .map_or(field.name(), |variant| format!("{}.{}", variant.name(), field.name()));
            let code = FieldCode { cx, field, row: rows.len(), name };
            rows.extend(field.is_sent().then(|| code.table_row()));
            list.push(code);
        }
        list
    };
    let lists = match &cx.input.shape {
        Body::Struct(fields) => vec![add(None, fields)],
        Body::Enum(variants) => {
            variants.iter().map(|variant| add(Some(variant), &variant.fields)).collect()
        }
    };
    (lists, rows)
}
