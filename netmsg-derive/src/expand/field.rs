//! The code for one field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Type;

use super::{Context, located_at};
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
    /// The trait that all its code goes through.
    pub fn as_field(&self, ty: &impl quote::ToTokens) -> TokenStream {
        let private = &self.cx.private;
        if self.field.is_prefixed() {
            quote!(<#ty as #private::PrefixedField>)
        } else {
            quote!(<#ty as #private::Field>)
        }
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

    /// The arguments that follow the reader or writer.
    fn context_arguments(&self) -> TokenStream {
        let Self { row, name, .. } = self;
        if self.field.is_prefixed() {
            let prefix = self.prefix();
            quote!(#prefix, #name)
        } else {
            quote!(__fields, #row)
        }
    }

    pub fn table_row(&self) -> TokenStream {
        let (Self { field, name, .. }, private, ty) = (self, &self.cx.private, self.field.ty);
        let layout = if field.uses_traits() && !field.is_prefixed() && !field.may_be_absent() {
            quote!(<#ty as #private::Field>::LAYOUT)
        } else {
            quote!(#private::VARIABLE)
        };
        quote!(#private::FieldInfo::new(#name, #layout))
    }

    /// Adds the size of `value`, a reference, to `__len`.
    pub fn add_len(&self, value: &TokenStream) -> TokenStream {
        let field = self.as_field(self.field.ty);
        if let Some(codec) = &self.field.attrs.with {
            quote!(let __len = __len.wrapping_add(#codec::encoded_len(#value));)
        } else if self.field.is_prefixed() {
            let prefix = self.prefix();
            quote!(let __len = #field::add_len(#value, __len, #prefix);)
        } else {
            quote!(let __len = #field::add_len(#value, __len);)
        }
    }

    /// The result of writing `value`, a reference.
    pub fn encode(&self, value: &TokenStream) -> TokenStream {
        let (krate, name) = (&self.cx.krate, &self.name);
        if let Some(codec) = &self.field.attrs.with {
            return quote!(#codec::encode(#value, __writer).map_err(|__error| #krate::EncodeError::in_field(__error, #name)));
        }
        let (field, arguments) = (self.as_field(self.field.ty), self.context_arguments());
        quote!(#field::put(#value, __writer, #arguments))
    }

    fn as_readable(&self, ty: &impl quote::ToTokens) -> TokenStream {
        let (private, de, field) = (&self.cx.private, &self.cx.bounds.de, self.as_field(ty));
        let read =
            if self.field.is_prefixed() { quote!(ReadPrefixedField) } else { quote!(ReadField) };
        let (open, same) =
            (located_at(self.field.ty, quote!(<)), located_at(self.field.ty, quote!(Same)));
        let field: TokenStream = open.into_iter().chain(field.into_iter().skip(1)).collect();
        quote!(<#field::#same as #private::#read<#de>>)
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
