use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::any::{TypeId, type_name};

use super::deltas::{Marking, remove_unused_marks};
use super::names::Names;
use super::spec::WriteValue;
use super::wire_type::file_len;
use super::{
    Describe, Enum, EnumSpec, Field, FieldSpec, Len, MessageDef, Removed, RemovedSpec, ShapeDef,
    ShapeSpec, Type, TypeDef, TypeSpec, Variant, WireType,
};
use crate::wire::buffer::{ErasedBody, encode_unmeasured};
use crate::wire::error::short_name;
use crate::wire::prefix::Prefix;
use crate::wire::{EncodeError, Writer};

/// Gathers the types of a schema. A hand-written [`Encode::describe`](crate::Encode::describe) only
/// passes it on, and returns the [`WireType`] that it gets.
///
/// ```
/// # use netmsg::schema::{Describer, Schema, WireType};
/// # use netmsg::{Decode, DecodeError, Encode, EncodeError, Reader, Writer, prelude::*};
/// struct Percent(u16);
///
/// impl Encode for Percent {
///     fn describe(describer: &mut Describer) -> WireType {
///         u16::describe(describer)
///     }
///     // ...
/// #   fn encoded_len(&self) -> usize { 2 }
/// #   fn encode(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> { writer.write(&self.0) }
/// }
/// # impl<'de> Decode<'de> for Percent {
/// #   fn decode(reader: &mut Reader<'de>) -> Result<Self, DecodeError> { reader.read().map(Self) }
/// # }
/// # #[derive(NetMessage)] #[msg(id = 1, no_registry)] struct Health(Percent);
/// # #[derive(MessageSet)] enum ServerMsg { Health(Health) }
///
/// let json = Schema::new(Framing::ID_LEN).with_server_set::<ServerMsg>().to_json()?;
/// assert!(json.contains(r#""u16""#));
/// # Ok::<(), netmsg::schema::SchemaError>(())
/// ```
#[derive(Debug)]
pub struct Describer {
    pub(crate) types: BTreeMap<String, TypeDef>,
    /// An error message for each thing that could not be described.
    pub(crate) faults: Vec<String>,
    names: Names,
    /// The Rust type that each name was first given to.
    owners: BTreeMap<String, &'static str>,
    /// The names that different types were given.
    clashes: BTreeSet<String>,
    /// By identity, since two types can have one path, as in two versions of a crate.
    seen: BTreeSet<(TypeId, String)>,
    marking: Marking,
    /// The field being described, as `Type.field`.
    place: String,
}

impl Describer {
    /// Runs `describe` on a new describer, and again if generic types need longer names, or deltas
    /// need marks.
    pub(crate) fn run<T>(mut describe: impl FnMut(&mut Self) -> T) -> (Self, T) {
        let (mut names, mut marking) = (Names::default(), Marking::Off);
        loop {
            let (types, faults, owners, clashes, seen, place) = Default::default();
            let mut describer =
                Self { types, faults, names, owners, clashes, seen, marking, place };
            let result = describe(&mut describer);
            if describer.marking == Marking::Needed {
                marking = Marking::On;
            } else if !describer.names.avoid(core::mem::take(&mut describer.clashes)) {
                if describer.marking == Marking::On {
                    remove_unused_marks(&mut describer.types);
                }
                return (describer, result);
            }
            names = describer.names;
        }
    }

    pub(crate) fn opaque<T: ?Sized>(&mut self) -> WireType {
        let name = type_name::<T>();
        self.fault(&format!("`{name}` does not say what its bytes are: give it `Encode::describe`"))
    }

    /// Describes a `Delta`.
    pub(crate) fn delta(&mut self, state: Describe) -> WireType {
        if self.marking == Marking::Off {
            self.marking = Marking::Needed;
        }
        WireType(Type::Delta(state(self).0.into()))
    }

    /// `T` is derived or hand-written. A derived type describes itself by its own name.
    pub(crate) fn mark_if_hand_written<T: ?Sized>(&self, described: WireType) -> WireType {
        match &described.0 {
            Type::Named(name) if self.seen.contains(&(typeid::of::<T>(), name.clone())) => {
                described
            }
            _ => self.mark_opaque(described),
        }
    }

    fn mark_opaque(&self, described: WireType) -> WireType {
        if self.marking == Marking::On {
            WireType(Type::Opaque(described.0.into()))
        } else {
            described
        }
    }

    fn fault(&mut self, reason: &str) -> WireType {
        let separator = if self.place.is_empty() { "" } else { ": " };
        self.faults.push(format!("{}{separator}{reason}", self.place));
        WireType(Type::Unit)
    }

    /// Describes a message. A hand-written one tells only its bytes, and so becomes a struct of
    /// one field.
    pub(crate) fn message<M>(&mut self, body: Describe, message: MessageDef) -> WireType {
        let message = Some(message);
        if let WireType(Type::Named(name)) = body(self)
            && self.types.get(&name).is_some_and(|def| def.message == message)
        {
            return WireType(Type::Named(name));
        }
        let field = FieldSpec {
            name: "value",
            docs: &[],
            describe: Some(body),
            prefix: Prefix::USUAL,
            big_endian: false,
            request_id: false,
            has_codec: false,
            default: None,
            was: &[],
            added: None,
            widened: false,
        };
        let (name, shape) = (short_name(type_name::<M>()), ShapeSpec::Struct(&[field]));
        self.define::<M>(&TypeSpec {
            name,
            docs: &[],
            message,
            reply: None,
            sized: None,
            delta: false,
            shape,
            removed: &[],
        })
    }

    /// The schema name of a derived type or a message.
    pub(crate) fn name_of(&mut self, describe: Describe) -> Option<String> {
        let WireType(Type::Named(name)) = describe(self) else { return None };
        Some(name)
    }

    #[doc(hidden)]
    pub fn define<T: ?Sized>(&mut self, spec: &TypeSpec<'_>) -> WireType {
        self.define_named(typeid::of::<T>(), type_name::<T>(), spec)
    }

    fn define_named(
        &mut self,
        id: TypeId,
        rust_name: &'static str,
        spec: &TypeSpec<'_>,
    ) -> WireType {
        let name = self.names.choose(spec.name, rust_name);
        if self.seen.insert((id, name.clone())) {
            let def = self.definition(&name, spec);
            let owner = *self.owners.entry(name.clone()).or_insert(rust_name);
            if *self.types.entry(name.clone()).or_insert_with(|| def.clone()) != def {
                self.faults.push(clash(&name, owner, rust_name));
                self.clashes.insert(name.clone());
            }
        }
        WireType(Type::Named(name))
    }

    fn definition(&mut self, name: &str, spec: &TypeSpec<'_>) -> TypeDef {
        let shape = match &spec.shape {
            ShapeSpec::Struct(fields) => ShapeDef::Struct(self.fields(name, fields)),
            ShapeSpec::Enum(variants) => ShapeDef::Enum(self.variants(name, variants)),
        };
        let sized_len = spec.sized.map(|count| file_len(count.len, count.big_endian));
        TypeDef {
            doc: doc_text(spec.docs),
            message: spec.message,
            reply: spec.reply.and_then(|reply| self.name_of(reply)),
            sized: sized_len.is_some(),
            sized_len: sized_len.filter(|len| *len != Len::I32),
            delta: spec.delta && self.marking == Marking::On,
            removed: self.removed(name, spec.removed),
            ..TypeDef::new(shape)
        }
    }

    fn variants(&mut self, owner: &str, spec: &EnumSpec<'_>) -> Enum {
        let variants = spec.variants.iter().map(|variant| {
            let place = format!("{owner}.{}", variant.name);
            Variant {
                name: variant.name.into(),
                doc: doc_text(variant.docs),
                tag: variant.tag,
                fields: self.fields(&place, variant.fields),
                was: variant.was.iter().map(|&name| name.into()).collect(),
                removed: self.removed(&place, variant.removed),
                fallback: self.at(place, |this| this.bytes_of("`fallback`", variant.fallback?)),
            }
        });
        Enum {
            tag: spec.tag,
            big_endian: spec.big_endian && spec.tag.width() > 1,
            variants: variants.collect(),
            unknown: spec.unknown.map(Into::into),
            unknown_bytes: spec.unknown_bytes,
            unknown_fallback: self
                .at(owner.into(), |this| this.bytes_of("`fallback`", spec.unknown_fallback?)),
        }
    }

    /// Runs `describe`, whose faults then name `place`.
    fn at<T>(&mut self, place: String, describe: impl FnOnce(&mut Self) -> T) -> T {
        let outer = core::mem::replace(&mut self.place, place);
        let described = describe(self);
        self.place = outer;
        described
    }

    fn removed(&mut self, owner: &str, specs: &[RemovedSpec<'_>]) -> Vec<Removed> {
        let removed = |spec: &RemovedSpec<'_>| {
            let value = self.at(format!("{owner}.{}", spec.name), |this| Some(spec.value?(this)));
            let (ty, value) = value.map(|(ty, bytes)| (ty.0, bytes)).unzip();
            Removed { name: spec.name.into(), ty, value }
        };
        specs.iter().map(removed).collect()
    }

    /// The bytes of the value of an attribute, which an error calls `what`.
    pub(in crate::wire) fn bytes_of(
        &mut self,
        what: &str,
        write: impl Fn(&mut Writer<'_>) -> Result<(), EncodeError>,
    ) -> Option<Vec<u8>> {
        stable_bytes(what, &Value(write)).map_err(|why| self.fault(&why)).ok()
    }

    fn fields(&mut self, owner: &str, specs: &[FieldSpec<'_>]) -> Vec<Field> {
        let field = |spec: &FieldSpec<'_>| {
            self.at(format!("{owner}.{}", spec.name), |this| this.field(spec))
        };
        specs.iter().map(field).collect()
    }

    fn field(&mut self, spec: &FieldSpec<'_>) -> Field {
        let described = match spec.describe {
            Some(describe) => describe(self),
            None => self.fault("a `with` field must say what its bytes are: add `wire = Type`"),
        };
        let mut bytes_of = |what, write: Option<WriteValue>| self.bytes_of(what, write?);
        let (default, added) =
            (bytes_of("default", spec.default), bytes_of("`added` value", spec.added));
        let described = described.with_prefix(spec.prefix, spec.big_endian);
        let ty = if spec.has_codec { self.mark_opaque(described) } else { described }.0;
        let (name, doc) = (spec.name.into(), doc_text(spec.docs));
        let was = spec.was.iter().map(|&name| name.into()).collect();
        Field {
            name,
            doc,
            ty,
            default,
            request_id: spec.request_id,
            was,
            added,
            widened: spec.widened,
        }
    }
}

fn clash(name: &str, first: &str, second: &str) -> String {
    let both = if first == second {
        format!("two different types with the path `{first}`")
    } else {
        format!("`{first}` and `{second}`")
    };
    format!("{both} are both named `{name}`: give one `#[msg(rename)]`")
}

/// A function that writes a value.
struct Value<F>(F);

impl<F: Fn(&mut Writer<'_>) -> Result<(), EncodeError>> ErasedBody for Value<F> {
    fn write_to(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        self.0(writer)
    }
}

fn stable_bytes(what: &str, write: &dyn ErasedBody) -> Result<Vec<u8>, String> {
    // Each new hash table has its own order. The chance that two items keep the same order 32 times
    // is 1 in 2^32.
    const TRIES: usize = 32;
    let encode = || encode_unmeasured(i32::MAX as usize, write);
    let bytes = encode().map_err(|error| format!("its {what} cannot be sent: {error}"))?;
    if (0..TRIES).any(|_| encode().as_ref() != Ok(&bytes)) {
        return Err(format!(
            "its {what}'s bytes differ from run to run, as those of a `HashMap` or `HashSet` do"
        ));
    }
    Ok(bytes)
}

/// Doc attributes as one text, without the space that follows `///`.
pub(crate) fn doc_text(docs: &[&str]) -> String {
    let lines = docs.iter().flat_map(|doc| doc.split('\n'));
    let lines = lines.map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end());
    lines.collect::<Vec<_>>().join("\n").trim().to_string()
}
