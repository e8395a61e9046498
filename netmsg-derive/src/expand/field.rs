//! The code for one field.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Type;

use super::Context;
use crate::ast::Field;
use crate::attr::value_of;
use crate::types;

/// A field, with its row in the type's table `__fields`.
pub struct FieldCode<'a> {
    pub cx: &'a Context<'a>,
    pub field: &'a Field<'a>,
    pub row: usize,
    /// The field's name, as errors show it.
    pub name: String,
}

impl FieldCode<'_> {
    fn trait_name(&self) -> &'static str {
        if self.field.is_prefixed() { "PrefixedField" } else { "Field" }
    }

    pub fn as_sendable(&self, ty: &Type) -> TokenStream {
        self.cx.qualified_for_sending(ty, self.trait_name(), self.style())
    }

    pub fn as_readable(&self, ty: &impl quote::ToTokens) -> TokenStream {
        self.cx.qualified(ty, self.trait_name(), self.style())
    }

    /// `<Type as Via<Sent, _>>`, for a field with `via`.
    fn as_via(&self) -> Option<TokenStream> {
        let (private, ty, sent) =
            (&self.cx.private, self.field.ty, value_of(&self.field.attrs.via)?);
        Some(quote!(<#ty as #private::via::Via<#sent, _>>))
    }

    pub fn prefix(&self) -> TokenStream {
        let (private, attrs) = (&self.cx.private, &self.field.attrs);
        let len = match &attrs.len {
            Some(len) => Some(len.value.variant()),
            None => attrs.rest.as_ref().map(|_| format_ident!("Rest")),
        };
        let len =
            len.map_or(quote!(#private::None), |len| quote!(#private::Some(#private::Len::#len)));
        let max = value_of(&attrs.max).map_or(quote!(#private::usize::MAX), |max| quote!(#max));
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
            let sendable = self.as_sendable(field.sent_type());
            quote!(#private::FieldInfo::new(#name, #sendable::EXTENT))
        } else {
            quote!(#private::FieldInfo::new(#name, #private::VARIABLE))
        }
    }

    /// Adds the size of `value`, a reference, to `__len`.
    pub fn add_len(&self, value: &TokenStream) -> TokenStream {
        if let Some(codec) = value_of(&self.field.attrs.with) {
            return quote!(let __len = __len.wrapping_add(#codec::encoded_len(#value)););
        }
        let (field, arguments) =
            (self.as_sendable(self.field.sent_type()), self.context_arguments());
        let Some(via) = self.as_via() else {
            return quote!(let __len = #field::add_len(#value, __len, #arguments););
        };
        // A fixed size needs no conversion.
        let private = &self.cx.private;
        quote!(let __len = match #field::EXTENT.0 {
            #private::Some(__fixed) => __len.wrapping_add(__fixed),
            #private::None => #field::add_len(&#via::to_sent(#value), __len, #arguments),
        };)
    }

    /// The result of writing `value`, a reference.
    pub fn encode(&self, value: &TokenStream) -> TokenStream {
        let (krate, name) = (&self.cx.krate, &self.name);
        if let Some(codec) = value_of(&self.field.attrs.with) {
            return quote!(#codec::encode(#value, __writer).map_err(|__error| #krate::EncodeError::in_field(__error, #name)));
        }
        let (field, arguments) =
            (self.as_sendable(self.field.sent_type()), self.context_arguments());
        let sent = self.as_via().map_or(value.clone(), |via| quote!(&#via::to_sent(#value)));
        quote!(#field::put(#sent, __writer, #arguments))
    }

    pub fn default_value(&self) -> TokenStream {
        let (private, ty) = (&self.cx.private, self.field.ty);
        self.field
            .default_expr()
            .map_or(quote!(<#ty as #private::Default>::default()), |value| quote!(#value))
    }

    /// The field's value, read from `__reader`.
    pub fn decode(&self) -> TokenStream {
        if !self.field.is_sent() {
            return self.default_value();
        }
        let (krate, name, arguments) = (&self.cx.krate, &self.name, self.context_arguments());
        let read = self.cx.or_return(if let Some(codec) = value_of(&self.field.attrs.with) {
            quote!(#codec::decode(__reader).map_err(|__error| #krate::DecodeError::in_field(__error, #name)))
        } else if let Some((borrowed, into_cow)) = self.borrowed(self.field.sent_type()) {
            let readable = self.as_readable(&borrowed);
            quote!(#readable::get(__reader, #arguments).map(#into_cow))
        } else {
            let readable = self.as_readable(self.field.sent_type());
            quote!(#readable::get(__reader, #arguments))
        });
        let read = self.converted(read);
        if !self.field.may_be_absent() {
            return read;
        }
        let default = self.default_value();
        quote!(if __reader.remaining() == 0 { #default } else { #read })
    }

    /// The field's value, given an expression that reads its `sent_type`.
    fn converted(&self, read: TokenStream) -> TokenStream {
        let Some(via) = self.as_via() else { return read };
        let (private, ty, name) = (&self.cx.private, self.field.ty, &self.name);
        quote!({
            let __start = __reader.position();
            match #via::from_sent(#read) {
                #private::Ok(__value) => __value,
                #private::Err(__error) => return #private::Err(
                    #private::via::refused::<#ty>(__start, #name, #private::via::Failure(__error).reason())
                ),
            }
        })
    }

    /// A statement that reads the field into `place`.
    pub fn decode_into(&self, place: &TokenStream) -> TokenStream {
        if !self.field.uses_traits()
            || self.field.attrs.via.is_some()
            || self.borrowed(self.field.ty).is_some()
        {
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
    /// reference. Returns the type to read, and the function from that to `ty`.
    fn borrowed(&self, ty: &Type) -> Option<(TokenStream, TokenStream)> {
        let private = &self.cx.private;
        if let Some((lifetime, target)) = types::borrowing_cow(ty) {
            let is_transcoded = self.is_utf16() && types::bare_name(target).is_some();
            return (!is_transcoded)
                .then(|| (quote!(&#lifetime #target), quote!(#private::Cow::Borrowed)));
        }
        if let Some(inner) = types::inside("Option", ty) {
            let (borrowed, convert) = self.borrowed(inner)?;
            return Some((
                quote!(#private::Option<#borrowed>),
                quote!(|__borrowed| #private::Option::map(__borrowed, #convert)),
            ));
        }
        let (borrowed, convert) = self.borrowed(types::inside("Vec", ty)?)?;
        Some((
            quote!(#private::Vec<#borrowed>),
            quote!(|__borrowed| #private::map_list(__borrowed, #convert)),
        ))
    }
}
