//! The schema file: a protocol as JSON, from which the `netmsg` command generates C# and
//! TypeScript, decodes captures and checks changes.
//!
//! ```
//! use netmsg::{prelude::*, schema::Schema};
//!
//! #[derive(NetMessage)]
//! #[msg(id = 1003)]
//! struct Quit;
//!
//! #[derive(MessageSet)]
//! enum ClientMsg { Quit(Quit) }
//!
//! let schema = Schema::new(Framing::ID_LEN).with_set::<ClientMsg>();
//! assert!(schema.to_json()?.contains("1003"));
//! # Ok::<(), netmsg::schema::SchemaError>(())
//! ```

mod constant;
mod error;
mod export;
#[doc(hidden)]
mod file;
mod fingerprint;
#[doc(hidden)]
pub mod resolved;
#[doc(hidden)]
pub mod translate;
#[doc(hidden)]
mod validate;

pub use error::{SchemaError, SchemaErrorKind};
pub use export::Schema;

pub use crate::wire::describe::{Describer, WireType};

/// The file's contents, for the `netmsg` command. Not part of the API: the JSON is what is stable.
#[doc(hidden)]
pub mod model {
    pub use super::file::{Constant, FORMAT, FramingDef, SchemaFile, Sender, SetDef, Version};
    pub use crate::wire::describe::{
        Enum, Field, Int, Len, ListKind, MessageDef, Removed, ShapeDef, Type, TypeDef, Variant,
    };
}
