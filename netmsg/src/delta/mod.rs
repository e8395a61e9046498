//! Delta snapshots: a state sent as its changes from an earlier one. docs/wire-format.md has the bits.
//!
//! Both ends keep each state as its ordinary encoding. That holds quantized values as the integers
//! that were sent, and makes equal bytes mean no change. The state's `Shapes` say where the fields,
//! items and entries are in those bytes, so the code here is compiled once for all types:
//!
//! | | a value in full | a value's change |
//! | --- | --- | --- |
//! | bytes to bits | `pack` | `diff` |
//! | bits to bytes | `unpack` | `patch` |
//!
//! Typed values are only ever made by the ordinary decoder, which checks them. `patch` lists what it
//! changed, so that only those parts are decoded again.

// The encoder numbers its states with an atomic counter, which the smallest targets lack.
#![cfg_attr(not(target_has_atomic = "32"), allow(dead_code))]

mod archive;
mod bit_reader;
mod bit_writer;
pub(crate) mod codes;
mod decoder;
mod diff;
#[cfg(target_has_atomic = "32")]
mod encoder;
mod field;
mod header;
#[cfg(target_has_atomic = "32")]
mod history;
mod pack;
mod patch;
#[cfg(target_has_atomic = "32")]
mod sequence;
mod unpack;

#[cfg(any(feature = "schema", feature = "tokio"))]
pub(crate) use self::{bit_reader::BitReader, bit_writer::BitWriter, header::Header};
pub use decoder::DeltaDecoder;
#[cfg(target_has_atomic = "32")]
pub use encoder::{DeltaEncoder, LatestState};
pub use field::Delta;
pub(crate) use field::{notice_deltas, replace_has_encoded};
