//! How types describe their encoding. The schema file is built from these descriptions.

mod deltas;
mod describer;
#[doc(hidden)]
mod model;
mod names;
#[doc(hidden)]
mod spec;
mod wire_type;

pub use describer::Describer;
pub(crate) use describer::doc_text;
pub use model::{
    Enum, Field, Int, Len, ListKind, MessageDef, Removed, ShapeDef, Type, TypeDef, Variant,
};
pub use spec::{Describe, EnumSpec, FieldSpec, RemovedSpec, ShapeSpec, TypeSpec, VariantSpec};
pub use wire_type::WireType;
pub(super) use wire_type::file_len;
