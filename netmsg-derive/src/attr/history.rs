//! The values of `was` and `removed`, which name what older versions had.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Error, Expr, Ident, LitInt, LitStr, Result, Token, Type, bracketed, parenthesized, token,
};

const WAS_USAGE: &str =
    "`was` takes old names in quotes: `was = \"hp\"`, or `was = [\"hp\", \"life\"]`";
const REMOVED_USAGE: &str =
    "write `removed(armor: u16 = 0)`, with the value that old clients get, or `removed(armor)`";

pub fn old_names(input: ParseStream) -> Result<Vec<LitStr>> {
    fn name(input: ParseStream) -> Result<LitStr> {
        input.parse().map_err(|error| Error::new(error.span(), WAS_USAGE))
    }

    if !input.peek(token::Bracket) {
        return Ok(vec![name(input)?]);
    }
    let list;
    let brackets = bracketed!(list in input);
    if list.is_empty() {
        return Err(Error::new(brackets.span.join(), WAS_USAGE));
    }
    Ok(list.parse_terminated(name, Token![,])?.into_iter().collect())
}

/// One entry of `removed(...)`.
pub struct Removed {
    /// As the schema had it, and located at the user's token.
    pub name: LitStr,
    pub value: Option<(Type, Expr)>,
}

pub fn removed(key: &Ident, input: ParseStream) -> Result<Vec<Removed>> {
    if !input.peek(token::Paren) {
        return Err(Error::new(key.span(), REMOVED_USAGE));
    }
    let list;
    parenthesized!(list in input);
    if list.is_empty() {
        return Err(Error::new(key.span(), REMOVED_USAGE));
    }
    Ok(list.parse_terminated(Removed::parse, Token![,])?.into_iter().collect())
}

impl Parse for Removed {
    fn parse(input: ParseStream) -> Result<Self> {
        let name = if input.peek(LitStr) {
            input.parse()?
        } else if input.peek(LitInt) {
            let index: LitInt = input.parse()?;
            LitStr::new(index.base10_digits(), index.span())
        } else {
            let name =
                Ident::parse_any(input).map_err(|error| Error::new(error.span(), REMOVED_USAGE))?;
            LitStr::new(&name.unraw().to_string(), name.span())
        };
        if input.is_empty() || input.peek(Token![,]) {
            return Ok(Self { name, value: None });
        }
        let incomplete = |_| Error::new(name.span(), REMOVED_USAGE);
        input.parse::<Token![:]>().map_err(incomplete)?;
        let ty = input.parse()?;
        input.parse::<Token![=]>().map_err(incomplete)?;
        Ok(Self { name, value: Some((ty, input.parse()?)) })
    }
}
