//! The shapes that tell `DeltaDecoder` how to read each type inside a `Delta`.

use std::collections::BTreeSet;

use super::codecs::{Codecs, range_arguments};
use super::names::{export_name, fields_of, of_place};
use super::types::{COMPONENTS, is_nullable};
use super::{Context, File, PURE};
use crate::generate::text::{comma_separated, put, quoted};
use crate::model::{
    Count, DeltaNumber, DeltaShape, Endian, Field, Int, IntEncoding, Len, Protocol, Rotation,
    Shape, Type, TypeDef, TypeId,
};

/// The memory of the decoder's record of a value: one slot of an array, or a few small objects. It
/// counts against the limit, because one bit of a delta can add an item.
const SHADOW_SLOT: usize = 8;
const SHADOW_OBJECTS: usize = 96;

/// The types that need a shape.
#[derive(Default)]
pub struct DeltaTypes<'a> {
    /// The structs and enums that are the `T` of a `Delta<T>`.
    roots: BTreeSet<TypeId>,
    /// The other types that are such a `T`.
    pub unnamed_roots: Vec<UnnamedRoot<'a>>,
    /// The roots, and the structs inside them that are compared field by field.
    shaped: BTreeSet<TypeId>,
}

/// The state of a field such as `Delta<Vec<u8>>`, which is exported under the field's name.
pub struct UnnamedRoot<'a> {
    pub name: String,
    state: &'a Type,
}

impl<'a> DeltaTypes<'a> {
    pub fn of(protocol: &'a Protocol) -> Self {
        let (mut types, mut pending) = (Self::default(), Vec::new());
        for def in &protocol.types {
            for (variant, field) in fields_of(def) {
                let parts = field.ty.parts().into_iter();
                let states = parts
                    .filter_map(|ty| if let Type::Delta(it) = ty { Some(&**it) } else { None });
                for (index, state) in states.enumerate() {
                    pending.push(state);
                    if let Some(id) = state.as_named() {
                        types.roots.insert(id);
                        continue;
                    }
                    let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
                    let name = of_place(def, variant, field) + &suffix;
                    types.unnamed_roots.push(UnnamedRoot { name, state });
                }
            }
        }
        while let Some(ty) = pending.pop() {
            let parts =
                ty.parts_through(|ty| !matches!(protocol.delta_shape(ty), DeltaShape::Opaque));
            for id in parts.into_iter().filter_map(Type::as_named) {
                if let Some(fields) = group_fields(&protocol[id])
                    && types.shaped.insert(id)
                {
                    pending.extend(fields.iter().map(|field| &field.ty));
                }
            }
        }
        types.shaped.extend(&types.roots);
        types
    }

    pub fn is_empty(&self) -> bool {
        self.roots.is_empty() && self.unnamed_roots.is_empty()
    }

    pub fn is_root(&self, id: TypeId) -> bool {
        self.roots.contains(&id)
    }
}

/// The fields of a struct that is compared field by field.
fn group_fields(def: &TypeDef) -> Option<&[Field]> {
    match &def.shape {
        Shape::Struct(fields) if def.is_delta && !fields.is_empty() => Some(fields),
        Shape::Struct(_) | Shape::Enum(_) => None,
    }
}

fn call(function: &str, arguments: impl IntoIterator<Item = String>) -> String {
    format!("$delta.{function}({})", comma_separated(arguments))
}

/// The most items or bytes that a count accepts, as a JavaScript number.
fn limit(count: Count) -> usize {
    count.limit().min(u32::MAX as usize)
}

impl File<'_> {
    /// Declares the shape of a struct or enum, if it needs one.
    pub(super) fn delta_shape(&mut self, def: &TypeDef) {
        if !self.cx.deltas.shaped.contains(&def.id) {
            return;
        }
        let (name, codec) = (self.cx.names.of_type(def.id), self.cx.names.of_codec(def.id));
        let head = format!("const {name}$shape: $delta.Shape<{name}> = {PURE}");
        self.code.gap();
        let Some(fields) = group_fields(def) else {
            return put!(self, "{head}$delta.opaque({codec});");
        };
        let has_narrow_count = def.sized.is_some_and(|len| len.capacity() < Len::I32.capacity());
        let (open, close) = match has_narrow_count {
            true => (format!("$delta.sized({PURE}"), format!(", {codec})")),
            false => (String::new(), String::new()),
        };
        self.code.open(format!("{head}{open}$delta.struct<{name}>(() => ["));
        for field in fields {
            let (key, shape) = (self.cx.names.of_field(field), self.cx.shape_of(&field.ty));
            let path = if key == field.name {
                String::new()
            } else {
                format!(", {}", quoted(&field.name))
            };
            put!(self, "[{}, {shape}{path}],", quoted(&key));
        }
        self.code.close(format!("]){close};"));
    }

    pub(super) fn unnamed_delta_types(&mut self) {
        for UnnamedRoot { name, state } in &self.cx.deltas.unnamed_roots {
            let (name, ty) = (export_name(name), self.cx.type_of(state));
            self.code.gap();
            self.doc("The state of a `Delta` field, for `new DeltaDecoder`.");
            self.code.open(format!("export const {name}: $.NetDeltaType<{ty}> = {{"));
            put!(self, "name: \"{name}\",");
            put!(self, "deltaShape: {PURE}$delta.lazy(() => {}),", self.cx.shape_of(state));
            self.code.close("};");
        }
    }
}

impl Context<'_> {
    /// The expression for a type's shape, to be used inside a function.
    fn shape_of(&self, ty: &Type) -> String {
        if let Type::Box(inner) = ty {
            return call("boxed", [self.shape_of(inner), self.memory.of_value(inner).to_string()]);
        }
        let opaque = |ty: &Type| call("opaque", [Codecs { cx: self, prefix: "" }.of(ty)]);
        match self.protocol.delta_shape(ty) {
            DeltaShape::Flag => "$delta.flag".into(),
            DeltaShape::Number(number) => self.number_shape(number),
            DeltaShape::Rotation => {
                call("rotation", [(*ty == Type::SmallestThree(Rotation::Quat)).to_string()])
            }
            DeltaShape::Text { encoding, count } => {
                let count = Count { len: Len::Rest, max: Some(limit(count)) };
                opaque(&Type::String { encoding, count })
            }
            DeltaShape::Group(parts) => self.group_shape(ty, &parts),
            DeltaShape::Option(some) if is_nullable(some) => {
                call("option", [call("wrapped", [self.shape_of(some)])])
            }
            DeltaShape::Option(some) => call("option", [self.shape_of(some)]),
            DeltaShape::List { item, count } => {
                let (max, memory) = (
                    limit(count),
                    self.memory.of_item(self.protocol, item) + self.shadow_memory(item),
                );
                self.list_shape(item, &format!("max: {max}, itemMemory: {memory}"))
            }
            DeltaShape::LongArray { item, count } => {
                self.list_shape(item, &format!("length: {count}"))
            }
            DeltaShape::Map { key, value, count } => {
                let numbers = [self.memory.of_entry(&[key, value]) + SHADOW_OBJECTS, limit(count)]
                    .map(|it| it.to_string());
                let shapes = [self.shape_of(key), self.shape_of(value)];
                let has_primitive_keys = self.is_primitive_key(key).to_string();
                call("map", shapes.into_iter().chain(numbers).chain([has_primitive_keys]))
            }
            DeltaShape::Opaque => opaque(ty),
        }
    }

    /// The memory that the decoder's record of one list item counts as, beside the item itself.
    fn shadow_memory(&self, item: &Type) -> usize {
        let is_one_slot = matches!(
            self.protocol.delta_shape(item),
            DeltaShape::Flag | DeltaShape::Number(_) | DeltaShape::Text { .. } | DeltaShape::Opaque
        );
        if is_one_slot { SHADOW_SLOT } else { SHADOW_OBJECTS }
    }

    fn number_shape(&self, number: DeltaNumber) -> String {
        let fixed = |int: Int| Int::little_endian(int.width, int.is_signed);
        let (ty, encoding) = match number {
            DeltaNumber::Quantized(range) => return call("quantized", range_arguments(range)),
            DeltaNumber::Int(int) => (Type::Int(fixed(int)), Some(int.encoding)),
            DeltaNumber::NonZero(int) => (Type::NonZero(fixed(int)), Some(int.encoding)),
            DeltaNumber::Char => (Type::Char(Endian::Little), None),
            DeltaNumber::F32 => (Type::F32(Endian::Little), None),
            DeltaNumber::F64 => (Type::F64(Endian::Little), None),
        };
        let is_varint = (encoding == Some(IntEncoding::Varint)).then(|| "true".into());
        call("number", [Codecs { cx: self, prefix: "" }.of(&ty)].into_iter().chain(is_varint))
    }

    /// The shape of a struct, tuple, short array or vector.
    fn group_shape(&self, ty: &Type, parts: &[&Type]) -> String {
        let shapes = parts.iter().map(|part| self.shape_of(part));
        if let Type::Named(id) = ty {
            format!("{}$shape", self.names.of_type(*id))
        } else if let Type::Tuple(_) = ty {
            call("tuple", shapes)
        } else if let Type::Quantized(range) = parts[0] {
            let is_vector = matches!(ty, Type::Vector { .. });
            let layout = [parts.len().to_string(), is_vector.to_string()];
            call("quantizedGroup", range_arguments(*range).into_iter().chain(layout))
        } else if let Type::Array { item, count } = ty {
            let is_bytes = item.is_byte().then(|| "true".into());
            call("shortArray", [self.shape_of(item), count.to_string()].into_iter().chain(is_bytes))
        } else {
            let part = |(name, shape)| format!("[\"{name}\", {shape}]");
            call(
                "struct",
                [format!("() => [{}]", comma_separated(COMPONENTS.iter().zip(shapes).map(part)))],
            )
        }
    }

    fn list_shape(&self, item: &Type, options: &str) -> String {
        let is_bytes = if item.is_byte() { ", isBytes: true" } else { "" };
        call("list", [self.shape_of(item), format!("{{ {options}{is_bytes} }}")])
    }
}
