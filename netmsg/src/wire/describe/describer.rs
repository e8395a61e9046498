use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::type_name;

use super::{
    Enum, Field, FieldSpec, Len, ListKind, MessageDef, Shape, ShapeSpec, Type, TypeDef, TypeSpec,
    Variant,
};
use crate::wire::buffer::{ErasedBody, encode_unmeasured};
use crate::wire::error::short_name;
use crate::wire::prefix::{self, Prefix};
use crate::wire::{Encode, EncodeBody};

/// What a type is on the wire. Get one from [`Encode::describe`] of a type with the same bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WireType(pub(crate) Type);

impl WireType {
    pub(crate) fn text() -> Self {
        Self(Type::String { len: Len::I32, max: None, utf16: false })
    }

    pub(crate) fn list<T: Encode>(kind: ListKind, describer: &mut Describer) -> Self {
        Self(Type::List { item: T::describe(describer).0.into(), kind, len: Len::I16, max: None })
    }

    pub(crate) fn map<K: Encode, V: Encode>(describer: &mut Describer) -> Self {
        let (key, value) = (K::describe(describer).0.into(), V::describe(describer).0.into());
        Self(Type::Map { key, value, len: Len::I16, max: None })
    }

    /// `Box<str>` is a string and `Box<[T]>` an array; any other `Box<T>` is a level of its own.
    pub(crate) fn behind_pointer<T: ?Sized>(mut self) -> Self {
        let is_sized = size_of::<&T>() == size_of::<&()>();
        match &mut self.0 {
            _ if is_sized => return Self(Type::Box(self.0.into())),
            Type::List { kind, .. } => *kind = ListKind::Array,
            _ => {}
        }
        self
    }

    pub(crate) fn with_prefix(mut self, prefix: Prefix) -> Self {
        let mut outermost = &mut self.0;
        while let Type::Option(inner) | Type::Box(inner) = outermost {
            outermost = inner;
        }
        if let Type::String { len, max, .. }
        | Type::List { len, max, .. }
        | Type::Map { len, max, .. } = outermost
        {
            *len = prefix.len.map_or(*len, Len::from);
            if prefix.max < max.unwrap_or(usize::MAX) {
                *max = Some(prefix.max);
            }
        }
        self
    }
}

impl From<prefix::Len> for Len {
    fn from(len: prefix::Len) -> Self {
        match len {
            prefix::Len::U8 => Self::U8,
            prefix::Len::I16 => Self::I16,
            prefix::Len::U16 => Self::U16,
            prefix::Len::I32 => Self::I32,
            prefix::Len::U32 => Self::U32,
            prefix::Len::Rest => Self::Rest,
        }
    }
}

/// Gathers the types of a schema. A hand-written [`Encode::describe`] only passes it on.
#[derive(Debug)]
pub struct Describer {
    pub(crate) types: BTreeMap<String, TypeDef>,
    /// All that could not be described.
    pub(crate) faults: Vec<String>,
    /// The Rust type that each name was first given to.
    owners: BTreeMap<String, &'static str>,
    seen: BTreeSet<(&'static str, String)>,
    /// The field being described, as `Type.field`.
    place: String,
}

impl Describer {
    pub(crate) fn new() -> Self {
        Self {
            types: BTreeMap::new(),
            faults: Vec::new(),
            owners: BTreeMap::new(),
            seen: BTreeSet::new(),
            place: String::new(),
        }
    }

    pub(crate) fn opaque<T: ?Sized>(&mut self) -> WireType {
        let name = type_name::<T>();
        self.fault(&format!("`{name}` does not say what its bytes are: give it `Encode::describe`"))
    }

    fn fault(&mut self, reason: &str) -> WireType {
        let separator = if self.place.is_empty() { "" } else { ": " };
        self.faults.push(format!("{}{separator}{reason}", self.place));
        WireType(Type::Unit)
    }

    /// Describes a message. A hand-written one gives only its bytes, and so becomes a struct of
    /// one field.
    pub(crate) fn message<M: EncodeBody>(&mut self, group: i32, id: i32, exact: bool) -> WireType {
        let message = Some(MessageDef { id, group, exact });
        match M::describe_body(self) {
            WireType(Type::Named(name))
                if self.types.get(&name).is_some_and(|def| def.message == message) =>
            {
                WireType(Type::Named(name))
            }
            _ => {
                let describe = Some(M::describe_body as super::Describe);
                let field = FieldSpec {
                    name: "value",
                    docs: &[],
                    describe,
                    prefix: Prefix::USUAL,
                    default: None,
                };
                let (name, shape) = (short_name(type_name::<M>()), ShapeSpec::Struct(&[field]));
                self.define::<M>(&TypeSpec { name, docs: &[], message, sized: false, shape })
            }
        }
    }

    #[doc(hidden)]
    pub fn define<T: ?Sized>(&mut self, spec: &TypeSpec<'_>) -> WireType {
        self.define_named(type_name::<T>(), spec)
    }

    fn define_named(&mut self, rust_name: &'static str, spec: &TypeSpec<'_>) -> WireType {
        let name = format!("{}{}", spec.name, generic_arguments(rust_name));
        if self.seen.insert((rust_name, name.clone())) {
            let def = TypeDef {
                doc: doc_text(spec.docs),
                message: spec.message,
                sized: spec.sized,
                ..TypeDef::new(self.shape(&name, &spec.shape))
            };
            let owner = *self.owners.entry(name.clone()).or_insert(rust_name);
            if *self.types.entry(name.clone()).or_insert_with(|| def.clone()) != def {
                self.faults.push(format!(
                    "`{owner}` and `{rust_name}` are both named `{name}`: give one `#[msg(rename)]`"
                ));
            }
        }
        WireType(Type::Named(name))
    }

    fn shape(&mut self, owner: &str, spec: &ShapeSpec<'_>) -> Shape {
        match *spec {
            ShapeSpec::Struct(fields) => Shape::Struct(self.fields(owner, fields)),
            ShapeSpec::Enum { tag, variants, unknown } => {
                let variants = variants.iter().map(|variant| Variant {
                    name: variant.name.into(),
                    doc: doc_text(variant.docs),
                    tag: variant.tag,
                    fields: self.fields(&format!("{owner}.{}", variant.name), variant.fields),
                });
                Shape::Enum(Enum {
                    unknown: unknown.map(Into::into),
                    ..Enum::new(tag, variants.collect())
                })
            }
        }
    }

    fn fields(&mut self, owner: &str, specs: &[FieldSpec<'_>]) -> Vec<Field> {
        let outer = core::mem::take(&mut self.place);
        let fields = specs.iter().map(|spec| self.field(owner, spec)).collect();
        self.place = outer;
        fields
    }

    fn field(&mut self, owner: &str, spec: &FieldSpec<'_>) -> Field {
        self.place = format!("{owner}.{}", spec.name);
        let described = match spec.describe {
            Some(describe) => describe(self),
            None => self.fault("a `with` field must say what its bytes are: add `wire = Type`"),
        };
        let default = spec
            .default
            .and_then(|write| default_bytes(&write).map_err(|why| self.fault(&why)).ok());
        let ty = described.with_prefix(spec.prefix).0;
        Field { doc: doc_text(spec.docs), default, ..Field::new(spec.name, ty) }
    }
}

fn default_bytes(write: &dyn ErasedBody) -> Result<Vec<u8>, String> {
    // Each new hash table has another order; two items keep theirs this often once in 2^32.
    const TRIES: usize = 32;
    let encode = || encode_unmeasured(i32::MAX as usize, write);
    let bytes = encode().map_err(|error| format!("its default cannot be sent: {error}"))?;
    if (0..TRIES).any(|_| encode().as_ref() != Ok(&bytes)) {
        return Err(
            "its default's bytes differ from run to run, as those of a `HashMap` or `HashSet` do"
                .into(),
        );
    }
    Ok(bytes)
}

/// Doc attributes as one text, without the space that follows `///`.
pub(crate) fn doc_text(docs: &[&str]) -> String {
    let lines = docs.iter().flat_map(|doc| doc.split('\n'));
    let lines = lines.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end());
    lines.collect::<Vec<_>>().join("\n").trim().to_string()
}

/// The `<Item, 3>` of `game::Page<'_, game::Item, 3>`. Paths and lifetimes go, since they change
/// with the compiler and with moves between modules.
fn generic_arguments(rust_name: &str) -> String {
    let bare = rust_name.replace("'_, ", "").replace("<'_>", "").replace("'_ ", "");
    let Some(start) = bare.find('<').filter(|_| bare.ends_with('>')) else {
        return String::new();
    };
    let is_delimiter = |c: char| "<>,;()[]& ".contains(c);
    let words = bare[start..].split_inclusive(is_delimiter);
    words.map(|word| word.rsplit("::").next().unwrap_or(word)).collect()
}
