//! The values that keys take.

use quote::format_ident;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Error, Expr, Ident, LitStr, Result, Token, Type, WherePredicate, bracketed, parenthesized,
    token,
};

/// One of a fixed list of choices.
pub trait Named: Copy {
    /// Its name in an attribute.
    fn name(self) -> &'static str;
}

/// Declares an enum whose variants have the names of those of an enum in the runtime.
macro_rules! choices {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq)]
        pub enum $type { $($variant),* }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of the runtime's variant.
            pub fn variant(self) -> Ident {
                match self { $(Self::$variant => format_ident!(stringify!($variant))),* }
            }
        }

        impl Named for $type {
            fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

choices! {
    /// The type of an enum's tag.
    Int { U8 = "u8", I8 = "i8", U16 = "u16", I16 = "i16", U32 = "u32", I32 = "i32", U64 = "u64", I64 = "i64" }
}

choices! {
    /// The type of a count.
    Len { U8 = "u8", I16 = "i16", U16 = "u16", I32 = "i32", U32 = "u32", Varint = "varint", U16PlusOne = "u16_plus_one" }
}

impl Int {
    pub fn type_name(self) -> &'static str {
        self.name()
    }
}

impl Len {
    pub const FIXED: &[Self] = &[Self::U8, Self::I16, Self::U16, Self::I32, Self::U32];
    pub const FOR_LISTS: &[Self] =
        &[Self::U8, Self::I16, Self::U16, Self::I32, Self::U32, Self::Varint];
}

pub fn one_of<T: Named>(key: &Ident, choices: &[T], input: ParseStream) -> Result<T> {
    let names: Vec<_> = choices.iter().map(|choice| choice.name()).collect();
    let refusal = Error::new(input.span(), format!("`{key}` takes one of {}", names.join(", ")));
    let ty = input.parse::<Type>().ok();
    let given = ty.as_ref().and_then(crate::types::bare_name);
    let is_given = |choice: &T| given.is_some_and(|given| given == choice.name());
    choices.iter().copied().find(is_given).ok_or(refusal)
}

/// The arguments of `quantize`.
pub struct Quantize {
    pub min: Expr,
    pub max: Expr,
    pub steps: Expr,
}

impl Quantize {
    const USAGE: &str = "write `quantize(min = -512, max = 512, steps = 100)`";

    pub fn parse(key: &Ident, input: ParseStream) -> Result<Self> {
        let refuse =
            |at: &Ident, why: &str| Error::new(at.span(), format!("{why}: {}", Self::USAGE));
        if !input.peek(token::Paren) {
            return Err(refuse(key, "`quantize` needs a range"));
        }
        let list;
        parenthesized!(list in input);
        let (mut min, mut max, mut steps) = (None, None, None);
        for Argument { name, value } in list.parse_terminated(Argument::parse, Token![,])? {
            let slot = match &*name.to_string() {
                "min" => &mut min,
                "max" => &mut max,
                "steps" => &mut steps,
                _ => return Err(refuse(&name, &format!("unknown argument `{name}`"))),
            };
            if slot.replace(value).is_some() {
                return Err(refuse(&name, &format!("repeated argument `{name}`")));
            }
        }
        let missing = |name| refuse(key, &format!("`quantize` needs `{name}`"));
        Ok(Self {
            min: min.ok_or_else(|| missing("min"))?,
            max: max.ok_or_else(|| missing("max"))?,
            steps: steps.ok_or_else(|| missing("steps"))?,
        })
    }
}

struct Argument {
    name: Ident,
    value: Expr,
}

impl Parse for Argument {
    fn parse(input: ParseStream) -> Result<Self> {
        let unnamed = |error: Error| {
            Error::new(error.span(), format!("expected a named argument: {}", Quantize::USAGE))
        };
        let name = input.parse().map_err(unnamed)?;
        input.parse::<Token![=]>().map_err(unnamed)?;
        Ok(Self { name, value: input.parse()? })
    }
}

/// The id, and perhaps the group, of a message that was removed from a set.
pub struct Retired {
    pub group: Option<Expr>,
    pub id: Expr,
}

pub fn retired(input: ParseStream) -> Result<Vec<Retired>> {
    const USAGE: &str = "`retired` takes a list of ids, or of groups and ids: `[8, (2, 9)]`";
    if !input.peek(token::Bracket) {
        return Err(input.error(USAGE));
    }
    let list;
    bracketed!(list in input);
    let entry = |entry: Expr| match entry {
        Expr::Tuple(pair) if pair.elems.len() == 2 => {
            Ok(Retired { group: Some(pair.elems[0].clone()), id: pair.elems[1].clone() })
        }
        Expr::Tuple(other) => Err(Error::new_spanned(other, USAGE)),
        id => Ok(Retired { group: None, id }),
    };
    list.parse_terminated(Expr::parse, Token![,])?.into_iter().map(entry).collect()
}

/// Accepts quotes around a path or type, because serde's users write them.
pub fn maybe_quoted<T: Parse>(input: ParseStream) -> Result<T> {
    if input.peek(LitStr) { input.parse::<LitStr>()?.parse() } else { input.parse() }
}

pub fn predicates(input: ParseStream) -> Result<Vec<WherePredicate>> {
    let text: LitStr = input.parse()?;
    Ok(text.parse_with(Punctuated::<_, Token![,]>::parse_terminated)?.into_iter().collect())
}

pub fn registries(key: &Ident, input: ParseStream) -> Result<Vec<LitStr>> {
    if !input.peek(token::Bracket) {
        return Ok(vec![input.parse()?]);
    }
    let list;
    bracketed!(list in input);
    let mut names: Vec<LitStr> = Vec::new();
    for name in Punctuated::<LitStr, Token![,]>::parse_terminated(&list)? {
        if names.iter().any(|earlier| earlier.value() == name.value()) {
            return Err(Error::new(name.span(), "this registry is named twice"));
        }
        names.push(name);
    }
    if names.is_empty() {
        return Err(Error::new(key.span(), "name a registry, or write `no_registry`"));
    }
    Ok(names)
}
