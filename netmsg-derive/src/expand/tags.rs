//! An enum's tags: its discriminants, as constants of the tag's type.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::{Context, located_at, outside_impl};

pub fn name(index: usize) -> Ident {
    format_ident!("__TAG_{index}")
}

pub fn tag_type(cx: &Context) -> TokenStream {
    let (private, tag) = (&cx.private, format_ident!("{}", cx.input.tag_type().type_name()));
    quote!(#private::#tag)
}

/// The constants, and a check that each fits. That no two are equal is rustc's own check.
pub fn constants(cx: &Context) -> TokenStream {
    let (private, tag, tag_name) = (&cx.private, tag_type(cx), cx.input.tag_type().type_name());
    let is_int = |word: &Ident| word.to_string().starts_with(['u', 'i']);
    let repr = format_ident!(
        "{}",
        cx.input.reprs().find(is_int).map_or("isize".into(), |word| word.to_string())
    );
    let (mut constants, mut checks) = (TokenStream::new(), TokenStream::new());
    // Counted from the last explicit one: a chain of constants would pass the recursion limit.
    let (mut base, mut base_index) = (quote!(0), 0);
    for (index, variant) in cx.input.variants().iter().enumerate() {
        if let Some((_, value)) = &variant.item.discriminant {
            let (explicit, value) =
                (format_ident!("__BASE_{index}"), outside_impl(value.to_token_stream(), cx.input));
            constants.extend(quote!(const #explicit: #private::#repr = #value;));
            (base, base_index) = (quote!(#explicit as #private::i128), index);
        }
        if variant.is_unknown() {
            continue;
        }
        let (name, offset) = (name(index), (index - base_index) as i128);
        constants.extend(quote!(const #name: #tag = (#base + #offset) as #tag;));
        let message = format!(
            "the tag of `{}` does not fit in `{tag_name}`: choose a wider `#[msg(tag = ...)]`",
            variant.name()
        );
        let check =
            quote!(#private::check_tag(#base + #offset, #tag::MIN as _, #tag::MAX as _, #message););
        checks.extend(located_at(&variant.item.ident, check));
    }
    quote!(#constants const _: () = { #checks };)
}
