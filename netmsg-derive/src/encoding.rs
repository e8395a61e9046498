//! The encoding of a field: its own keys, and the defaults of its type.

use proc_macro2::TokenStream;
use quote::quote;

use crate::ast::{Field, Input};
use crate::attr::{EncodingKeys, Keyed, Len, value_of};

pub struct Encoding {
    pub big_endian: bool,
    pub utf16: bool,
    varint: bool,
    string_len: Option<Len>,
    list_len: Option<Len>,
    smallest_three: bool,
    /// The field's index, by which its type's `Scaled` impl is found.
    quantize: Option<usize>,
}

impl Encoding {
    pub fn of(input: &Input, field: &Field) -> Self {
        // The type's defaults do not reach into a `with` codec.
        let defaults = field.uses_traits().then_some(&input.attrs.encoding);
        let sources: Vec<_> = [&field.attrs.encoding].into_iter().chain(defaults).collect();
        Self {
            big_endian: first(&sources, |keys| &keys.big_endian) == Some(true),
            utf16: first(&sources, |keys| &keys.utf16) == Some(true),
            varint: first(&sources, |keys| &keys.varint) == Some(true),
            string_len: first(&sources, |keys| &keys.string_len),
            list_len: first(&sources, |keys| &keys.list_len),
            smallest_three: field.attrs.smallest_three.is_some(),
            quantize: field.attrs.quantize.as_ref().map(|_| field.index),
        }
    }

    /// The runtime's style type, or `None` for `Usual`. `owner` is the type that has the field.
    pub fn style(&self, private: &TokenStream, owner: &dyn quote::ToTokens) -> Option<TokenStream> {
        let layer = |is_on: bool, module| is_on.then(|| (quote!(#module::With), quote!()));
        let count = |len: Option<Len>, name| {
            let len = len?.variant();
            Some((quote!(counts::#name), quote!(, #private::counts::#len)))
        };
        let layers = [
            layer(self.big_endian, quote!(big_endian)),
            layer(self.varint, quote!(varint)),
            layer(self.utf16, quote!(utf16)),
            count(self.string_len, quote!(WithStringLen)),
            count(self.list_len, quote!(WithListLen)),
            layer(self.smallest_three, quote!(smallest_three)),
            self.quantize.map(|index| (quote!(quantize::With), quote!(, #owner, #index))),
        ];
        layers.into_iter().flatten().fold(None, |inner, (layer, arguments)| {
            let inner = inner.unwrap_or_else(|| quote!(#private::Usual));
            Some(quote!(#private::#layer<#inner #arguments>))
        })
    }
}

/// The value of a key in the first of `sources` that has it.
fn first<T: Copy>(
    sources: &[&EncodingKeys],
    pick: fn(&EncodingKeys) -> &Option<Keyed<T>>,
) -> Option<T> {
    sources.iter().find_map(|keys| value_of(pick(keys))).copied()
}
