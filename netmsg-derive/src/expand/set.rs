//! `#[derive(MessageSet)]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Ident, Type};

use super::{Context, describe, history, located_at};
use crate::ast::Variant;
use crate::types;

/// The number of hash table slots per message in a set. It is high so that a look-up seldom needs a
/// second probe, which would be a mispredicted branch.
const SLOTS_PER_MESSAGE: usize = 16;

/// The most messages for which a set compares keys one by one, without the hash table.
const FEW_MESSAGES: usize = 8;

/// A variant that holds a message.
struct Member<'a> {
    variant: &'a Ident,
    message: &'a Type,
    /// The `Box<M>`, where it holds one.
    boxed: Option<&'a Type>,
}

impl<'a> Member<'a> {
    fn new(variant: &'a Variant) -> Option<Self> {
        let held = variant.fields.first().filter(|_| !variant.is_unknown())?.ty;
        let inner = types::inside("Box", held);
        Some(Self {
            variant: &variant.item.ident,
            message: inner.unwrap_or(held),
            boxed: inner.map(|_| held),
        })
    }

    /// A function from the message to the set.
    fn wrap(&self, Context { private, .. }: &Context) -> TokenStream {
        let variant = self.variant;
        match self.boxed {
            Some(_) => quote!((|__message| Self::#variant(#private::Box::new(__message)))),
            None => quote!(Self::#variant),
        }
    }
}

pub fn impls(cx: &Context) -> TokenStream {
    let members: Vec<_> = cx.input.variants().iter().filter_map(Member::new).collect();
    let unknown = cx.input.unknown_variant().map(|variant| &variant.item.ident);
    [
        key_table(cx, &members),
        encoding(cx, &members, unknown),
        decoding(cx, &members, unknown),
        conversions(cx),
    ]
    .into_iter()
    .collect()
}

fn key_table(cx: &Context, members: &[Member]) -> TokenStream {
    let Context { private, input, .. } = cx;
    let (count, slots) = (members.len(), (members.len() * SLOTS_PER_MESSAGE).next_power_of_two());
    let keys =
        members.iter().map(|member| cx.qualified_for_sending(member.message, "Member", None));
    let names =
        members.iter().map(|member| member.message.to_token_stream().to_string().replace(' ', ""));
    let has_retired = !input.attrs.retired.is_empty();
    let retired =
        has_retired.then(|| history::retired(cx)).map(|list| quote!(let __retired: &[_] = #list;));
    let checks = members.iter().enumerate().map(|(index, member)| {
        let retired =
            has_retired.then(|| quote!(__table.refuse_retired(#index, __names, __retired);));
        located_at(member.message, quote!(__table.refuse_clash(#index, __names); #retired))
    });
    let table = cx.impl_inherent(quote! {
        const __NETMSG_KEYS: &'static #private::KeyTable<#count, #slots> = &{
            let __table = #private::KeyTable::new([#(#keys::KEY),*]);
            let __names: &[&#private::str] = &[#(#names),*];
            #retired
            #(#checks)*
            __table
        };
    });
    // An associated constant is evaluated only where it is used, so a generic set is not checked
    // until then.
    let name = &input.item.ident;
    let check_now = (!input.has_type_or_const_parameters())
        .then(|| quote!(const _: () = { let _ = #name::__NETMSG_KEYS; };));
    quote!(#table #check_now)
}

fn encoding(cx: &Context, members: &[Member], unknown: Option<&Ident>) -> TokenStream {
    let Context { krate, private, .. } = cx;
    let variants: Vec<_> = members.iter().map(|member| member.variant).collect();
    let messages: Vec<_> = members
        .iter()
        .map(|member| cx.qualified_for_sending(member.message, "Member", None))
        .collect();
    let (unknown, encoded) = (unknown.as_slice(), cx.encode_result());
    let body = cx.impl_encoding(quote!(#krate::EncodeBody), quote! {
        #[inline]
        fn body_len(&self) -> #private::usize {
            match *self {
                #(Self::#variants(ref __message) => #messages::member_len(__message),)*
                #(Self::#unknown(ref __frame) => #krate::EncodeBody::body_len(__frame),)*
            }
        }
        #[inline]
        fn encode_body(&self, __writer: &mut #krate::Writer<'_>) -> #encoded {
            match *self {
                #(Self::#variants(ref __message) => #messages::encode_member(__message, __writer),)*
                #(Self::#unknown(ref __frame) => #krate::EncodeBody::encode_body(__frame, __writer),)*
            }
        }
    });
    let identity = cx.impl_inherent(quote! {
        #[inline]
        fn __netmsg_identity(&self) -> #private::Identity {
            match *self {
                #(Self::#variants(_) => #messages::identity(),)*
                #(Self::#unknown(ref __frame) => #private::unknown_identity(__frame),)*
            }
        }
    });
    let to_frame = cx.impl_encoding(
        quote!(#krate::ToFrame),
        quote! {
            #[inline]
            fn group(&self) -> #private::i32 { self.__netmsg_identity().0 }
            #[inline]
            fn id(&self) -> #private::i32 { self.__netmsg_identity().1 }
            #[inline]
            fn message_type_name(&self) -> &'static #private::str { self.__netmsg_identity().2 }
            #[inline]
            fn has_views(&self) -> #private::bool { self.__netmsg_identity().3 }
        },
    );
    let set = cx.impl_encoding(
        quote!(#krate::MessageSet),
        describe::set(cx, &messages).unwrap_or_default(),
    );
    let encoded_len = cx.inherent_encoded_len();
    quote!(#body #identity #to_frame #set #encoded_len)
}

fn decoding(cx: &Context, members: &[Member], unknown: Option<&Ident>) -> TokenStream {
    let Context { krate, private, bounds, .. } = cx;
    let de = &bounds.de;
    let variants = members.iter().map(|member| member.variant);
    let readables: Vec<_> =
        members.iter().map(|member| cx.qualified(member.message, "Member", None)).collect();
    let wraps = members.iter().map(|member| member.wrap(cx));
    let other = match unknown {
        Some(variant) => quote!(#private::unknown_member(__frame, Self::#variant)),
        None => quote!(#private::no_member(__frame)),
    };
    let is_small = members.len() <= FEW_MESSAGES;
    // Inlined, because a set is decoded in few places, and inlining merges its jump with the
    // caller's `match`.
    let inline = super::inline_always();
    // The value to match on, and each message's pattern and guard.
    let found = if is_small { quote!(()) } else { quote!(Self::__NETMSG_KEYS.find(__frame)) };
    let arm = |index: usize| match is_small {
        true => (quote!(()), Some(quote!(if Self::__NETMSG_KEYS.is_at(__frame, #index)))),
        false => (quote!(#index), None),
    };
    let (patterns, guards): (Vec<_>, Vec<_>) = (0..members.len()).map(arm).unzip();
    let (decoded, refilled) = (cx.decode_result(quote!(Self)), cx.decode_result(quote!(())));
    cx.impl_decoding(quote!(#krate::FromFrame), quote! {
        #inline
        fn decode_frame(__frame: &#krate::Frame<#de>) -> #decoded {
            match #found {
                #(#patterns #guards => #readables::decode_as(__frame, #wraps),)*
                _ => #other,
            }
        }
        #[inline]
        fn decode_frame_into(&mut self, __frame: &#krate::Frame<#de>) -> #refilled {
            match (#found, &mut *self) {
                #((#patterns, Self::#variants(__message)) #guards => #readables::decode_member_into(__message, __frame),)*
                _ => <Self as #krate::FromFrame<#de>>::decode_frame(__frame).map(|__message| *self = __message),
            }
        }
    })
}

/// `From` for each message and for its `Box`, and `Holds` for each message.
pub fn conversions(cx: &Context) -> TokenStream {
    let private = &cx.private;
    let from = |ty: &Type, wrap: TokenStream| {
        cx.impl_unbounded(
            quote!(#private::From<#ty>),
            quote!(#[inline] fn from(__message: #ty) -> Self { #wrap(__message) }),
        )
    };
    let (mut impls, mut seen) = (TokenStream::new(), std::collections::HashSet::new());
    for variant in cx.input.variants().iter().filter(|variant| variant.fields.len() == 1) {
        let (name, held) = (&variant.item.ident, variant.fields[0].ty);
        let member = Member::new(variant);
        let message = member.as_ref().map_or(held, |member| member.message);
        // `From<T>` for a parameter would overlap every other.
        let is_parameter =
            |name: &Ident| cx.input.item.generics.type_params().any(|param| param.ident == *name);
        let is_tuple = matches!(variant.item.fields, syn::Fields::Unnamed(_));
        if !is_tuple
            || types::bare_name(message).is_some_and(is_parameter)
            || !seen.insert(message.to_token_stream().to_string())
        {
            continue;
        }
        impls.extend(cx.impl_unbounded(quote!(#private::Holds<#message>), quote!()));
        impls.extend(from(held, quote!(Self::#name)));
        impls.extend(
            member
                .filter(|member| member.boxed.is_some())
                .map(|member| from(message, member.wrap(cx))),
        );
    }
    impls
}
