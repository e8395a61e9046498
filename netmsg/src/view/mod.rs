//! Messages with `view` fields, of whose maps each client gets only some entries.
//!
//! The message is encoded once, in [`Parts`]. Each client's [`View`] is then put together from those bytes.

#![cfg_attr(not(feature = "tokio"), allow(dead_code, reason = "only a server makes views"))]
#![allow(missing_debug_implementations, clippy::missing_errors_doc)]

mod maps;
mod parts;
mod picked;

pub use self::maps::{ViewKey, ViewMap};
pub use self::parts::Parts;
pub use self::picked::View;
use crate::{EncodeError, ToFrame};

/// A message with `view` fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `view` field",
    note = "put `#[msg(view)]` on a map of the message, or send it with `sync`"
)]
pub trait HasViews: ToFrame {
    /// Adds its fields, in order.
    fn split(&self, parts: &mut Parts) -> Result<(), EncodeError>;
}

/// The struct that holds one client's keys for each `view` field of `M`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a view of `{M}`",
    note = "return the struct that is named after the message, with `View` at the end"
)]
pub trait ViewOf<M> {
    /// Passes on the keys of each field, in order.
    fn pick(self, view: &mut View<'_>);
}
