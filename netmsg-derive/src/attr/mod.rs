//! `#[msg(...)]`, parsed into typed fields.

mod history;
mod place;
mod values;

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Expr, Ident, LitStr, Meta, Path, Result, Token, Type, WherePredicate};

pub use self::history::Removed;
pub use self::place::Place;
pub use self::values::{Int, Len, Quantize, Retired};
use crate::errors::Errors;

/// A key's value, with the key itself for errors to point at.
pub struct Keyed<T> {
    pub key: Ident,
    pub value: T,
}

/// The keys of one type, variant or field. A key that takes no value is kept as its token.
#[derive(Default)]
pub struct Attrs {
    given: Vec<Ident>,
    pub docs: Vec<Expr>,
    pub rename: Option<LitStr>,
    pub encoding: EncodingKeys,

    // On a type.
    pub krate: Option<Path>,
    pub bound: Option<Vec<WherePredicate>>,
    pub sized: Option<Len>,
    pub tag: Option<Keyed<Int>>,

    // On a message.
    pub id: Option<Expr>,
    pub group: Option<Expr>,
    pub exact: Option<Ident>,
    pub registry: Option<Keyed<Vec<LitStr>>>,
    pub no_registry: Option<Ident>,
    pub reply: Option<Keyed<Type>>,

    // On a set.
    pub retired: Vec<Retired>,

    // On a variant.
    pub unknown: Option<Ident>,
    pub fallback: Option<Keyed<Expr>>,

    // On a type or variant.
    pub removed: Vec<Removed>,

    // On a variant or field.
    pub was: Option<Keyed<Vec<LitStr>>>,

    // On a field.
    pub len: Option<Keyed<Len>>,
    pub max: Option<Keyed<Expr>>,
    pub rest: Option<Ident>,
    pub default: Option<Keyed<Option<Expr>>>,
    pub skip: Option<Ident>,
    pub with: Option<Keyed<Path>>,
    pub wire: Option<Keyed<Type>>,
    pub via: Option<Keyed<Type>>,
    pub quantize: Option<Keyed<Quantize>>,
    pub smallest_three: Option<Ident>,
    pub request_id: Option<Ident>,
    pub added: Option<Keyed<Option<Expr>>>,
    pub widened: Option<Ident>,
    pub view: Option<Ident>,
}

/// The keys that go on a field, or on a type as the default for its fields.
#[derive(Default)]
pub struct EncodingKeys {
    pub big_endian: Option<Keyed<bool>>,
    pub varint: Option<Keyed<bool>>,
    pub utf16: Option<Keyed<bool>>,
    pub string_len: Option<Keyed<Len>>,
    pub list_len: Option<Keyed<Len>>,
}

/// The token of a key, if it was given.
pub fn key_of<T>(keyed: &Option<Keyed<T>>) -> Option<&Ident> {
    keyed.as_ref().map(|keyed| &keyed.key)
}

/// The value of a key, if it was given.
pub fn value_of<T>(keyed: &Option<Keyed<T>>) -> Option<&T> {
    keyed.as_ref().map(|keyed| &keyed.value)
}

/// The token of a key such as `varint`, if it was given and not as `= false`.
pub fn key_if_on(switch: &Option<Keyed<bool>>) -> Option<&Ident> {
    switch.as_ref().filter(|switch| switch.value).map(|switch| &switch.key)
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

    pub fn has_keys(&self) -> bool {
        !self.given.is_empty()
    }

    /// The names in its `was`.
    pub fn old_names(&self) -> &[LitStr] {
        value_of(&self.was).map_or(&[], Vec::as_slice)
    }

    fn parse_keys(&mut self, place: Place, input: ParseStream) -> Result<()> {
        while !input.is_empty() {
            let key = Ident::parse_any(input)
                .map_err(|error| Error::new(error.span(), "expected a key"))?;
            place.check(&key, &self.given)?;
            self.parse_value(&Entry { key: &key, input })?;
            self.given.push(key);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn parse_value(&mut self, entry: &Entry) -> Result<()> {
        let encoding = &mut self.encoding;
        match &*entry.key.to_string() {
            "rename" => self.rename = Some(entry.value(Parse::parse)?),
            "big_endian" => encoding.big_endian = entry.switch()?,
            "varint" => encoding.varint = entry.switch()?,
            "utf16" => encoding.utf16 = entry.switch()?,
            "string_len" => encoding.string_len = entry.keyed(entry.one_of(Len::ALL))?,
            "list_len" => encoding.list_len = entry.keyed(entry.one_of(Len::FOR_LISTS))?,
            "crate" => self.krate = Some(entry.value(values::maybe_quoted)?),
            "bound" => self.bound = Some(entry.value(values::predicates)?),
            "sized" => self.sized = entry.optional(entry.one_of(Len::FIXED))?.or(Some(Len::I32)),
            "tag" => self.tag = entry.keyed(entry.one_of(Int::ALL))?,
            "id" => self.id = Some(entry.value(Parse::parse)?),
            "group" => self.group = Some(entry.value(Parse::parse)?),
            "exact" => self.exact = entry.flag()?,
            "registry" => {
                self.registry = entry.keyed(|input| values::registries(entry.key, input))?
            }
            "no_registry" => self.no_registry = entry.flag()?,
            "reply" => self.reply = entry.keyed(values::maybe_quoted)?,
            "retired" => self.retired.extend(entry.value(values::retired)?),
            "unknown" => self.unknown = entry.flag()?,
            "len" => self.len = entry.keyed(entry.one_of(Len::ALL))?,
            "max" => self.max = entry.keyed(Parse::parse)?,
            "rest" => self.rest = entry.flag()?,
            "default" => self.default = entry.with_key(entry.optional(Parse::parse)?),
            "skip" => self.skip = entry.flag()?,
            "with" => self.with = entry.keyed(values::maybe_quoted)?,
            "wire" => self.wire = entry.keyed(values::maybe_quoted)?,
            "via" => self.via = entry.keyed(values::maybe_quoted)?,
            "quantize" => self.quantize = entry.with_key(Quantize::parse(entry.key, entry.input)?),
            "smallest_three" => self.smallest_three = entry.flag()?,
            "request_id" => self.request_id = entry.flag()?,
            "added" => self.added = entry.with_key(entry.optional(Parse::parse)?),
            "widened" => self.widened = entry.flag()?,
            "view" => self.view = entry.flag()?,
            "was" => {
                let names = [self.old_names().to_vec(), entry.value(history::old_names)?].concat();
                self.was = entry.with_key(names);
            }
            "fallback" => self.fallback = entry.keyed(Parse::parse)?,
            "removed" => self.removed.extend(history::removed(entry.key, entry.input)?),
            other => unreachable!("`Place` allows the key `{other}`, which has no field"),
        }
        Ok(())
    }
}

/// A key, and the input that follows it.
struct Entry<'a> {
    key: &'a Ident,
    input: ParseStream<'a>,
}

impl Entry<'_> {
    fn with_key<T>(&self, value: T) -> Option<Keyed<T>> {
        Some(Keyed { key: self.key.clone(), value })
    }

    /// `key`
    fn flag(&self) -> Result<Option<Ident>> {
        if self.input.peek(Token![=]) {
            return Err(Error::new(self.key.span(), format!("`{}` takes no value", self.key)));
        }
        Ok(Some(self.key.clone()))
    }

    /// `key`, `key = true` or `key = false`
    fn switch(&self) -> Result<Option<Keyed<bool>>> {
        let refusal = format!("`{}` takes `true`, `false` or no value", self.key);
        let given = self.optional(|input| {
            input.parse::<syn::LitBool>().map_err(|error| Error::new(error.span(), refusal))
        })?;
        Ok(self.with_key(given.is_none_or(|literal| literal.value)))
    }

    /// `key` or `key = value`
    fn optional<T>(&self, parse: impl FnOnce(ParseStream) -> Result<T>) -> Result<Option<T>> {
        self.input.parse::<Option<Token![=]>>()?.map(|_| parse(self.input)).transpose()
    }

    /// `key = value`
    fn value<T>(&self, parse: impl FnOnce(ParseStream) -> Result<T>) -> Result<T> {
        let key = self.key;
        let missing = || Error::new(key.span(), format!("`{key}` needs a value: `{key} = ...`"));
        self.optional(parse)?.ok_or_else(missing)
    }

    fn keyed<T>(&self, parse: impl FnOnce(ParseStream) -> Result<T>) -> Result<Option<Keyed<T>>> {
        Ok(self.with_key(self.value(parse)?))
    }

    /// A parser for one of the names in `choices`.
    fn one_of<T: values::Named>(&self, choices: &[T]) -> impl FnOnce(ParseStream) -> Result<T> {
        move |input| values::one_of(self.key, choices, input)
    }
}
