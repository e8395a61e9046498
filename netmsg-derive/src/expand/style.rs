//! A field's encoding keys as a style type, and the checks that they can apply to it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;

use super::field::FieldCode;
use super::{Context, located_at, outside_impl};
use crate::attr::{Len, Quantize, key_if_on, key_of, value_of};
use crate::encoding::Encoding;

impl FieldCode<'_> {
    pub(super) fn encoding(&self) -> Encoding {
        Encoding::of(self.cx.input, self.field)
    }

    pub fn is_big_endian(&self) -> bool {
        self.encoding().big_endian
    }

    pub fn is_utf16(&self) -> bool {
        self.encoding().utf16
    }

    /// The field's style, or `None` for `Usual`.
    pub fn style(&self) -> Option<TokenStream> {
        self.encoding().style(&self.cx.private, &quote!(Self))
    }

    /// `Scaled` for a quantized field, which its style refers to.
    fn scale_impl(&self) -> Option<TokenStream> {
        let Quantize { min, max, steps } = value_of(&self.field.attrs.quantize)?;
        let (private, index) = (&self.cx.private, self.field.index);
        Some(self.cx.impl_unbounded(
            quote!(#private::quantize::Scaled<#index>),
            quote! {
                const SCALE: #private::Result<#private::quantize::Scale, &'static #private::str> =
                    #private::quantize::Scale::from_range(
                        (#min) as #private::f64, (#max) as #private::f64, (#steps) as #private::f64,
                    );
            },
        ))
    }

    /// Calls that fail the build, at a key, if it cannot apply to the field.
    fn checks(&self) -> Vec<TokenStream> {
        let (private, attrs, keys) =
            (&self.cx.private, &self.field.attrs, &self.field.attrs.encoding);
        let index = self.field.index;
        let call = |at: &dyn quote::ToTokens, function: TokenStream, more: TokenStream| {
            let sendable = self.as_sendable(self.field.sent_type());
            located_at(at, quote!(#private::#function(#sendable::CONTENTS #more)))
        };
        let plus_one = attrs.len.as_ref().filter(|len| len.value == Len::U16PlusOne);
        let own_checks: [(Option<&Ident>, _, _); 7] = [
            (key_if_on(&keys.big_endian), "big_endian", "check"),
            (key_if_on(&keys.varint), "varint", "check"),
            (key_if_on(&keys.utf16), "utf16", "check"),
            (key_of(&keys.string_len), "counts", "check_string_len"),
            (key_of(&keys.list_len), "counts", "check_list_len"),
            (plus_one.map(|len| &len.key), "counts", "check_plus_one"),
            (attrs.smallest_three.as_ref(), "smallest_three", "check"),
        ];
        let mut checks = Vec::new();
        for (key, module, function) in own_checks {
            let (module, function) = (format_ident!("{module}"), format_ident!("{function}"));
            checks.extend(key.map(|key| call(key, quote!(#module::#function), quote!())));
        }
        if let Some(key) = key_of(&attrs.quantize) {
            let scale = quote!(, <Self as #private::quantize::Scaled<#index>>::SCALE);
            checks.push(call(key, quote!(quantize::check), scale));
        }
        if self.is_utf16() && keys.utf16.is_none() {
            checks.push(call(self.field.sent_type(), quote!(utf16::check_default), quote!()));
        }
        checks
    }
}

/// What the styles of a type's fields need.
pub struct StyleSupport {
    pub items: TokenStream,
    /// The checks of a generic type, as statements for its table of fields. They run when the
    /// type is used, since only then are its parameters known.
    pub deferred_checks: TokenStream,
}

pub fn support(cx: &Context, lists: &[Vec<FieldCode>]) -> StyleSupport {
    let fields = || lists.iter().flatten();
    let scales = fields().filter_map(FieldCode::scale_impl);
    let checks = fields().flat_map(FieldCode::checks);
    if cx.input.has_type_or_const_parameters() {
        return StyleSupport { items: scales.collect(), deferred_checks: quote!(#(#checks;)*) };
    }
    let checks = checks.map(|check| outside_impl(check, cx.input));
    StyleSupport {
        items: quote!(#(#scales)* #(const _: () = #checks;)*),
        deferred_checks: quote!(),
    }
}
