//! Decodes and encodes values by a schema alone, accepting and refusing what derived code does.
//!
//! [`Codec`] decodes message bodies, [`DeltaApplier`] applies the deltas in them, [`default_value`]
//! gives generators a field's default, and [`Node::encode`] writes a decoded value again.

#![deny(clippy::wildcard_enum_match_arm)]

mod collections;
mod compact;
mod data;
mod decode;
mod delta;
mod encode;
mod fault;
mod limits;
mod scalars;
mod value;

use anyhow::bail;

use self::decode::Decoder;
pub use self::delta::{Applied, DeltaApplier};
pub use self::fault::{Fault, Path, Step};
use self::limits::Budget;
pub use self::value::{Data, Node, Tag, Value};
use crate::model::{Field, Protocol, Type, TypeId};

/// Decodes the bodies of a protocol's messages.
#[derive(Clone, Copy)]
pub struct Codec<'p> {
    pub protocol: &'p Protocol,
}

impl<'p> Codec<'p> {
    /// # Errors
    /// A type is past the decoder's limits whatever its bytes are, or a `default` is not a value of
    /// its field.
    pub fn new(protocol: &'p Protocol) -> anyhow::Result<Self> {
        limits::check_types(protocol)?;
        let default_bytes = protocol.types.iter().flat_map(|def| def.fields());
        let total_len = default_bytes.filter_map(|field| field.default.as_ref()).map(Vec::len);
        // One budget for all the defaults, so that having many of them cannot multiply it.
        let mut decoder = Decoder::new(protocol, &[], Budget::for_body(total_len.sum()));
        for def in &protocol.types {
            for field in def.fields() {
                let Some(bytes) = &field.default else { continue };
                if let Err(fault) = decoder.default_value(&field.ty, bytes) {
                    let (name, reason) = (&def.name, fault.reason());
                    bail!("type `{name}`: field `{}` has a bad default: {reason}", field.name);
                }
            }
        }
        Ok(Self { protocol })
    }

    /// Decodes `body` as a struct or enum. Any bytes after the node's span were left over.
    ///
    /// # Errors
    /// The bytes are not a value of the type, or pass a limit.
    pub fn decode(&self, id: TypeId, body: &[u8]) -> Result<Node<'p>, Fault<'p>> {
        let mut decoder = Decoder::new(self.protocol, body, Budget::for_body(body.len()));
        let node = decoder.spanned(None, |decoder| decoder.data(id))?;
        if self.protocol[id].message.is_some_and(|message| message.is_exact) {
            decoder.expect_end()?;
        }
        Ok(node)
    }
}

/// The value that a field has when it is left out, or `None` if it has no `default`.
///
/// # Errors
/// The schema's bytes are not a value of the field, or stand for far more values than their length.
pub fn default_value<'p>(
    protocol: &'p Protocol,
    field: &'p Field,
) -> Result<Option<Node<'p>>, Fault<'p>> {
    field.default.as_ref().map(|bytes| decode_value(protocol, &field.ty, bytes)).transpose()
}

/// Decodes a value that a schema holds.
///
/// # Errors
/// As [`default_value`].
pub fn decode_value<'p>(
    protocol: &'p Protocol,
    ty: &'p Type,
    bytes: &[u8],
) -> Result<Node<'p>, Fault<'p>> {
    Decoder::new(protocol, &[], Budget::for_default(bytes.len())).default_value(ty, bytes)
}
