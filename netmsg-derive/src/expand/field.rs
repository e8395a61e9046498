//! The code for one field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Type;

use super::Context;
use crate::ast::Field;
use crate::types;

/// A field, with its row in the type's table `__fields`.
pub struct FieldCode<'a> {
    pub cx: &'a Context<'a>,
    pub field: &'a Field<'a>,
    pub row: usize,
    /// As errors name it.
    pub name: String,
}

impl FieldCode<'_> {
    fn trait_name(&self) -> &'static str {
        if self.field.is_prefixed() { "PrefixedField" } else { "Field" }
    }

    pub fn as_sendable(&self, ty: &Type) -> TokenStream {
        self.cx.qualified_for_sending(ty, self.trait_name())
    }

    pub fn as_readable(&self, ty: &impl quote::ToTokens) -> TokenStream {
        self.cx.qualified(ty, self.trait_name())
    }

    pub fn prefix(&self) -> TokenStream {
        let (private, attrs) = (&self.cx.private, &self.field.attrs);
        let len = match &attrs.len {
            Some(len) => Some(format_ident!("{}", len.to_string().to_uppercase())),
            None => attrs.has("rest").then(|| format_ident!("Rest")),
        };
        let len =
            len.map_or(quote!(#private::None), |len| quote!(#private::Some(#private::Len::#len)));
        let max = attrs.max.as_ref().map_or(quote!(#private::usize::MAX), |max| quote!(#max));
        quote!(#private::Prefix { len: #len, max: #max })
    }

    /// The arguments that name its row.
    fn context_arguments(&self) -> TokenStream {
        let row = self.row;
        quote!(__fields, #row)
    }

    pub fn table_row(&self) -> TokenStream {
        let (Self { field, name, .. }, private) = (self, &self.cx.private);
        if field.is_prefixed() {
            let prefix = self.prefix();
            quote!(#private::FieldInfo::prefixed(#name, #prefix))
        } else if field.uses_traits() && !field.may_be_absent() {
            let sendable = self.as_sendable(field.ty);
            quote!(#private::FieldInfo::new(#name, #sendable::LAYOUT))
        } else {
            quote!(#private::FieldInfo::new(#name, #private::VARIABLE))
        }
    }

    /// Adds the size of `value`, a reference, to `__len`.
    pub fn add_len(&self, value: &TokenStream) -> TokenStream {
        if let Some(codec) = &self.field.attrs.with {
            return quote!(let __len = __len.wrapping_add(#codec::encoded_len(#value)););
        }
        let (field, arguments) = (self.as_sendable(self.field.ty), self.context_arguments());
        quote!(let __len = #field::add_len(#value, __len, #arguments);)
    }

    /// The result of writing `value`, a reference.
    pub fn encode(&self, value: &TokenStream) -> TokenStream {
        let (krate, name) = (&self.cx.krate, &self.name);
        if let Some(codec) = &self.field.attrs.with {
            return quote!(#codec::encode(#value, __writer).map_err(|__error| #krate::EncodeError::in_field(__error, #name)));
        }
        let (field, arguments) = (self.as_sendable(self.field.ty), self.context_arguments());
        quote!(#field::put(#value, __writer, #arguments))
    }

    pub fn default_value(&self) -> TokenStream {
        let (private, ty) = (&self.cx.private, self.field.ty);
        self.field
            .attrs
            .default
            .as_ref()
            .map_or(quote!(<#ty as #private::Default>::default()), |value| quote!(#value))
    }

    /// The field's value, read from `__reader`.
    pub fn decode(&self) -> TokenStream {
        if !self.field.is_sent() {
            return self.default_value();
        }
        let (krate, name, arguments) = (&self.cx.krate, &self.name, self.context_arguments());
        let read = self.cx.or_return(if let Some(codec) = &self.field.attrs.with {
            quote!(#codec::decode(__reader).map_err(|__error| #krate::DecodeError::in_field(__error, #name)))
        } else if let Some((lent, into_cow)) = self.lend(self.field.ty) {
            let readable = self.as_readable(&lent);
            quote!(#readable::get(__reader, #arguments).map(#into_cow))
        } else {
            let readable = self.as_readable(self.field.ty);
            quote!(#readable::get(__reader, #arguments))
        });
        if !self.field.may_be_absent() {
            return read;
        }
        let default = self.default_value();
        quote!(if __reader.remaining() == 0 { #default } else { #read })
    }

    /// A statement that reads the field into `place`.
    pub fn decode_into(&self, place: &TokenStream) -> TokenStream {
        if !self.field.uses_traits() || self.lend(self.field.ty).is_some() {
            let value = self.decode();
            return quote!(#place = #value;);
        }
        let (readable, arguments) = (self.as_readable(self.field.ty), self.context_arguments());
        let read =
            self.cx.or_return(quote!(#readable::get_into(&mut #place, __reader, #arguments)));
        if !self.field.may_be_absent() {
            return quote!(#read;);
        }
        let default = self.default_value();
        quote!(if __reader.remaining() == 0 { #place = #default; } else { #read; })
    }

    /// Traits cannot tell `Cow<'a, _>` from `Cow<'static, _>`, so one that can borrow is read as a
    /// reference. Gives the type to read, and the function from that to `ty`.
    fn lend(&self, ty: &Type) -> Option<(TokenStream, TokenStream)> {
        let private = &self.cx.private;
        if let Some((lifetime, target)) = types::borrowing_cow(ty) {
            return Some((quote!(&#lifetime #target), quote!(#private::Cow::Borrowed)));
        }
        if let Some(inner) = types::inside("Option", ty) {
            let (lent, convert) = self.lend(inner)?;
            return Some((
                quote!(#private::Option<#lent>),
                quote!(|__lent| #private::Option::map(__lent, #convert)),
            ));
        }
        let (lent, convert) = self.lend(types::inside("Vec", ty)?)?;
        Some((quote!(#private::Vec<#lent>), quote!(|__lent| #private::map_list(__lent, #convert))))
    }
}
