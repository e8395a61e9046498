//! From a frame's key to its message: sets, registries and routers.

mod any;
#[doc(hidden)]
pub(crate) mod derived;
mod error;
pub(crate) mod key_map;
#[doc(hidden)]
mod key_table;
#[cfg(feature = "registry")]
#[doc(hidden)]
pub(crate) mod linked;
#[cfg(feature = "registry")]
mod registry;
mod router;
mod set;

pub use any::AnyMessage;
pub use error::{RegistryError, RegistryErrorKind};
#[cfg(feature = "registry")]
pub use registry::{MessageInfo, Registry};
pub use router::Router;
pub use set::{MessageSet, UnknownFrame};
