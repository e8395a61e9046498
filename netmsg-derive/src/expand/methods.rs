//! The bodies of the methods that encode and decode.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::field::FieldCode;
use super::{Context, tags};
use crate::ast::Variant;
use crate::attr::key_if_on;

pub struct Methods {
    pub fixed_len: TokenStream,
    pub len: TokenStream,
    pub encode: TokenStream,
    pub decode: TokenStream,
    pub decode_into: Option<TokenStream>,
}

/// The statements that add to `__len` and that write, given a reference to each field.
pub fn len_and_encode(
    cx: &Context,
    fields: &[FieldCode],
    values: &[TokenStream],
) -> (TokenStream, TokenStream) {
    let sent = || fields.iter().zip(values).filter(|(code, _)| code.field.is_sent());
    let writes = sent().map(|(code, value)| cx.or_return(code.encode(value)));
    (sent().map(|(code, value)| code.add_len(value)).collect(), quote!(#(#writes;)*))
}

fn construct(path: TokenStream, fields: &[FieldCode]) -> TokenStream {
    let (members, values) =
        (fields.iter().map(|code| &code.field.member), fields.iter().map(FieldCode::decode));
    quote!(#path { #(#members: #values),* })
}

pub fn of_struct(cx: &Context, fields: &[FieldCode]) -> Methods {
    let Context { krate, private, .. } = cx;
    let packed = cx.input.is_packed();
    let places: Vec<_> =
        fields.iter().map(|code| &code.field.member).map(|member| quote!(self.#member)).collect();
    let values: Vec<_> = places.iter().map(|place| cx.borrow(place)).collect();
    let (len, encode) = len_and_encode(cx, fields, &values);
    let value = construct(quote!(Self), fields);
    let refills = fields.iter().zip(&places).map(|(code, place)| code.decode_into(place));
    Methods {
        fixed_len: quote!(#private::fixed_len(<Self as #krate::Encode>::FIELDS)),
        len: quote!(let __len = 0usize; #len __len),
        encode: quote!(#encode #private::Ok(())),
        decode: quote!(#private::Ok(#value)),
        decode_into: (!packed && !fields.is_empty()).then(|| quote!(#(#refills)* #private::Ok(()))),
    }
}

pub fn of_enum(cx: &Context, variants: &[Variant], lists: &[Vec<FieldCode>]) -> Methods {
    let Context { krate, private, .. } = cx;
    let (tag_type, name) = (tags::tag_type(cx), cx.input.item.ident.to_string());
    let tag_len = quote!(#tag_type::BITS as #private::usize / 8);
    let [mut tag_arms, mut len_arms, mut encode_arms, mut decode_arms, mut refill_arms] =
        [const { Vec::new() }; 5];
    let mut other_tag = quote!(return #private::Err(#private::unknown_tag(__reader.position(), #tag_len, __tag as _, #name)));
    for (index, (variant, fields)) in variants.iter().zip(lists).enumerate() {
        let (ident, tag) = (&variant.item.ident, tags::name(index));
        if variant.is_unknown() {
            tag_arms.push(quote!(Self::#ident(__tag, ..) => __tag));
            other_tag = quote!(Self::#ident(__tag));
            if let Some(ty) = variant.kept_bytes() {
                let (kept, pattern) =
                    (quote!(<#ty as #private::KeptBytes>), quote!(Self::#ident(_, __bytes)));
                let read = cx.or_return(quote!(#kept::keep_rest(__reader)));
                let write = cx.or_return(quote!(__writer.write_bytes(#kept::kept(__bytes))));
                other_tag = quote!(Self::#ident(__tag, #read));
                len_arms.push(quote!(#pattern => { __len + #kept::kept(__bytes).len() }));
                encode_arms.push(quote!(#pattern => { #write; }));
            }
            continue;
        }
        tag_arms.push(quote!(Self::#ident { .. } => #tag));
        let value = construct(quote!(Self::#ident), fields);
        decode_arms.push(quote!(#tag => #value));
        if variant.has_wire_fields() {
            let members = fields.iter().map(|code| &code.field.member);
            let bindings: Vec<_> = (0..fields.len())
                .map(|index| format_ident!("__field_{index}"))
                .map(|name| quote!(#name))
                .collect();
            let pattern = quote!(Self::#ident { #(#members: #bindings),* });
            let (len, encode) = len_and_encode(cx, fields, &bindings);
            len_arms.push(quote!(#pattern => { #len __len }));
            encode_arms.push(quote!(#pattern => { #encode }));
            let refills = fields
                .iter()
                .zip(&bindings)
                .map(|(code, binding)| code.decode_into(&quote!(*#binding)));
            refill_arms.push(quote!((#tag, #pattern) => { #(#refills)* }));
        }
    }

    let usual = quote!(#private::Usual);
    let style = if is_big_endian(cx) { quote!(#private::big_endian::With<#usual>) } else { usual };
    let write_tag = cx.or_return(quote! {
        <#tag_type as #krate::Encode>::encode_styled::<#style>(&match *self { #(#tag_arms,)* }, __writer)
    });
    let read_tag =
        cx.or_return(quote!(<#tag_type as #krate::Decode>::decode_styled::<#style>(__reader)));
    let value = quote!(match __tag { #(#decode_arms,)* _ => #other_tag });
    let mut decode = quote!(let __tag = #read_tag; #private::Ok(#value));
    if len_arms.is_empty() {
        let mut encode = quote!(#write_tag; #private::Ok(()));
        if variants.is_empty() {
            // An empty enum has no values, so any other code would cause an "unreachable" warning.
            encode = quote!(match *self {});
            decode = quote!(let __tag = #read_tag; #other_tag);
        }
        return Methods {
            fixed_len: quote!(#private::Some(#tag_len)),
            len: tag_len,
            encode,
            decode,
            decode_into: None,
        };
    }
    let has_bare_variant = len_arms.len() < variants.len();
    let (other_len, other_encode) =
        has_bare_variant.then(|| (quote!(_ => __len), quote!(_ => {}))).unzip();
    Methods {
        fixed_len: quote!(#private::None),
        len: quote!(let __len = #tag_len; match self { #(#len_arms)* #other_len }),
        encode: quote!(#write_tag; match self { #(#encode_arms)* #other_encode } #private::Ok(())),
        decode,
        decode_into: (!refill_arms.is_empty()).then(|| {
            quote! {
                let __tag = #read_tag;
                match (__tag, &mut *self) { #(#refill_arms)* _ => *self = #value }
                #private::Ok(())
            }
        }),
    }
}

/// Whether the type's own tag and `sized` count are big-endian.
pub fn is_big_endian(cx: &Context) -> bool {
    key_if_on(&cx.input.attrs.encoding.big_endian).is_some()
}

/// The `SizeCount` of a `sized` type.
pub fn size_count(cx: &Context) -> Option<TokenStream> {
    let (private, len, big_endian) =
        (&cx.private, cx.input.attrs.sized?.variant(), is_big_endian(cx));
    Some(quote!((#private::SizeCount { len: #private::Len::#len, big_endian: #big_endian })))
}

pub fn sized(
    cx: &Context,
    count: &TokenStream,
    Methods { len, encode, decode, decode_into, .. }: Methods,
) -> Methods {
    let private = &cx.private;
    let within = |body| quote!(#count.decode(__reader, |__reader| { #body }));
    Methods {
        fixed_len: quote!(#private::None),
        len: quote!(#count.total_len({ #len })),
        encode: quote!(#count.encode(__writer, |__writer| { #encode })),
        decode: within(decode),
        decode_into: decode_into.map(within),
    }
}
