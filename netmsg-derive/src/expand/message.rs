//! What a message has beyond data: its id, and its registration.

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;

pub fn impls(cx: &Context) -> TokenStream {
    let Context { krate, private, input, .. } = cx;
    let (attrs, name) = (&input.attrs, &input.item.ident);
    let (id, tables) = (&attrs.id, &attrs.tables);
    let group = attrs.group.as_ref().map(|group| quote!(const GROUP: #private::i32 = #group;));
    let exact = attrs.has("exact").then(|| quote!(const EXACT: #private::bool = true;));
    let message = cx
        .impl_plain(quote!(#krate::Message), quote!(const ID: #private::i32 = #id; #group #exact));

    let registers = input.item.generics.params.is_empty() && !attrs.has("no_registry");
    let in_tables = (!tables.is_empty()).then(|| quote!(.in_tables(&[#(#tables),*])));
    let registration = registers.then(|| {
        quote! {
            #private::register! { <#name as #private::Registrable>::REGISTRATION #in_tables }
        }
    });
    quote!(#message #registration)
}
