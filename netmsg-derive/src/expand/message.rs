//! What a message has beyond data: its id, its registration, and its part in a request.

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
use crate::attr::value_of;

pub fn impls(cx: &Context) -> TokenStream {
    let Context { krate, private, input, .. } = cx;
    let (attrs, name) = (&input.attrs, &input.item.ident);
    let id = &attrs.id;
    let group = attrs.group.as_ref().map(|group| quote!(const GROUP: #private::i32 = #group;));
    let exact = attrs.exact.as_ref().map(|_| quote!(const EXACT: #private::bool = true;));
    let views = input.has_views().then(|| quote!(const HAS_VIEWS: #private::bool = true;));
    let message = cx.impl_unbounded(
        quote!(#krate::Message),
        quote!(const ID: #private::i32 = #id; #group #exact #views),
    );

    let registers = input.item.generics.params.is_empty() && attrs.no_registry.is_none();
    let named = value_of(&attrs.registry).map(|names| quote!(.in_registries(&[#(#names),*])));
    let registration = registers.then(
        || quote!(#private::register! { <#name as #private::Registrable>::REGISTRATION #named }),
    );
    let request_id = request_id(cx);
    let request = value_of(&attrs.reply)
        .map(|reply| cx.impl_unbounded(quote!(#krate::Request), quote!(type Reply = #reply;)));
    quote!(#message #registration #request_id #request)
}

fn request_id(cx: &Context) -> Option<TokenStream> {
    let private = &cx.private;
    let field = cx.input.fields().find(|field| field.attrs.request_id.is_some())?;
    let (member, ty) = (&field.member, field.ty);
    let id_type = quote!(<#ty as #private::RequestIdField>);
    let value = cx.borrow(&quote!(self.#member));
    Some(cx.impl_unbounded(
        quote!(#private::HasRequestId),
        quote! {
            #[inline]
            fn request_id(&self) -> #private::u32 { #id_type::to_id(#value) }
            #[inline]
            fn set_request_id(&mut self, __id: #private::u32) { self.#member = #id_type::from_id(__id); }
        },
    ))
}
