//! `#[msg(...)]`, parsed.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Expr, Ident, LitStr, Meta, Path, Result, Token, Type, WherePredicate,
    bracketed, token,
};

use crate::errors::Errors;

pub const TAG_TYPES: &[&str] = &["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"];
const LEN_TYPES: &[&str] = &["u8", "i16", "u16", "i32", "u32"];

/// Where an attribute stands, which decides its keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Data,
    Message,
    Set,
    Variant,
    Field,
    SetField,
}

impl Place {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Data => &["sized", "tag", "rename", "crate", "bound"],
            Self::Message => &[
                "id",
                "group",
                "registry",
                "no_registry",
                "exact",
                "sized",
                "tag",
                "rename",
                "crate",
                "bound",
            ],
            Self::Set => &["rename", "crate", "bound"],
            Self::Variant => &["unknown", "rename"],
            Self::Field => &["len", "max", "rest", "default", "skip", "with", "wire", "rename"],
            Self::SetField => &[],
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Data => "`NetData`",
            Self::Message => "a message",
            Self::Set => "a message set",
            Self::Variant => "a variant",
            Self::Field => "a field",
            Self::SetField => "a set's message",
        }
    }

    fn refuse(self, key: &Ident, fault: &str) -> Error {
        let keys: Vec<_> = self.keys().iter().map(|key| format!("`{key}`")).collect();
        let keys = if keys.is_empty() { "none".into() } else { keys.join(", ") };
        let is_for_messages =
            self == Self::Data && Self::Message.keys().iter().any(|other| key == other);
        let hint = if is_for_messages && fault == "unknown" {
            "; for a message, derive `NetMessage` in its place"
        } else {
            ""
        };
        Error::new(
            key.span(),
            format!("{fault} key `{key}`: {} takes {keys}{hint}", self.describe()),
        )
    }
}

#[derive(Default)]
pub struct Attrs {
    /// Every key given, for flags and for the spans of errors.
    pub keys: Vec<Ident>,
    pub docs: Vec<Expr>,
    pub id: Option<Expr>,
    pub group: Option<Expr>,
    pub tables: Vec<LitStr>,
    pub tag: Option<Ident>,
    pub len: Option<Ident>,
    pub max: Option<Expr>,
    pub default: Option<Expr>,
    pub with: Option<Path>,
    pub wire: Option<Type>,
    pub rename: Option<LitStr>,
    pub krate: Option<Path>,
    pub bound: Option<Vec<WherePredicate>>,
}

impl Attrs {
    pub fn parse(place: Place, attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut attrs = Self::default();
        for attribute in attributes {
            match &attribute.meta {
                Meta::NameValue(doc) if doc.path.is_ident("doc") => {
                    attrs.docs.push(doc.value.clone())
                }
                meta if meta.path().is_ident("msg") => {
                    let parsed = attribute
                        .parse_args_with(|input: ParseStream| attrs.parse_keys(place, input));
                    parsed.unwrap_or_else(|error| errors.add(error));
                }
                _ => {}
            }
        }
        attrs
    }

    pub fn key(&self, name: &str) -> Option<&Ident> {
        self.keys.iter().find(|key| *key == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.key(name).is_some()
    }

    fn parse_keys(&mut self, place: Place, input: ParseStream) -> Result<()> {
        while !input.is_empty() {
            let key = Ident::parse_any(input)
                .map_err(|error| Error::new(error.span(), "expected a key"))?;
            if !place.keys().iter().any(|valid| key == valid) {
                return Err(place.refuse(&key, "unknown"));
            }
            if self.keys.contains(&key) {
                return Err(place.refuse(&key, "repeated"));
            }
            self.parse_value(&key, input)?;
            self.keys.push(key);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn parse_value(&mut self, key: &Ident, input: ParseStream) -> Result<()> {
        let name = key.to_string();
        let is_flag =
            matches!(&*name, "no_registry" | "exact" | "sized" | "unknown" | "rest" | "skip");
        match input.parse::<Option<Token![=]>>()? {
            Some(_) if is_flag => {
                return Err(Error::new(key.span(), format!("`{key}` takes no value")));
            }
            None if is_flag || name == "default" => return Ok(()),
            None => {
                return Err(Error::new(
                    key.span(),
                    format!("`{key}` needs a value: `{key} = ...`"),
                ));
            }
            Some(_) => {}
        }
        match &*name {
            "id" => self.id = Some(input.parse()?),
            "group" => self.group = Some(input.parse()?),
            "registry" => self.tables = parse_tables(key, input)?,
            "tag" => self.tag = Some(parse_int_type(key, TAG_TYPES, input)?),
            "len" => self.len = Some(parse_int_type(key, LEN_TYPES, input)?),
            "max" => self.max = Some(input.parse()?),
            "default" => self.default = Some(input.parse()?),
            "with" => self.with = Some(parse_maybe_quoted(input)?),
            "wire" => self.wire = Some(parse_maybe_quoted(input)?),
            "crate" => self.krate = Some(parse_maybe_quoted(input)?),
            "rename" => self.rename = Some(input.parse()?),
            _ => {
                let text: LitStr = input.parse()?;
                let predicates = text.parse_with(Punctuated::<_, Token![,]>::parse_terminated)?;
                self.bound = Some(predicates.into_iter().collect());
            }
        }
        Ok(())
    }
}

/// serde's users write paths in quotes.
fn parse_maybe_quoted<T: Parse>(input: ParseStream) -> Result<T> {
    if input.peek(LitStr) { input.parse::<LitStr>()?.parse() } else { input.parse() }
}

fn parse_int_type(key: &Ident, valid: &[&str], input: ParseStream) -> Result<Ident> {
    let refusal = Error::new(input.span(), format!("`{key}` takes one of {}", valid.join(", ")));
    let ty = input.parse::<Type>().ok();
    let name = ty.as_ref().and_then(crate::types::bare_name);
    name.filter(|name| valid.iter().any(|valid| *name == valid)).cloned().ok_or(refusal)
}

fn parse_tables(key: &Ident, input: ParseStream) -> Result<Vec<LitStr>> {
    if !input.peek(token::Bracket) {
        return Ok(vec![input.parse()?]);
    }
    let list;
    bracketed!(list in input);
    let mut names: Vec<LitStr> = Vec::new();
    for name in Punctuated::<LitStr, Token![,]>::parse_terminated(&list)? {
        if names.iter().any(|earlier| earlier.value() == name.value()) {
            return Err(Error::new(name.span(), "this table is named twice"));
        }
        names.push(name);
    }
    if names.is_empty() {
        return Err(Error::new(key.span(), "name a table, or write `no_registry`"));
    }
    Ok(names)
}
