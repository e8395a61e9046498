//! How types say what their bytes are. The schema file is built from it.

mod describer;
#[doc(hidden)]
mod model;
#[doc(hidden)]
mod spec;

pub(crate) use describer::doc_text;
pub use describer::{Describer, WireType};
pub use model::{Enum, Field, Int, Len, ListKind, MessageDef, Shape, Type, TypeDef, Variant};
pub use spec::{Describe, FieldSpec, ShapeSpec, TypeSpec, VariantSpec};
